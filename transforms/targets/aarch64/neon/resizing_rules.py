"""Selects the instructions that double or halve the width of lanes, and may compute as they do."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.neon import neon
from vdialects.dialects.kinds import Kind, LowLevelType, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.ranges import fits, is_nonnegative
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y, z
from vdialects.transforms.target.lane_masks import as_data
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64.neon.constants import splat
from vdialects.transforms.targets.aarch64.neon.views import arrangement, filled, on_lanes

RULES = rule = Rules(only=on_lanes)


def doubled(kind: Kind) -> Kind:
    return filled(kind.with_bits(2 * kind.bits))


def halved(kind: Kind, bits: int = 128) -> Kind:
    return filled(kind.with_bits(kind.bits // 2), bits)


def widened(name: str, source: Kind, *operands: Any, upper: bool = False, **fields: Any) -> Term:
    read = arrangement(filled(source, 64 << upper))
    return neon[name](
        *operands, source=read, upper=2 * upper or None, kind=doubled(source), **fields
    )


def narrowed(name: str, source: Kind, value: Any, old: Any = None, **fields: Any) -> Term:
    """With `old`, into the upper half of that."""
    fields |= {"old": old, "upper": 2} if old else {}
    kind = halved(source, 128 if old else 64)
    return neon[name](value, source=arrangement(filled(source)), kind=kind, **fields)


# Widening.
def _whole_of(upper_half: SSAValue) -> SSAValue | None:
    split = producer(upper_half, o.SplitHigh)
    return split.inputs[0] if split and kind_of(split.inputs[0]).minimum_bits == 128 else None


def _from_halves(name: str, narrow: list[SSAValue], *before: SSAValue, **fields: Any) -> Term:
    """A machine value among them is a splat, of which either half will do."""
    source = kind_of(next(value for value in narrow if not _is_made(value)))
    wholes = [value if _is_made(value) else _whole_of(value) for value in narrow]
    upper = all(wholes)
    return widened(name, source, *before, *(wholes if upper else narrow), upper=upper, **fields)


def _is_made(value: SSAValue) -> bool:
    return isinstance(value.owner, MachineOp)


def _unextended(value: SSAValue, signed: bool) -> SSAValue | None:
    """What it is twice as wide as."""
    op = producer(value, o.SExt, o.ZExt)
    if op is None or 2 * kind_of(op.inputs[0]).bits != op.kind.bits:
        return None
    return op.inputs[0] if (op.opcode is o.SExt) is signed or is_nonnegative(op.inputs[0]) else None


def _halved_splat(s: Selector, value: SSAValue) -> SSAValue:
    op = producer(value, o.Splat)
    assert op is not None
    return s(splat(op.inputs[0], halved(op.kind)))


def _long(s: Selector, name: str, values: tuple[SSAValue, ...], *before: SSAValue) -> Term | None:
    """An instruction on both values at half their width, if they have such forms."""
    kind = kind_of(values[0])
    for signed in (False, True):
        narrow = [_unextended(value, signed) for value in values]
        is_short = (producer(v, o.Splat) and fits(v, kind.bits // 2, signed=signed) for v in values)
        if any(narrow) and all(own or short for own, short in zip(narrow, is_short)):
            made = [own or _halved_splat(s, value) for own, value in zip(narrow, values)]
            return _from_halves("us"[signed] + name, made, *before)
    return None


_PRODUCT = o.Mul(x, y, once=True)
rule(o.Add(z, _PRODUCT), lambda s, x, y, z: _long(s, "mlal", (x, y), z))
rule(o.Sub(z, _PRODUCT), lambda s, x, y, z: _long(s, "mlsl", (x, y), z))
rule(o.Mul(x, y), lambda s, x, y: _long(s, "mull", (x, y)))


def _is_data(x: SSAValue) -> bool:
    return not kind_of(x).is_mask


for extend, distance, sign in ((o.SExt, o.SAbd, "s"), (o.ZExt, o.UAbd, "u")):
    for opcode, name in ((o.Add, sign + "add"), (o.Sub, sign + "sub")):
        rule(
            opcode(extend(x), extend(y)),
            lambda x, y, name=name: _from_halves(name + "l", [x, y]),
            when=lambda x, y: _is_data(x) and _is_data(y),
        )
        rule(
            opcode(y, extend(x)),
            lambda x, y, name=name: _from_halves(name + "w", [x], y),
            when=lambda x, kind: _is_data(x) and kind.minimum_bits == 128,
        )
    rule(
        o.ZExt(distance(x, y, once=True)),
        lambda x, y, name=f"{sign}abdl": _from_halves(name, [x, y]),
    )
    rule(
        o.Shl(extend(x), c),
        lambda x, c, name=f"{sign}shll": _from_halves(name, [x], imm=c),
        when=lambda x, c: _is_data(x) and 0 <= c < kind_of(x).bits,
    )
    rule(extend(x), lambda x, name=f"{sign}shll": _from_halves(name, [x], imm=0), when=_is_data)
rule(o.FExt(x), lambda x: _from_halves("fcvtl", [x]))


@rule.on(o.SMulHigh(x, y), o.UMulHigh(x, y))
def _upper_halves(op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Term:
    name = "smull" if op.opcode is o.SMulHigh else "umull"
    low = widened(name, kind, x, y)
    if kind.minimum_bits < 128:
        return narrowed("shrn", doubled(kind), low, imm=kind.bits)
    return neon.uzp2(low, widened(name, kind, x, y, upper=True))


@rule.on(o.Mul(x, y), when=lambda kind: kind.bits == 64)
def _multiply_by_words(s: Selector, x: SSAValue, y: SSAValue, kind: Kind) -> Term:
    words, lows = halved(kind), [narrowed("xtn", kind, value) for value in (x, y)]
    for signed in (False, True):
        if fits(x, 32, signed=signed) and fits(y, 32, signed=signed):
            return widened("us"[signed] + "mull", words, *lows)
    crossed = neon.uaddlp(neon.mul(x, neon.rev64(y), kind=words), source="4s")
    return widened("umlal", words, s(neon.shl(crossed, imm=32)), *lows)


@rule.on(o.Ctpop(x))
def _count_ones(s: Selector, x: SSAValue, kind: Kind) -> SSAValue:
    summed = filled(kind.with_bits(8))
    count = s(neon.cnt(x), summed)
    while summed.bits < kind.bits:
        count = s(neon.uaddlp(count, source=arrangement(summed)), summed := doubled(summed))
    return count


# Narrowing. Each of these gives an instruction for the lower half of each lane of what it matches.
_TO_HALF = to_half = Rules()


def _half_ones(kind: Kind) -> int:
    return (1 << kind.bits // 2) - 1


for pattern in (o.SMin(o.SMax(x, c, once=True), d), o.SMax(o.SMin(x, d, once=True), c)):
    to_half(
        pattern,
        lambda x, kind, old: narrowed("sqxtun", kind, x, old),
        when=lambda kind, c, d: (c, d) == (0, _half_ones(kind)),
    )
    to_half(
        pattern,
        lambda x, kind, old: narrowed("sqxtn", kind, x, old),
        when=lambda kind, c, d: c == ~d and d == _half_ones(kind) >> 1,
    )
to_half(
    o.UMin(x, c),
    lambda x, kind, old: narrowed("uqxtn", kind, x, old),
    when=lambda kind, c: c == _half_ones(kind),
)
for shift in (o.LShr, o.AShr):
    to_half(
        shift(o.Add(x, d, once=True), c),
        lambda x, c, kind, old: narrowed("rshrn", kind, x, old, imm=c),
        when=lambda kind, c, d: 0 < c <= kind.bits // 2 and d == 1 << c - 1,
    )
    to_half(
        shift(x, c),
        lambda x, c, kind, old: narrowed("shrn", kind, x, old, imm=c),
        when=lambda kind, c: 0 < c <= kind.bits // 2,
    )
for shift in (o.LShrRound, o.AShrRound):
    to_half(
        shift(x, c),
        lambda x, c, kind, old: narrowed("rshrn", kind, x, old, imm=c),
        when=lambda kind, c: 0 < c <= kind.bits // 2,
    )


def _lower_halves(s: Selector, value: SSAValue, old: SSAValue | None = None) -> Term | None:
    return s.choose(_TO_HALF, value, old=old) if value.has_one_use() else None


def _joins_registers(op: Primitive, x: SSAValue) -> bool:
    """Whether a `concat` has half the width of the full register `x`. An argument has no kind."""
    if not isinstance(x.type, LowLevelType):
        return False
    return as_data(x).minimum_bits == 128 and as_data(x).bits == 2 * as_data(op.result).bits


for shift in (o.LShr, o.AShr):
    rule(
        o.Concat(o.Trunc(shift(x, c)), o.Trunc(shift(y, c))),
        neon.uzp2(x, y),
        when=lambda op, x, y, c, kind: c == kind.bits and _joins_registers(op, x),
    )
rule(o.Concat(y, o.Trunc(x)), lambda s, x, y: _lower_halves(s, x, y), when=_joins_registers)
rule(
    o.Concat(y, o.FNarrow(x)),
    lambda x, y: narrowed("fcvtn", kind_of(x), x, y),
    when=_joins_registers,
)
for cut in (o.Trunc, o.Copy):
    rule(
        o.Concat(cut(x), cut(y)),
        lambda op, x, y: neon.uzp1(x, y, kind=as_data(op.result)),
        when=lambda op, x, y: _joins_registers(op, x) and _joins_registers(op, y),
    )
rule(o.Trunc(x), lambda s, x: _lower_halves(s, x) or narrowed("xtn", kind_of(x), x))
rule(o.FNarrow(x), lambda x: narrowed("fcvtn", kind_of(x), x))
