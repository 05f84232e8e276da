"""The scalar instructions of Armv8.1-M: Thumb-2, the floating-point unit and low-overhead loops.

The field `f` (32 or 64) is the width of a float. The field `s` asks for the 16-bit encoding, which
sets the flags, and `it` is the condition of an instruction in an IT block.
There are no literal pools: `movw` and `movt` make every constant and address.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from vdialects.dialects.isa.registers import Register, RegisterClass, register_type
from vdialects.dialects.isa.rows import CALLS, TABLE, Field
from vdialects.dialects.isa.table import Shape, Slot, Table, slot
from vdialects.dialects.opcodes import Effect

RegType = register_type("t32")
R = RegisterClass("r", "r", 4, RegType).add_all([*(f"r{n}" for n in range(13)), "sp", "lr", "zr"])
S = RegisterClass("s", "f", 4, RegType).add_all(f"s{n}" for n in range(32))
D = RegisterClass("d", "f", 8, RegType, width=2).add_all(f"d{n}" for n in range(16))
Q = RegisterClass("q", "f", 16, RegType, width=4).add_all(f"q{n}" for n in range(8))
"""MVE's vectors overlay the floats, so a scalar instruction can read one of their lanes."""
FLAGS = RegisterClass("flags", "apsr", 0, RegType).add_all(["apsr"])
FP, SCRATCH, SP, LR, ZR = R.named("r11 r12 sp lr zr")
APSR = FLAGS["apsr"]
LOW, EVEN, ODD = R.numbered(range(8)), R.numbered(range(0, 15, 2)), R.numbered(range(1, 12, 2))
FLUSHES, OTHER_EXCEPTIONS, ROUNDING_MODE = 0x88, 0x17, 0xC0_0000
"""Bits of FPSCR. The first are those for a flushed input and for an underflow."""


def spell(register: Register, view: str, fields: Mapping[str, Field]) -> str:
    """A view names the field that holds a lane number."""
    lane = fields.get(view)
    return f"s{register.number + lane}" if isinstance(lane, int) else register.name


t32 = Table("t32", (RegType,), spell)
_CLASSES = {"r": (R,), "s": (S,), "d": (D,), "v": (S, D), "l": (S, D, Q), "n": (FLAGS,)}


def _shape(syntax: str, results: str, operands: str = "", *optional: str) -> Shape:
    """Each letter is a slot: r general, s single, d double, v either, l or a lane, n the flags.

    A capital is an operand that the result in its position overwrites.
    """

    def slots(letters: str, names: str, flags: str) -> tuple[Slot, ...]:
        fresh = iter(names)
        return tuple(
            Slot(
                flags if k == "n" else next(fresh),
                _CLASSES[k.lower()],
                k.isupper(),
                n * k.isupper(),
            )
            for n, k in enumerate(letters)
        )

    shown = slots(results, "dh", "sets"), slots(operands, "abce", "flags")
    return Shape(syntax, *shown, optional_fields=optional)


def with_writeback(shape: Shape, syntax: str) -> Shape:
    """The access that then moves its base by `step` bytes."""
    moves = {"tied": True, "tied_to": len(shape.results)}
    kept = (each for each in shape.operands if each.name != "index")
    operands = tuple(replace(each, **moves) if each.name == "base" else each for each in kept)
    results, fields = (*shape.results, slot("moved", R)), (*shape.fields, "step")
    return Shape(syntax, results, operands, fields, shape.optional_fields)


# fmt: off
_TWO, _THREE, _FOUR = "{op}|{s}|{it}| {d}, {a}", "{op}|{s}|{it}| {d}, {a}, {b}", "{op}|{it}| {d}, {a}, {b}, {c}"
_SHIFTED, _IMMEDIATE = _THREE + "|, {shift} #{amount}", "{op}|{s}|{it}| {d}, {a}, #{imm}"
_BITWISE: dict[str, Any] = {"traits": {"bitwise"}}

t32.each("add sub rsb", _shape(_SHIFTED, "r", "rr"), "alu")
t32.each("and orr eor bic orn", _shape(_SHIFTED, "r", "rr"), "alu", **_BITWISE)
t32.each("add_imm sub_imm rsb_imm and_imm orr_imm eor_imm bic_imm orn_imm lsl_imm lsr_imm asr_imm ror_imm", _shape(_IMMEDIATE, "r", "r"), "alu")
t32("add_step", _shape(_IMMEDIATE, "r", "r"), "free")  # An access will take it over.
t32.each("lsl lsr asr", _shape(_THREE, "r", "rr"), "alu")
t32.each("mov mvn", _shape(_TWO, "r", "r"), "alu", **_BITWISE)
t32.each("clz rbit sxtb sxth uxtb uxth", _shape(_TWO, "r", "r"), "alu")
t32.each("sbfx ubfx", _shape("{op} {d}, {a}, #{lsb}, #{width}", "r", "r"), "slow alu")
t32.each("ssat usat", _shape("{op} {d}, #{width}, {a}|, {shift} #{amount}", "r", "r"), "slow alu")
t32.each("mov_imm mvn_imm movw", _shape("{op}|{s}|{it}| {d}, #{imm}", "r"), "alu")
t32("movw_movt", _shape("movw {d}, #{low}\n\tmovt {d}, #{high}", "r"), "two")
t32("movw_address", _shape("movw {d}, #:lower16:{symbol}\n\tmovt {d}, #:upper16:{symbol}", "r"), "two")
t32("mov_sp", _shape(_TWO, "r", "r"), "alu", Effect.UNKNOWN)
t32("mul", _shape(_THREE, "r", "rr"), "slow alu")
t32.each("mla mls", _shape(_FOUR, "r", "rrr"), "slow alu")
t32("smmul", _shape(_THREE, "r", "rr"), "slow alu")
t32.each("smull umull", _shape("{op} {d}, {h}, {a}, {b}", "rr", "rr"), "slow alu")
t32("smmla", _shape(_FOUR, "r", "rrr"), "slow alu")
t32.each("umlal umaal", _shape("{op} {d}, {h}, {c}, {e}", "rr", "RRrr"), "slow alu")
# `halves` has a "b" or a "t" for each factor that is half a word. For two products, it may be "x".
t32.each("smlal smlald", _shape("{op}|{halves}| {d}, {h}, {c}, {e}", "rr", "RRrr"), "slow alu")
t32.each("smul smulw smuad smusd", _shape("{op}|{halves}| {d}, {a}, {b}", "r", "rr"), "slow alu")
t32.each("smla smlad", _shape("{op}|{halves}| {d}, {a}, {b}, {c}", "r", "rrr"), "slow alu")
t32.each("sxta uxta", _shape("{op}{size} {d}, {a}, {b}", "r", "rr"), "slow alu")
t32.each("qadd qsub", _shape("{op} {d}, {a}, {b}", "r", "rr"), "slow alu")
_LONG = (slot("a", R, tied=True, only=EVEN), slot("b", R, tied=True, tied_to=1, only=ODD), slot("c", R, late=True))
t32.each("asrl lsll", Shape("{op} {d}, {h}, {c}", (slot("d", R, only=EVEN), slot("h", R, only=ODD)), _LONG), "slow alu")
t32.each("sdiv udiv", _shape(_THREE, "r", "rr"), "divide", Effect.TRAPS)

t32.each("cmp tst", _shape("{op} {a}, {b}", "n", "rr"), "alu")
t32.each("cmp_imm cmn_imm tst_imm", _shape("{op} {a}, #{imm}", "n", "r"), "alu")
t32.each("adds subs", _shape(_THREE, "rn", "rr"), "alu")
t32("subs_imm", _shape(_IMMEDIATE, "rn", "r"), "alu")
t32("adc", _shape(_SHIFTED, "r", "rrn"), "alu")
t32("sbc", _shape(_THREE, "r", "rrn"), "alu")
t32.each("adc_imm sbc_imm", _shape(_IMMEDIATE, "r", "rn"), "alu")
t32("sbcs", _shape(_THREE, "rn", "rrn"), "alu")
t32.each("csel csinc csneg", _shape("{op} {d}, {a}, {b}, {cc}", "r", "rrn"), "alu")
_IF = "it {cc}\n\t{op}{cc} {d}, {d}, "
t32.each("add_if sub_if orr_if eor_if", _shape(_IF + "{b}|, {shift} #{amount}", "r", "Rrn"), "alu")
t32.each("add_imm_if sub_imm_if orr_imm_if eor_imm_if", _shape(_IF + "#{imm}", "r", "Rn"), "alu")
t32.each("cset csetm", _shape("{op} {d}, {cc}", "r", "n"), "alu")

_FLOAT_TWO, _FLOAT_THREE = "{op}.f{f} {d}, {a:a_lane}", "{op}.f{f} {d}, {a:a_lane}, {b:b_lane}"
t32.each("vadd vsub vminnm vmaxnm", _shape(_FLOAT_THREE, "v", "ll", "a_lane", "b_lane"), "float")
t32("vmul", _shape(_FLOAT_THREE, "v", "ll", "a_lane", "b_lane"), "float multiply")
t32("vdiv", _shape(_FLOAT_THREE, "v", "ll", "a_lane", "b_lane"), "float divide")
t32("vsqrt", _shape(_FLOAT_TWO, "v", "v"), "float divide")
t32.each("vfma vfms vfnms", _shape("{op}.f{f} {d}, {b}, {c}", "v", "Vvv"), "fused")
t32.each("vmov vneg vabs", _shape(_FLOAT_TWO, "v", "l", "a_lane"), "float move")
t32.each("vrintm vrintp vrintz vrinta vrintn vrintx", _shape(_FLOAT_TWO, "v", "v"), "convert")
t32("vcvt", _shape("{op}.{to}.{source} {d}, {a}", "v", "v"), "convert")
t32("vcvtb", _shape("{op}.{to}.{source} {d}, {a}", "s", "s"), "convert")
t32("vcvt_integer", _shape("{op}.{to}.{source} {d}, {a}", "s", "v"), "convert")
t32("vmov_imm", _shape("{op}.f{f} {d}, #{imm}", "v"), "float move")
t32("vmov_in", _shape("{op} {d}, {a}", "s", "r"), "convert")
t32("vmov_out", _shape("{op} {d}, {a}", "r", "s"), "float move")
t32("vmov_pair_in", _shape("{op} {d}, {a}, {b}", "d", "rr"), "convert")
t32("vmov_pair_out", _shape("{op} {d}, {h}, {a}", "rr", "d"), "float move")
t32.each("vcmp vcmpe", _shape("{op}.f{f} {a}, {b}\n\tvmrs APSR_nzcv, fpscr", "n", "vv"), "two")
t32("vcmp_zero", _shape("{op}.f{f} {a}, #0\n\tvmrs APSR_nzcv, fpscr", "n", "v"), "two")
t32("vsel", _shape("{op}{cc}.f{f} {d}, {a}, {b}", "v", "vvn"), "convert")
t32("vmov_if", _shape("it {cc}\n\t{op}{cc}.f{f} {d}, {b}", "v", "Vvn"), "two")

t32("mrs", _shape("{op} {d}, APSR", "r", "n"), "alu")
t32("msr", _shape("{op} APSR_nzcvq, {a}", "n", "r"), "alu")
_READ_STATUS, _WRITE_STATUS = "vmrs {h}, fpscr", "vmsr fpscr, {h}"
t32("vmrs_fpscr", _shape("{op} {d}, fpscr", "r"), "alu", Effect.UNKNOWN)
t32("vmsr_fpscr", _shape("{op} fpscr, {a}", "", "r"), "alu", Effect.UNKNOWN)
# These move the bits for flushes out of FPSCR and back. `targets/mve/denormals.py` describes `d`.
_WATCH = (
    _READ_STATUS, f"and {{d}}, {{h}}, #{FLUSHES}", "eor {h}, {h}, {d}", _WRITE_STATUS, "mvn {h}, {h}",
    f"and {{h}}, {{h}}, #{FLUSHES | OTHER_EXCEPTIONS}", "orr {d}, {h}, {d}, lsl #8", f"orr {{d}}, {{d}}, #{ROUNDING_MODE}",
)
_UNWATCH = (_READ_STATUS, "ubfx {d}, {d}, #8, #8", "orr {h}, {h}, {d}", _WRITE_STATUS)
t32("fpscr_watch", _shape("\n\t".join(_WATCH), "rr"), "each line", Effect.UNKNOWN)
t32("fpscr_unwatch", _shape("\n\t".join(_UNWATCH), "rr", "R"), "each line", Effect.UNKNOWN)

# `size` completes the mnemonic: "b", "sh" and so on.
_ADDRESS = (slot("base", R), slot("index", R, optional=True))
_AT = "[{base}|, #{offset}|, {index}|, lsl #{amount}|]"
_D, _A, _FLOAT_D, _FLOAT_A = slot("d", R), slot("a", R), slot("d", S, D), slot("a", S, D)
_LOAD = Shape("{op}|{size}|{it}| {d}, " + _AT, (_D,), _ADDRESS)
_STORE = Shape("{op}|{size}|{it}| {a}, " + _AT, (), (_A, *_ADDRESS))
_FLOAT_LOAD = Shape("{op}|{it}| {d}, [{base}|, #{offset}|]", (_FLOAT_D,), _ADDRESS[:1])
_FLOAT_STORE = Shape("{op}|{it}| {a}, [{base}|, #{offset}|]", (), (_FLOAT_A, _ADDRESS[0]))
_BOTH, _BOTH_SYNTAX = (_A, slot("b", R)), "{op} {a}, {b}, [{base}, #{offset}]"
t32("ldr", _LOAD, "ldr", Effect.READS)
t32("str", _STORE, "str", Effect.WRITES)
t32("ldr_post", with_writeback(_LOAD, "{op}|{size}| {d}, [{base}], #{step}"), "ldr", Effect.READS)
t32("str_post", with_writeback(_STORE, "{op}|{size}| {a}, [{base}], #{step}"), "str", Effect.WRITES)
for _name, _both, _effect in (
    ("ldr", Shape(_BOTH_SYNTAX, _BOTH, _ADDRESS[:1]), Effect.READS),
    ("str", Shape(_BOTH_SYNTAX, (), (*_BOTH, _ADDRESS[0])), Effect.WRITES),
):
    t32(f"{_name}d", _both, _name, _effect)
    t32(f"{_name}d_post", with_writeback(_both, "{op} {a}, {b}, [{base}], #{step}"), _name, _effect)
t32("vldr", _FLOAT_LOAD, "vldr", Effect.READS)
t32("vstr", _FLOAT_STORE, "vstr", Effect.WRITES)
t32("vldmia", with_writeback(_FLOAT_LOAD, "{op} {base}!, {{ {d} }}"), "vldr", Effect.READS)
t32("vstmia", with_writeback(_FLOAT_STORE, "{op} {base}!, {{ {a} }}"), "vstr", Effect.WRITES)

# These take the registers from number `first` to number `last`.
t32.each("push pop", Shape("{op} {{|r{first}|-r{last}|, lr}}", fields=("first",)), "alu", Effect.UNKNOWN)
t32("pop_return", Shape("{op} {{|r{first}|-r{last}|, pc}}", fields=("first",)), "branch", successors=0)
t32.each("vpush vpop", Shape("{op} {{|d{first}|-d{last}|}}", fields=("first",)), "alu", Effect.UNKNOWN)

# `others` has a "t" or an "e" for each instruction of the block after its first.
t32("it", _shape("{op}{others} {cc}", "", "n"), "free", Effect.UNKNOWN)
t32("b", Shape("{op} {target}"), "branch", successors=1)
t32("b_if", _shape("b{cc} {target}", "", "n"), "branch", successors=2)
t32("cb", _shape("{op}{cc} {a}, {target}", "", "r"), "branch", successors=2, clobbers=(APSR,))
# Its table is one of jumps. They start where `pc` points, four bytes after the `add`.
t32("b_table", _shape("lsl r12, {a}, #2\n\tadd pc, r12\n\tnop", "", "r"), "branch", successors=3, clobbers=(SCRATCH,), traits={TABLE})
t32("bl", Shape("{op} {symbol}"), "branch", Effect.UNKNOWN, traits={CALLS})
t32("blx", _shape("{op} {a}", "", "r"), "branch", Effect.UNKNOWN, traits={CALLS})
t32("bx_out", _shape("{op} {a}", "", "r"), "branch", successors=0)
_LOOK_UP = ("bl __aeabi_read_tp", "ldr r12, 1f", "b 2f", ".p2align 2", "1: .word {symbol}(TPOFF)", "2: add r0, r12")
t32("look_up_thread_address", Shape("\n\t".join(_LOOK_UP)), "branch", Effect.UNKNOWN, traits={CALLS})
t32("b_out", Shape("{op} {symbol}"), "branch", successors=0)
t32("bx", Shape("{op} lr"), "branch", successors=0)

# Pseudo-instructions, which the last pass replaces. `keep` says that a call or return reads `a`.
_PSEUDO: dict[str, Any] = {"traits": {"pseudo"}}
t32("keep", Shape("keep {a}", (), (slot("a", R, S, D, Q),)), "free", Effect.UNKNOWN, **_PSEUDO)
t32("loop_start", Shape("loop_start {d}, {a}", (slot("d", R, only=(LR,)),), (slot("a", R),)), "alu", Effect.UNKNOWN, **_PSEUDO)
t32("loop_step", _shape("loop_step {d}, {a}, #{lanes}", "r", "R"), "free", clobbers=(APSR,), **_PSEUDO)
t32("loop_end", _shape("loop_end {cc} {a}, {target}", "", "r"), "free", successors=2, clobbers=(APSR,), **_PSEUDO)
# With `e`, the size of an element, these predicate the tail.
_COUNTER = (slot("d", R, only=(LR,)),)
t32("dls", Shape("{op}|tp.{e}| {d}, {a}", _COUNTER, (slot("a", R),)), "alu", Effect.UNKNOWN)
t32("wls", Shape("{op}|tp.{e}| {d}, {a}, {target}", _COUNTER, (slot("a", R),)), "alu", successors=2)
t32.each("le letp", Shape("{op} {d}, {target}", _COUNTER, (slot("a", R, tied=True),)), "free", successors=2)
# fmt: on
