"""RISC-V V with one more instruction: `bset`, of the Zbs extension, sets a bit."""

from dataclasses import replace

from vdialects.dialects.isa.rv import RegType, X
from vdialects.extending import (
    Rules,
    Shape,
    Table,
    Target,
    kinds,
    load_target,
    slot,
    with_rules,
    x,
    y,
)
from vdialects.extending import opcodes as o

zbs = Table("zbs", (RegType,))
# "alu" names a timing in the target's model of a core.
zbs("bset", Shape("{op} {d}, {a}, {b}", (slot("d", X),), (slot("a", X), slot("b", X))), "alu")


def is_word(kind: kinds.Kind) -> bool:
    return kind is kinds.i64


rule = Rules()
rule(o.Or(x, o.Shl(1, y)), zbs.bset(x, y), when=is_word)


def make_target() -> Target:
    rvv = with_rules(load_target("rvv"), rule)
    header = (*rvv.syntax.header, ".option arch, +zbs")
    return replace(rvv, syntax=replace(rvv.syntax, header=header))
