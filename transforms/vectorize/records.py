"""Accesses to the fields of consecutive records, which some targets do with one instruction."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass

from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import Access, Affine
from vdialects.transforms.vectorize.if_conversion import Guards


@dataclass(frozen=True)
class Record:
    first: Affine
    size: int
    fields: tuple[tuple[int, Primitive], ...]
    """In the order of the body."""

    @property
    def leader(self) -> Primitive:
        """The access in whose place all of them happen."""
        return self.fields[0 if self.fields[0][1].results else -1][1]


def find_records(
    accesses: Iterable[Access], guards: Guards, sizes: Collection[int]
) -> list[Record]:
    """A load may skip fields, but not the first or the last: past those there may be nothing."""
    streams: dict[object, list[tuple[int, Access]]] = {}
    for access in accesses:
        if access.affine is None or (access.stride or 0) not in (n * access.size for n in sizes):
            continue
        base, op = access.affine.base, access.op
        key = (base.keeping(bool), access.stride, op.opcode, op.kind, guards.get(op))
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
            if is_whole or (spans and not first.writes):
                records.append(Record(first.affine, size, tuple((int(n), op) for n, op in fields)))
    return records
