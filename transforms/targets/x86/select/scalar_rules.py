"""Selects x86-64's integer instructions. Special cases come before the general rule."""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.isa.rows import Symbol
from vdialects.dialects.isa.x64 import RSP, x64
from vdialects.dialects.kinds import Kind, i1, i32, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.flow import is_merged
from vdialects.transforms.machine.symbols import is_local
from vdialects.transforms.rewriting.patterns import Rules, c, d, x, y, z
from vdialects.transforms.target.legality import on_scalars
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.select.addresses import address_of, sum_of
from vdialects.transforms.targets.x86.select.conditions import (
    OPPOSITE,
    carry_for,
    flags_for,
    sets_flags,
)
from vdialects.transforms.targets.x86.views import SIZES, fits_immediate

RULES = rule = Rules(only=lambda op: on_scalars(op) or op.opcode is o.AnyLane)


@rule.on(o.Const())
def _constant(op: Primitive, kind: Kind) -> Term:
    """Zero becomes an `xor` later, where the flags are free."""
    number = op.number("value") & 1 if kind is i1 else op.number("value")
    if kind.bits < 64 or 0 <= number < 1 << 32:
        return x64.mov_imm(imm=number, r="l")
    return (x64.mov_imm if fits_immediate(number) else x64.movabs)(imm=number)


@rule.on(o.AddressOf())
def _address(op: Primitive) -> Term:
    if "thread_local" in op.flags:
        return x64.thread_address(symbol=Symbol(op.symbol))
    return (x64.lea_symbol if is_local(op) else x64.mov_got)(symbol=Symbol(op.symbol))


rule(o.StackSave(), x64.mov_sp(RSP))
rule(o.StackRestore(x, flags={"probed"}), x64.grow_stack(x))
rule(o.StackRestore(x), x64.mov_sp(x, d=RSP))
rule(o.PushFloat(x), x64.fldt(x))
rule(o.PopFloat(x), x64.fstpt(x))

# Conditions as values. An i1 is bit 0 of a general register.
rule(
    o.FEq(x, y),
    lambda x, y: avx.vmov_out(avx.vcmp(x, y, cc="eq", kind=kind_of(x)), kind=i32),
    when=lambda x, y: x is not y,
)
for opcode in (o.AnyLane, *o.INTEGER_COMPARISONS, *o.FLOAT_COMPARISONS):
    rule(opcode(), lambda s, op: x64.set(**flags_for(s, op.result)))
rule(
    o.Not(x),
    lambda s, op: x64.set(**flags_for(s, op.result)),
    when=lambda x, kind: kind is i1 and sets_flags(x) and x.has_one_use(),
)
rule(o.Not(x), x64.xor_imm(x, imm=1), when=lambda kind: kind is i1)


@rule.on(o.Select(x, y, z))
def _conditional_move(s: Selector, x: SSAValue, y: SSAValue, z: SSAValue) -> Term:
    """It overwrites the carried one of the two, so that a loop needs no copy."""
    test = flags_for(s, x)
    if is_merged(y) and not is_merged(z):
        return x64.cmov(y, z, flags=test["flags"], cc=OPPOSITE[test["cc"]])
    return x64.cmov(z, y, **test)


for opcode, extend, row in (
    (o.Add, o.SExt, x64.sbb_imm),
    (o.Sub, o.ZExt, x64.sbb_imm),
    (o.Add, o.ZExt, x64.adc_imm),
    (o.Sub, o.SExt, x64.adc_imm),
):
    rule(
        opcode(x, extend(o.ULt(bind="below"))),
        lambda s, x, below, row=row: row(x, carry_for(s, below), imm=0),
    )


# Sums are `lea`, which overwrites no operand. The late pass turns it into `add` where it can.
@rule.on(o.Add(x, y))
def _add(s: Selector, x: SSAValue, y: SSAValue) -> Term:
    if (number := constant_of(y)) is not None and fits_immediate(number):
        return x64.lea(x, offset=number)
    if any(producer(value, o.Load) and value.has_one_use() for value in (x, y)):
        return x64.add(x, y)
    return x64.lea(**sum_of(x, y))


def _is_shift(c: int, kind: Kind) -> bool:
    return 0 <= c < kind.bits


rule(o.Neg(x), x64.neg(x))
rule(o.Not(x), x64.not_(x))
rule(o.Sub(x, y), x64.sub(x, y))
rule(o.Mul(x, c), lambda x, c: x64.lea(x, x, scale=c - 1), when=lambda c: c in (3, 5, 9))
rule(o.Mul(x, c), x64.imul_imm(x, imm=c), when=lambda c: fits_immediate(c))
rule(o.Mul(x, y), x64.imul(x, y))
rule(o.SMulHigh(x, y), x64.imul_high(x, y))
rule(o.UMulHigh(x, y), x64.mul_high(x, y))
for opcode, row in ((o.SDiv, x64.idiv), (o.SRem, x64.idiv_rest)):
    rule(opcode(x, y), lambda x, y, kind, row=row: row(x, x64.sar_imm(x, imm=kind.bits - 1), y))
for opcode, row in ((o.UDiv, x64.div), (o.URem, x64.div_rest)):
    rule(opcode(x, y), row(x, 0, y))

rule(
    o.Or(o.Shl(x, c), o.LShr(x, d)),
    x64.rorx(x, imm=d),
    when=lambda c, d, kind: c > 0 and d > 0 and c + d == kind.bits >= 32,
)
rule(o.And(x, o.Not(y)), x64.andn(y, x), when=lambda y, kind: not (kind is i1 and sets_flags(y)))
rule(o.And(x, o.Add(x, -1)), x64.blsr(x), when=lambda kind: kind.bits >= 32)
for bits in (8, 16):
    rule(
        o.And(x, c),
        x64.movz(x, source=SIZES[bits], r="l"),
        when=lambda c, bits=bits: c == (1 << bits) - 1,
    )
rule(o.And(x, c), x64.mov(x, r="l"), when=lambda c: c == 0xFFFF_FFFF)
rule(o.And(x, c), x64.and_imm(x, imm=c, r="l"), when=lambda c: 0 <= c < 1 << 31)
for opcode, name in ((o.And, "and"), (o.Or, "or"), (o.Xor, "xor")):
    rule(opcode(x, c), x64[f"{name}_imm"](x, imm=c), when=lambda c: fits_immediate(c))
    rule(opcode(x, y), x64[name](x, y))
rule(o.Shl(x, 1), x64.lea(x, x))
for opcode, name in ((o.Shl, "shl"), (o.LShr, "shr"), (o.AShr, "sar")):
    rule(opcode(x, c), x64[f"{name}_imm"](x, imm=c), when=_is_shift)
    rule(opcode(x, y), x64[f"{name}x"](x, y))
for opcode, row in ((o.Ctlz, x64.lzcnt), (o.Cttz, x64.tzcnt), (o.Ctpop, x64.popcnt)):
    rule(opcode(x), row(x))


# Changes of width. Writing 32 bits of a register clears the rest.
def _zero_or_one(x: SSAValue) -> Term:
    return x64.movz(x, source="b", r="l") if sets_flags(x) else x64.and_imm(x, imm=1, r="l")


rule(o.Trunc(x), x)
rule(o.ZExt(x), _zero_or_one, when=lambda x: kind_of(x) is i1)
rule(o.SExt(x), lambda x: x64.neg(_zero_or_one(x)), when=lambda x: kind_of(x) is i1)
rule(
    o.ZExt(x),
    x,
    when=lambda x: kind_of(x) is i32 and producer(x, o.Add, o.Sub, o.Mul, o.And, o.LShr, o.Select),
)
rule(o.ZExt(x), x64.mov(x, r="l"), when=lambda x: kind_of(x) is i32)
rule(o.ZExt(x), lambda x: x64.movz(x, source=SIZES[kind_of(x).bits], r="l"))
rule(o.SExt(x), lambda x: x64.movs(x, source=SIZES[kind_of(x).bits]))


@rule.on(o.Load())
def _load(s: Selector, op: Primitive) -> Term:
    address, size = address_of(s, op.address), SIZES[8 * op.memory_bytes]
    if "signed" in op.flags and "bits" in op.properties:
        return x64.movs_m(**address, source=size)
    if op.memory_bytes < 4:
        return x64.movz_m(**address, source=size, r="l")
    return x64.mov_m(**address, r=size)


@rule.on(o.Store(x))
def _store(s: Selector, op: Primitive, x: SSAValue) -> Term:
    fields: dict[str, Any] = {**address_of(s, op.address), "r": SIZES[8 * op.memory_bytes]}
    number, stored = constant_of(x), op.kind.with_bits(8 * op.memory_bytes)
    if number is not None and fits_immediate(stored.signed(number)):
        return x64.mov_store_imm(imm=stored.signed(number), **fields)
    return x64.mov_store(x, **fields)
