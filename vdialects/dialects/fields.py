"""The ops whose lanes form records of a few fields, and the patterns in their properties.

A pattern has one decimal digit for each field, and leaves leading zeros out: with `fields(2)`,
`order(10)` swaps the two, and `picks(1)` means the second.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from vdialects.dialects import opcodes as o

if TYPE_CHECKING:
    from vdialects.dialects.primitive import Primitive

RECORD_SIZES = (2, 4, 8)
SWAPPED, REAL_TWICE, IMAGINARY_TWICE = (1, 0), (0, 0), (1, 1)
FIRST, SECOND = (1, 0), (0, 1)


def record_size(op: Primitive) -> int:
    return op.number("fields", 2)


def pattern_of(op: Primitive) -> tuple[int, ...]:
    """Its `order` or its `picks`."""
    return tuple(map(int, f"{op.number('order') or op.number('picks'):0{record_size(op)}}"))


def _written(pattern: Sequence[int]) -> int:
    return int("".join(str(int(digit)) for digit in pattern))


def swizzle(value: Any, order: Sequence[int], **options: Any) -> o.Term:
    return o.Swizzle(value, fields=len(order), order=_written(order), **options)


def negate_fields(value: Any, picks: Sequence[int], **options: Any) -> o.Term:
    return o.NegateFields(value, fields=len(picks), picks=_written(picks), **options)


def field_mask(picks: Sequence[int], **options: Any) -> o.Term:
    return o.FieldMask(fields=len(picks), picks=_written(picks), **options)


def record_problem(op: Primitive) -> str | None:
    """What the verifier has against one of `FIELD_OPS`."""
    size, lanes = record_size(op), op.kind.vector_lanes
    # The legalizer knows the target's least vscale, and may count on it.
    if size not in RECORD_SIZES or (lanes.minimum % size and not (op.low_level and lanes.scalable)):
        return "its lanes must be whole records of 2, 4 or 8 fields"
    if "rotation" in op.properties:
        allowed = (90, 270) if op.opcode is o.CAdd else (0, 90, 180, 270)
        is_allowed = op.number("rotation") in allowed
        return None if is_allowed else f"rotation must be one of {', '.join(map(str, allowed))}"
    name, limit = ("order", size) if op.opcode is o.Swizzle else ("picks", 2)
    if op.number(name) < 0 or len(pattern_of(op)) > size or max(pattern_of(op)) >= limit:
        return f"{name} must have a digit below {limit} for each field"
    return None
