"""Selects the MVE instructions for fixed-point arithmetic.

They work at the size of the elements. Where a container is wider, its element is the bottom one.
"""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.mve import mve
from vdialects.dialects.isa.t32 import R, t32
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Splat, Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.patterns import Rules, c, x, y
from vdialects.transforms.target.legality import on_vectors
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.mve.masks import predicates
from vdialects.transforms.targets.mve.vector_rules import merging

RULES = rule = Rules(only=on_vectors)


def _typed(op: Primitive) -> dict[str, Any]:
    return {"t": "s" if op.opcode.reads_as == "signed" else "u", "e": op.kind.bits, **merging(op)}


rule(o.SSubSat(0, x), lambda op, x: mve.vqneg(x, **_typed(op)), merges=True)
rule(o.SMax(x, o.SSubSat(0, x)), lambda op, x: mve.vqabs(x, **_typed(op)), merges=True)
for name, opcodes in {
    "vqadd": (o.SAddSat, o.UAddSat), "vqsub": (o.SSubSat, o.USubSat), "vabd": (o.SAbd, o.UAbd),
    "vhadd": (o.SAvg, o.UAvg), "vrhadd": (o.SAvgUp, o.UAvgUp), "vhsub": (o.SSubHalf,),
    "vmulh": (o.SMulHigh, o.UMulHigh), "vrmulh": (o.SMulHighRound,),
    "vqdmulh": (o.SMulFixed,), "vqrdmulh": (o.SMulFixedRound,),
}.items():  # fmt: skip
    for opcode in opcodes:
        for second in (Splat(y), y) if R in mve[name].slots["b"].classes else (y,):
            rule(
                opcode(x, second),
                lambda op, x, y, row=mve[name]: row(x, y, **_typed(op)),
                merges=True,
            )


# Even and odd elements, which are the bottom and the top of each lane.
def _are_halves(x: SSAValue, y: SSAValue, kind: Kind) -> bool:
    return kind_of(x) is kind_of(y) and 2 * kind_of(x).bits == kind.bits


for extend, shift, sign in ((o.SExt, o.AShr, "s"), (o.ZExt, o.LShr, "u")):
    rule(
        o.Mul(extend(x), extend(y)),
        lambda x, y, sign=sign: mve.vmullb(x, y, source=f"{sign}{kind_of(x).bits}"),
        when=_are_halves,
    )
    rule(
        o.Mul(shift(x, c), shift(y, c)),
        lambda x, y, c, sign=sign: mve.vmullt(x, y, source=f"{sign}{c}"),
        when=lambda c, kind: 2 * c == kind.bits > 8,
    )
rule(
    o.Or(o.ZExt(x), o.Shl(o.ZExt(y), c)),
    lambda x, y, kind: mve.vmovnt(x, y, e=kind.bits),
    when=lambda x, y, c, kind: _are_halves(x, y, kind) and 2 * c == kind.bits,
)


# A shift by a negative amount goes right.
def _is_count(c: int, kind: Kind) -> bool:
    return 0 < c < kind.bits


for opcode in (o.SShlSat, o.UShlSat):
    rule(opcode(x, c), lambda op, x, c: mve.vqshl_imm(x, imm=c, **_typed(op)), when=_is_count)
    rule(opcode(x, Splat(y)), lambda op, x, y: mve.vqshl_scalar(x, y, **_typed(op)))
    rule(opcode(x, y), lambda op, x, y: mve.vqshl(x, y, **_typed(op)))
for opcode in (o.AShrRound, o.LShrRound):
    rule(opcode(x, c), lambda op, x, c: mve.vrshr_imm(x, imm=c, **_typed(op)), when=_is_count)
    rule(
        opcode(x, Splat(y)),
        lambda op, x, y: mve.vrshl_scalar(x, t32.rsb_imm(y, imm=0), **_typed(op)),
    )
    rule(
        opcode(x, y),
        lambda op, x, y, kind: mve.vrshl(x, mve.vneg(y, t="s", e=kind.bits), **_typed(op)),
    )


def _source(op: Primitive) -> dict[str, Any]:
    return _typed(op) | {"e": 2 * op.kind.bits}


for opcode, to, down, nearest in (
    (o.SNarrowSat, "n", o.AShr, o.AShrRound),
    (o.SUNarrowSat, "un", o.AShr, o.AShrRound),
    (o.UNarrowSat, "n", o.LShr, o.LShrRound),
):
    for shift, name in ((down, f"vqshr{to}b"), (nearest, f"vqrshr{to}b")):
        rule(
            opcode(shift(x, c, once=True)),
            lambda op, x, c, row=mve[name]: row(x, imm=c, **_source(op)),
            when=lambda c, kind: 0 < c <= kind.bits,
        )
    rule(opcode(x), lambda op, x, row=mve[f"vqmov{to}b"]: row(x, **_source(op)))


@rule.on(o.CMulFixed(x, y))
def _complex_product(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> Term:
    """One instruction writes the real parts, and its exchanging twin the imaginary ones."""
    stem = "vqrdml" if op.number("rounds") else "vqdml"
    real, imaginary = ("adh", "sdhx") if op.number("conjugates") else ("sdh", "adhx")
    tail = predicates(op.mask).get("tail")
    return mve[stem + imaginary](s(mve[stem + real](x, y, tail=tail)), x, y, tail=tail)
