"""Mathematical functions: an opcode where there is one, else a call to libm."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.importing.from_arith import flags_of, lower_to_libm, lower_to_opcode
from vdialects.transforms.importing.lowering import Lowering, lowers

# fmt: off
_OPCODES = {
    "absi": o.Abs, "ctlz": o.Ctlz, "cttz": o.Cttz, "ctpop": o.Ctpop,
    "absf": o.FAbs, "copysign": o.CopySign, "fma": o.Fma, "sqrt": o.Sqrt,
    "floor": o.Floor, "ceil": o.Ceil, "trunc": o.FTrunc, "round": o.Round, "roundeven": o.RoundEven,
}
_LIBM = (
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf", "exp",
    "exp2", "expm1", "log", "log10", "log1p", "log2", "powf", "sin", "sinh", "tan", "tanh",
)
# fmt: on


@lowers(*(f"math.{name}" for name in _OPCODES))
def _one_opcode(ctx: Lowering, op: Operation) -> SSAValue:
    return lower_to_opcode(ctx, op, _OPCODES[op.name.removeprefix("math.")])


@lowers(*(f"math.{name}" for name in _LIBM))
def _library(ctx: Lowering, op: Operation) -> SSAValue:
    name = op.name.removeprefix("math.")
    return lower_to_libm(ctx, op, "pow" if name == "powf" else name)


@lowers("math.rsqrt")
def _reciprocal_root(ctx: Lowering, op: Operation) -> SSAValue:
    return ctx.b(o.FDiv(1.0, lower_to_opcode(ctx, op, o.Sqrt), flags=flags_of(op)))


@lowers("math.ipowi", "math.fpowi")
def _integer_power(ctx: Lowering, op: Operation) -> SSAValue:
    b, (base, exponent) = ctx.b, ctx.all(op.operands)
    if kind_of(base).is_vector or kind_of(exponent).is_vector:
        raise CompileError(f"{op.name} is supported on scalars only")
    exponent = b.resize(exponent, max(kind_of(exponent).bits, 32), signed=True)
    times = o.FMul if kind_of(base).is_float else o.Mul
    power = _by_squaring(b, base, b(o.Abs(exponent)), lambda x, y: times(x, y, flags=flags_of(op)))
    if times is o.FMul:
        reciprocal = o.FDiv(1.0, power, flags=flags_of(op))
    else:
        reciprocal = o.Select(o.Eq(o.Abs(base), 1), power, 0)
    return b(o.Select(o.SLt(exponent, 0), reciprocal, power))


def _by_squaring(
    b: Builder, base: SSAValue, exponent: SSAValue, times: Callable[[SSAValue, SSAValue], o.Term]
) -> SSAValue:
    loop = b.insert(vloop.LoopOp([b(1, kind_of(base)), base, exponent], [base.type]))
    power, square, rest = loop.carried
    with b.inside(loop.body):
        b.insert(vloop.ExitOp(b(o.Eq(rest, 0)), power))
        grown = b(o.Select(o.Ne(o.And(rest, 1), 0), times(power, square), power))
        b.insert(vloop.YieldOp(grown, b(times(square, square)), b(o.LShr(rest, 1))))
    return loop.results[0]
