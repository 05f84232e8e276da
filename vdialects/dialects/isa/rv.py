"""The scalar instructions of RV64GC. The field `f` ("s" or "d") is the format of floats."""

from __future__ import annotations

from vdialects.dialects.isa.registers import RegisterClass, register_type
from vdialects.dialects.isa.rows import CALLS, TABLE
from vdialects.dialects.isa.table import Shape, Table, slot
from vdialects.dialects.opcodes import Effect


def _series(prefix: str, start: int, end: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(start, end)]


# fmt: off
RegType = register_type("rv")
X = RegisterClass("x", "x", 8, RegType).add_all(["zero", "ra", "sp", "gp", "tp", *_series("t", 0, 3), "s0", "s1", *_series("a", 0, 8), *_series("s", 2, 12), *_series("t", 3, 7)])
F = RegisterClass("f", "f", 8, RegType).add_all([*_series("ft", 0, 8), "fs0", "fs1", *_series("fa", 0, 8), *_series("fs", 2, 12), *_series("ft", 8, 12)])
ZERO, RA, SP, FP = X.named("zero ra sp s0")

rv = Table("rv", (RegType,))


def _shape(syntax: str, result: str, operands: str = "") -> Shape:
    """Each letter is a slot: x a general register, f a float register."""
    classes = {"x": X, "f": F}
    results = tuple(slot("d", classes[letter]) for letter in result)
    return Shape(syntax, results, tuple(slot(name, classes[k]) for name, k in zip("abc", operands)))


_REGISTERS, _IMMEDIATE = _shape("{op} {d}, {a}, {b}", "x", "xx"), _shape("{op} {d}, {a}, {imm}", "x", "x")
rv.each("add sub and or xor sll srl sra slt sltu addw subw sllw srlw sraw", _REGISTERS, "alu")
rv.each("addi andi ori xori slli srli srai slti sltiu addiw slliw srliw sraiw", _IMMEDIATE, "alu")
rv.each("mul mulh mulhu", _REGISTERS, "multiply")
rv("mulw", _REGISTERS, "multiply word")
rv.each("div divu rem remu", _REGISTERS, "divide")
rv.each("divw divuw remw remuw", _REGISTERS, "divide word")
rv.each("mv seqz snez", _shape("{op} {d}, {a}", "x", "x"), "alu")
rv.each("li lui", _shape("{op} {d}, {imm}", "x"), "alu")
rv("lla", _shape("{op} {d}, {symbol}", "x"), "alu")
rv("la", _shape("{op} {d}, {symbol}", "x"), "load")
rv("thread_address", _shape("la.tls.ie {d}, {symbol}\n\tadd {d}, {d}, tp", "x"), "load")
rv("look_up_thread_address", Shape("la.tls.gd a0, {symbol}\n\tcall __tls_get_addr"), "branch", Effect.UNKNOWN, traits={CALLS})
rv("mv_sp", _shape("{op} {d}, {a}", "x", "x"), "alu", Effect.UNKNOWN)
# Lowers the stack pointer to `a`, and touches each page on the way.
_PROBING = ("lui t5, 1", "1: ld zero, 0(sp)", "sub sp, sp, t5", "blt {a}, sp, 1b", "mv sp, {a}", "ld zero, 0(sp)")
rv("grow_stack", _shape("\n\t".join(_PROBING), "", "x"), "load", Effect.UNKNOWN, clobbers=(X["t5"],))
rv("touch_stack", Shape(_PROBING[-1]), "load", Effect.UNKNOWN)

# Zba and Zbb.
rv.each("sh1add sh2add sh3add sh1add.uw sh2add.uw sh3add.uw add.uw min max minu maxu andn orn xnor", _REGISTERS, "alu")
rv.each("slli.uw rori roriw", _IMMEDIATE, "alu")
rv.each("zext.w zext.h sext.b sext.h clz clzw ctz ctzw cpop cpopw", _shape("{op} {d}, {a}", "x", "x"), "alu")

_FLOAT_TWO, _FLOAT_THREE = "{op}.{f} {d}, {a}", "{op}.{f} {d}, {a}, {b}"
rv.each("fadd fsub fmul fmin fmax fsgnj", _shape(_FLOAT_THREE, "f", "ff"), "float")
rv("fdiv", _shape(_FLOAT_THREE, "f", "ff"), "float divide")
rv("fsqrt", _shape(_FLOAT_TWO, "f", "f"), "float divide")
rv.each("fmv fneg fabs", _shape(_FLOAT_TWO, "f", "f"), "float")
rv.each("fmadd fmsub fnmsub", _shape(_FLOAT_THREE + ", {c}", "f", "fff"), "fused")
rv.each("feq flt fle", _shape(_FLOAT_THREE, "x", "ff"), "float compare")
_CONVERT = "{op}.{to}.{source} {d}, {a}|, {rounding}"
rv("fcvt", _shape(_CONVERT, "f", "f"), "convert")
rv.each("fcvt_in fmv_in", _shape(_CONVERT, "f", "x"), "convert")
rv.each("fcvt_out fmv_out", _shape(_CONVERT, "x", "f"), "convert")

_BASE = slot("base", X)
for _loads, _stores, _class in (("lb lbu lh lhu lw lwu ld", "sb sh sw sd", X), ("flh flw fld", "fsh fsw fsd", F)):
    rv.each(_loads, Shape("{op} {d}, {offset}({base})", (slot("d", _class),), (_BASE,)), "load", Effect.READS)
    rv.each(_stores, Shape("{op} {a}, {offset}({base})", (), (slot("a", _class), _BASE)), "store", Effect.WRITES)

rv("j", Shape("{op} {target}"), "branch", successors=1)
rv("b", _shape("{op}{cc} {a}, {b}, {target}", "", "xx"), "branch", successors=2)
# Its table is one of jumps, and follows it. Neither may be compressed.
_THROUGH_TABLE = ("slli t6, {a}, 2", ".option push", ".option norvc", ".option norelax", "auipc t5, 0", "add t5, t5, t6", "jr 12(t5)")
rv("jr_table", _shape("\n\t".join(_THROUGH_TABLE), "", "x"), "branch", successors=3, clobbers=X.named("t5 t6"), traits={TABLE})
rv("call", Shape("{op} {symbol}"), "branch", Effect.UNKNOWN, traits={CALLS})
rv("jalr", _shape("{op} {a}", "", "x"), "branch", Effect.UNKNOWN, traits={CALLS})
rv("jr_out", _shape("{op} {a}", "", "x"), "branch", successors=0)
rv("tail", Shape("{op} {symbol}"), "branch", successors=0)
rv("ret", Shape("{op}"), "branch", successors=0)
# fmt: on
