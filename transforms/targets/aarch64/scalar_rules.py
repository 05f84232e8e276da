"""Selects AArch64's scalar instructions. Special cases come before the general rule."""

from __future__ import annotations

from typing import Any

from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.a64 import SP, ZR, a64
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.kinds import Kind, bank_of, i1, i32, i64, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import is_nonnegative, vscale_multiple
from vdialects.transforms.machine.symbols import is_local
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y, z
from vdialects.transforms.target.selector import Selector, shift_count, signals
from vdialects.transforms.targets.aarch64.immediates import (
    is_arithmetic,
    is_logical,
    is_small_float,
    move_steps,
    register_bits,
)
from vdialects.transforms.targets.arm_conditions import FLOAT_CODES, INTEGER_CODES

RULES = rule = Rules()
OPPOSITE = {"eq": "ne", "lt": "ge", "le": "gt", "lo": "hs", "ls": "hi", "mi": "pl", "z": "nz"}
OPPOSITE |= {second: first for first, second in OPPOSITE.items()}
ROUNDING_ROWS = {
    o.Floor: "frintm",
    o.Ceil: "frintp",
    o.FTrunc: "frintz",
    o.Round: "frinta",
    o.RoundEven: "frintn",
    o.Rint: "frintx",
}


def integer_view(kind: Kind) -> str:
    return "x" if kind.bits == 64 else "w"


def float_view(kind: Kind) -> str:
    return "d" if kind.bits == 64 else "h" if kind.is_half else "s"


IMPLIED = {"r": lambda s, kind: integer_view(kind), "f": lambda s, kind: float_view(kind)}


def or_zero(value: SSAValue) -> Any:
    return ZR if constant_of(value) == 0 else value


def move_constant(s: Selector, number: int, kind: Kind) -> SSAValue:
    first, rest = move_steps(number, register_bits(kind))
    value = s(a64.mov_imm(imm=first), kind)
    for half, shift in rest:
        value = s(a64.movk(value, imm=half, amount=shift), kind)
    return value


@rule.on(o.Const())
def _constant(s: Selector, op: Primitive, kind: Kind) -> Any:
    pattern = op.number("value")
    if kind.is_integer:
        return move_constant(s, pattern & 1 if kind is i1 else pattern, kind)
    if is_small_float(number := kind.decode(pattern)):
        return a64.fmov_imm(imm=str(number))
    return a64.fmov_in(move_constant(s, pattern, kind)) if pattern else a64.movi_zero()


@rule.on(o.AddressOf())
def _address(op: Primitive) -> Term:
    symbol = Symbol(op.symbol)
    if "thread_local" in op.flags:
        return a64.add(a64.mrs_thread(), a64.thread_offset(symbol=symbol), r="x")
    if is_local(op):
        return a64.add_low(a64.adrp(symbol=symbol), symbol=symbol)
    return a64.ldr_got(a64.adrp_got(symbol=symbol), symbol=symbol)


rule(o.StackSave(), a64.mov_sp(SP))
rule(o.StackRestore(x, flags={"probed"}), a64.grow_stack(x))
rule(o.StackRestore(x), a64.mov_sp(x, d=SP))
rule(o.Copy(x), lambda x: a64.fmov_out(x) if bank_of(x) == "fpr" else a64.fmov_in(x))


# Conditions. Each rule sets the flags anew, and gives them with the condition code.
CONDITIONS = condition = Rules()


def _flags(s: Selector, value: SSAValue) -> tuple[SSAValue, str]:
    return s.choose(s.target.selection.conditions, value) or (
        s(a64.cmp_imm(value, imm=0), i32),
        "ne",
    )


@condition.on(o.Not(x))
def _negated(s: Selector, x: SSAValue) -> tuple[SSAValue, str]:
    flags, code = _flags(s, x)
    return flags, OPPOSITE[code]


@condition.on(*(opcode(x, y) for opcode in INTEGER_CODES))
def _compare(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> tuple[SSAValue, str]:
    kind = kind_of(x)
    for code, value, other in zip(INTEGER_CODES[op.opcode], (x, y), (y, x)):
        if (number := constant_of(other)) is not None and is_arithmetic(abs(number)):
            tested = producer(value, o.And) if number == 0 and op.opcode in (o.Eq, o.Ne) else None
            if tested and is_logical(bits := constant_of(tested.inputs[1]) or 0, kind.bits):
                return s(a64.tst_imm(tested.inputs[0], imm=kind.unsigned(bits)), kind), code
            return s(
                (a64.cmp_imm if number >= 0 else a64.cmn_imm)(value, imm=abs(number)), kind
            ), code
    return s(a64.cmp(x, y), kind), INTEGER_CODES[op.opcode][0]


@condition.on(*(opcode(x, y) for opcode in FLOAT_CODES))
def _compare_floats(s: Selector, op: Primitive, x: SSAValue, y: SSAValue) -> tuple[SSAValue, str]:
    if signals(op):
        return s(a64.fcmpe(x, y), kind_of(x)), FLOAT_CODES[op.opcode][0]
    for code, value, other in zip(FLOAT_CODES[op.opcode], (x, y), (y, x)):
        if constant_of(other) == 0:
            return s(a64.fcmp_zero(value), kind_of(x)), code
    return s(a64.fcmp(x, y), kind_of(x)), FLOAT_CODES[op.opcode][0]


def _if(s: Selector, value: SSAValue) -> dict[str, Any]:
    flags, code = _flags(s, value)
    return {"flags": flags, "cc": code}


def _unless(s: Selector, value: SSAValue) -> dict[str, Any]:
    flags, code = _flags(s, value)
    return {"flags": flags, "cc": OPPOSITE[code]}


def branch(s: Selector, value: SSAValue, *successors: Block) -> Term:
    test = producer(value, o.Eq, o.Ne)
    if test and constant_of(test.inputs[1]) == 0:
        code = "z" if test.opcode is o.Eq else "nz"
        return a64.cb(test.inputs[0], cc=code, kind=kind_of(test.inputs[0]), successors=successors)
    if producer(value, o.Xor, o.AnyLane, *INTEGER_CODES, *FLOAT_CODES):
        return a64.b_if(**_if(s, value), successors=successors)
    return a64.cb(value, cc="nz", kind=i32, successors=successors)


for opcode in (o.AnyLane, *INTEGER_CODES, *FLOAT_CODES):
    rule(opcode(), lambda s, op: a64.cset(**_if(s, op.result)))
rule(o.Not(x), a64.eor_imm(x, imm=1), when=lambda kind: kind is i1)
rule(
    o.Select(x, y, z),
    lambda s, x, y, z: a64.fcsel(y, z, **_if(s, x)),
    when=lambda kind: kind.is_float,
)
rule(o.Select(x, z, o.Neg(y)), lambda s, x, y, z: a64.csneg(z, y, **_if(s, x)))
rule(o.Select(x, o.Neg(y), z), lambda s, x, y, z: a64.csneg(z, y, **_unless(s, x)))
rule(o.Select(x, y, z), lambda s, x, y, z: a64.csel(or_zero(y), or_zero(z), **_if(s, x)))
rule(
    o.And(x, o.Not(o.AShr(x, c))),
    a64.bic(x, x, shift="asr", amount=c),
    when=lambda c, kind: 0 < c < kind.bits >= 32,
)
rule(o.Abs(x), a64.csneg(x, x, a64.cmp_imm(x, imm=0), cc="pl"))

# Integer arithmetic.
rule(o.Add(x, c), a64.add_imm(x, imm=c), when=lambda c: is_arithmetic(c))
rule(o.Add(x, c), lambda x, c: a64.sub_imm(x, imm=-c), when=lambda c: is_arithmetic(-c))
rule(o.Add(x, o.Mul(y, z, once=True)), a64.madd(y, z, x), when=lambda y, z: not _is_vscale(y, z))
rule(o.Sub(x, o.Mul(y, z, once=True)), a64.msub(y, z, x), when=lambda y, z: not _is_vscale(y, z))
rule(o.Neg(x), a64.neg(x))
rule(
    o.And(o.LShr(x, d, once=True), c),
    lambda x, c, d: a64.ubfx(x, lsb=d, width=c.bit_length()),
    when=lambda c, d, kind: c > 0 and c & c + 1 == 0 and 0 < d <= kind.bits - c.bit_length(),
)
rule(o.Not(x), a64.mvn(x))
for opcode, name in ((o.And, "bic"), (o.Or, "orn"), (o.Xor, "eon")):
    rule(opcode(x, o.Not(y)), a64[name](x, y), when=lambda kind: kind is not i1)
rule(
    o.Or(o.Shl(x, c), o.LShr(x, d)),
    a64.ror_imm(x, imm=d),
    when=lambda c, d, kind: c > 0 and d > 0 and c + d == kind.bits >= 32,
)


def _is_vscale(*values: SSAValue) -> bool:
    return any(vscale_multiple(value) for value in values)


def _is_shift(c: int, kind: Kind) -> bool:
    return 0 <= c < kind.bits


_EXTENSIONS = {o.SExt: "sxtw", o.ZExt: "uxtw"}
for opcode, name in ((o.Add, "add"), (o.Sub, "sub")):
    for extend, how in _EXTENSIONS.items():
        row = a64[f"{name}_ext"]
        # It takes longer than a plain one, so an extension that is shared or hoisted stays.
        rule(
            opcode(x, extend(y, once=True)),
            row(x, y, extend=how, amount=0),
            when=lambda y: kind_of(y) is i32,
        )
        rule(
            opcode(x, o.Shl(extend(y), c)),
            row(x, y, extend=how, amount=c),
            when=lambda y, c: kind_of(y) is i32 and 0 <= c <= 4,
        )
for opcode, name in ((o.And, "and"), (o.Or, "orr"), (o.Xor, "eor")):
    rule(
        opcode(x, c),
        lambda x, c, kind, row=a64[f"{name}_imm"]: row(x, imm=c % (1 << register_bits(kind))),
        when=lambda c, kind: is_logical(c, register_bits(kind)),
    )
_SHIFTS = {o.Shl: "lsl", o.LShr: "lsr", o.AShr: "asr"}
for opcode, name in ((o.Add, "add"), (o.Sub, "sub"), (o.And, "and"), (o.Or, "orr"), (o.Xor, "eor")):
    for shift, how in _SHIFTS.items():
        rule(
            opcode(x, shift(y, c, once=True)), a64[name](x, y, shift=how, amount=c), when=_is_shift
        )
    rule(opcode(x, y), a64[name](x, y))
for shift, how in _SHIFTS.items():
    rule(shift(x, c), a64[f"{how}_imm"](x, imm=c), when=_is_shift)
    rule(shift(x, y), lambda x, y, row=a64[how]: row(x, shift_count(y)))
rule(
    o.Mul(x, c),
    lambda x, c: a64.add(x, x, shift="lsl", amount=c.bit_length() - 1),
    when=lambda c: c > 2 and (c - 1).bit_count() == 1,
)
for extend, row in ((o.SExt, a64.smull), (o.ZExt, a64.umull)):
    rule(o.Mul(extend(x), extend(y)), row(x, y), when=lambda x, y: kind_of(x) is kind_of(y) is i32)
for opcode, name in (
    (o.Mul, "mul"),
    (o.SMulHigh, "smulh"),
    (o.UMulHigh, "umulh"),
    (o.SDiv, "sdiv"),
    (o.UDiv, "udiv"),
):
    rule(opcode(x, y), a64[name](x, y))
rule(o.Ctlz(x), a64.clz(x))
rule(o.Cttz(x), a64.clz(a64.rbit(x)))

# Changes of width. An i1 is 0 or 1 in the low 32 bits.
rule(o.Trunc(x), a64.and_imm(x, imm=1), when=lambda kind: kind is i1)
rule(o.Trunc(x), x)
rule(o.SExt(x), lambda s, x: a64.csetm(**_if(s, x)), when=lambda x: kind_of(x) is i1)
rule(o.SExt(x), o.ZExt(x), when=lambda x: kind_of(x) is i32 and is_nonnegative(x))
rule(o.SExt(x), lambda x: a64.sbfx(x, lsb=0, width=kind_of(x).bits))
rule(o.ZExt(x), x, when=lambda x, kind: kind_of(x) is i1 and kind is not i64)
rule(
    o.ZExt(o.Load(bind="load")),
    lambda load: load.result,
    when=lambda load: "signed" not in load.flags and bank_of(load.result) == "gpr",
)
# Writing 32 bits of a register clears the rest.
rule(
    o.ZExt(x),
    x,
    when=lambda x: kind_of(x) is i32 and producer(x, o.Add, o.Sub, o.Mul, o.And, o.LShr, o.Select),
)
rule(o.ZExt(x), a64.mov(x, r="w"), when=lambda x: kind_of(x) in (i1, i32))
rule(o.ZExt(x), lambda x: a64.and_imm(x, imm=kind_of(x).unsigned(-1), r="w"))

# Floats.
rule(o.Fma(o.FNeg(x), y, z), a64.fmsub(x, y, z))
rule(o.Fma(x, y, o.FNeg(z)), a64.fnmsub(x, y, z))
rule(o.Fma(x, y, z), a64.fmadd(x, y, z))
FLOAT_ROWS = {o.FAdd: "fadd", o.FSub: "fsub", o.FMul: "fmul", o.FDiv: "fdiv"}
FLOAT_ROWS |= {o.MinNum: "fminnm", o.MaxNum: "fmaxnm", o.Minimum: "fmin", o.Maximum: "fmax"}
for opcode, name in FLOAT_ROWS.items():
    rule(opcode(x, y), a64[name](x, y))
for opcode, name in {
    o.FNeg: "fneg",
    o.FAbs: "fabs",
    o.Sqrt: "fsqrt",
    **ROUNDING_ROWS,
}.items():
    rule(opcode(x), a64[name](x))
for opcode, row in ((o.FExt, a64.fcvt_up), (o.FNarrow, a64.fcvt_down)):
    rule(opcode(x), row(x), when=lambda x, kind: not (kind.is_half or kind_of(x).is_half))
    rule(opcode(x), lambda x: a64.fcvt_half(x, source=float_view(kind_of(x))))
for opcode, name in ((o.SIToFP, "scvtf"), (o.UIToFP, "ucvtf")):
    rule(opcode(x), a64[f"{name}_v"](x), when=lambda x: bank_of(x) == "fpr")
    rule(opcode(x), lambda x, row=a64[name]: row(x, r=integer_view(kind_of(x))))
for opcode, name in ((o.FPToSI, "fcvtzs"), (o.FPToUI, "fcvtzu")):
    rule(opcode(x), lambda x, row=a64[name]: row(x, f=float_view(kind_of(x))))
rule(o.Bitcast(x), lambda x, kind: a64.fmov_in(x) if kind.is_float else a64.fmov_out(x))

# Memory.
INDEXED = Rules()
"""base + index * size, as the slots and fields of an instruction."""
INDEXED(
    o.Add(x, o.Shl(y, c)),
    lambda x, y, c: {"base": x, "index": y, "amount": c},
    when=lambda c, size: 1 << (c & 63) == size,
)
INDEXED(o.Add(x, y), lambda x, y: {"base": x, "index": y}, when=lambda size: size == 1)

_ADDRESSES = Rules()
_ADDRESSES(
    o.Add(x, c), lambda x, c: {"base": x, "offset": c}, when=lambda c, size: fits_offset(c, size)
)
_ADDRESSES = Rules(_ADDRESSES, INDEXED)
_ADDRESSES(o.Add(x, y), lambda x, y: {"base": x, "index": y})


def has_indexed_address(op: Primitive, scale: int, has_offset: bool) -> bool:
    return op.opcode in (o.Load, o.Store) and scale == op.memory_bytes and not has_offset


def fits_offset(offset: int, size: int) -> bool:
    return -256 <= offset < 256 or (offset % size == 0 and 0 <= offset // size < 4096)


def address_of(s: Selector, op: Primitive, size: int = 0) -> dict[str, Any]:
    """`size` is the bytes of the access, if those are not one element's."""
    return s.choose(_ADDRESSES, op.address, size=size or op.memory_bytes) or {"base": op.address}


def _is_in_float_register(value: SSAValue) -> bool:
    return kind_of(value).is_float or bank_of(value) == "fpr"


def _access(s: Selector, op: Primitive, name: str, *data: Any, **fields: Any) -> Term:
    """Its index may be a word, which it then extends."""
    at = address_of(s, op)
    extension = producer(at["index"], *_EXTENSIONS) if "index" in at else None
    if extension is None or kind_of(word := extension.inputs[0]) is not i32:
        return a64[name](*data, **at, **fields)
    at = {"base": at["base"], "word": word, "amount": at.get("amount")}
    return a64[f"{name}_ext"](*data, **at, extend=_EXTENSIONS[extension.opcode], **fields)


@rule.on(o.Load())
def _load(s: Selector, op: Primitive) -> Term:
    if _is_in_float_register(op.result):
        return _access(s, op, "ldr_v")
    if "signed" in op.flags and "bits" in op.properties:
        return _access(s, op, "ldr", size={1: "sb", 2: "sh", 4: "sw"}[op.memory_bytes])
    return _access(s, op, "ldr", **_plain_size(op))


def _plain_size(op: Primitive) -> dict[str, Any]:
    return {
        "size": {1: "b", 2: "h"}.get(op.memory_bytes),
        "r": "x" if op.memory_bytes == 8 else "w",
    }


@rule.on(o.Store(x))
def _store(s: Selector, op: Primitive, x: SSAValue) -> Term:
    if _is_in_float_register(x) and constant_of(x) != 0:
        return _access(s, op, "str_v", x)
    return _access(s, op, "str", or_zero(x), **_plain_size(op))
