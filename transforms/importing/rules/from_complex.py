"""The `complex` dialect. A number is its two parts, so loops over them vectorize as records do."""

from __future__ import annotations

from xdsl.dialects.builtin import ArrayAttr, FloatAttr
from xdsl.ir import Operation, SSAValue
from xdsl.utils.hints import isa

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.upstream_types import odd_width_of
from vdialects.transforms.importing.lowering import Complex, Lowering, Value, lowers
from vdialects.transforms.importing.rules.complex_arithmetic import (
    OPERATORS,
    Real,
    joined,
    parts_of,
)
from vdialects.transforms.importing.rules.complex_functions import Functions
from vdialects.transforms.importing.rules.from_arith import flags_of

_FUNCTIONS = "abs angle atan2 cos exp expm1 log log1p pow powi rsqrt sign sin sqrt tan tanh"


def _number(ctx: Lowering, old: SSAValue) -> Complex:
    if not isinstance(new := ctx.value(old), Complex):
        raise CompileError(f"expected a complex number, not {old.type}")
    return new


def _name(op: Operation) -> str:
    return op.name.removeprefix("complex.")


@lowers("complex.constant")
def _constant(ctx: Lowering, op: Operation) -> Complex:
    parts, kinds = op.get_attr_or_prop("value"), ctx.types.parts(op.results[0].type)
    if not isa(parts, ArrayAttr[FloatAttr]) or [ctx.types.kind(it.type) for it in parts] != kinds:
        raise CompileError(f"this needs two floats of the type in {op.results[0].type}")
    return Complex(*(ctx.b(part.value.data, kind) for part, kind in zip(parts, kinds)))


@lowers("complex.create")
def _create(ctx: Lowering, op: Operation) -> Complex:
    return Complex(*ctx.all(op.operands))


@lowers("complex.re", "complex.im")
def _part(ctx: Lowering, op: Operation) -> SSAValue:
    return _number(ctx, op.operands[0])[op.name == "complex.im"]


@lowers("complex.neg", "complex.conj")
def _negation(ctx: Lowering, op: Operation) -> Complex:
    x, y = parts_of(ctx.b, _number(ctx, op.operands[0]))
    return joined(-x if op.name == "complex.neg" else x, -y)


@lowers("complex.eq", "complex.neq")
def _comparison(ctx: Lowering, op: Operation) -> SSAValue:
    a, b, c, d = parts_of(ctx.b, *(_number(ctx, each) for each in op.operands))
    are_equal = a.equals(c) & b.equals(d)
    return (are_equal if op.name == "complex.eq" else ~are_equal).value


@lowers(*(f"complex.{name}" for name in OPERATORS))
def _arithmetic(ctx: Lowering, op: Operation) -> Complex:
    b, around = ctx.b, ctx.b.flags
    b.flags = around.union(flags_of(op))
    result = OPERATORS[_name(op)](b, *(_number(ctx, each) for each in op.operands))
    b.flags = around
    return result


@lowers(*(f"complex.{name}" for name in _FUNCTIONS.split()))
def _function(ctx: Lowering, op: Operation) -> Value:
    b, first = ctx.b, len(ctx.b.created)
    if op.name == "complex.powi":
        x, y = parts_of(b, _number(ctx, op.operands[0]))
        parts = [x, y, Real(b, b(o.SIToFP(ctx[op.operands[1]]), kind_of(x.value))), x.like(0)]
    else:
        parts = parts_of(b, *(_number(ctx, each) for each in op.operands))
    result = getattr(Functions(ctx, flags_of(op)), _name(op).replace("powi", "pow"))(*parts)
    ctx.exact.update(b.created[first:])
    return result.value if isinstance(result, Real) else joined(*result)


@lowers("complex.bitcast")
def _bitcast(ctx: Lowering, op: Operation) -> Value:
    """The real part is in the low bits."""
    b, source, types = ctx.b, ctx.value(op.operands[0]), (op.operands[0].type, op.results[0].type)
    if types[0] == types[1]:
        return source
    number, scalar = types if isinstance(source, Complex) else types[::-1]
    parts, whole = ctx.types.parts(number), ctx.types.kind(scalar)
    is_plain = not (whole.is_vector or whole.is_pointer or odd_width_of(scalar))
    if not (is_plain and parts and parts[0].is_float and 2 * parts[0].bits == whole.bits):
        raise CompileError(f"{types[0]} cannot be cast to {types[1]}")
    part = parts[0]
    if isinstance(source, Complex):
        low, high = (
            b(o.ZExt(b(o.Bitcast(it), part.as_integer)), whole.as_integer) for it in source
        )
        bits = b(o.Or(low, o.Shl(high, part.bits)))
        return bits if whole.is_integer else b(o.Bitcast(bits), whole)
    bits = ctx[op.operands[0]]
    bits = bits if whole.is_integer else b(o.Bitcast(bits), whole.as_integer)
    halves = (b(o.Trunc(it), part.as_integer) for it in (bits, b(o.LShr(bits, part.bits))))
    return Complex(*(b(o.Bitcast(half), part) for half in halves))
