"""Upstream's descriptors in memory. An unranked memref is its rank and the address of one."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.transforms.importing.values.views import Index, add, multiply

ALLOCATION, BASE, OFFSET, FIRST_SIZE = range(4)
"""The numbers of a descriptor's fields. The strides follow the sizes."""


def field(b: Builder, descriptor: SSAValue, number: Index) -> SSAValue:
    """The address of a field."""
    return b(o.PtrAdd(descriptor, multiply(b, number, kind_of(descriptor).element_bytes)))


def load_fields(b: Builder, descriptor: SSAValue, kinds: Sequence[Kind]) -> list[SSAValue]:
    return [b(o.Load(field(b, descriptor, number)), kind) for number, kind in enumerate(kinds)]


def store_fields(b: Builder, descriptor: SSAValue, values: Sequence[SSAValue]) -> None:
    for number, value in enumerate(values):
        b.op(o.Store(value, field(b, descriptor, number)))


class Unranked(NamedTuple):
    rank: SSAValue
    descriptor: SSAValue

    def load(self, b: Builder, number: Index) -> SSAValue:
        like = self.descriptor if number in (ALLOCATION, BASE) else self.rank
        return b(o.Load(field(b, self.descriptor, number)), kind_of(like))

    def size_field(self, b: Builder, dimension: Index) -> Index:
        return add(b, dimension, FIRST_SIZE)

    def stride_field(self, b: Builder, dimension: Index) -> Index:
        return add(b, self.size_field(b, dimension), self.rank)


def descriptor_bytes(b: Builder, rank: SSAValue) -> SSAValue:
    return b(o.Mul(o.Add(o.Mul(rank, 2), FIRST_SIZE), kind_of(rank).element_bytes))
