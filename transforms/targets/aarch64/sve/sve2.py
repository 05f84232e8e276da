"""SVE2. An unpacked element is the even one of a pair, which the "bottom" instructions take."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import options_of
from vdialects.dialects.isa.sve import sve
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y, z
from vdialects.transforms.target.features import Feature
from vdialects.transforms.target.legality import on_vectors
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.aarch64.sve.fixed_point_rules import (
    FIXED_POINT_LEGALITY,
    FIXED_POINT_RULES,
)
from vdialects.transforms.targets.aarch64.sve.legality import LEGALITY, container_bits
from vdialects.transforms.targets.aarch64.sve.neon_loops import with_widening_products
from vdialects.transforms.targets.aarch64.sve.top_forms import (
    PAIR_DOTS,
    TOP_LEGALITY,
    TOP_RULES,
    widening,
)
from vdialects.transforms.targets.aarch64.sve.vector_rules import consecutive

_SIZES = {8: "b", 16: "h", 32: "s", 64: "d"}
_MEANS = {o.SAvg: "shadd", o.UAvg: "uhadd", o.SAvgUp: "srhadd", o.UAvgUp: "urhadd"}


def _on_integers(op: Primitive) -> bool:
    return on_vectors(op) and op.kind.is_integer and op.kind.bits > 1


def _is_packed(op: Primitive) -> bool:
    return _on_integers(op) and op.kind.bits == container_bits(op.kind)


_LEGALITY = rules = LEGALITY.blank().with_more(FIXED_POINT_LEGALITY).with_more(TOP_LEGALITY)
rules(*_MEANS, o.SMulFixed).legal(_on_integers)
# Unlike those for floats, these take no predicate.
rules(o.CAdd, o.CMla).legal(lambda op: _is_packed(op) and op.passthrough is None)
rules(o.CMul).rewrite(lambda b, op: o.CMla(*op.inputs, b(0, op.kind), **options_of(op)), _is_packed)

_RULES = rule = Rules(FIXED_POINT_RULES, TOP_RULES, only=_on_integers)
for opcode, name in _MEANS.items():
    rule(opcode(x, y), sve[f"{name}_m"](x, y))
rule(o.SMulFixed(x, y), sve.sqdmulh(x, y))
rule(o.CAdd(x, y), lambda op, x, y: sve.cadd(x, y, rotation=op.number("rotation")))
rule(o.CMla(x, y, z), lambda op, x, y, z: sve.cmla(z, x, y, rotation=op.number("rotation")))


# Widening.
def _are_halves(kind: Kind, *values: SSAValue) -> bool:
    return all(2 * kind_of(value).bits == kind.bits for value in values)


for extend, sign in ((o.SExt, "s"), (o.ZExt, "u")):
    product = o.Mul(extend(x), extend(y), once=True)
    for pattern, name in ((o.Add(z, product), "mlalb"), (o.Sub(z, product), "mlslb")):
        rule(
            pattern,
            lambda x, y, z, name=sign + name: widening(name, z, x, y),
            when=lambda kind, x, y: _are_halves(kind, x, y),
        )
    for opcode, name in ((o.Add, "addlb"), (o.Sub, "sublb"), (o.Mul, "mullb")):
        rule(
            opcode(extend(x), extend(y)),
            lambda x, y, name=sign + name: widening(name, x, y),
            when=lambda kind, x, y: _are_halves(kind, x, y),
        )
    for opcode, name in ((o.Add, "addwb"), (o.Sub, "subwb")):
        rule(
            opcode(x, extend(y, once=True)),
            lambda x, y, name=sign + name: widening(name, x, y),
            when=lambda kind, y: _are_halves(kind, y),
        )
    rule(
        o.Shl(extend(x, once=True), c),
        lambda x, c, name=f"{sign}shllb": widening(name, x, imm=c),
        when=lambda kind, x, c: _are_halves(kind, x) and 0 <= c < kind_of(x).bits,
    )


# Shifts that are added, or put beside other bits.
def _is_count(c: int, kind: Kind) -> bool:
    return 0 < c < kind.bits


for shift, row in ((o.AShr, sve.ssra), (o.LShr, sve.usra)):
    rule(o.Add(x, shift(y, c, once=True)), row(x, y, imm=c), when=_is_count)
rule(
    o.Or(o.Shl(x, d, once=True, bind="upper"), o.LShr(y, c, once=True)),
    lambda upper, y, c: sve.sri(upper.result, y, imm=c),
    when=lambda c, d, kind: _is_count(c, kind) and c + d == kind.bits,
)


# Narrowing. Each rule gives the lower half of the value that it matches, with zeros above.
def _narrowing(name: str, x: SSAValue, **fields: int) -> Term:
    bits = kind_of(x).bits
    return sve[name](x, e=_SIZES[bits // 2], source=_SIZES[bits], **fields)


def _half_ones(kind: Kind) -> int:
    return (1 << kind.bits // 2) - 1


_TO_HALF = Rules()
for pattern in (o.SMin(o.SMax(x, c, once=True), d), o.SMax(o.SMin(x, d, once=True), c)):
    rule(
        pattern,
        lambda x: _narrowing("sqxtunb", x),
        when=lambda kind, c, d: kind.bits > 8 and (c, d) == (0, _half_ones(kind)),
    )
    _TO_HALF(
        pattern,
        lambda x: _narrowing("sqxtnb", x),
        when=lambda kind, c, d: c == ~d and d == _half_ones(kind) >> 1,
    )
rule(
    o.UMin(x, c),
    lambda x: _narrowing("uqxtnb", x),
    when=lambda kind, c: kind.bits > 16 and c == _half_ones(kind),
)
for shift in (o.LShr, o.AShr):
    _TO_HALF(
        shift(o.Add(x, d, once=True), c),
        lambda x, c: _narrowing("rshrnb", x, imm=c),
        when=lambda kind, c, d: 0 < c <= kind.bits // 2 and d == 1 << c - 1,
    )
    _TO_HALF(
        shift(o.Add(x, y, once=True), c),
        lambda x, y, kind: sve.addhnb(x, y, e=_SIZES[kind.bits // 2], source=_SIZES[kind.bits]),
        when=lambda kind, c: c == kind.bits // 2,
    )
for shift in (o.LShrRound, o.AShrRound):
    _TO_HALF(
        shift(x, c),
        lambda x, c: _narrowing("rshrnb", x, imm=c),
        when=lambda kind, c: 0 < c <= kind.bits // 2,
    )


def _lower_half(s: Selector, value: SSAValue, bits_read: int) -> Term | None:
    is_enough = 2 * bits_read <= kind_of(value).bits and value.has_one_use()
    return s.choose(_TO_HALF, value) if is_enough else None


rule(o.Trunc(x), lambda s, x, kind: _lower_half(s, x, kind.bits))


@rule.on(o.Store(x))
def _store_lower_half(s: Selector, op: Primitive, x: SSAValue) -> Term | None:
    narrowed = _lower_half(s, x, 8 * op.memory_bytes)
    return narrowed and sve.st1(narrowed, **consecutive(s, op))


SVE2 = Feature(
    ".arch_extension sve2", (), _RULES, _LEGALITY, dots=PAIR_DOTS, adjust=with_widening_products
)
