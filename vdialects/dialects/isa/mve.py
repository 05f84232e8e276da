"""The M-profile Vector Extension. `e` is the width of a lane, and `t` its type: i, s, u or f.

An instruction works on the lanes that both of its optional predicates leave on. `pg` is the
predicate register. `tail` is a number of lanes in a general register: the last pass turns it into
a tail-predicated loop or a `vctp`. The other lanes keep `old`, or become zero in a load or a
comparison. The field `vpt` ("t" or "e") is its place in a VPT block.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from vdialects.dialects.isa import t32
from vdialects.dialects.isa.registers import RegisterClass, register_type
from vdialects.dialects.isa.rows import RESTART
from vdialects.dialects.isa.t32 import APSR, EVEN, LOW, ODD, D, Q, R, S, with_writeback
from vdialects.dialects.isa.table import Shape, Slot, Table, slot
from vdialects.dialects.opcodes import Effect

RegType = register_type("mve")
P = RegisterClass("p", "p", 4, RegType).add_all(["p0"])
P0 = P["p0"]

mve = Table("mve", (RegType, t32.RegType), t32.spell)
_PREDICATES = (slot("pg", P, optional=True), slot("tail", R, optional=True))


def _shape(syntax: str, results: tuple[Slot, ...], *operands: Slot) -> Shape:
    """`syntax` is what follows the mnemonic."""
    merges = results[:1] == _D and not any(each.tied and not each.tied_to for each in operands)
    old = (slot("old", Q, tied=True, optional=True),) if merges else ()
    fields = ("t", "e") if "{t}" in syntax else ("e",)
    return Shape("{op}|{vpt}|" + syntax, results, (*operands, *_PREDICATES, *old), fields)


# fmt: off
_D, _MASK = (slot("d", Q),), (slot("d", P),)
_A, _B, _C, _TIED = slot("a", Q), slot("b", Q), slot("c", Q), slot("a", Q, tied=True)
_EITHER_B, _SCALAR_C = slot("b", Q, R), slot("c", R)
_BINARY = _shape(".{t}{e} {d}, {a}, {b}", _D, _A, _B)
_WITH_SCALAR = _shape(".{t}{e} {d}, {a}, {b}", _D, _A, _EITHER_B)
_UNARY = _shape(".{t}{e} {d}, {a}", _D, _A)
_ACCUMULATING = ".{t}{e} {d}, {b}, {c}"

mve.each("vadd vsub vqadd vqsub vhadd vhsub", _WITH_SCALAR, "vector")
mve.each("vmul vqdmulh vqrdmulh", _WITH_SCALAR, "vector multiply")
mve.each("vmin vmax vminnm vmaxnm vshl vrshl vqshl vabd vrhadd", _BINARY, "vector")
mve.each("vmulh vrmulh", _BINARY, "vector multiply")
mve.each("vmullb vmullt", _shape(".{source} {d}, {a}, {b}", _D, _A, _B), "vector multiply")
mve.each("vand vorr veor vbic vorn", _shape(" {d}, {a}, {b}", _D, _A, _B), "vector bits")
mve("vmvn", _shape(" {d}, {a}", _D, _A), "vector bits")
mve("vorr_copy", _shape(" {d}, {a}, {a}", _D, _A), "vector bits")
mve.each("vneg vabs vclz vqneg vqabs", _UNARY, "vector")
_BY_IMMEDIATE = _shape(".{t}{e} {d}, {a}, #{imm}", _D, _A)
mve.each("vshl_imm vshr_imm vqshl_imm vrshr_imm", _BY_IMMEDIATE, "vector")
# These write only the bottom half of each lane.
mve.each("vqmovnb vqmovunb", _UNARY, "vector narrow")
mve.each("vqshrnb vqshrunb vqrshrnb vqrshrunb", _BY_IMMEDIATE, "vector narrow")
mve.each("vshl_scalar vrshl_scalar vqshl_scalar", _shape(".{t}{e} {d}, {b}", _D, _TIED, slot("b", R)), "vector")
mve("vmovnt", _shape(".i{e} {d}, {b}", _D, _TIED, _B), "vector bits")
mve("vmovlb", _shape(".{source} {d}, {a}", _D, _A), "vector bits")
mve.each("vrintm vrintp vrintz vrinta vrintn", _UNARY, "vector multiply")
mve("vcvt", _shape(".{t}{e}.{source} {d}, {a}", _D, _A), "vector multiply")
mve("vcvtb", _shape(".{to}.{source} {d}, {a}", _D, _A), "vector multiply")
# vmla and vfma are a + b * c; vmlas and vfmas are a * b + c.
mve.each("vmla vmlas vfmas", _shape(_ACCUMULATING, _D, _TIED, _B, _SCALAR_C), "vector multiply")
mve("vfma", _shape(_ACCUMULATING, _D, _TIED, _B, slot("c", Q, R)), "vector multiply")
mve("vfms", _shape(_ACCUMULATING, _D, _TIED, _B, _C), "vector multiply")
mve("vpsel", Shape("{op} {d}, {a}, {b}", _D, (_A, _B, slot("c", P)), ("e",)), "vector bits")

mve("vdup", _shape(".{e} {d}, {a}", _D, slot("a", R)), "vector bits")
mve.each("vmov_imm vmvn_imm", _shape(".i{width} {d}, #{imm}", _D), "vector multiply")
mve.each("vidup vddup", _shape(".u{e} {d}, {a}, #{imm}", (*_D, slot("moved", R, only=EVEN)), slot("a", R, tied=True, tied_to=1, only=EVEN)), "vector bits")
_ACROSS: dict[str, Any] = {"traits": {"across lanes"}}
mve("vshlc", _shape(" {d}, {b}, #{e}", (*_D, slot("out", R)), _TIED, slot("b", R, tied=True, tied_to=1)), "vector bits", **_ACROSS)
mve("vmov_lane", Shape("{op}.|{t}|{e} {d}, {a}[{lane}]", (slot("d", R),), (_A,), ("e", "lane")), "reduce", **_ACROSS)

# These read the other lanes of a record. The forms named `_apart` may not overwrite what they read.
_IN_RECORDS: dict[str, Any] = {"traits": {"within records"}}
_LATE_A, _LATE_B, _LATE_C = (slot(name, Q, late=True) for name in "abc")
_REVERSING, _ROTATING = ".{e} {d}, {a}", ".{t}{e} {d}, {a}, {b}, #{rotation}"
for _name, _syntax, _operands, _cost in (
    ("vrev", _REVERSING, (_A,), "vector bits"), ("vrev_apart", _REVERSING, (_LATE_A,), "vector bits"),
    ("vcadd", _ROTATING, (_A, _B), "vector"), ("vcadd_apart", _ROTATING, (_A, _LATE_B), "vector"),
    ("vcmul", _ROTATING, (_LATE_A, _LATE_B), "vector multiply"),
    ("vcmla", _ACCUMULATING + ", #{rotation}", (_TIED, _LATE_B, _LATE_C), "vector multiply"),
):
    _form = _shape(_syntax, _D, *_operands)
    _form = _form.written(_form.syntax.replace("{op}", "{op}{span}")) if _syntax is _REVERSING else _form
    mve(_name, _form, _cost, **_IN_RECORDS)
# Of the two products in a pair of lanes, these put the sum or difference in the even lane. Those that
# end in x exchange the lanes of a factor, and fill in the odd lane.
mve.each("vqdmladh vqdmlsdh vqrdmladh vqrdmlsdh", _shape(".s{e} {d}, {a}, {b}", _D, _A, _B), "vector multiply", **_IN_RECORDS)
mve.each("vqdmladhx vqdmlsdhx vqrdmladhx vqrdmlsdhx", _shape(".s{e} {d}, {b}, {c}", _D, _TIED, _LATE_B, _LATE_C), "vector multiply", **_IN_RECORDS)

# Reductions add to a general register, or to a low and a high one.
_SUM, _TOTAL = (slot("d", R, only=EVEN),), slot("a", R, tied=True, only=EVEN)
_LONG_SUM, _LONG_TOTAL = (*_SUM, slot("h", R, only=ODD)), (_TOTAL, slot("high", R, tied=True, tied_to=1, only=ODD))
_REDUCES: dict[str, Any] = {"traits": {"reduces"}}
mve("vaddv", _shape(".{t}{e} {d}, {b}", _SUM, _B), "reduce", **_REDUCES)
mve("vaddva", _shape(".{t}{e} {d}, {b}", _SUM, _TOTAL, _B), "reduce", **_REDUCES)
mve("vaddlva", _shape(".{t}{e} {d}, {h}, {b}", _LONG_SUM, *_LONG_TOTAL, _B), "reduce", **_REDUCES)
mve("vmlava", _shape(".{t}{e} {d}, {b}, {c}", _SUM, _TOTAL, _B, _C), "reduce", **_REDUCES)
mve("vmlalva", _shape(".{t}{e} {d}, {h}, {b}, {c}", _LONG_SUM, *_LONG_TOTAL, _B, _C), "reduce", **_REDUCES)
mve.each("vminv vmaxv", _shape(".{t}{e} {d}, {b}", (slot("d", R),), slot("a", R, tied=True), _B), "reduce", **_REDUCES)

_COMPARING = _shape(".{t}{e} {cc}, {a}, {b}", _MASK, _A, _EITHER_B)
_BITWISE: dict[str, Any] = {"traits": {"bitwise"}}
mve("vcmp", _COMPARING, "compare")
mve("vctp", _shape(".{e} {a}", _MASK, slot("a", R)), "predicate")
mve("vpnot", Shape("{op}", _MASK, (slot("a", P),), ("e",)), "predicate")
mve("vmrs", Shape("{op} {d}, {a}", (slot("d", R),), (slot("a", P),)), "float move", **_BITWISE)
mve("vmsr", Shape("{op} {d}, {a}", _MASK, (slot("a", R),)), "float move", **_BITWISE)
# `others` has a "t" or an "e" for each instruction of the block after its first.
mve("vpst", Shape("{op}{others}", (), (slot("a", P),)), "predicate", Effect.UNKNOWN)
mve("vpt", Shape("{op}{others}.{t}{e} {cc}, {a}, {b}", _MASK, (_A, _EITHER_B)), "compare", Effect.UNKNOWN)

# `size` completes the mnemonic: "b", "h" or "w". An access that widens or narrows has a low base.
# The field `slot` marks a spill. `container` is the width of the lanes that `tail` counts, if not `e`.
_AT, _AFTER = "[{base}|, #{offset}|]", "[{base}], #{step}"
_LOAD, _STORE = "{op}{size}|{vpt}|.{t}{e} {d}, ", "{op}{size}|{vpt}|.{e} {a}, "
for _suffix, _base in (("", slot("base", R)), ("_low", slot("base", R, only=LOW))):
    _load = Shape(_LOAD + _AT, _D, (_base, *_PREDICATES), ("t", "e"), ("slot", "container"))
    _store = Shape(_STORE + _AT, (), (_A, _base, *_PREDICATES), ("e",), ("slot", "container"))
    mve(f"vldr{_suffix}", _load, "vector load", Effect.READS)
    mve(f"vstr{_suffix}", _store, "vector store", Effect.WRITES)
    mve(f"vldr{_suffix}_post", with_writeback(_load, _LOAD + _AFTER), "vector load", Effect.READS)
    mve(f"vstr{_suffix}_post", with_writeback(_store, _STORE + _AFTER), "vector store", Effect.WRITES)
_EACH, _INDEXED = "[{base}, {indices}|, uxtw #{amount}|]", (slot("base", R), slot("indices", Q), *_PREDICATES)
mve("vldr_gather", Shape(_LOAD + _EACH, _D, (_INDEXED[0], replace(_INDEXED[1], late=True), *_PREDICATES), ("t", "e")), "gather", Effect.READS)
mve("vstr_scatter", Shape(_STORE + _EACH, (), (_A, *_INDEXED), ("e",)), "scatter", Effect.WRITES)
# Each stage fills a part of every register, and none can be predicated.
for _count in (2, 4):
    _FIELDS = tuple(slot(f"field{n}", Q, part=n) for n in range(_count))
    _LIST = ", ".join(f"{{field{n}}}" for n in range(_count))
    _STAGES = "\n\t".join(f"{{op}}{stage}.{{e}} {{{{{_LIST}}}}}, [{{base}}]" for stage in range(_count))
    mve(f"vld{_count}", Shape(_STAGES, _FIELDS, _INDEXED[:1]), f"records of {_count}", Effect.READS, **_ACROSS)
    mve(f"vst{_count}", Shape(_STAGES, (), (*_FIELDS, _INDEXED[0])), f"records of {_count}", Effect.WRITES, **_ACROSS)
# Here GNU as 2.40 knows the predicate only in capitals.
mve("vldr_p", Shape("{op} P0, " + _AT, _MASK, _INDEXED[:1], ("slot",)), "vldr", Effect.READS)
mve("vstr_p", Shape("{op} P0, " + _AT, (), (slot("a", P), _INDEXED[0]), ("slot",)), "vstr", Effect.WRITES)

# Pseudo-instructions around a stretch that runs again, in scalar code, if it flushed a denormal.
_PSEUDO: dict[str, Any] = {"traits": {"pseudo"}}
mve("guard_start", Shape("guard_start"), "free", Effect.UNKNOWN, traits={"pseudo", RESTART})
mve("guard_end", Shape("guard_end {d}, {h}", (slot("d", R), slot("h", R)), (slot("a", R, tied=True),)), "guard", Effect.UNKNOWN, clobbers=(APSR,), **_PSEUDO)
mve("hold", Shape("hold {a}", (), (slot("a", R, S, D, Q, P),)), "free", Effect.UNKNOWN, **_PSEUDO)
# fmt: on

mve.add_inline_assembly("alu")
