"""Keeps each 64-bit integer as two 32-bit halves, for targets with no wider register.

`split` is a legalizer action. It reads an op's operands through `low_half` and `high_half`, and
gives its result as a `pair`. `dissolve_pairs` then cancels these against each other, so that they
remain only around calls, arguments, results and the bits of an f64.
"""

from __future__ import annotations

from typing import Any

from xdsl.dialects.func import FuncOp
from xdsl.ir import SSAValue

from vdialects.dialects import gmir
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, f64, i32, i64, kind_of, low_level
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import fits, is_nonnegative
from vdialects.transforms.expanding.double_words import OPERATIONS, Words, compute, extend
from vdialects.transforms.expanding.expansions import EXPANSIONS
from vdialects.transforms.machine.legalize.long_division import divide_in_helper
from vdialects.transforms.rewriting.editing import erase_dead, nested_ops, replace
from vdialects.transforms.rewriting.patterns import Rules, x, y, z

PAIR_OPCODES = (o.Pair, o.LowHalf, o.HighHalf)
_TWO_TO_32 = 2.0**32


def needs_pair(op: Primitive) -> bool:
    return any(kind_of(value) is i64 for value in (*op.inputs, *op.results))


def split(b: Builder, op: Primitive) -> Expression:
    rule, bindings = next(_RULES.matches(op, b=b))
    return rule.build(bindings)


def halves(b: Builder, value: SSAValue) -> tuple[SSAValue, SSAValue]:
    if (bits := constant_of(value)) is not None:
        return b(bits, i32), b(bits >> 32, i32)
    if (pair := producer(value, o.Pair)) is not None:
        return pair.operands[0], pair.operands[1]
    return b(o.LowHalf(value), i32), b(o.HighHalf(value), i32)


def _pair(b: Builder, low: Any, high: Any) -> SSAValue:
    return b(o.Pair(b(low, i32), b(high, i32)), i64)


def _low(b: Builder, value: SSAValue) -> SSAValue:
    return halves(b, value)[0] if kind_of(value) is i64 else value


def dissolve_pairs(function: FuncOp) -> None:
    for block in list(function.body.blocks)[1:]:
        for old in [argument for argument in block.args if kind_of(argument) is i64]:
            for jump in [use.operation for use in block.uses]:
                assert isinstance(jump, gmir.JumpOp)
                passed = list(jump.arguments)
                parts = halves(Builder.before(jump), passed.pop(old.index))
                jump.operands = [*passed, *parts]
            parts = [block.insert_arg(low_level(i32), len(block.args)) for _ in range(2)]
            old.replace_all_uses_with(_pair(Builder(block, block.first_op, generic=True), *parts))
            block.erase_arg(old)
    ops = list(nested_ops(function))
    for op in ops:
        is_half = isinstance(op, Primitive) and op.opcode in (o.LowHalf, o.HighHalf)
        if isinstance(op, Primitive) and is_half and (pair := producer(op.operands[0], o.Pair)):
            replace(op, [pair.operands[op.opcode is o.HighHalf]])
    erase_dead(ops)


_RULES = rule = Rules()

rule(o.Const(), lambda b, op: _pair(b, *halves(b, op.result)))
rule(o.Undef(), lambda b: _pair(b, o.Undef(), o.Undef()))
rule(o.Bitcast(x), lambda b, x, kind: b(o.Pair(*halves(b, x)), kind))
rule(o.Trunc(x), lambda b, x, kind: b.resize(_low(b, x), kind.bits, signed=False))
for opcode in (o.ZExt, o.SExt):
    rule(opcode(x), lambda b, op, x: _pair(b, *extend(b, x, 32, signed=op.opcode is o.SExt)[:2]))
rule(
    o.Select(x, y, z),
    lambda b, x, y, z: _pair(b, *(o.Select(x, *both) for both in zip(halves(b, y), halves(b, z)))),
)

# These need only the low half of a size, a lane number or a stride.
for opcode in (o.DynamicAlloca, o.Extract):
    rule(opcode(), lambda b, op: op.opcode(*(_low(b, v) for v in op.inputs), **options_of(op)))


@rule.on(o.LaneMask(x, y))
def _lane_mask(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    left = b(o.UMin(o.Sub(o.UMax(y, x), x), kind.vector_lanes.minimum))
    return o.LaneMask(0, _low(b, left))


@rule.on(o.Load(x))
def _load(b: Builder, op: Primitive, x: SSAValue) -> Expression:
    if (bits := op.number("bits")) != 0:
        narrow = b(o.Load(x, **options_of(op, kind=i32, bits=bits if bits < 32 else None)))
        return b.resize(narrow, 64, signed="signed" in op.flags)
    options = options_of(op, kind=i32)
    return _pair(b, o.Load(x, **options), o.Load(b(o.Add(x, 4)), **options))


@rule.on(o.Store(x, y))
def _store(b: Builder, op: Primitive, x: SSAValue, y: SSAValue) -> Expression:
    (low, high), bits = halves(b, x), op.number("bits")
    options = options_of(op, kind=i32, bits=bits if 0 < bits < 32 else None)
    if bits:
        return o.Store(low, y, **options)
    b.op(o.Store(low, y, **options))
    return o.Store(high, b(o.Add(y, 4)), **options)


@rule.on(*(opcode() for opcode in OPERATIONS))
def _on_words(b: Builder, op: Primitive) -> Expression:
    parts = compute(b, op.opcode, *(Words(*halves(b, value), value) for value in op.inputs))
    return _pair(b, *parts) if len(parts) == 2 else parts[0]


rule(
    o.SMulHigh(x, y),
    o.Sub(o.Sub(o.UMulHigh(x, y), o.And(o.AShr(x, 63), y)), o.And(o.AShr(y, 63), x)),
)


@rule.on(o.UDiv(x, y))
def _divide(b: Builder, op: Primitive, x: SSAValue, y: SSAValue) -> Expression:
    if all(fits(value, 32, signed=False) for value in (x, y)):
        return _pair(b, o.UDiv(_low(b, x), _low(b, y)), 0)
    return divide_in_helper(b, op)


@rule.on(o.SDiv(x, y))
def _divide_signed(b: Builder, x: SSAValue, y: SSAValue) -> Expression:
    sign = b(o.AShr(o.Xor(x, y), 63))
    magnitudes = (value if is_nonnegative(value) else b(o.Abs(value)) for value in (x, y))
    return o.Sub(o.Xor(o.UDiv(*magnitudes), sign), sign)


@rule.on(o.SIToFP(x), o.UIToFP(x))
def _to_float(b: Builder, op: Primitive, x: SSAValue, kind: Kind) -> Expression:
    (low, high), signed = halves(b, x), op.opcode is o.SIToFP
    if fits(x, 32, signed=signed):
        return op.opcode(low)
    if kind is not f64:
        # Beyond 53 bits, one sticky bit stands for the lowest eleven, so that only f32 rounds.
        is_exact = o.ULt(o.Add(high, 1 << 21), 1 << 22) if signed else o.ULt(high, 1 << 21)
        sticky = b(o.And(o.Or(low, o.Add(o.And(low, 0x7FF), 0x7FF)), ~0x7FF))
        low = b(o.Select(is_exact, low, sticky))
    total = b(o.FAdd(o.FMul(b(op.opcode(high), f64), _TWO_TO_32), b(o.UIToFP(low), f64)))
    return total if kind is f64 else o.FNarrow(total)


@rule.on(o.FPToSI(x), o.FPToUI(x))
def _to_integer(b: Builder, op: Primitive, x: SSAValue) -> Expression:
    whole = b(o.FTrunc(x if kind_of(x) is f64 else b(o.FExt(x), f64)))
    upper = b(o.Floor(o.FMul(whole, 1 / _TWO_TO_32)))
    rest = b(o.FSub(whole, o.FMul(upper, _TWO_TO_32)))
    return _pair(b, o.FPToUI(rest), op.opcode(upper))


rule(o.CountLanes(x), lambda b, x: _pair(b, o.CountLanes(x), 0))


@rule.on(*(opcode() for opcode in (o.SRem, o.URem, o.SMin, o.SMax, o.UMin, o.UMax, o.Abs)))
def _in_simpler_ops(b: Builder, op: Primitive) -> Expression:
    simpler, bindings = next(EXPANSIONS.matches(op, b=b))
    return simpler.build(bindings)


def can_split(op: Primitive) -> bool:
    return needs_pair(op) and next(_RULES.matches(op, b=None), None) is not None
