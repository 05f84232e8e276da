"""The general-purpose instructions of x86-64-v3, in AT&T syntax.

The field `r` ("b", "w", "l" or "q") is the operand size. A row whose name ends in `_m` takes from
memory what its twin takes in the slot `b`, at base + index * scale + offset.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from vdialects.dialects.isa.registers import Register, RegisterClass, register_type
from vdialects.dialects.isa.rows import CALLS, TABLE, Field
from vdialects.dialects.isa.table import Shape, Slot, Table, slot
from vdialects.dialects.opcodes import Effect

RegType = register_type("x64")
R = RegisterClass("r", "r", 8, RegType)
for _number, _name in enumerate(("ax", "cx", "dx", "bx", "sp", "bp", "si", "di", *range(8, 16))):
    R.add(f"r{_name}", _number, f"%r{_name}")
FLAGS = RegisterClass("flags", "rflags", 0, RegType).add_all(["rflags"])
RAX, RDX, RSP, RBP = R.named("rax rdx rsp rbp")
RFLAGS = FLAGS["rflags"]


def spell(register: Register, view: str, fields: Mapping[str, Field]) -> str:
    """The view "address" is the whole memory operand that has this register as its base."""
    if view == "address":
        index, parts = fields.get("index"), [register.spelling]
        if isinstance(index, Register):
            parts += [spell(index, "q" if index.cls is R else str(fields["source"]), fields)]
            parts += [str(fields["scale"])] if fields.get("scale", 1) != 1 else []
        return f"{fields.get('offset') or ''}({','.join(parts)})"
    if register.cls.file == "v":
        return f"%{view or fields['w']}mm{register.number}"
    if register.cls is not R or (size := view or fields["r"]) == "q":
        return f"%{register.name}"
    if register.number >= 8:
        return f"%{register.name}{'d' if size == 'l' else size}"
    word = register.name[1:]
    names = {"l": f"e{word}", "w": word, "b": word.removesuffix("x") + "l"}
    return "%" + names.get(str(size), f"{word}.{size}")


x64 = Table("x64", (RegType,), spell)

ADDRESS = (slot("base", R), slot("index", R, optional=True))
ADDRESS_FIELDS = ("scale", "offset")


def from_memory(shape: Shape, source: str = "{b}") -> Shape:
    """The same shape with an address in place of the slot `b`, which is written as `source`."""
    return replace(
        shape,
        syntax=shape.syntax.replace(source, "{base:address}"),
        operands=(*(each for each in shape.operands if each.name != "b"), *ADDRESS),
        optional_fields=(*shape.optional_fields, *ADDRESS_FIELDS),
    )


def _shape(syntax: str, result: Slot | None, *operands: Slot) -> Shape:
    return Shape(syntax, (result,) if result else (), operands, ("r",))


def _with_memory(names: str, shape: Shape, cost: str, **traits: Any) -> None:
    for name in names.split():
        x64(name, shape, cost, **traits)
        others = {**traits, "commutes": None}
        x64(f"{name}_m", from_memory(shape), f"{cost} from memory", Effect.READS, **others)


# fmt: off
_D, _A, _B, _TIED = slot("d", R), slot("a", R), slot("b", R), slot("a", R, tied=True)
_SETS, _TESTS = slot("sets", FLAGS), slot("flags", FLAGS)
_CLOBBERS: dict[str, Any] = {"clobbers": (RFLAGS,)}
_ARITHMETIC: dict[str, Any] = {**_CLOBBERS, "traits": {"tests its result"}}

_UNARY = _shape("{op}{r} {b}, {d}", _D, _B)
_BINARY = _shape("{op}{r} {b}, {d}", _D, _TIED, _B)
_IMMEDIATE = _shape("{op}{r} ${imm}, {d}", _D, _TIED)
_THREE = _shape("{op}{r} {b}, {a}, {d}", _D, _A, _B)

_with_memory("mov", _UNARY, "move")
x64("mov_imm", _shape("{op}{r} ${imm}, {d}", _D), "alu")
x64("movabs", _shape("{op}{r} ${imm}, {d}", _D), "alu")
x64("xor_self", _shape("{op}{r} {d}, {d}", _D), "move", **_CLOBBERS)
_EXTENDING = _shape("{op}{source}{r} {b:{source}}, {d}", _D, _B)
for _name in ("movz", "movs"):
    x64(_name, _EXTENDING, "alu")
    x64(f"{_name}_m", from_memory(_EXTENDING, "{b:{source}}"), "move from memory", Effect.READS)
x64("mov_store", from_memory(_shape("{op}{r} {a}, {b}", None, _A, _B)), "store", Effect.WRITES)
x64("mov_store_imm", from_memory(_shape("{op}{r} ${imm}, {b}", None, _B)), "store", Effect.WRITES)
x64("lea", from_memory(_UNARY), "alu")
x64("lea_symbol", Shape("{op}q {symbol}(%rip), {d:q}", (_D,)), "alu")
x64("mov_got", Shape("{op}q {symbol}@GOTPCREL(%rip), {d:q}", (_D,)), "move from memory")
x64("thread_address", Shape("movq %fs:0, {d:q}\n\taddq {symbol}@GOTTPOFF(%rip), {d:q}", (_D,)), "move from memory", **_CLOBBERS)
# The linker knows this sequence by its bytes, prefixes included.
_LOOK_UP = (".byte 0x66", "leaq {symbol}@TLSGD(%rip), %rdi", ".byte 0x66, 0x66, 0x48", "call __tls_get_addr@PLT")
x64("look_up_thread_address", Shape("\n\t".join(_LOOK_UP)), "branch", Effect.UNKNOWN, traits={CALLS})
x64("mov_sp", Shape("{op}q {a:q}, {d:q}", (_D,), (_A,)), "move", Effect.UNKNOWN)
# Lowers the stack pointer to `a`, and touches each page on the way.
_PROBING = ("1: cmpb $0, (%rsp)", "subq $4096, %rsp", "cmpq {a:q}, %rsp", "jg 1b", "movq {a:q}, %rsp", "cmpb $0, (%rsp)")
x64("grow_stack", Shape("\n\t".join(_PROBING), (), (_A,)), "move from memory", Effect.UNKNOWN, **_CLOBBERS)
x64("touch_stack", Shape(_PROBING[-1]), "move from memory", Effect.UNKNOWN, **_CLOBBERS)
x64("push", Shape("{op}q {a:q}", (), (_A,)), "store", Effect.UNKNOWN)
x64("pop", Shape("{op}q {d:q}", (_D,)), "move from memory", Effect.UNKNOWN)
x64("fldt", from_memory(Shape("{op} {b}", (), (_B,))), "move from memory", Effect.UNKNOWN)
x64("fstpt", from_memory(Shape("{op} {b}", (), (_B,))), "store", Effect.UNKNOWN)

_with_memory("add and or xor", _BINARY, "alu", commutes=True, **_ARITHMETIC)
_with_memory("sub", _BINARY, "alu", **_ARITHMETIC)
_with_memory("andn", _THREE, "alu", **_ARITHMETIC)
x64.each("add_imm sub_imm and_imm or_imm xor_imm", _IMMEDIATE, "alu", **_ARITHMETIC)
x64.each("shl_imm shr_imm sar_imm", _IMMEDIATE, "shift", **_CLOBBERS)
x64.each("shlx shrx sarx", _THREE, "shift")
x64("rorx", _shape("{op}{r} ${imm}, {b}, {d}", _D, _B), "shift")
x64.each("pdep pext", _THREE, "multiply")
x64("bzhi", _THREE, "shift", **_CLOBBERS)
x64("blsr", _UNARY, "alu", **_ARITHMETIC)
x64.each("inc dec", _shape("{op}{r} {d}", _D, _TIED), "alu", **_ARITHMETIC)
x64("neg", _shape("{op}{r} {d}", _D, _TIED), "alu", **_ARITHMETIC)
x64("not", _shape("{op}{r} {d}", _D, _TIED), "alu")
_with_memory("lzcnt tzcnt popcnt", _UNARY, "alu", **_CLOBBERS)
_with_memory("imul", _BINARY, "multiply", commutes=True, **_CLOBBERS)
_with_memory("imul_imm", _shape("{op}{r} ${imm}, {b}, {d}", _D, _B), "multiply", **_CLOBBERS)

# These work on rdx:rax, and each row gives one half of it.
_LOW, _HIGH = slot("a", R, only=(RAX,)), slot("high", R, only=(RDX,))
_IN_RAX, _IN_RDX = slot("d", R, only=(RAX,)), slot("d", R, only=(RDX,))
x64.each("mul_high imul_high", _shape("{op}{r} {b}", _IN_RDX, _LOW, _B), "multiply", clobbers=(RAX, RFLAGS))
x64.each("div idiv", _shape("{op}{r} {b}", _IN_RAX, _LOW, _HIGH, _B), "divide", Effect.TRAPS, clobbers=(RDX, RFLAGS))
x64.each("div_rest idiv_rest", _shape("{op}{r} {b}", _IN_RDX, _LOW, _HIGH, _B), "divide", Effect.TRAPS, clobbers=(RAX, RFLAGS))

_with_memory("cmp test", _shape("{op}{r} {b}, {a}", _SETS, _A, _B), "alu")
_with_memory("cmp_imm test_imm", _shape("{op}{r} ${imm}, {b}", _SETS, _B), "alu")
x64("set", Shape("{op}{cc} {d:b}", (_D,), (_TESTS,)), "shift")
x64("cmov", _shape("{op}{cc}{r} {b}, {d}", _D, _TIED, _B, _TESTS), "shift")
x64.each("adc_imm sbb_imm", _shape(_IMMEDIATE.syntax, _D, _TIED, _TESTS), "alu", **_CLOBBERS)

x64("jmp", Shape("{op} {target}"), "branch", successors=1)
x64("j", Shape("{op}{cc} {target}", (), (_TESTS,)), "branch", successors=2)
_THROUGH_TABLE = ("leaq {target}(%rip), %r11", "movslq (%r11,{a:q},4), %r10", "addq %r11, %r10", "notrack jmp *%r10")
_ENTRY = slot("a", R, only=tuple(each for each in R.registers if each.name not in ("rsp", "r11")))
x64("jmp_table", Shape("\n\t".join(_THROUGH_TABLE), (), (_ENTRY,)), "branch", successors=3, clobbers=(*R.named("r10 r11"), RFLAGS), traits={TABLE})
x64("call", Shape("{op} {symbol}@PLT"), "branch", Effect.UNKNOWN, traits={CALLS})
x64("call_to", Shape("{op} *{a:q}", (), (_A,)), "branch", Effect.UNKNOWN, traits={CALLS})
x64("jmp_out_to", Shape("{op} *{a:q}", (), (_A,)), "branch", successors=0)
x64("jmp_out", Shape("{op} {symbol}@PLT"), "branch", successors=0)
x64("ret", Shape("{op}"), "branch", successors=0)
# fmt: on
