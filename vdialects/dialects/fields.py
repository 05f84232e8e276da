"""The ops whose lanes form records of a few fields, and the patterns in their properties.

A pattern has one decimal digit for each field, and leaves leading zeros out: with `fields(2)`,
`order(10)` swaps the two, and `picks(1)` means the second.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from vdialects.dialects import opcodes as o

RECORD_SIZES = (2, 4, 8)
SWAPPED, REAL_TWICE, IMAGINARY_TWICE = (1, 0), (0, 0), (1, 1)
FIRST, SECOND = (1, 0), (0, 1)


class HasNumbers(Protocol):
    def number(self, name: str, default: int = 0) -> int: ...


def record_size(op: HasNumbers) -> int:
    return op.number("fields", 2)


def pattern_of(op: HasNumbers) -> tuple[int, ...]:
    """Its `order` or its `picks`."""
    return tuple(map(int, f"{op.number('order') or op.number('picks'):0{record_size(op)}}"))


def first_halves_first(fields: int, runs: int) -> tuple[int, ...]:
    """The order that takes the first half of each of some equal runs, and then the second."""
    return tuple(sorted(range(fields), key=lambda at: at * 2 * runs // fields % 2))


def _written(pattern: Sequence[int]) -> int:
    return int("".join(str(int(digit)) for digit in pattern))


def swizzle(value: Any, order: Sequence[int], **options: Any) -> o.Term:
    return o.Swizzle(value, fields=len(order), order=_written(order), **options)


def negate_fields(value: Any, picks: Sequence[int], **options: Any) -> o.Term:
    return o.NegateFields(value, fields=len(picks), picks=_written(picks), **options)


def field_mask(picks: Sequence[int], **options: Any) -> o.Term:
    return o.FieldMask(fields=len(picks), picks=_written(picks), **options)
