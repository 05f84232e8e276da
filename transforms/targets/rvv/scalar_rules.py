"""Selects RV64GC's scalar instructions. Special cases come before the rule that covers the rest."""

from __future__ import annotations

from typing import Any

from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.isa.rv import SP, ZERO, rv
from vdialects.dialects.isa.rvv import rvv
from vdialects.dialects.kinds import Kind, i1, i8, i32, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import is_nonnegative, never_wraps
from vdialects.transforms.machine.symbols import is_local
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.selector import Selector, shift_count
from vdialects.transforms.targets.rvv.legality import is_trimmed_already

RULES = rule = Rules()
OPPOSITE = {"eq": "ne", "lt": "ge", "ltu": "geu"}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}


def _format(kind: Kind) -> str:
    return "d" if kind.bits == 64 else "h" if kind.is_half else "s"


IMPLIED = {"f": lambda s, kind: _format(kind)}


def fits_immediate(c: int) -> bool:
    return -2048 <= c < 2048


def or_zero(value: SSAValue) -> Any:
    return ZERO if constant_of(value) == 0 else value


def _sized(name: str, kind: Kind) -> Any:
    """The form that keeps an i32 sign-extended."""
    return rv[f"{name}w" if kind is i32 else name]


def _bits_to_float(value: Any, kind: Kind) -> Term:
    """The bits above a narrow float must be ones."""
    value = rv["or"](value, rv.li(imm=-1 << 16)) if kind.is_half else value
    return rv.fmv_in(value, to="d" if kind.bits == 64 else "w", source="x")


@rule.on(o.Const())
def _constant(op: Primitive, kind: Kind) -> Term:
    pattern = op.number("value")
    number = rv.li(imm=pattern & 1 if kind is i1 else pattern)
    return _bits_to_float(number if pattern else ZERO, kind) if kind.is_float else number


@rule.on(o.AddressOf())
def _address(op: Primitive) -> Term:
    row = rv.thread_address if "thread_local" in op.flags else rv.lla if is_local(op) else rv.la
    return row(symbol=Symbol(op.symbol))


rule(o.StackSave(), rv.mv_sp(SP))
rule(o.StackRestore(x, flags={"probed"}), rv.grow_stack(x))
rule(o.StackRestore(x), rv.mv_sp(x, d=SP))


@rule.on(o.VScale(), o.Mul(o.VScale(), c))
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
    o.Eq: ("eq", False),
    o.Ne: ("ne", False),
    o.SLt: ("lt", False),
    o.SLe: ("ge", True),
    o.ULt: ("ltu", False),
    o.ULe: ("geu", True),
}


def branch(s: Selector, value: SSAValue, *successors: Block) -> Term:
    if test := producer(value, *o.INTEGER_COMPARISONS):
        code, swaps = _BRANCHES[test.opcode]
        operands = map(or_zero, test.inputs[::-1] if swaps else test.inputs)
        return rv.b(*operands, cc=code, successors=successors)
    if (flip := producer(value, o.Xor)) and constant_of(flip.inputs[1]) == -1:
        return branch(s, flip.inputs[0], *reversed(successors))
    return rv.b(value, ZERO, cc="ne", successors=successors)


for opcode, row in ((o.Eq, rv.seqz), (o.Ne, rv.snez)):
    rule(opcode(x, 0), row(x))
    rule(opcode(x, c), row(rv.xori(x, imm=c)), when=fits_immediate)
    rule(opcode(x, y), row(rv.xor(x, y)))
for less, at_most, row, immediate in (
    (o.SLt, o.SLe, rv.slt, rv.slti),
    (o.ULt, o.ULe, rv.sltu, rv.sltiu),
):
    rule(less(x, c), immediate(x, imm=c), when=fits_immediate)
    rule(less(x, y), lambda x, y, row=row: row(or_zero(x), y))
    rule(at_most(x, c), lambda x, c, row=immediate: row(x, imm=c + 1), when=lambda c: 0 <= c < 2047)
    rule(at_most(x, y), rv.xori(row(y, x), imm=1))
for opcode, row in ((o.FEq, rv.feq), (o.FLt, rv.flt), (o.FLe, rv.fle)):
    rule(opcode(x, y), lambda x, y, row=row: row(x, y, f=_format(kind_of(x))))

# Integer arithmetic.
rule(o.UMin(x, y), x, when=lambda op: is_trimmed_already(op))
rule(o.UMin(x, y), rv.xor(x, rv.and_(rv.xor(x, y), rv.sub(ZERO, rv.sltu(y, x)))))
for opcode in (o.Add, o.Sub, o.Or, o.Xor):
    # A select between `z` and its update, as legalizing has expanded it.
    _CHANGES = o.Xor(opcode(z, y, once=True, bind="update"), z, once=True)
    rule(
        o.Xor(z, o.And(_CHANGES, o.SExt(x, bind="mask"), once=True)),
        lambda update, mask, y, z: update.opcode(z, o.And(y, mask.result)),
        when=lambda x: kind_of(x) is i1,
    )
rule(
    o.SExt(o.Ne(o.And(x, c), 0)),
    lambda x, c: rv.srai(rv.slli(x, imm=64 - c.bit_length()), imm=63),
    when=lambda c: c > 0 and c.bit_count() == 1,
)
rule(o.Not(x), rv.xori(x, imm=1), when=lambda kind: kind is i1)
rule(o.Add(x, c), lambda x, c, kind: _sized("addi", kind)(x, imm=c), when=fits_immediate)
for opcode, name in ((o.And, "and"), (o.Or, "or"), (o.Xor, "xor")):
    rule(opcode(x, c), rv[f"{name}i"](x, imm=c), when=fits_immediate)
    rule(opcode(x, y), rv[name](x, y))


@rule.on(o.Shl(o.ZExt(x, once=True), c), o.LShr(o.ZExt(x, once=True), c))
def _shift_extended(op: Primitive, x: SSAValue, c: int, kind: Kind) -> Term | None:
    """The second of the two shifts that extend it does this one's work as well."""
    bits, by = kind_of(x).bits, c if op.opcode is o.Shl else -c
    if bits < 16 or c <= 0 or not -bits < by < kind.bits - bits or is_nonnegative(x):
        return None
    return rv.srli(rv.slli(x, imm=64 - bits), imm=64 - bits - by)


for opcode, name in ((o.Shl, "slli"), (o.LShr, "srli"), (o.AShr, "srai")):
    rule(
        opcode(x, c),
        lambda x, c, kind, name=name: _sized(name, kind)(x, imm=c),
        when=lambda c, kind: 0 <= c < kind.bits,
    )
    rule(
        opcode(x, y),
        lambda x, y, kind, name=name[:3]: _sized(name, kind)(or_zero(x), shift_count(y)),
    )
rule(
    o.Mul(x, c),
    lambda x, c, kind: _sized("add", kind)(rv.slli(x, imm=c.bit_length() - 1), x),
    when=lambda c: c > 2 and (c - 1).bit_count() == 1,
)
for opcode, name in {
    o.Add: "add", o.Sub: "sub", o.Mul: "mul", o.SMulHigh: "mulh", o.UMulHigh: "mulhu",
    o.SDiv: "div", o.UDiv: "divu", o.SRem: "rem", o.URem: "remu",
}.items():  # fmt: skip
    rule(opcode(x, y), lambda x, y, kind, name=name: _sized(name, kind)(or_zero(x), y))

# Changes of width.
rule(o.Trunc(x), rv.andi(x, imm=1), when=lambda kind: kind is i1)
rule(o.Trunc(x), x, when=lambda op, kind: kind is not i32 or never_wraps(op, signed=True))
rule(o.Trunc(x), rv.addiw(x, imm=0))
for opcode in (o.SExt, o.ZExt):
    # An argument that the caller has extended.
    rule(
        opcode(o.Trunc(x, bind="inner")),
        x,
        when=lambda op, x, inner: (
            kind_of(x).bits == 64 and never_wraps(inner, signed=op.opcode is o.SExt)
        ),
    )
rule(o.SExt(x), x, when=lambda x: kind_of(x) is i32)
rule(o.SExt(x), rv.sub(ZERO, x), when=lambda x: kind_of(x) is i1)
rule(o.ZExt(x), x, when=lambda x: kind_of(x) is i1 or (kind_of(x) is i32 and is_nonnegative(x)))
rule(
    o.ZExt(o.Trunc(x, once=True, kind=i32)),
    rv.srli(rv.slli(x, imm=32), imm=32),
)
rule(o.ZExt(x), rv.andi(x, imm=255), when=lambda x: kind_of(x) is i8)
for opcode, row in ((o.SExt, rv.srai), (o.ZExt, rv.srli)):
    rule(opcode(x), lambda x, row=row: row(rv.slli(x, imm=(gap := 64 - kind_of(x).bits)), imm=gap))

# Floats.
rule(o.Fma(o.FNeg(x), y, z), rv.fnmsub(x, y, z))
rule(o.Fma(x, y, o.FNeg(z)), rv.fmsub(x, y, z))
rule(o.Fma(x, y, z), rv.fmadd(x, y, z))
for opcode, name in {
    o.FAdd: "fadd",
    o.FSub: "fsub",
    o.FMul: "fmul",
    o.FDiv: "fdiv",
    o.MinNum: "fmin",
    o.MaxNum: "fmax",
    o.CopySign: "fsgnj",
}.items():
    rule(opcode(x, y), rv[name](x, y))
for opcode, name in {o.FNeg: "fneg", o.FAbs: "fabs", o.Sqrt: "fsqrt"}.items():
    rule(opcode(x), rv[name](x))


def _formats(op: Primitive) -> dict[str, str]:
    def name(kind: Kind) -> str:
        sign = "u" if op.opcode in (o.UIToFP, o.FPToUI) else ""
        return _format(kind) if kind.is_float else ("l" if kind.bits == 64 else "w") + sign

    return {"to": name(op.kind), "source": name(kind_of(op.inputs[0]))}


for opcode, row in (
    (o.FExt, rv.fcvt),
    (o.FNarrow, rv.fcvt),
    (o.SIToFP, rv.fcvt_in),
    (o.UIToFP, rv.fcvt_in),
):
    rule(opcode(x), lambda op, x, row=row: row(x, **_formats(op)))
for opcode in (o.FPToSI, o.FPToUI):
    rule(opcode(x), lambda op, x: rv.fcvt_out(x, **_formats(op), rounding="rtz"))
rule(o.Bitcast(x), lambda x, kind: _bits_to_float(x, kind), when=lambda kind: kind.is_float)
rule(o.Bitcast(x), lambda x, kind: rv.fmv_out(x, to="x", source="d" if kind.bits == 64 else "w"))


# Memory.
def _at(op: Primitive) -> dict[str, Any]:
    added = producer(op.address, o.Add)
    offset = constant_of(added.inputs[1]) if added else None
    if added and offset is not None and fits_immediate(offset):
        return {"base": added.inputs[0], "offset": offset}
    return {"base": op.address, "offset": 0}


def _size(op: Primitive) -> str:
    return {1: "b", 2: "h", 4: "w", 8: "d"}[op.memory_bytes]


@rule.on(o.Load())
def _load(op: Primitive, kind: Kind) -> Term:
    unsigned = "bits" in op.properties and "signed" not in op.flags
    return rv[f"{'f' * kind.is_float}l{_size(op)}{'u' * unsigned}"](**_at(op))


rule(
    o.Store(x),
    lambda op, x: rv[f"s{_size(op)}"](or_zero(x), **_at(op)),
    when=lambda x, kind: kind.is_integer or constant_of(x) == 0,
)
rule(o.Store(x), lambda op, x: rv[f"fs{_size(op)}"](x, **_at(op)))
