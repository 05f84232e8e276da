"""Finds the accesses to the fields of consecutive records, and makes one access of them."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import Access, Affine
from vdialects.transforms.rewriting.editing import erase, replace
from vdialects.transforms.vectorize.body import Body, Guards

GROUP_SIZES = range(2, 9)
"""The numbers of fields that a compound value may have."""


@dataclass(frozen=True)
class Record:
    size: int
    fields: Mapping[Primitive, int]
    """The number of each access's field, in the order of the body."""
    is_one_access: bool
    """Otherwise its fields are accessed one right after the other."""
    is_a_row: bool = False
    """Its records may be any distance apart. Each is one access, and they are transposed."""

    @property
    def ops(self) -> list[Operation]:
        return list(self.fields)

    @property
    def leader(self) -> Primitive:
        """The access in whose place all of them happen."""
        first, *_, last = self.fields
        return first if first.results else last


def find_records(
    addresses: Mapping[Primitive, Affine], guards: Guards, sizes: Collection[int], groups: bool
) -> list[Record]:
    """A load may skip fields, but not the first or the last: past those there may be nothing.

    With `groups`, the fields of records that no one access can move are kept together as well.
    """
    streams: dict[tuple[int, object], dict[Primitive, int]] = {}
    for op, address in addresses.items():
        size = (address.stride.constant or 0) / op.memory_bytes
        if size in (GROUP_SIZES if groups else sizes):
            guard = None if groups and not op.results else guards.get(op)
            place = address.base.keeping(bool), op.parent, guard, *op.attributes.items()
            # One access can move integers and floats together, but they do not pack.
            kind = op.kind if groups or op.kind.is_pointer else op.kind.as_integer
            key = int(size), (place, op.opcode, kind)
            streams.setdefault(key, {})[op] = address.base.factor_of()
    records: list[Record] = []
    for (size, _), stream in streams.items():
        while stream:
            first, start = min(stream.items(), key=lambda each: each[1])
            places = {op: (at - start) / op.memory_bytes for op, at in stream.items()}
            fields = {op: number for op, number in places.items() if number < size}
            stream = {op: at for op, at in stream.items() if op not in fields}
            numbers, writes = sorted(fields.values()), not first.results
            spans = numbers == [*range(size)] or (numbers[-1] == size - 1 and not writes)
            is_one = size in sizes and spans and len(set(map(guards.get, fields))) == 1
            repeats = len(set(numbers)) < len(numbers)
            is_group = groups and len(numbers) > 1 and not (repeats and writes)
            if (is_one or is_group) and all(number.is_integer() for number in numbers):
                records.append(Record(size, {op: int(n) for op, n in fields.items()}, is_one))
    return records


def has_records(accesses: Iterable[Access]) -> bool:
    strides = ((each.strides.get(each.loops[0]), each.size) for each in accesses if each.start)
    return any(stride and (stride.constant or 0) / size in GROUP_SIZES for stride, size in strides)


def group_fields(body: Body, record: Record) -> None:
    ops = {op: body.accesses[op] for op in record.fields}
    source, number = next((op, n) for op, n in record.fields.items() if op is record.leader)
    leader, b = ops[source], Builder.before(ops[source])
    first = b(o.PtrAdd(leader.address, -number * leader.memory_bytes)) if number else leader.address

    def like(value: SSAValue, other: Primitive) -> SSAValue:
        return value if kind_of(value) is other.kind else b(o.Bitcast(value), other.kind)

    if not leader.results:
        in_order = sorted(ops, key=record.fields.__getitem__)
        values = [like(ops[op].inputs[0], leader) for op in in_order]
        b.op(o.STORE_FIELDS[record.size](*values, first, mask=leader.mask))
        for old in ops.values():
            erase(old)
        return
    for op, field in record.fields.items():
        load = o.LoadField(first, field=field, fields=record.size, mask=leader.mask)
        body.accesses[op] = b.op(load, leader.kind)
    for op, loaded in [(op, like(body.accesses[op].result, old)) for op, old in ops.items()]:
        if body.vectors.get(op.result) is ops[op].result:
            body.vectors[op.result] = loaded
        replace(ops[op], [loaded])
