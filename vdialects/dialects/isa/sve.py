"""The Scalable Vector Extension. The field `e` ("b", "h", "s" or "d") is the element size.

A name that ends in `_m` merges under a predicate, and overwrites its first operand. The field `keep`
says that the inactive lanes matter, so that the operands may not change places.
"""

from __future__ import annotations

from collections.abc import Mapping

from vdialects.dialects.isa import a64
from vdialects.dialects.isa.a64 import FLAGS, NZCV, V, X
from vdialects.dialects.isa.registers import Register, RegisterClass, register_type
from vdialects.dialects.isa.rows import Field
from vdialects.dialects.isa.table import Shape, Slot, Table, slot
from vdialects.dialects.opcodes import Effect

RegType = register_type("sve")
Z = RegisterClass("z", "v", 16, RegType, scalable=True).add_all(f"z{n}" for n in range(32))
P = RegisterClass("p", "p", 2, RegType, scalable=True).add_all(f"p{n}" for n in range(16))


def _spell(register: Register, view: str, fields: Mapping[str, Field]) -> str:
    """The view "bare" leaves the element size off, and "low" is the first 128 bits."""
    if view == "low":
        return f"v{register.number}"
    if register.cls not in (Z, P):
        return a64.spell(register, view, fields)
    return register.name if view == "bare" else f"{register.name}.{view or fields['e']}"


sve = Table("sve", (RegType, a64.RegType), _spell)


def _shape(syntax: str, result: RegisterClass | None, *operands: Slot) -> Shape:
    results = (slot("d", result),) if result else ()
    views = {X: "r", V: "f", Z: "e", P: "e"}
    shown = (s for s in (*results, *operands) if f"{{{s.name}}}" in syntax)
    fields = tuple(sorted({views[s.classes[0]] for s in shown}))
    return Shape(syntax, results, operands, fields, ("keep",) if "/m" in syntax else ())


# fmt: off
_A, _B, _C, _TIED = slot("a", Z), slot("b", Z), slot("c", Z), slot("a", Z, tied=True)
_PG, _ANY_PG = slot("pg", P, only=P.numbered(range(8))), slot("pg", P)
_OLD = slot("old", Z, tied=True, optional=True)
_PREFIX = {"traits": {"takes movprfx"}}

_PLAIN = _shape("{op} {d}, {a}, {b}", Z, _A, _B)
_BITWISE = _PLAIN.written("{op} {d:d}, {a:d}, {b:d}")
_MERGING = _shape("{op} {d}, {pg:bare}/m, {a}, {b}", Z, _TIED, _B, _PG)
_ACCUMULATING = _shape("{op} {d}, {pg:bare}/m, {b}, {c}", Z, _TIED, _B, _C, _PG)
_UNARY = _shape("{op} {d}, {pg:bare}/m, {a}", Z, _A, _PG, _OLD)
_CONVERTING = _UNARY.written("{op} {d}, {pg:bare}/m, {a:{source}}")
_IMMEDIATE = _shape("{op} {d}, {a}, #{imm}", Z, _TIED)
_MERGING_IMMEDIATE = _shape("{op} {d}, {pg:bare}/m, {a}, #{imm}", Z, _TIED, _PG)

sve.each("add sub sqadd uqadd sqsub uqsub uzp1 uzp2 zip1 zip2 trn1 trn2", _PLAIN, "vector")
sve.each("and orr eor bic", Shape(_BITWISE.syntax, _PLAIN.results, _PLAIN.operands), "vector")
sve.each("fadd fsub", _PLAIN, "vector")
sve("fmul", _PLAIN, "vector float multiply")
sve.each("add_m and_m orr_m eor_m smin_m smax_m umin_m umax_m sabd_m uabd_m", _MERGING, "vector", commutes=True, **_PREFIX)
sve.each("fadd_m fmin_m fmax_m fminnm_m fmaxnm_m", _MERGING, "vector", commutes=True, **_PREFIX)
sve.each("mul_m smulh_m umulh_m", _MERGING, "vector multiply", commutes=True, **_PREFIX)
sve("fmul_m", _MERGING, "vector float multiply", commutes=True, **_PREFIX)
for _name, _cost in {
    "sub": "vector", "fsub": "vector", "lsl": "vector shift", "lsr": "vector shift", "asr": "vector shift",
    "sdiv": "vector divide", "udiv": "vector divide", "fdiv": "vector divide",
}.items():
    sve(f"{_name}_m", _MERGING, _cost, commutes=(f"{_name}r_m", "a", "b"), **_PREFIX)
    sve(f"{_name}r_m", _MERGING, _cost, **_PREFIX)
# mla is a + b * c, and mad is a * b + c.
for _name, _other, _cost in (
    ("mla", "mad", "vector multiply"), ("mls", "msb", "vector multiply"),
    ("fmla", "fmad", "vector fused"), ("fmls", "fmsb", "vector fused"), ("fnmls", "fnmsb", "vector fused"),
):
    sve(f"{_name}_m", _ACCUMULATING, _cost, commutes=(f"{_other}_m", "a", "c"), **_PREFIX)
    sve(f"{_other}_m", _ACCUMULATING, _cost, commutes=True, **_PREFIX)

sve.each("add_imm sub_imm subr_imm and_imm orr_imm eor_imm smin_imm smax_imm umin_imm umax_imm", _IMMEDIATE, "vector", **_PREFIX)
sve("mul_imm", _IMMEDIATE, "vector multiply", **_PREFIX)
sve.each("lsl_imm lsr_imm asr_imm", _shape(_IMMEDIATE.syntax, Z, _A), "vector shift")
sve("adr", _PLAIN.written("{op} {d}, [{a}, {b}, lsl #{imm}]"), "vector")
sve("asrd_imm", _MERGING_IMMEDIATE, "vector shift", **_PREFIX)
sve.each("fadd_imm fsub_imm", _MERGING_IMMEDIATE, "vector", **_PREFIX)

sve.each("abs neg not fabs fneg clz cnt rbit", _UNARY, "vector", **_PREFIX)
sve.each("sxtb sxth sxtw", _UNARY, "vector shift", **_PREFIX)
sve("fsqrt", _UNARY, "vector divide", **_PREFIX)
sve.each("frintm frintp frintz frinta frintn frintx", _UNARY, "vector round", **_PREFIX)
sve.each("scvtf ucvtf fcvtzs fcvtzu fcvt", _CONVERTING, "vector convert", **_PREFIX)
sve("fcadd", _MERGING.written(_MERGING.syntax + ", #{rotation}"), "vector complex add", **_PREFIX)
sve("fcmla", _ACCUMULATING.written(_ACCUMULATING.syntax + ", #{rotation}"), "vector complex fused", **_PREFIX)
sve("sel", _shape("{op} {d}, {pg:bare}, {a}, {b}", Z, _ANY_PG, _A, _B), "vector")
sve("mov", _shape("{op} {d:d}, {a:d}", Z, _A), "vector")
sve("movprfx", _shape("{op} {d:bare}, {a:bare}", Z, _A), "vector")

sve("dup", _shape("mov {d}, {a}", Z, slot("a", X)), "to vector")
sve("dup_v", _shape("mov {d}, {a}", Z, slot("a", V)), "vector")
sve("dup_imm", _shape("mov {d}, #{imm}", Z), "vector")
sve("dupm", _shape("{op} {d}, #{imm}", Z), "vector")
sve("fdup", _shape("fmov {d}, #{imm}", Z), "vector")
sve("cpy_zero", _shape("mov {d}, {pg:bare}/z, #{imm}", Z, _ANY_PG), "vector")
sve("index", _shape("{op} {d}, #0, #1", Z), "vector round")
sve("index_from", _shape("{op} {d}, {a}, #{imm}", Z, slot("a", X)), "to vector")
sve("index_by", _shape("{op} {d}, #{first}, #{imm}", Z), "vector round")
sve("insr", _shape("{op} {d}, {b}", Z, _TIED, slot("b", V)), "vector shift")
sve("lastb", _shape("{op} {d}, {pg:bare}, {a}", V, _PG, _A), "vector shift")
sve("dup_first", _shape("mov {d}, {a:low}.{e}[0]", V, _A), "vector")
sve("rev", _shape("{op} {d}, {a}", Z, _A), "vector")
sve("tbl", _PLAIN.written("{op} {d}, {{ {a} }}, {b}"), "vector")
sve.each("uunpklo uunpkhi sunpklo sunpkhi", _shape("{op} {d}, {a:{source}}", Z, _A), "vector")
sve("splice", _shape("{op} {d}, {pg:bare}, {a}, {b}", Z, _TIED, _B, _PG), "vector shift", **_PREFIX)
sve("ext", Shape("{op} {d:b}, {a:b}, {b:b}, #{imm}", _PLAIN.results, (_TIED, _B)), "vector", **_PREFIX)
sve("compact", _shape("{op} {d}, {pg:bare}, {a}", Z, _A, _PG), "vector shift")
_SUMMING = _shape("{op} {d}, {b:{source}}, {c:{source}}", Z, _TIED, _B, _C)
sve.each("sdot udot usdot smmla ummla usmmla", _SUMMING, "dot", **_PREFIX)
sve.each("bfdot bfmmla bfmlalb bfmlalt", _SUMMING, "vector fused", **_PREFIX)
sve("bfcvt", _CONVERTING, "vector convert", **_PREFIX)

# SVE2. `source` is the size of the elements that a widening or narrowing instruction reads.
_FROM_TWO, _FROM_ONE = _shape("{op} {d}, {a:{source}}, {b:{source}}", Z, _A, _B), _shape("{op} {d}, {a:{source}}|, #{imm}", Z, _A)
sve.each("shadd_m uhadd_m srhadd_m urhadd_m", _MERGING, "vector", commutes=True, **_PREFIX)
sve.each("sqdmulh sqrdmulh", _PLAIN, "vector multiply")
sve("shsub_m", _MERGING, "vector", **_PREFIX)
sve.each("sqshl_m uqshl_m srshl_m urshl_m", _MERGING, "vector shift", **_PREFIX)
sve.each("sqshl_imm uqshl_imm srshr_imm urshr_imm", _MERGING_IMMEDIATE, "vector shift", **_PREFIX)
sve.each("sqshrnb sqshrunb uqshrnb sqrshrnb sqrshrunb uqrshrnb", _FROM_ONE, "vector shift")
sve.each("saddlb saddlt uaddlb uaddlt ssublb ssublt usublb usublt addhnb", _FROM_TWO, "vector")
sve.each("smullb smullt umullb umullt", _FROM_TWO, "vector multiply")
sve.each("saddwb saddwt uaddwb uaddwt ssubwb ssubwt usubwb usubwt", _PLAIN.written("{op} {d}, {a}, {b:{source}}"), "vector")
sve.each("smlalb smlalt umlalb umlalt smlslb smlslt umlslb umlslt", _shape("{op} {d}, {b:{source}}, {c:{source}}", Z, _TIED, _B, _C), "vector multiply", **_PREFIX)
sve.each("sshllb ushllb rshrnb sqxtnb sqxtunb uqxtnb", _FROM_ONE, "vector shift")
sve.each("sshllt ushllt", _FROM_ONE, "vector shift")
# A top instruction that narrows keeps the even elements of `old`.
_EVEN = slot("old", Z, tied=True)
sve("addhnt", _shape(_FROM_TWO.syntax, Z, _A, _B, _EVEN), "vector")
sve.each("shrnt rshrnt sqxtnt sqxtunt uqxtnt sqshrnt sqshrunt uqshrnt sqrshrnt sqrshrunt uqrshrnt", _shape(_FROM_ONE.syntax, Z, _A, _EVEN), "vector shift")
sve.each("sadalp uadalp", _shape("{op} {d}, {pg:bare}/m, {b:{source}}", Z, _TIED, _B, _PG), "vector shift", **_PREFIX)
sve.each("ssra usra sri", _shape("{op} {d}, {b}, #{imm}", Z, _TIED, _B), "vector shift")
sve("cadd", _shape("{op} {d}, {a}, {b}, #{rotation}", Z, _TIED, _B), "vector", **_PREFIX)
sve("cmla", _shape("{op} {d}, {b}, {c}, #{rotation}", Z, _TIED, _B, _C), "vector multiply", **_PREFIX)

_REDUCING = _shape("{op} {d}, {pg:bare}, {a}", V, _A, _PG)
sve.each("andv orv eorv sminv smaxv uminv umaxv faddv fminv fmaxv fminnmv fmaxnmv", _REDUCING, "reduce")
sve("uaddv", _shape("{op} {d:d}, {pg:bare}, {a}", V, _A, _PG), "reduce")
sve("fadda", _shape("{op} {d}, {pg:bare}, {a}, {b}", V, slot("a", V, tied=True), _B, _PG), "reduce in order")

_COMPARING, _AGAINST = "{op}{cc} {d}, {pg:bare}/z, {a}, {b}", "{op}{cc} {d}, {pg:bare}/z, {a}, #{imm}"
sve("cmp", _shape(_COMPARING, P, _A, _B, _PG), "vector compare", clobbers=(NZCV,))
sve("cmp_imm", _shape(_AGAINST, P, _A, _PG), "vector compare", clobbers=(NZCV,))
sve("fcm", _shape(_COMPARING, P, _A, _B, _PG), "vector float compare")
sve("fcm_zero", _shape(_AGAINST.replace("{imm}", "0.0"), P, _A, _PG), "vector float compare")

_PA, _PB = slot("a", P), slot("b", P)
sve("ptrue", _shape("{op} {d}|, vl{count}", P), "predicate")
sve("pfalse", _shape("{op} {d:b}", P), "predicate")
sve.each("and_p orr_p eor_p bic_p", _shape("{op} {d:b}, {pg:bare}/z, {a:b}, {b:b}", P, _PA, _PB, _ANY_PG), "predicate logic")
sve("not_p", _shape("{op} {d:b}, {pg:bare}/z, {a:b}", P, _PA, _ANY_PG), "predicate logic")
sve("sel_p", _shape("{op} {d:b}, {pg:bare}, {a:b}, {b:b}", P, _ANY_PG, _PA, _PB), "predicate logic")
sve.each("brka brkb", _shape("{op} {d:b}, {pg:bare}/z, {a:b}", P, _PA, _ANY_PG), "predicate")
sve("mov_p", _shape("{op} {d:b}, {a:b}", P, _PA), "predicate logic")
sve("rev_p", _shape("{op} {d}, {a}", P, _PA), "predicate")
sve.each("punpklo punpkhi", _shape("{op} {d:h}, {a:b}", P, _PA), "predicate")
sve.each("uzp1_p uzp2_p zip1_p zip2_p", _shape("{op} {d}, {a}, {b}", P, _PA, _PB), "predicate")
sve("cntp", _shape("{op} {d:x}, {a:bare}, {a}", X, _PA), "predicate")
sve("ptest", Shape("{op} {a:bare}, {a:b}", (slot("sets", FLAGS),), (_PA,)), "predicate")
sve("ptest_under", Shape("{op} {pg:bare}, {a:b}", (slot("sets", FLAGS),), (_PA, _ANY_PG)), "predicate")
sve.each("whilelo whilels whilelt", Shape("{op} {d}, {a}, {b}", (slot("d", P), slot("sets", FLAGS)), (slot("a", X), slot("b", X)), ("e", "r")), "while")

sve("cnt_lanes", _shape("cnt{size} {d:x}|, all, mul #{times}", X), "predicate")
sve.each("inc dec", _shape("{op}{size} {d:x}|, all, mul #{times}", X, slot("a", X, tied=True)), "predicate")
sve("rdvl", _shape("{op} {d:x}, #{imm}", X), "predicate")
sve.each("addvl addpl", _shape("{op} {d:x}, {a:x}, #{imm}", X, slot("a", X)), "predicate")

# `size` completes the mnemonic: "w", "sh" and so on. `vectors` is an offset in whole accesses.
_ADDRESS = (slot("base", X), slot("index", X, optional=True))
_AT = "[{base:x}|, #{vectors}, mul vl|, {index:x}|, lsl #{amount}|]"
_INDEXED, _AT_EACH = (slot("base", X), slot("indices", Z)), "[{base:x}, {indices}|, {extend}| #{amount}|]"
_LOAD, _STORE = "{op}{size} {{ {d} }}, {pg:bare}/z, ", "{op}{size} {{ {a} }}, {pg:bare}, "
sve("ld1", _shape(_LOAD + _AT, Z, _PG, *_ADDRESS), "vector load", Effect.READS)
sve("ld1r", _shape(_LOAD + "[{base:x}|, #{offset}|]", Z, _PG, _ADDRESS[0]), "vector load", Effect.READS)
# One op sets the FFR, loads and reads the FFR, so that the register is never live between ops.
for _name, _at, _operands in (("ldff1", "[{base:x}|, {index:x}|, lsl #{amount}|]", _ADDRESS), ("ldnf1", "[{base:x}]", _ADDRESS[:1])):
    _with_ffr = "setffr\n\t" + _LOAD + _at + "\n\trdffrs {read:b}, {all:bare}/z"
    sve(_name, Shape(_with_ffr, (slot("d", Z), slot("read", P)), (_PG, slot("all", P), *_operands), ("e",)), "first-faulting load", Effect.READS, clobbers=(NZCV,))
sve("st1", _shape(_STORE + _AT, None, _A, _PG, *_ADDRESS), "vector store", Effect.WRITES)
sve("ld1_gather", _shape(_LOAD + _AT_EACH, Z, _PG, *_INDEXED), "gather", Effect.READS)
sve("st1_scatter", _shape(_STORE + _AT_EACH, None, _A, _PG, *_INDEXED), "scatter", Effect.WRITES)
for _count in (2, 3, 4):
    _FIELDS = tuple(slot(f"field{n}", Z, part=n) for n in range(_count))
    _LIST = "{op}{size} {{ " + ", ".join(f"{{{field.name}}}" for field in _FIELDS) + " }}, {pg:bare}"
    sve(f"ld{_count}", Shape(_LIST + "/z, [{base:x}]", _FIELDS, (_PG, _ADDRESS[0]), ("e",)), f"load {_count}", Effect.READS)
    sve(f"st{_count}", Shape(_LIST + ", [{base:x}]", (), (*_FIELDS, _PG, _ADDRESS[0]), ("e",)), f"store {_count}", Effect.WRITES)
_WHOLE = "[{base:x}, #{vectors}, mul vl]"
sve("ldr", Shape("{op} {d:bare}, " + _WHOLE, (slot("d", Z, P),), _ADDRESS[:1]), "vector load", Effect.READS)
sve("str", Shape("{op} {a:bare}, " + _WHOLE, (), (slot("a", Z, P), _ADDRESS[0])), "vector store", Effect.WRITES)
# fmt: on

sve.add_inline_assembly("alu")
