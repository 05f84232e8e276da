"""Shifts, masks, changes of width and `or`s that only move the bits of one value about."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of, producer

_Bits = list[tuple[SSAValue, int] | None]
"""Where each bit comes from, from the lowest on. None for a zero."""
_DEPTH = 24


def bit_order(value: SSAValue) -> tuple[SSAValue, list[int]] | None:
    """The one value whose bits it has, and which of them is in each place."""
    bits = [bit for bit in _bits(value, _DEPTH, {}) if bit is not None]
    sources = {source for source, _ in bits}
    if len(bits) < kind_of(value).bits or len(sources) > 1 or (source := sources.pop()) is value:
        return None
    return (source, [place for _, place in bits]) if kind_of(source) is kind_of(value) else None


def _bits(value: SSAValue, depth: int, known: dict[SSAValue, _Bits]) -> _Bits:
    if value not in known:
        moved = _moved(value, depth, known) if depth else None
        known[value] = moved or [(value, place) for place in range(kind_of(value).bits)]
    return known[value]


def _moved(value: SSAValue, depth: int, known: dict[SSAValue, _Bits]) -> _Bits | None:
    if (op := producer(value, o.Or, o.And, o.Shl, o.LShr, o.ZExt, o.Trunc)) is None:
        return None
    first, width = _bits(op.inputs[0], depth - 1, known), op.kind.bits
    if op.arity == 1:
        return [*first, *[None] * width][:width]
    if op.opcode is o.Or:
        pairs = list(zip(first, _bits(op.inputs[1], depth - 1, known)))
        return None if any(a and b for a, b in pairs) else [a or b for a, b in pairs]
    if (number := constant_of(op.inputs[1])) is None:
        return None
    if op.opcode is o.And:
        return [bit if number >> place & 1 else None for place, bit in enumerate(first)]
    if not 0 <= number < width:
        return None
    zeros: _Bits = [None] * number
    return (zeros + first)[:width] if op.opcode is o.Shl else first[number:] + zeros


def are_opposite_counts(a: SSAValue, b: SSAValue) -> bool:
    """Whether their sum is a multiple of their width, as for the two shifts of a rotation."""
    (first, first_sign), (second, second_sign) = _signed_count(a), _signed_count(b)
    return first is second and first_sign != second_sign


def _signed_count(count: SSAValue) -> tuple[SSAValue, int]:
    """A value and a sign, whose product differs from the count by a multiple of its width."""
    width, sign = kind_of(count).bits, 1
    while op := producer(count, o.Splat, o.Trunc, o.ZExt, o.SExt, o.And, o.Sub):
        first, last = constant_of(op.inputs[0]), constant_of(op.inputs[-1])
        keeps_low_bits = op.opcode is o.And and last is not None and (last + 1) % width == 0
        if op.opcode is o.Sub and first is not None and first % width == 0:
            count, sign = op.inputs[1], -sign
        elif keeps_low_bits or (op.arity == 1 and kind_of(op.inputs[0]).bits >= 8):
            count = op.inputs[0]
        else:
            break
    return count, sign
