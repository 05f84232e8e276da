"""Mathematical functions: an opcode where there is one, else libm's or an inline one."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from math import inf

from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import f16, f32, f64, i1, kind_of
from vdialects.transforms.importing.inline_math import INLINE, inline
from vdialects.transforms.importing.lowering import Lowering, lowers
from vdialects.transforms.importing.rules.from_arith import call_libm, flags_of

# fmt: off
_OPCODES = {
    "absi": o.Abs, "ctlz": o.Ctlz, "cttz": o.Cttz, "ctpop": o.Ctpop,
    "absf": o.FAbs, "copysign": o.CopySign, "fma": o.Fma, "sqrt": o.Sqrt,
    "floor": o.Floor, "ceil": o.Ceil, "trunc": o.FTrunc, "round": o.Round, "roundeven": o.RoundEven,
}
_LIBM = (
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf",
    "erfc", "exp", "exp2", "expm1", "log", "log10", "log1p", "log2", "powf", "sin", "sinh", "tan",
    "tanh",
)
# fmt: on


@lowers(*(f"math.{name}" for name in (*_OPCODES, *_LIBM, "rsqrt")))
def _function(ctx: Lowering, op: Operation) -> SSAValue:
    return math_function(ctx, op.name.removeprefix("math."), ctx.all(op.operands), flags_of(op))


@lowers("math.sincos")
def _sine_and_cosine(ctx: Lowering, op: Operation) -> list[SSAValue]:
    return [math_function(ctx, name, ctx.all(op.operands), flags_of(op)) for name in ("sin", "cos")]


def math_function(
    ctx: Lowering, name: str, arguments: Sequence[SSAValue], flags: frozenset[str] = frozenset()
) -> SSAValue:
    """The function that has this name in the `math` dialect."""
    b, opcode = ctx.b, _OPCODES.get(name)
    if len(arguments) != (opcode.signature.arity if opcode else 1 + (name in ("atan2", "powf"))):
        raise CompileError(f"{name} does not take {len(arguments)} arguments")
    if opcode is not None:
        return b(opcode(*arguments, flags=flags))
    if name == "rsqrt":
        return b(o.FDiv(1.0, o.Sqrt(*arguments, flags=flags), flags=flags))
    kind = kind_of(arguments[0])
    if kind.is_half:
        wide = [b(o.FExt(argument), kind.with_bits(32)) for argument in arguments]
        return b(o.FNarrow(math_function(ctx, name, wide, flags)), kind)
    if name in INLINE and (ctx.fast_math or "afn" in flags) and kind.element in (f32, f64):
        return inline(ctx, name, arguments[0])
    return call_libm(ctx, "pow" if name == "powf" else name, arguments)


@lowers("math.clampf")
def _clamp(ctx: Lowering, op: Operation) -> SSAValue:
    (x, low, high), flags = ctx.all(op.operands), flags_of(op)
    return ctx.b(o.Maximum(o.Minimum(x, high, flags=flags), low, flags=flags))


@lowers("math.isnan", "math.isinf", "math.isfinite", "math.isnormal")
def _classify(ctx: Lowering, op: Operation) -> SSAValue:
    b, size = ctx.b, ctx.b(o.FAbs(ctx[op.operands[0]]))
    if op.name == "math.isnan":
        return b(o.Not(o.FEq(size, size)))
    if op.name == "math.isinf":
        return b(o.FEq(size, inf))
    is_finite = b(o.FLt(size, inf))
    if op.name == "math.isfinite":
        return is_finite
    exponent = {f16: -14, f64: -1022}.get(kind_of(size).element, -126)
    return b(o.And(is_finite, o.FLe(2.0**exponent, size)))


@lowers("math.ipowi", "math.fpowi")
def _integer_power(ctx: Lowering, op: Operation) -> SSAValue:
    b, (base, exponent) = ctx.b, ctx.all(op.operands)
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
        remains = b(o.Ne(rest, 0))
        remains = b(o.AnyLane(remains), i1) if kind_of(rest).is_vector else remains
        b.insert(vloop.ExitOp(b(o.Not(remains)), power))
        grown = b(o.Select(o.Ne(o.And(rest, 1), 0), times(power, square), power))
        b.insert(vloop.YieldOp(grown, b(times(square, square)), b(o.LShr(rest, 1))))
    return loop.results[0]
