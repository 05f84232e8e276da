"""Selects the instructions that round or saturate."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.neon import neon
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.transforms.rewriting.patterns import Rules, c, x, y
from vdialects.transforms.targets.aarch64.neon.resizing_rules import narrowed
from vdialects.transforms.targets.aarch64.neon.views import on_lanes

RULES = rule = Rules(only=on_lanes)


def _is_count(c: int, kind: Kind) -> bool:
    return 0 < c < kind.bits


rule(o.SSubSat(0, x), neon.sqneg(x))
rule(o.SMax(x, o.SSubSat(0, x)), neon.sqabs(x))
for opcode, sign in ((o.SShlSat, "s"), (o.UShlSat, "u")):
    rule(opcode(x, c), neon[f"{sign}qshl_imm"](x, imm=c), when=_is_count)
for opcode, name in {
    o.SMulFixedRound: "sqrdmulh", o.SSubHalf: "shsub", o.SShlSat: "sqshl", o.UShlSat: "uqshl"
}.items():  # fmt: skip
    rule(opcode(x, y), neon[name](x, y))
# A shift by a negative amount goes right.
for opcode, sign in ((o.AShrRound, "s"), (o.LShrRound, "u")):
    rule(opcode(x, c), neon[f"{sign}rshr"](x, imm=c), when=_is_count)
    rule(opcode(x, y), neon[f"{sign}rshl"](x, neon.neg(y)))


def _fills_upper_half(x: SSAValue) -> bool:
    return kind_of(x).minimum_bits == 128


for opcode, sign, to, down, nearest in (
    (o.SNarrowSat, "s", "n", o.AShr, o.AShrRound),
    (o.SUNarrowSat, "s", "un", o.AShr, o.AShrRound),
    (o.UNarrowSat, "u", "n", o.LShr, o.LShrRound),
):
    for shift, name in ((down, f"{sign}qshr{to}"), (nearest, f"{sign}qrshr{to}")):
        rule(
            o.Concat(y, opcode(shift(x, c, once=True))),
            lambda x, y, c, name=name: narrowed(name, kind_of(x), x, y, imm=c),
            when=lambda x, c, kind: _fills_upper_half(x) and 0 < c <= kind.bits,
        )
        rule(
            opcode(shift(x, c, once=True)),
            lambda x, c, name=name: narrowed(name, kind_of(x), x, imm=c),
            when=lambda c, kind: 0 < c <= kind.bits,
        )
    name = f"{sign}qxt{to}"
    rule(
        o.Concat(y, opcode(x)),
        lambda x, y, name=name: narrowed(name, kind_of(x), x, y),
        when=_fills_upper_half,
    )
    rule(opcode(x), lambda x, name=name: narrowed(name, kind_of(x), x))
