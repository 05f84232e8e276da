"""Evaluates affine maps. Their divisions round as in mathematics, also below zero."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue
from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSymExpr,
)

from vdialects.diagnostics import CompileError
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.opcodes import And, AShr, Mul, Ne, Sub, UDiv, Xor
from vdialects.transforms.importing.lowering import Lowering
from vdialects.transforms.importing.values.views import Index, add, multiply


def evaluate_map(ctx: Lowering, map: AffineMap, operands: Sequence[SSAValue]) -> list[SSAValue]:
    if len(operands) != (wanted := map.num_dims + map.num_symbols):
        raise CompileError(f"the map {map} takes {wanted} operands, not {len(operands)}")
    dims, symbols = operands[: map.num_dims], operands[map.num_dims :]
    return [ctx.b(_evaluate(ctx, result, dims, symbols), ctx.types.index) for result in map.results]


def _evaluate(
    ctx: Lowering, expression: AffineExpr, dims: Sequence[SSAValue], symbols: Sequence[SSAValue]
) -> Index:
    b = ctx.b
    match expression:
        case AffineConstantExpr(value=value):
            if ctx.types.index.signed(value) != value:
                raise CompileError(f"{value} does not fit a {ctx.types.index.bits}-bit index")
            return value
        case AffineDimExpr(position=position):
            return dims[position]
        case AffineSymExpr(position=position):
            return symbols[position]
        case _:
            assert isinstance(expression, AffineBinaryOpExpr)
    left = _evaluate(ctx, expression.lhs, dims, symbols)
    right = _evaluate(ctx, expression.rhs, dims, symbols)
    if expression.kind is AffineBinaryOpKind.Add:
        return add(b, left, right)
    if expression.kind is AffineBinaryOpKind.Mul:
        return multiply(b, left, right)
    if isinstance(right, int) and right <= 0:
        raise CompileError(f"the divisor in {expression} must be a positive constant or a variable")
    dividend = b(left, ctx.types.index)
    if expression.kind is AffineBinaryOpKind.FloorDiv:
        return floor_quotient(b, dividend, right)
    if expression.kind is AffineBinaryOpKind.Mod:
        return modulus(b, dividend, right)
    floor = floor_quotient(b, dividend, right)
    is_inexact = b(Ne(Mul(floor, right), dividend))
    return add(b, floor, b.resize(is_inexact, ctx.types.index.bits, signed=False))


def floor_quotient(b: Builder, dividend: SSAValue, divisor: Index) -> SSAValue:
    if isinstance(divisor, int) and divisor.bit_count() == 1:
        return b(AShr(dividend, divisor.bit_length() - 1))
    # Below zero, floor(x / d) is ~(~x / d).
    sign = b(AShr(dividend, kind_of(dividend).bits - 1))
    return b(Xor(UDiv(Xor(dividend, sign), divisor), sign))


def modulus(b: Builder, dividend: SSAValue, divisor: Index) -> SSAValue:
    if isinstance(divisor, int) and divisor.bit_count() == 1:
        return b(And(dividend, divisor - 1))
    return b(Sub(dividend, Mul(floor_quotient(b, dividend, divisor), divisor)))
