"""Accesses to the fields of consecutive records, which some targets do with one instruction."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import Access, Affine
from vdialects.transforms.vectorize.if_conversion import Guards

GROUP_SIZES = range(2, 9)
"""The numbers of fields that a compound value may have."""


@dataclass(frozen=True)
class Record:
    first: Affine
    size: int
    fields: tuple[tuple[int, Primitive], ...]
    """In the order of the body."""
    is_one_access: bool = True
    """Otherwise its fields are accessed one right after the other."""

    @property
    def leader(self) -> Primitive:
        """The access in whose place all of them happen."""
        return self.fields[0 if self.fields[0][1].results else -1][1]


def find_records(
    accesses: Iterable[Access], guards: Guards, sizes: Collection[int], groups: bool = False
) -> list[Record]:
    """A load may skip fields, but not the first or the last: past those there may be nothing.

    With `groups`, the fields of records that no one access can move are kept together as well.
    """
    streams: dict[object, list[tuple[int, Access]]] = {}
    for access in accesses:
        if access.affine is None or _record_size(access) not in (GROUP_SIZES if groups else sizes):
            continue
        base, op = access.affine.base, access.op
        guard = None if groups and access.writes else guards.get(op)
        key = (base.keeping(bool), access.stride, op.opcode, op.kind, guard)
        streams.setdefault(key, []).append((base.factor_of(), access))
    records: list[Record] = []
    for stream in streams.values():
        while stream:
            start, first = min(stream, key=lambda each: each[0])
            assert first.affine is not None and first.stride is not None
            inside = [each for each in stream if each[0] < start + first.stride]
            stream = [each for each in stream if each not in inside]
            size = first.stride // first.size
            fields = [((at - start) / first.size, access.op) for at, access in inside]
            numbers = sorted(number for number, _ in fields)
            is_whole = numbers == [*range(size)]
            spans = numbers[-1] == size - 1 and all(number.is_integer() for number in numbers)
            is_one = size in sizes and (is_whole or (spans and not first.writes))
            is_one &= len({guards.get(op) for _, op in fields}) == 1
            repeats = len(set(numbers)) < len(numbers)
            is_group = groups and len(numbers) > 1 and not (repeats and first.writes)
            if is_one or (is_group and all(number.is_integer() for number in numbers)):
                members = tuple((int(number), op) for number, op in fields)
                records.append(Record(first.affine, size, members, is_one))
    return records


def _record_size(access: Access) -> float:
    return (access.stride or 0) / access.size


def has_records(accesses: Iterable[Access]) -> bool:
    return any(_record_size(access) in GROUP_SIZES for access in accesses)
