"""Reads the operands of an idiom as numbers, whatever types they have passed through."""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import (
    Range,
    fits,
    is_nonnegative,
    signed_limits,
    signed_range,
)

RESIZES = (o.SExt, o.ZExt, o.Trunc)


def same_number(value: SSAValue) -> SSAValue:
    """What it was before any resizing that kept it the same signed number."""
    while op := producer(value, *RESIZES):
        source = op.inputs[0]
        if op.opcode is o.ZExt and not is_nonnegative(source):
            break
        if op.opcode is o.Trunc and not fits(source, op.kind.bits, signed=True):
            break
        value = source
    return value


def narrow_types(*values: SSAValue) -> Iterator[tuple[int, bool]]:
    """Each narrower width and signedness that holds all the values, from the narrowest."""
    for bits in (8, 16, 32):
        for signed in (False, True):
            if bits < kind_of(values[0]).bits and all(fits(v, bits, signed=signed) for v in values):
                yield bits, signed


def narrowly(b: Builder, opcode: o.Opcode, bits: int, kind: Kind, *inputs: SSAValue) -> SSAValue:
    """The op on inputs that fit `bits`, as a value of `kind`."""
    narrow = b(opcode(*(b.resize(value, bits, signed=True) for value in inputs)))
    return b.resize(narrow, kind.bits, signed=opcode.reads_as == "signed" and opcode is not o.SAbd)


class Clamp:
    """A nest of minima and maxima with constants: the `value` that it limits, and its `bounds`."""

    def __init__(self, result: SSAValue) -> None:
        value, (low, high) = same_number(result), signed_limits(64)
        while limit := producer(value, o.SMin, o.SMax, o.UMin):
            bound, inner = constant_of(limit.inputs[1]), limit.inputs[0]
            if bound is None or not low <= bound <= high:
                break
            if limit.opcode is o.UMin and min(bound, signed_range(inner).low) < 0:
                break
            low, high = (bound, high) if limit.opcode is o.SMax else (low, bound)
            value = same_number(inner)
        self.value, self.bounds = value, Range(low, high)

    def is_to(self, limits: Range) -> bool:
        """A bound that the value cannot pass may be left out."""
        (least, most), (low, high) = signed_range(self.value), self.bounds
        return max(least, low) == max(least, limits.low) and min(most, high) == min(
            most, limits.high
        )

    def around(self, b: Builder, value: Expression, like: Primitive) -> SSAValue:
        """The same clamp of another value, in place of `like`."""
        value = b(value)
        lowest, highest = signed_limits(kind_of(value).bits)
        clamped = o.SMin(
            o.SMax(value, max(self.bounds.low, lowest)), min(self.bounds.high, highest)
        )
        return b.resize(b(clamped), like.kind.bits, signed=True)
