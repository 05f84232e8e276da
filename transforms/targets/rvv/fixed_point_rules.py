"""Selects the RISC-V instructions for fixed-point arithmetic. Those that round name their mode."""

from __future__ import annotations

from functools import partial

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.rewriting.patterns import Rules, c, x, y
from vdialects.transforms.target.legality import on_vectors
from vdialects.transforms.targets.rvv.rounding import DOWN, NEAREST_UP

RULES = Rules(only=on_vectors)
rule = partial(RULES, merges=True)

for opcode, name, rounding in (
    (o.SAddSat, "vsadd", None), (o.UAddSat, "vsaddu", None),
    (o.SSubSat, "vssub", None), (o.USubSat, "vssubu", None),
    (o.SAvg, "vaadd", DOWN), (o.SAvgUp, "vaadd", NEAREST_UP), (o.SSubHalf, "vasub", DOWN),
    (o.UAvg, "vaaddu", DOWN), (o.UAvgUp, "vaaddu", NEAREST_UP),
    (o.SMulFixed, "vsmul", DOWN), (o.SMulFixedRound, "vsmul", NEAREST_UP),
    (o.AShrRound, "vssra", NEAREST_UP), (o.LShrRound, "vssrl", NEAREST_UP),
):  # fmt: skip
    mode = {} if rounding is None else {"rounding": rounding}
    if f"{name}.vi" in rvv.rows:
        allowed = range(32) if opcode in o.SHIFTS else range(-16, 16)
        rule(
            opcode(x, c),
            rvv[f"{name}.vi"](x, imm=c, **mode),
            when=lambda c, allowed=allowed: c in allowed,
        )
    rule(opcode(x, o.Splat(y)), rvv[f"{name}.vx"](x, y, **mode))
    rule(opcode(x, y), rvv[f"{name}.vv"](x, y, **mode))

for opcode, row, shifts in (
    (o.SNarrowSat, rvv.vnclip_wi, (o.AShr, o.AShrRound)),
    (o.UNarrowSat, rvv.vnclipu_wi, (o.LShr, o.LShrRound)),
):
    for shift, rounding in zip(shifts, (DOWN, NEAREST_UP)):
        rule(
            opcode(shift(x, c, once=True)),
            row(x, imm=c, rounding=rounding),
            when=lambda x, c: 0 <= c < min(kind_of(x).bits, 32),
        )
    rule(opcode(x), row(x, imm=0))
