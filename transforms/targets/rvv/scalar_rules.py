"""Selects RV64GC's scalar instructions. Special cases come before the rule that covers the rest."""

from __future__ import annotations

from typing import Any

from xdsl.ir import Block, SSAValue

from vdialects.dialects.isa.instruction import Symbol
from vdialects.dialects.isa.rv import SP, ZERO, rv
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.kinds import Kind, i1, i8, i32, kind_of
from vdialects.dialects.opcodes import (
    INTEGER_COMPARISONS,
    Add,
    AddressOf,
    And,
    AShr,
    Bitcast,
    Const,
    CopySign,
    Eq,
    FAbs,
    FAdd,
    FDiv,
    FEq,
    FExt,
    FLe,
    FLt,
    Fma,
    FMul,
    FNarrow,
    FNeg,
    FPToSI,
    FPToUI,
    FSub,
    Load,
    LShr,
    MaxNum,
    MinNum,
    Mul,
    Ne,
    Not,
    Or,
    SDiv,
    SExt,
    Shl,
    SIToFP,
    SLe,
    SLt,
    SMulHigh,
    Sqrt,
    SRem,
    StackRestore,
    StackSave,
    Store,
    Sub,
    Term,
    Trunc,
    UDiv,
    UIToFP,
    ULe,
    ULt,
    UMulHigh,
    URem,
    VScale,
    Xor,
    ZExt,
)
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import is_nonnegative, never_wraps
from vdialects.transforms.machine.selector import Selector
from vdialects.transforms.machine.symbols import is_local
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z

RULES = rule = Rules()
OPPOSITE = {"eq": "ne", "lt": "ge", "ltu": "geu"}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}


def _format(kind: Kind) -> str:
    return "d" if kind.bits == 64 else "s"


IMPLIED = {"f": lambda s, kind: _format(kind)}


def fits_immediate(c: int) -> bool:
    return -2048 <= c < 2048


def or_zero(value: SSAValue) -> Any:
    return ZERO if constant_of(value) == 0 else value


def _sized(name: str, kind: Kind) -> Any:
    """The form that keeps an i32 sign-extended."""
    return rv[f"{name}w" if kind is i32 else name]


def _bits_to_float(value: Any, kind: Kind) -> Term:
    return rv.fmv_in(value, to="d" if kind.bits == 64 else "w", source="x")


@rule.on(Const())
def _constant(op: Primitive, kind: Kind) -> Term:
    pattern = op.number("value")
    number = rv.li(imm=pattern & 1 if kind is i1 else pattern)
    return _bits_to_float(number if pattern else ZERO, kind) if kind.is_float else number


rule(AddressOf(), lambda op: (rv.lla if is_local(op) else rv.la)(symbol=Symbol(op.symbol)))
rule(StackSave(), rv.mv_sp(SP))
rule(StackRestore(x), rv.mv_sp(x, d=SP))


@rule.on(VScale(), Mul(VScale(), c))
def _vscale_times(s: Selector, op: Primitive, kind: Kind) -> Any:
    """vlenb is eight times vscale."""
    factor = constant_of(op.inputs[1]) or 0 if op.inputs else 1
    if factor <= 0 or (kind.bits < 64 and factor > 1 << 16):
        return None
    shift = (factor & -factor).bit_length() - 4
    scaled = rvv.csrr_vlenb()
    scaled = (rv.slli if shift > 0 else rv.srli)(scaled, imm=abs(shift)) if shift else scaled
    odd = factor >> shift + 3
    return scaled if odd == 1 else _times_odd(s(scaled), odd)


def _times_odd(value: SSAValue, odd: int) -> Term:
    if (odd - 1).bit_count() == 1:
        return rv.add(rv.slli(value, imm=odd.bit_length() - 1), value)
    return rv.mul(value, rv.li(imm=odd))


# Comparisons. Sign extension keeps the unsigned order of i32 values too.
_BRANCHES = {
    Eq: ("eq", False),
    Ne: ("ne", False),
    SLt: ("lt", False),
    SLe: ("ge", True),
    ULt: ("ltu", False),
    ULe: ("geu", True),
}


def branch(s: Selector, value: SSAValue, *successors: Block) -> Term:
    if test := producer(value, *INTEGER_COMPARISONS):
        code, swaps = _BRANCHES[test.opcode]
        operands = map(or_zero, test.inputs[::-1] if swaps else test.inputs)
        return rv.b(*operands, cc=code, successors=successors)
    if (flip := producer(value, Xor)) and constant_of(flip.inputs[1]) == -1:
        return branch(s, flip.inputs[0], *reversed(successors))
    return rv.b(value, ZERO, cc="ne", successors=successors)


for opcode, row in ((Eq, rv.seqz), (Ne, rv.snez)):
    rule(opcode(x, 0), row(x))
    rule(opcode(x, c), row(rv.xori(x, imm=c)), when=fits_immediate)
    rule(opcode(x, y), row(rv.xor(x, y)))
for less, at_most, row, immediate in ((SLt, SLe, rv.slt, rv.slti), (ULt, ULe, rv.sltu, rv.sltiu)):
    rule(less(x, c), immediate(x, imm=c), when=fits_immediate)
    rule(less(x, y), lambda x, y, row=row: row(or_zero(x), y))
    rule(at_most(x, c), lambda x, c, row=immediate: row(x, imm=c + 1), when=lambda c: 0 <= c < 2047)
    rule(at_most(x, y), rv.xori(row(y, x), imm=1))
for opcode, row in ((FEq, rv.feq), (FLt, rv.flt), (FLe, rv.fle)):
    rule(opcode(x, y), lambda x, y, row=row: row(x, y, f=_format(kind_of(x))))

# Integer arithmetic.
rule(Not(x), rv.xori(x, imm=1), when=lambda kind: kind is i1)
rule(Add(x, c), lambda x, c, kind: _sized("addi", kind)(x, imm=c), when=fits_immediate)
for opcode, name in ((And, "and"), (Or, "or"), (Xor, "xor")):
    rule(opcode(x, c), rv[f"{name}i"](x, imm=c), when=fits_immediate)
    rule(opcode(x, y), rv[name](x, y))
for opcode, name in ((Shl, "slli"), (LShr, "srli"), (AShr, "srai")):
    rule(
        opcode(x, c),
        lambda x, c, kind, name=name: _sized(name, kind)(x, imm=c),
        when=lambda c, kind: 0 <= c < kind.bits,
    )
rule(
    Mul(x, c),
    lambda x, c, kind: _sized("add", kind)(rv.slli(x, imm=c.bit_length() - 1), x),
    when=lambda c: c > 2 and (c - 1).bit_count() == 1,
)
for opcode, name in {
    Add: "add", Sub: "sub", Mul: "mul", SMulHigh: "mulh", UMulHigh: "mulhu", SDiv: "div",
    UDiv: "divu", SRem: "rem", URem: "remu", Shl: "sll", LShr: "srl", AShr: "sra",
}.items():  # fmt: skip
    rule(opcode(x, y), lambda x, y, kind, name=name: _sized(name, kind)(or_zero(x), y))

# Changes of width.
rule(Trunc(x), rv.andi(x, imm=1), when=lambda kind: kind is i1)
rule(Trunc(x), x, when=lambda op, kind: kind is not i32 or never_wraps(op, signed=True))
rule(Trunc(x), rv.addiw(x, imm=0))
for opcode in (SExt, ZExt):
    # An argument that the caller has extended.
    rule(
        opcode(Trunc(x, bind="inner")),
        x,
        when=lambda op, x, inner: (
            kind_of(x).bits == 64 and never_wraps(inner, signed=op.opcode is SExt)
        ),
    )
rule(SExt(x), x, when=lambda x: kind_of(x) is i32)
rule(SExt(x), rv.sub(ZERO, x), when=lambda x: kind_of(x) is i1)
rule(ZExt(x), x, when=lambda x: kind_of(x) is i1 or (kind_of(x) is i32 and is_nonnegative(x)))
rule(ZExt(x), rv.andi(x, imm=255), when=lambda x: kind_of(x) is i8)
for opcode, row in ((SExt, rv.srai), (ZExt, rv.srli)):
    rule(opcode(x), lambda x, row=row: row(rv.slli(x, imm=(gap := 64 - kind_of(x).bits)), imm=gap))

# Floats.
rule(Fma(FNeg(x), y, z), rv.fnmsub(x, y, z))
rule(Fma(x, y, FNeg(z)), rv.fmsub(x, y, z))
rule(Fma(x, y, z), rv.fmadd(x, y, z))
for opcode, name in {
    FAdd: "fadd",
    FSub: "fsub",
    FMul: "fmul",
    FDiv: "fdiv",
    MinNum: "fmin",
    MaxNum: "fmax",
    CopySign: "fsgnj",
}.items():
    rule(opcode(x, y), rv[name](x, y))
for opcode, name in {FNeg: "fneg", FAbs: "fabs", Sqrt: "fsqrt"}.items():
    rule(opcode(x), rv[name](x))


def _formats(op: Primitive) -> dict[str, str]:
    def name(kind: Kind) -> str:
        sign = "u" if op.opcode in (UIToFP, FPToUI) else ""
        return _format(kind) if kind.is_float else ("l" if kind.bits == 64 else "w") + sign

    return {"to": name(op.kind), "source": name(kind_of(op.inputs[0]))}


for opcode, row in (
    (FExt, rv.fcvt),
    (FNarrow, rv.fcvt),
    (SIToFP, rv.fcvt_in),
    (UIToFP, rv.fcvt_in),
):
    rule(opcode(x), lambda op, x, row=row: row(x, **_formats(op)))
for opcode in (FPToSI, FPToUI):
    rule(opcode(x), lambda op, x: rv.fcvt_out(x, **_formats(op), rounding="rtz"))
rule(Bitcast(x), lambda x, kind: _bits_to_float(x, kind), when=lambda kind: kind.is_float)
rule(Bitcast(x), lambda x, kind: rv.fmv_out(x, to="x", source="d" if kind.bits == 64 else "w"))


# Memory.
def _at(op: Primitive) -> dict[str, Any]:
    added = producer(op.address, Add)
    offset = constant_of(added.inputs[1]) if added else None
    if added and offset is not None and fits_immediate(offset):
        return {"base": added.inputs[0], "offset": offset}
    return {"base": op.address, "offset": 0}


def _size(op: Primitive) -> str:
    return {1: "b", 2: "h", 4: "w", 8: "d"}[op.memory_bytes]


@rule.on(Load())
def _load(op: Primitive, kind: Kind) -> Term:
    unsigned = "bits" in op.properties and "signed" not in op.flags
    return rv[f"{'f' * kind.is_float}l{_size(op)}{'u' * unsigned}"](**_at(op))


rule(
    Store(x),
    lambda op, x: rv[f"s{_size(op)}"](or_zero(x), **_at(op)),
    when=lambda x, kind: kind.is_integer or constant_of(x) == 0,
)
rule(Store(x), lambda op, x: rv[f"fs{_size(op)}"](x, **_at(op)))
