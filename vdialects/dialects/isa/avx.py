"""AVX2 and AVX-512, and the scalar float instructions that share their registers.

    w        the view of vector registers: "x", "y" or "z"; `source` is that of a narrower or wider input
    e, t     what ends the mnemonic: "b", "w", "d" or "q" for integers; "ps", "sd" and so on for floats
    k, old   AVX-512's write mask, and what the other lanes keep; with the field `zero` they are cleared

A row whose name ends in `_m` takes its slot `b` from memory, and one in `_lit` from the constant
pool. With the field `broadcast`, either reads one element for all lanes.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from vdialects.dialects.isa import x64
from vdialects.dialects.isa.registers import RegisterClass, register_type
from vdialects.dialects.isa.table import Shape, Slot, Table, slot
from vdialects.dialects.isa.x64 import ADDRESS, ADDRESS_FIELDS, FLAGS, R, from_memory
from vdialects.dialects.opcodes import Effect

RegType = register_type("avx")
F = RegisterClass("xmm", "v", 8, RegType).add_all(f"xmm{n}" for n in range(16))
"""A scalar, in the low bits."""
Y = RegisterClass("ymm", "v", 32, RegType).add_all(f"ymm{n}" for n in range(16))
"""An AVX2 vector of any length."""
Z = RegisterClass("zmm", "v", 64, RegType).add_all(f"zmm{n}" for n in range(32))
"""An AVX-512 vector of any length."""
K = RegisterClass("k", "k", 8, RegType).add_all(f"k{n}" for n in range(8))

avx = Table("avx", (RegType, x64.RegType), x64.spell)

# fmt: off
_ANY, _VEX = (F, Y, Z), (F, Y)
_D, _A, _B, _C = (slot(name, *_ANY) for name in "dabc")
_VEX_D, _VEX_A, _VEX_B, _VEX_C = (slot(name, *_VEX) for name in "dabc")
_UPPER = slot("a", *_ANY, optional=True)
"""What a scalar instruction copies into the rest of its result."""
_K = slot("k", K, optional=True, only=K.numbered(range(1, 8)))
_OLD = slot("old", *_ANY, optional=True, tied=True)
_MASKED = "|{{{k}}}|{{{zero}}}"
_SOURCE = "{b:{source}}"


def _shape(syntax: str, result: Slot | None, *operands: Slot) -> Shape:
    has_view = any(f"{{{each.name}}}" in syntax and each.classes[0].file == "v" for each in (result, *operands) if each)
    return Shape(syntax, (result,) if result else (), operands, ("w",) * has_view)


def _rows(names: str, shape: Shape, cost: str, *traits: str, **more: Any) -> None:
    """Each row with its two twins. The traits say how the slot `b` may be filled."""
    source = next(text for text in (_SOURCE, "{b:x}", "{b}") if text in shape.syntax)
    spread = shape.written(shape.syntax.replace(source, source + "|{{{broadcast}}}|")) if "broadcasts" in traits else shape
    literal = replace(
        spread,
        syntax=spread.syntax.replace(source, "{literal}(%rip)"),
        operands=tuple(each for each in shape.operands if each.name != "b"),
        optional_fields=(*shape.optional_fields, "source"),
    )
    memory = from_memory(replace(spread, optional_fields=literal.optional_fields), source)
    for name in names.split():
        avx(name, shape, cost, traits=traits, **more)
        avx(f"{name}_m", memory, f"{cost} from memory", Effect.READS, traits=traits)
        avx(f"{name}_lit", literal, f"{cost} from memory", traits=traits)


def _binary(ending: str) -> Shape:
    return _shape("{op}" + ending + " {b}, {a}, {d}" + _MASKED, _D, _A, _B, _K, _OLD)


def _unary(ending: str, source: str = "{b}") -> Shape:
    return _shape("{op}" + ending + f" {source}|, {{a}}|, {{d}}" + _MASKED, _D, _B, _UPPER, _K, _OLD)


_INTEGER, _FLOAT, _PLAIN = _binary("{e}"), _binary("{t}"), _binary("")
_LANEWISE, _EITHER_WAY = ("broadcasts",), ("broadcasts", "commutative")

# Moves. `t` is "aps", "ups", "ss", "d", "dqu8" and so on.
_rows("vmov", _unary("{t}"), "vector move")
avx("vmov_store", from_memory(_shape("{op}{t} {a}, {b}|{{{k}}}", None, _A, _B, _K)), "vector store", Effect.WRITES)
_rows("vmov_in", _shape("{op}{e} {b:{source}}, {d:x}", _D, slot("b", R)), "to vector", "reads one element")
avx("vmov_out", Shape("{op}{e} {a:x}, {d}", (slot("d", R),), (_A,), ("r",)), "from vector")
avx("vxorps_self", _shape("{op} {d:x}, {d:x}, {d:x}", _D), "vector move")
avx("vpcmpeqd_self", _shape("{op} {d}, {d}, {d}", _VEX_D), "vector")
avx("vpternlogd_self", _shape("{op} $255, {d}, {d}, {d}", _D), "vector")
_rows("vpbroadcast", _shape("{op}{e} {b:x}, {d}", _D, _B), "broadcast", "reads one element")
_rows("vpbroadcast_in", _shape("{op}{e} {b:{source}}, {d}", slot("d", Z), slot("b", R)), "to vector", "reads one element")
avx("vbroadcast_lit", _shape("{op}{block} {literal}(%rip), {d}", _D), "broadcast from memory")
avx("vzeroupper", Shape("{op}"), "vector move", Effect.UNKNOWN)

# Integers. With AVX-512, the logic has an element size too, in `el`.
_rows("vpadd vpmins vpmaxs vpminu vpmaxu", _INTEGER, "vector", *_EITHER_WAY)
_rows("vpadds vpaddus vpavg", _INTEGER, "vector", "commutative")
_rows("vpsub vpsubs vpsubus", _INTEGER, "vector", *_LANEWISE)
_rows("vpand vpor vpxor", _binary("|{el}|"), "vector", *_EITHER_WAY)
_rows("vpandn", _binary("|{el}|"), "vector", *_LANEWISE)
_rows("vpmull vpmulh vpmulhu", _INTEGER, "vector multiply", *_EITHER_WAY)
_rows("vpmulhrs", _INTEGER, "vector multiply", "commutative")
_rows("vpmuldq vpmuludq vpmaddwd", _PLAIN, "vector multiply", "commutative")
_rows("vpsadbw", _PLAIN, "vector multiply", "commutative")
_rows("vpmaddubsw", _PLAIN, "vector multiply")
_SUMMING = _shape("|{{{encoding}}} |{op} {b}, {c}, {d}", _D, slot("a", *_ANY, tied=True), _C, _B)
_rows("vpdpbusd vpdpwssd", _SUMMING, "vector multiply")
_rows("vdpbf16ps", _SUMMING.written("{op} {b}, {c}, {d}"), "fused")
_rows("vpshld", _binary("{e} ${imm},"), "vector shift")
_rows("vpsllv vpsrlv vpsrav", _INTEGER, "vector shift", *_LANEWISE)
avx.each("vpsll vpsrl vpsra", _INTEGER.written(_INTEGER.syntax.replace("{b}", "{b:x}")), "vector shift")
avx.each("vpsll_imm vpsrl_imm vpsra_imm", _unary("{e} ${imm},"), "vector shift")
_rows("vpabs", _unary("{e}"), "vector", *_LANEWISE)
_rows("vplzcnt", _unary("{e}"), "convert", *_LANEWISE)

# Floats. `vmin` and `vmax` give `b` unless `a` is strictly less, or greater.
_rows("vadd", _FLOAT, "float", *_EITHER_WAY)
_rows("vsub", _FLOAT, "float", *_LANEWISE)
_rows("vmul", _FLOAT, "float multiply", *_EITHER_WAY)
_rows("vdiv", _FLOAT, "float divide", *_LANEWISE)
_rows("vmin vmax", _FLOAT, "float compare", *_LANEWISE)
_rows("vrange", _binary("{t} ${imm},"), "float compare", *_EITHER_WAY)
_rows("vand vor vxor", _FLOAT, "vector", *_EITHER_WAY)
_rows("vandn", _FLOAT, "vector", *_LANEWISE)
_rows("vsqrt", _unary("{t}"), "float divide", *_LANEWISE)
_rows("vround", _shape("{op}{t} ${imm}, {b}|, {a}|, {d}", _VEX_D, _VEX_B, _UPPER), "convert")
_rows("vrndscale", _unary("{t} ${imm},"), "convert", *_LANEWISE)
# 231 is c * b + a, and 213 is c * a + b. With `keep`, the inactive lanes of `a` matter.
_FUSED = replace(_shape("{op}{t} {b}, {c}, {d}|{{{k}}}", _D, slot("a", *_ANY, tied=True), _C, _B, _K), optional_fields=("keep",))
for _name in ("vfmadd", "vfmsub", "vfnmadd", "vfnmsub"):
    _rows(f"{_name}231", _FUSED, "fused", *_LANEWISE, commutes=(f"{_name}213", "a", "b"))
    _rows(f"{_name}213", _FUSED, "fused", *_LANEWISE)
_rows("vfmaddsub231 vfmsubadd231", _FUSED, "fused", *_LANEWISE)
_rows("vaddsub", _shape("{op}{t} {b}, {a}, {d}", _VEX_D, _VEX_A, _VEX_B), "float")
_rows("vucomi vcomi", _shape("{op}{t} {b}, {a}", slot("sets", FLAGS), _A, _B), "from vector")

# Conversions. `how` is the rest of the mnemonic, such as "dq2ps" or "bd".
_rows("vcvt", _unary("{how}", _SOURCE), "convert")
avx("vcvt_down", _unary("{how}", _SOURCE), "convert")
avx("vcvtph2ps", _shape("{op} {b:{source}}, {d}", _D, _B), "convert")
avx("vcvtps2ph", _shape("{op} $4, {b:{source}}, {d}", _D, _B), "convert")
_rows("vcvt_in", Shape("{op}{how}{r} {b}, {a:x}, {d:x}", (_D,), (_A, slot("b", R)), ("r",)), "to float")
avx("vcvt_out", Shape("{op}{how} {b:x}, {d}", (slot("d", R),), (_B,), ("r",)), "from vector")
_rows("vpmovsx vpmovzx", _unary("{how}", _SOURCE), "extend")
avx("vpmov", _unary("{how}", _SOURCE), "across lanes")

# Shuffles. Those that cost "shuffle" stay inside each 128 bits.
_rows("vpshufb", _PLAIN, "shuffle")
avx.each("vpunpckl vpunpckh vpackss vpackus", _binary("{how}"), "shuffle")
avx("vpalignr", _binary(" ${imm},"), "shuffle")
_rows("vinsertps", _binary(" ${imm},"), "shuffle", "reads one float")
avx("vshufps", _binary(" ${imm},"), "shuffle")
avx.each("vpshufd vpermilps vpsrldq", _unary(" ${imm},"), "shuffle")
avx("vpblendd", _shape("{op} ${imm}, {b}, {a}, {d}", _VEX_D, _VEX_A, _VEX_B), "vector")
avx("vpermps", _PLAIN, "across lanes")
avx("vperm", _INTEGER, "across lanes")
avx("vpermt2", _shape("{op}{e} {b}, {c}, {d}", _D, slot("a", *_ANY, tied=True), _C, _B), "across lanes")
avx("vperm2i128", _shape("{op} ${imm}, {b}, {a}, {d}", _VEX_D, _VEX_A, _VEX_B), "across lanes")
avx("vpermq_imm", _unary(" ${imm},"), "across lanes")
avx.each("vpcompress vpexpand", _unary("{e}"), "across lanes")
avx.each("valignd valignq", _binary(" ${imm},"), "across lanes")
avx("vextract", _unary("{how} ${imm},", _SOURCE), "across lanes")
_rows("vinsert", _shape("{op}{how} ${imm}, {b:{source}}, {a}, {d}", _D, _A, _B), "shuffle")
avx("vpextr", Shape("{op}{e} ${imm}, {a:x}, {d}", (slot("d", R),), (_A,), ("r",)), "from vector")
_rows("vpinsr", _shape("|{{{encoding}}} |{op}{e} ${imm}, {b:{source}}, {a:x}, {d:x}", _D, _A, slot("b", R)), "to vector", "reads one element")

# Masks as lanes of ones and zeros.
_VEX_BINARY = (_VEX_D, _VEX_A, _VEX_B)
_rows("vpcmpeq", _shape("{op}{e} {b}, {a}, {d}", *_VEX_BINARY), "vector", "commutative")
_rows("vpcmpgt", _shape("{op}{e} {b}, {a}, {d}", *_VEX_BINARY), "vector")
_rows("vcmp", _shape("{op}{cc}{t} {b}, {a}, {d}", *_VEX_BINARY), "float compare")
_rows("vblendv", _shape("{op}{t} {c}, {b}, {a}, {d}", *_VEX_BINARY, _VEX_C), "blend")
_rows("vpblendvb", _shape("{op} {c}, {b}, {a}, {d}", *_VEX_BINARY, _VEX_C), "blend")
avx("vmovmsk", _shape("{op}{t} {a}, {d:l}", slot("d", R), _VEX_A), "from vector")
avx("vpmovmskb", _shape("{op} {a}, {d:l}", slot("d", R), _VEX_A), "from vector")
avx("vmaskmov_m", from_memory(_shape("{op}{t} {b}, {c}, {d}", slot("d", Y), _VEX_C, _VEX_B)), "masked load", Effect.READS)
avx("vmaskmov_store", from_memory(_shape("{op}{t} {a}, {c}, {b}", None, slot("a", Y), _VEX_C, _VEX_B)), "masked store", Effect.WRITES)

# Masks in k-registers. `m` ("b", "w", "d" or "q") is how many of their bits an instruction takes.
_KD, _KA, _KB = (slot(name, K) for name in "dab")
_rows("vpcmp_k", _shape("{op}{cc}{e} {b}, {a}, {d}|{{{k}}}", _KD, _A, _B, _K), "compare to mask", *_LANEWISE)
_rows("vcmp_k", _shape("{op}{cc}{t} {b}, {a}, {d}|{{{k}}}", _KD, _A, _B, _K), "compare to mask", *_LANEWISE)
_rows("vptestm vptestnm", _shape("{op}{e} {b}, {a}, {d}|{{{k}}}", _KD, _A, _B, _K), "compare to mask", *_EITHER_WAY)
_rows("vpblendm", _shape("{op}{e} {b}, {a}, {d}|{{{k}}}", _D, _A, _B, _K), "vector", *_LANEWISE)
avx("vpmovm2", _shape("{op}{e} {a}, {d}", slot("d", Z), _KA), "vector")
avx.each("kand kandn kor kxor", Shape("{op}{m} {b}, {a}, {d}", (_KD,), (_KA, _KB)), "mask logic")
avx.each("kshiftl kshiftr", Shape("{op}{m} ${imm}, {a}, {d}", (_KD,), (_KA,)), "across lanes")
avx("kunpck", Shape("{op}{how} {b}, {a}, {d}", (_KD,), (_KA, _KB)), "across lanes")
avx("knot", Shape("{op}{m} {a}, {d}", (_KD,), (_KA,)), "mask logic")
avx.each("kxor_self kxnor_self", Shape("{op}{m} {d}, {d}, {d}", (_KD,)), "mask logic")
avx("kortest", Shape("{op}{m} {b}, {a}", (slot("sets", FLAGS),), (_KA, _KB)), "from vector")
_rows("kmov", Shape("{op}{m} {b}, {d}", (_KD,), (_KB,)), "mask logic")
avx("kmov_in", Shape("{op}{m} {a}, {d}", (_KD,), (slot("a", R),), ("r",)), "to vector")
avx("kmov_out", Shape("{op}{m} {a}, {d}", (slot("d", R),), (_KA,), ("r",)), "from vector")
avx("kmov_store", from_memory(Shape("{op}{m} {a}, {b}", (), (_KA, _KB))), "store", Effect.WRITES)

# A gather or scatter clears its mask as it goes, so the mask is a copy in a register of its own.
# The index must differ from the result and from that mask.
_EACH = (ADDRESS[0], slot("index", Y, Z, late=True))
_SPENT_LANES, _SPENT_BITS = Y["ymm15"], K["k7"]
for _name, _syntax, _result, _data, _spent, _effect in (
    ("vpgather", "{op}{how} {c}, {base:address}, {d}", (slot("d", Y),), slot("a", Y, tied=True), _SPENT_LANES, Effect.READS),
    ("vpgather_k", "{op}{how} {base:address}, {d}{{{c}}}", (slot("d", Z),), slot("a", Z, tied=True), _SPENT_BITS, Effect.READS),
    ("vpscatter", "{op}{how} {a}, {base:address}{{{c}}}", (), slot("a", Z), _SPENT_BITS, Effect.WRITES),
):
    _operands = (_data, slot("c", _spent.cls, only=(_spent,)), *_EACH)
    _cost = "gather" if _result else "scatter"
    avx(_name, Shape(_syntax, _result, _operands, ("w", "source"), ADDRESS_FIELDS), _cost, _effect, clobbers=(_spent,))
# fmt: on

avx.add_inline_assembly("alu")
