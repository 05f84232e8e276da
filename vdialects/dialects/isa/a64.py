"""The scalar instructions of AArch64.

The field `r` ("w" or "x") is the view of general registers, and `f` ("h", "s" or "d") that of floats.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from vdialects.dialects.isa.registers import Register, RegisterClass, register_type
from vdialects.dialects.isa.rows import CALLS, TABLE, Field, Instruction
from vdialects.dialects.isa.table import Shape, Table, slot
from vdialects.dialects.opcodes import Effect

RegType = register_type("a64")
X = RegisterClass("x", "x", 8, RegType).add_all([*(f"x{n}" for n in range(31)), "sp", "xzr"])
V = RegisterClass("v", "v", 8, RegType).add_all(f"v{n}" for n in range(32))
FLAGS = RegisterClass("flags", "nzcv", 0, RegType).add_all(["nzcv"])
FP, LR, SP, ZR = X.named("x29 x30 sp xzr")
NZCV = FLAGS["nzcv"]


def spell(register: Register, view: str, fields: Mapping[str, Field]) -> str:
    view = view or str(fields["r" if register.cls is X else "f"])
    if register is SP:
        return "sp"
    return f"{view}{'zr' if register is ZR else register.number}"


a64 = Table("a64", (RegType,), spell)


def _shape(syntax: str, results: str, operands: str = "") -> Shape:
    """Each letter is a slot: x a general register, v a float register, n the flags."""
    classes = {"x": X, "v": V, "n": FLAGS}

    def slots(letters: str, names: str, flags: str) -> tuple:
        fresh = iter(names)
        return tuple(slot(flags if k == "n" else next(fresh), classes[k]) for k in letters)

    outs, ins = slots(results, "d", "sets"), slots(operands, "abc", "flags")
    views = {"r" if s.classes == (X,) else "f" for s in (*outs, *ins) if f"{{{s.name}}}" in syntax}
    return Shape(syntax, outs, ins, tuple(sorted(views)))


def add_stepping(*rows: Instruction) -> None:
    """For each access, the row `NAME_post`, which adds `step` to its base afterwards."""
    for row in rows:
        shape, base = row.shape, slot("base", X, tied=True, tied_to=len(row.shape.results))
        stepping = replace(
            shape,
            syntax=shape.syntax.partition("[")[0] + "[{base:x}], #{step}",
            results=(*shape.results, slot("moved", X)),
            operands=(
                *(each for each in shape.operands if each.name not in ("base", "index")),
                base,
            ),
        )
        row.table(f"{row.name}_post", stepping, row.cost, row.effect)


# fmt: off
_TWO, _THREE, _FOUR = "{op} {d}, {a}", "{op} {d}, {a}, {b}", "{op} {d}, {a}, {b}, {c}"
_SHIFTED, _IMMEDIATE = _THREE + "|, {shift} #{amount}", "{op} {d}, {a}, #{imm}"

a64.each("add sub and orr eor bic orn eon", _shape(_SHIFTED, "x", "xx"), "alu")
a64.each("add_ext sub_ext", _shape("{op} {d}, {a}, {b:w}, {extend} #{amount}", "x", "xx"), "alu")
a64.each("add_imm sub_imm and_imm orr_imm eor_imm lsl_imm lsr_imm asr_imm ror_imm", _shape(_IMMEDIATE, "x", "x"), "alu")
a64.each("lsl lsr asr", _shape(_THREE, "x", "xx"), "alu")
a64.each("mov neg mvn clz rbit", _shape(_TWO, "x", "x"), "alu")
a64.each("sbfx ubfx sbfiz ubfiz", _shape("{op} {d}, {a}, #{lsb}, #{width}", "x", "x"), "alu")
a64("mov_imm", _shape("{op} {d}, #{imm}", "x"), "alu")
a64("movk", Shape("{op} {d}, #{imm}, lsl #{amount}", (slot("d", X),), (slot("a", X, tied=True),), ("r",)), "alu")
a64.each("mul smulh umulh", _shape(_THREE, "x", "xx"), "multiply")
a64.each("madd msub", _shape(_FOUR, "x", "xxx"), "multiply")
a64.each("smull umull", _shape("{op} {d:x}, {a:w}, {b:w}", "x", "xx"), "multiply")
a64.each("sdiv udiv", _shape(_THREE, "x", "xx"), "divide")

a64("cmp", _shape("{op} {a}, {b}|, {shift} #{amount}", "n", "xx"), "alu")
a64.each("cmp_imm cmn_imm tst_imm", _shape("{op} {a}, #{imm}", "n", "x"), "alu")
a64("subs_imm", _shape(_IMMEDIATE, "xn", "x"), "alu")
a64.each("csel csinc csneg", _shape(_THREE + ", {cc}", "x", "xxn"), "alu")
a64.each("cset csetm", _shape("{op} {d}, {cc}", "x", "n"), "alu")

a64.each("fadd fsub fmin fmax fminnm fmaxnm", _shape(_THREE, "v", "vv"), "float")
a64("fmul", _shape(_THREE, "v", "vv"), "float multiply")
a64("fdiv", _shape(_THREE, "v", "vv"), "float divide")
a64("fsqrt", _shape(_TWO, "v", "v"), "float divide")
a64.each("fmadd fmsub fnmsub", _shape(_FOUR, "v", "vvv"), "fused")
a64.each("fmov fneg fabs", _shape(_TWO, "v", "v"), "float")
a64.each("frintm frintp frintz frinta frintn frintx scvtf_v ucvtf_v", _shape(_TWO, "v", "v"), "convert")
a64("fcvt_up", _shape("{op} {d:d}, {a:s}", "v", "v"), "convert")
a64("fcvt_down", _shape("{op} {d:s}, {a:d}", "v", "v"), "convert")
a64("fcvt_half", _shape("{op} {d}, {a:{source}}", "v", "v"), "convert")
a64.each("scvtf ucvtf fmov_in", _shape(_TWO, "v", "x"), "to vector")
a64.each("fcvtzs fcvtzu fmov_out", _shape(_TWO, "x", "v"), "from vector")
a64("fmov_imm", _shape("{op} {d}, #{imm}", "v"), "float")
a64("movi_zero", _shape("{op} {d:d}, #0", "v"), "float")
a64.each("fcmp fcmpe", _shape("{op} {a}, {b}", "n", "vv"), "float")
a64("fcmp_zero", _shape("{op} {a}, #0.0", "n", "v"), "float")
a64("fcsel", _shape(_THREE + ", {cc}", "v", "vvn"), "float")

# `size` completes the mnemonic: "b", "sh" and so on.
_ADDRESS = (slot("base", X), slot("index", X, optional=True))
_AT = "[{base:x}|, #{offset}|, {index:x}|, lsl #{amount}|]"
_BOTH, _EXTENDED = (slot("base", X), slot("word", X)), "[{base:x}, {word:w}, {extend}| #{amount}|]"
for _suffix, _class, _view in (("", X, "r"), ("_v", V, "f")):
    a64("ldr" + _suffix, Shape("{op}|{size}| {d}, " + _AT, (slot("d", _class),), _ADDRESS, (_view,)), "load" + _suffix, Effect.READS)
    a64("str" + _suffix, Shape("{op}|{size}| {a}, " + _AT, (), (slot("a", _class), *_ADDRESS), (_view,)), "store" + _suffix, Effect.WRITES)
    a64(f"ldr{_suffix}_ext", Shape("{op}|{size}| {d}, " + _EXTENDED, (slot("d", _class),), _BOTH, (_view,)), "load" + _suffix, Effect.READS)
    a64(f"str{_suffix}_ext", Shape("{op}|{size}| {a}, " + _EXTENDED, (), (slot("a", _class), *_BOTH), (_view,)), "store" + _suffix, Effect.WRITES)
    _PAIR, _PAIR_SYNTAX = (slot("a", _class), slot("b", _class)), "{op} {a}, {b}, [{base:x}, #{offset}]"
    a64("ldp" + _suffix, Shape(_PAIR_SYNTAX, _PAIR, _ADDRESS[:1], (_view,)), "load" + _suffix, Effect.READS)
    a64("stp" + _suffix, Shape(_PAIR_SYNTAX, (), (*_PAIR, _ADDRESS[0]), (_view,)), "store" + _suffix, Effect.WRITES)
add_stepping(*(row for row in tuple(a64.rows.values()) if "offset" in row.fields))

a64("adrp", _shape("{op} {d:x}, {symbol}", "x"), "alu")
a64("add_low", _shape("{op} {d:x}, {a:x}, :lo12:{symbol}", "x", "x"), "alu")
a64("adrp_got", _shape("{op} {d:x}, :got:{symbol}", "x"), "alu")
a64("ldr_got", _shape("{op} {d:x}, [{a:x}, :got_lo12:{symbol}]", "x", "x"), "load")
a64("mrs_thread", _shape("{op} {d:x}, tpidr_el0", "x"), "alu")
a64("thread_offset", _shape("adrp {d:x}, :gottprel:{symbol}\n\tldr {d:x}, [{d:x}, :gottprel_lo12:{symbol}]", "x"), "load")
_LOOK_UP = ("adrp x0, :tlsdesc:{symbol}", "ldr x1, [x0, :tlsdesc_lo12:{symbol}]", "add x0, x0, :tlsdesc_lo12:{symbol}")
_LOOK_UP += (".tlsdesccall {symbol}", "blr x1", "mrs x1, tpidr_el0", "add x0, x1, x0")
a64("look_up_thread_address", Shape("\n\t".join(_LOOK_UP)), "branch", Effect.UNKNOWN, traits={CALLS})
a64("mov_sp", _shape("{op} {d:x}, {a:x}", "x", "x"), "alu", Effect.UNKNOWN)
# Lowers the stack pointer to `a`, and touches each page on the way.
_PROBING = ("1: ldr xzr, [sp]", "sub sp, sp, #4096", "cmp sp, {a:x}", "b.gt 1b", "mov sp, {a:x}", "ldr xzr, [sp]")
a64("grow_stack", _shape("\n\t".join(_PROBING), "", "x"), "load", Effect.UNKNOWN, clobbers=(NZCV,))
a64("touch_stack", Shape(_PROBING[-1]), "load", Effect.UNKNOWN)

a64("b", Shape("{op} {target}"), "branch", successors=1)
a64("b_if", _shape("b.{cc} {target}", "", "n"), "branch", successors=2)
a64("cb", _shape("{op}{cc} {a}, {target}", "", "x"), "branch", successors=2)
a64("tb", _shape("{op}{cc} {a}, #{bit}, {target}", "", "x"), "branch", successors=2)
_THROUGH_TABLE = ("adrp x16, {target}", "add x16, x16, :lo12:{target}", "ldrsw x17, [x16, {a:x}, lsl #2]", "add x16, x16, x17", "br x16")
a64("br_table", _shape("\n\t".join(_THROUGH_TABLE), "", "x"), "branch", successors=3, clobbers=X.named("x16 x17"), traits={TABLE})
a64("bl", Shape("{op} {symbol}"), "branch", Effect.UNKNOWN, traits={CALLS})
a64("blr", _shape("{op} {a:x}", "", "x"), "branch", Effect.UNKNOWN, traits={CALLS})
a64("br_out", _shape("{op} {a:x}", "", "x"), "branch", successors=0)
a64("b_out", Shape("{op} {symbol}"), "branch", successors=0)
a64("ret", Shape("{op}"), "branch", successors=0)
# fmt: on
