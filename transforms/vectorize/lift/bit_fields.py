"""Takes a field of a word straight from the narrow values that were shifted together to make it."""

from __future__ import annotations

from functools import reduce

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.ranges import is_nonnegative, unsigned_range
from vdialects.transforms.rewriting.patterns import Rules, c, d, x

BIT_FIELDS = rule = Rules()
_Parts = list[tuple[SSAValue, int]]
"""Narrow values, each with the place of its lowest bit."""

rule(o.And(o.LShr(x, c), d), lambda b, x, c, d: _field(b, x, c, d))
rule(o.And(x, d), lambda b, x, d: _field(b, x, 0, d))
rule(o.LShr(x, c), lambda b, x, c: _field(b, x, c, -1))
rule(o.AShr(x, c), o.LShr(x, c), when=lambda x: len(_parts(x)) > 1 and is_nonnegative(x))


@rule.on(o.Trunc(o.LShr(x, c)))
def _shifted_and_cut(b: Builder, x: SSAValue, c: int, kind: Kind) -> SSAValue | None:
    field = _field(b, x, c, kind.unsigned(-1))
    return field and b(o.Trunc(field), kind)


@rule.on(o.Trunc(x))
def _cut(b: Builder, x: SSAValue, kind: Kind) -> SSAValue | None:
    return _shifted_and_cut(b, x, 0, kind)


def _field(b: Builder, word: SSAValue, shift: int, mask: int) -> SSAValue | None:
    if not producer(word, o.Or, o.Add) or len(parts := _parts(word)) < 2:
        return None
    wide, narrow = kind_of(word), kind_of(parts[0][0])
    if not 0 <= shift < wide.bits or any(kind_of(part) is not narrow for part, _ in parts):
        return None
    mask &= _bits_of(parts) >> shift
    if not mask or mask >> narrow.bits or narrow.bits < 8:
        return None
    moved = (
        b((o.Shl if place > shift else o.LShr)(part, abs(place - shift)))
        for part, place in parts
        if _bits_of([(part, place)]) >> shift & mask
    )
    joined = reduce(lambda low, high: b(o.Or(low, high)), moved)
    return b(o.ZExt(b(o.And(joined, mask))), wide)


def _parts(value: SSAValue, depth: int = 8) -> _Parts:
    """Those whose bits it is the union of; or none. No bit is shifted out, and none carries."""
    if not depth or (op := producer(value, o.ZExt, o.Shl, o.Or, o.Add)) is None:
        return []
    if op.opcode is o.ZExt:
        return [(op.inputs[0], 0)]
    if not (parts := _parts(op.inputs[0], depth - 1)):
        return []
    if op.opcode is o.Shl:
        if (shift := constant_of(op.inputs[1])) is None or not 0 <= shift < op.kind.bits:
            return []
        parts = [(part, place + shift) for part, place in parts]
        return [] if _bits_of(parts) >> op.kind.bits else parts
    others = _parts(op.inputs[1], depth - 1)
    carries = op.opcode is o.Add and _bits_of(parts) & _bits_of(others)
    return parts + others if others and not carries else []


def _bits_of(parts: _Parts) -> int:
    """Those that may be set."""
    masks = ((1 << unsigned_range(part).high.bit_length()) - 1 << place for part, place in parts)
    return reduce(int.__or__, masks, 0)
