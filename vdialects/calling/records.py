"""Compares the fields of a NumPy record with the members of a C struct."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from math import prod
from typing import Any, NamedTuple

import numpy as np

from vdialects.frontend.c import types
from vdialects.frontend.c.types import Array, Complex, CType, Integer, Pointer, Record, Vector
from vdialects.interpreter.arguments import dtype_of

DType = np.dtype[Any]


class _Run(NamedTuple):
    """Numbers of one type that follow each other."""

    name: str
    offset: int
    element: DType
    length: int

    @property
    def end(self) -> int:
        return self.offset + self.length * self.element.itemsize


def accepted_elements(type: CType) -> list[DType]:
    """What may stand for a number or a pointer, the usual one first."""
    if isinstance(type, Pointer):
        return [np.dtype(f"{sign}{type.size}") for sign in "ui"]
    plain = dtype_of(type.kind, 64)
    if isinstance(type, Integer) and plain.kind == "i":
        own = np.dtype(f"{'i' if type.signed else 'u'}{type.size}")
        return [own, *map(np.dtype, ("i1", "u1", "S1") if type.name == "char" else ())]
    return [plain]


@lru_cache(maxsize=256)
def records_problem(record: Record, given: DType) -> str | None:
    """An array without fields is raw bytes, or else must hold what every member does."""
    if given.names is None and (given.kind == "V" or given.itemsize == 1):
        return None
    if given.names is not None and given.itemsize != record.size and not is_open_ended(record):
        return f"needs records of {record.size} bytes, not {given.itemsize}"
    fields = list(_fields(given, "", 0))
    if given.names is None:
        fields = [fields[0]._replace(length=-(-record.size // fields[0].element.itemsize))]
    places = {field.name: field.offset for field in fields}
    for name, offset, type, count in _members(record, "", 0):
        accepted, end = accepted_elements(type), offset + count * type.size
        needs = f"needs records of {record}, with {accepted[0]} '{name}' at byte {offset}"
        if places.get(name, offset) != offset:
            return f"{needs}, not at byte {places[name]}"
        met = [field for field in fields if field.offset < end and offset < field.end]
        for field in met:
            is_raw = field.element.kind == "V"
            if not is_raw and (
                field.element not in accepted or (field.offset - offset) % type.size
            ):
                return f"{needs}, not {field.element}"
        if sum(min(field.end, end) - max(field.offset, offset) for field in met) < end - offset:
            return f"{needs}, where these have a gap"
    return None


def is_open_ended(record: Record) -> bool:
    return any(types.is_flexible(member.type) for member in record.complete.members)


def _members(type: CType, name: str, offset: int) -> Iterator[tuple[str, int, CType, int]]:
    """Leaves out unions, bit-fields and wide numbers, which NumPy has no one spelling for."""
    count = 1
    while isinstance(type, Array | Complex | Vector):
        length = 2 if isinstance(type, Complex) else type.length
        count, type = count * (length if isinstance(length, int) else 0), type.element
    if not isinstance(type, Record):
        yield from [(name, offset, type, count)] * bool(count and not type.is_wide)
    elif not type.layout.is_union:
        for place in _some(count):
            for member in (member for member in type.complete.members if member.bits is None):
                inner = _joined(name + f"[{place}]" * (count > 1), member.name)
                yield from _members(member.type, inner, offset + place * type.size + member.offset)


def _some(count: int) -> list[int]:
    """Elements of an array are alike, so its ends tell."""
    return sorted({0, count - 1}) if count else []


def _fields(dtype: DType, name: str, offset: int) -> Iterator[_Run]:
    element, count = dtype.base, prod(dtype.shape)
    if element.fields is not None:
        for place in range(count):
            for field, (inner, at, *_) in element.fields.items():
                path = _joined(name + f"[{place}]" * (count > 1), field)
                yield from _fields(inner, path, offset + place * element.itemsize + at)
    elif element.kind == "c":
        part = np.dtype(f"{element.byteorder}f{element.itemsize // 2}")
        yield _Run(name, offset, part, 2 * count)
    elif element.kind == "S":
        yield _Run(name, offset, np.dtype("S1"), count * element.itemsize)
    else:
        yield _Run(name, offset, element, count)


def _joined(outer: str, inner: str | None) -> str:
    return ".".join(filter(None, (outer, inner)))
