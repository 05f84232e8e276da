"""SVE2's fixed-point arithmetic. What narrows gives the bottom half of each element."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.sve import sve
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.transforms.expanding import fixed_point
from vdialects.transforms.rewriting.patterns import Rules, c, x, y
from vdialects.transforms.target.legality import on_vectors
from vdialects.transforms.targets.aarch64.sve.legality import LEGALITY

_SIZES = {8: "b", 16: "h", 32: "s", 64: "d"}
_ONE_INSTRUCTION = {
    o.SMulFixedRound: "sqrdmulh", o.SSubHalf: "shsub_m", o.SShlSat: "sqshl_m", o.UShlSat: "uqshl_m"
}  # fmt: skip

FIXED_POINT_LEGALITY = rules = LEGALITY.blank()
rules(*_ONE_INSTRUCTION, o.AShrRound, o.LShrRound).legal(on_vectors)
rules(*o.WRAPPING.values()).rewrite(fixed_point.by_clamping, on_vectors)
rules(o.AShrRoundAway).rewrite(fixed_point.away_by_nudging, on_vectors)
rules(*o.NARROWINGS).expand(lambda op: not on_vectors(op)).rewrite(
    fixed_point.narrow_by_halves, fixed_point.narrows_by_more_than_half
).legal()

FIXED_POINT_RULES = rule = Rules(only=on_vectors)


def _is_count(c: int, kind: Kind) -> bool:
    return 0 < c < kind.bits


for opcode, sign in ((o.SShlSat, "s"), (o.UShlSat, "u")):
    rule(opcode(x, c), sve[f"{sign}qshl_imm"](x, imm=c), when=_is_count)
for opcode, name in _ONE_INSTRUCTION.items():
    rule(opcode(x, y), sve[name](x, y))
# A shift by a negative amount goes right.
for opcode, sign in ((o.AShrRound, "s"), (o.LShrRound, "u")):
    rule(opcode(x, c), sve[f"{sign}rshr_imm"](x, imm=c), when=_is_count)
    rule(opcode(x, y), sve[f"{sign}rshl_m"](x, sve.subr_imm(y, imm=0)))


def _narrowing(name: str, x: SSAValue, **fields: int) -> Term:
    return sve[name](x, source=_SIZES[kind_of(x).bits], **fields)


for opcode, sign, to, down, nearest in (
    (o.SNarrowSat, "s", "n", o.AShr, o.AShrRound),
    (o.SUNarrowSat, "s", "un", o.AShr, o.AShrRound),
    (o.UNarrowSat, "u", "n", o.LShr, o.LShrRound),
):
    for shift, name in ((down, f"{sign}qshr{to}b"), (nearest, f"{sign}qrshr{to}b")):
        rule(
            opcode(shift(x, c, once=True)),
            lambda x, c, name=name: _narrowing(name, x, imm=c),
            when=lambda c, kind: 0 < c <= kind.bits,
        )
    rule(opcode(x), lambda x, name=f"{sign}qxt{to}b": _narrowing(name, x))
