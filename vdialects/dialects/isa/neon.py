"""Advanced SIMD. The field `t` is the arrangement of the result, such as "4s" or "8b".

`source` is that of operands that differ. With `upper = 2`, an instruction that widens reads the
upper halves of its operands, and one that narrows writes the upper half of `old`.
"""

from __future__ import annotations

from collections.abc import Mapping

from vdialects.dialects.isa import a64
from vdialects.dialects.isa.a64 import V, X
from vdialects.dialects.isa.registers import Register, RegisterClass, register_type
from vdialects.dialects.isa.rows import Field
from vdialects.dialects.isa.table import Shape, Slot, Table, slot
from vdialects.dialects.opcodes import Effect

RegType = register_type("neon")
Q = RegisterClass("q", "v", 16, RegType).add_all(f"q{n}" for n in range(32))


def _spell(register: Register, view: str, fields: Mapping[str, Field]) -> str:
    """The view "lane" comes before the number of one, and "scalar" is the first."""
    element = str(fields.get("t"))[-1]
    if view == "lane":
        return f"v{register.number}.{element}"
    if register.cls is not Q or view in ("b", "h", "s", "d", "q", "scalar"):
        return a64.spell(register, element if view == "scalar" else view, fields)
    return f"v{register.number}.{view or fields['t']}"


neon = Table("neon", (RegType, a64.RegType), _spell)


def _shape(syntax: str, *operands: Slot, result: RegisterClass = Q) -> Shape:
    views = ("r", "t") if X in (result, *(each.classes[0] for each in operands)) else ("t",)
    return Shape(syntax, (slot("d", result),), operands, views)


# fmt: off
_A, _B, _C, _TIED = slot("a", Q), slot("b", Q), slot("c", Q), slot("a", Q, tied=True)
_ONE, _TWO = _shape("{op} {d}, {a}", _A), _shape("{op} {d}, {a}, {b}", _A, _B)
_ONTO = _shape("{op} {d}, {b}, {c}", _TIED, _B, _C)
_SHIFT, _SHIFT_ONTO = _shape("{op} {d}, {a}, #{imm}", _A), _shape("{op} {d}, {b}, #{imm}", _TIED, _B)

neon.each("add sub smin smax umin umax sabd uabd sqadd uqadd sqsub uqsub shadd uhadd srhadd urhadd shsub", _TWO, "simd")
neon.each("cmeq cmgt cmge cmhi cmhs cmtst zip1 zip2 uzp1 uzp2 trn1 trn2", _TWO, "simd")
neon.each("abs neg sqabs sqneg clz cnt rev16 rev32 rev64", _ONE, "simd")
neon("cm_zero", _shape("{op}{cc} {d}, {a}, #0", _A), "simd")
neon.each("mul sqdmulh sqrdmulh", _TWO, "simd multiply")
neon.each("mla mls", _ONTO, "simd multiply")
neon.each("sshl ushl", _TWO, "simd shift")
neon.each("shl sshr ushr", _SHIFT, "simd shift")
neon.each("srshl urshl sqshl uqshl", _TWO, "simd accumulate")
neon.each("srshr urshr sqshl_imm uqshl_imm", _SHIFT, "simd accumulate")
neon.each("ssra usra", _SHIFT_ONTO, "simd accumulate")

# These take bytes. `bit` copies b where c is set, `bif` where it is clear, and `bsl` has the mask in a.
neon.each("and orr eor bic orn", _TWO, "simd")
neon.each("mov mvn", _ONE, "simd")
neon("bit", _ONTO, "simd", commutes=("bif", "a", "b"))
neon.each("bif bsl", _ONTO, "simd")
neon("ext", _TWO.written("{op} {d}, {a}, {b}, #{imm}"), "simd")
neon("tbl", _TWO.written("{op} {d}, {{ {a:16b} }}, {b}"), "simd")

_FROM_TWO = "{op}|{upper}| {d}, {a:{source}}, {b:{source}}"
_ONTO_WIDER = _ONTO.written("{op}|{upper}| {d}, {b:{source}}, {c:{source}}")
neon.each("saddl uaddl ssubl usubl sabdl uabdl", _TWO.written(_FROM_TWO), "simd")
neon.each("saddw uaddw ssubw usubw", _TWO.written("{op}|{upper}| {d}, {a}, {b:{source}}"), "simd")
neon.each("smull umull", _TWO.written(_FROM_TWO), "simd long multiply")
neon.each("smlal umlal smlsl umlsl", _ONTO_WIDER, "simd long multiply")
neon.each("sshll ushll", _ONE.written("{op}|{upper}| {d}, {a:{source}}, #{imm}"), "simd shift")
neon.each("saddlp uaddlp", _ONE.written("{op} {d}, {a:{source}}"), "simd")
neon.each("sadalp uadalp", _shape("{op} {d}, {b:{source}}", _TIED, _B), "simd accumulate")
_SUMMING = _ONTO.written("{op} {d}, {b:{source}}, {c:{source}}")
neon.each("sdot udot usdot smmla ummla usmmla", _SUMMING, "simd dot")
neon.each("bfdot bfmmla bfmlalb bfmlalt", _SUMMING, "simd fused")

_NARROWING = _shape("{op}|{upper}| {d}, {a:{source}}", _A, slot("old", Q, tied=True, optional=True))
_SHIFT_NARROWING = _NARROWING.written(_NARROWING.syntax + ", #{imm}")
neon("xtn", _NARROWING, "simd")
neon("shrn", _SHIFT_NARROWING, "simd shift")
neon.each("sqxtn uqxtn sqxtun", _NARROWING, "simd accumulate")
neon.each("rshrn sqshrn sqshrun uqshrn sqrshrn sqrshrun uqrshrn", _SHIFT_NARROWING, "simd accumulate")

neon.each("fadd fsub fmin fmax fminnm fmaxnm fabd fcmeq fcmgt fcmge faddp", _TWO, "simd")
neon.each("fabs fneg", _ONE, "simd")
neon("fcm_zero", _shape("{op}{cc} {d}, {a}, #0.0", _A), "simd")
neon("fmul", _TWO, "simd float multiply")
neon("fmul_by", _shape("{op} {d}, {a}, {b:lane}[0]", _A, slot("b", V)), "simd float multiply")
neon.each("fmla fmls", _ONTO, "simd fused")
neon.each("fmla_by fmls_by", _shape("{op} {d}, {b}, {c:lane}[0]", _TIED, _B, slot("c", V)), "simd fused")
neon("fdiv", _TWO, "simd divide")
neon("fsqrt", _ONE, "simd divide")
neon.each("frintm frintp frintz frinta frintn frintx scvtf ucvtf fcvtzs fcvtzu", _ONE, "simd convert")
neon("fcvtl", _ONE.written("{op}|{upper}| {d}, {a:{source}}"), "simd resize float")
neon.each("fcvtn bfcvtn", _NARROWING, "simd resize float")

# Here `t` is the operand's.
neon.each("addv sminv smaxv uminv umaxv fminv fmaxv fminnmv fmaxnmv", _shape("{op} {d:scalar}, {a}", _A, result=V), "simd reduce")
neon.each("addp_two faddp_two fminp_two fmaxp_two fminnmp_two fmaxnmp_two", _shape("{op} {d:scalar}, {a}", _A, result=V), "simd")
neon("dup_out", _shape("mov {d:scalar}, {a:lane}[{lane}]", _A, result=V), "simd")
neon("umov", _shape("{op} {d}, {a:lane}[{lane}]", _A, result=X), "from vector")

_LANE = slot("b", Q, V)
neon("dup", _shape("{op} {d}, {a}", slot("a", X)), "to vector")
neon("dup_lane", _shape("{op} {d}, {b:lane}[{lane}]", _LANE), "simd")
neon("ins", _shape("mov {d:lane}[{lane}], {b}", _TIED, slot("b", X)), "simd insert")
neon("ins_lane", _shape("mov {d:lane}[{lane}], {b:lane}[0]", _TIED, _LANE), "simd")
neon.each("movi mvni", _shape("{op} {d}, #{imm}|, lsl #{amount}"), "simd")
neon("fmov_imm", _shape("{op} {d}, #{imm}"), "simd")
# x16 holds nothing from one instruction to the next.
neon("ldr_literal", Shape("adrp x16, {literal}\n\tldr {d:q}, [x16, :lo12:{literal}]", (slot("d", Q),)), "simd load")

# `size` is "h", "s", "d" or "q": how much of the register moves.
_BASE, _INDEX = slot("base", X), slot("index", X, optional=True)
_AT = "[{base:x}|, #{offset}|, {index:x}|, lsl #{amount}|]"
neon("ldr", Shape("{op} {d:{size}}, " + _AT, (slot("d", Q),), (_BASE, _INDEX), ("size",)), "simd load", Effect.READS)
neon("str", Shape("{op} {a:{size}}, " + _AT, (), (_A, _BASE, _INDEX), ("size",)), "simd store", Effect.WRITES)
_PAIR = "{op} {a:{size}}, {b:{size}}, [{base:x}, #{offset}]"
neon("ldp", Shape(_PAIR, (_A, _B), (_BASE,)), "simd load", Effect.READS)
neon("stp", Shape(_PAIR, (), (_A, _B, _BASE)), "simd store", Effect.WRITES)
for _count in (2, 3, 4):
    _FIELDS = tuple(slot(f"field{n}", Q, part=n) for n in range(_count))
    _LIST = "{op} {{ " + ", ".join(f"{{{field.name}}}" for field in _FIELDS) + " }}, [{base:x}]"
    neon(f"ld{_count}", Shape(_LIST, _FIELDS, (_BASE,), ("t",)), f"simd load {_count}", Effect.READS)
    neon(f"st{_count}", Shape(_LIST, (), (*_FIELDS, _BASE), ("t",)), f"simd store {_count}", Effect.WRITES)
    neon(f"ld1_x{_count}", neon[f"ld{_count}"].shape, "simd load", Effect.READS)
    neon(f"st1_x{_count}", neon[f"st{_count}"].shape, "simd store", Effect.WRITES)
a64.add_stepping(*(row for row in tuple(neon.rows.values()) if "base" in row.slots))
# fmt: on

neon.add_inline_assembly("alu")
