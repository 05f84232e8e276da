"""The inline functions. Each reduces its argument to a short interval, and takes a polynomial.

They use only ops that round alike everywhere, so every target gives the same bits.
"""

from __future__ import annotations

import math
from collections.abc import Callable

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.importing.inline_math import coefficients as c
from vdialects.transforms.importing.inline_math.angles import reduce_angle
from vdialects.transforms.importing.inline_math.floats import Floats
from vdialects.transforms.importing.lowering import Lowering


def build(ctx: Lowering, name: str, x: SSAValue) -> SSAValue:
    f = Floats(ctx.b, kind_of(x))
    return _sine(ctx, f, x, name == "cos") if name in ("sin", "cos") else _OTHERS[name](f, x)


def _split_exponential(f: Floats, x: SSAValue) -> tuple[SSAValue, SSAValue]:
    """n in the low bits of an integer, and q, such that exp(x) = 2^n (1 + q)."""
    rounded = f.fma(x, 1 / math.log(2), f.rounder)
    r = f.less_multiple(x, f(o.FSub(rounded, f.rounder)), c.LN2)
    return f.bits(rounded), f.fma(o.FMul(r, r), f.polynomial(c.EXP, r), r)


def _exp(f: Floats, x: SSAValue) -> SSAValue:
    # Past this the result is 0 or infinite.
    limit = 104.0 if f.width == 32 else 746.0
    n, q = _split_exponential(f, f.at_most(f.select(o.FLt(x, -limit), -limit, x), limit))
    # 2^n may be out of range, but its two halves are not.
    half = f.b(o.LShr(n, 1))
    first, second = f.power_of_two(half), f.power_of_two(o.Sub(n, half))
    return f(o.FMul(o.FMul(o.FAdd(q, 1.0), first), second))


def _tanh(f: Floats, x: SSAValue) -> SSAValue:
    """e / (e + 2) with e = exp(2 |x|) - 1, which has no cancellation near 0."""
    size = f.at_most(f(o.FAbs(x)), 10.0 if f.width == 32 else 20.0)
    n, q = _split_exponential(f, f(o.FAdd(size, size)))
    scale = f.power_of_two(n)
    grown = f.fma(q, scale, o.FSub(scale, 1.0))
    return f(o.CopySign(f.quotient(grown, f(o.FAdd(grown, 2.0))), x))


def _erf(f: Floats, x: SSAValue) -> SSAValue:
    size = f.at_most(f(o.FAbs(x)), 4.0 if f.width == 32 else 6.0)
    near = f.fma(size, f.polynomial(c.ERF_NEAR, f(o.FMul(size, size))), size)
    n, q = _split_exponential(f, f.polynomial(c.ERF_FAR, f(o.FSub(size, 1.0))))
    scale = f.power_of_two(n)
    far = f(o.FSub(1.0, f.fma(q, scale, scale)))
    return f(o.CopySign(f.select(o.FLe(1.0, size), far, near), x))


def _log(f: Floats, x: SSAValue) -> SSAValue:
    """x = 2^e (1 + r), with 1 + r between the roots of 1/2 and of 2."""
    b, places, encode = f.b, f.fraction_bits, f.kind.encode
    is_denormal = b(o.FLt(x, 2.0 ** (1 - f.bias)))
    normal = f.select(is_denormal, o.FMul(x, 2.0**places), x)
    moved = b(o.Add(f.bits(normal), encode(1.0) - encode(math.sqrt(0.5))))
    r = f(o.FSub(f.from_bits(o.Add(o.And(moved, (1 << places) - 1), encode(math.sqrt(0.5)))), 1.0))
    # The exponent becomes a float in the low bits of one, as not every target converts an i64.
    biased = f.from_bits(o.Or(o.LShr(moved, places), encode(f.rounder)))
    offset = f.rounder + f.bias
    e = f(o.FSub(biased, f.select(is_denormal, offset + places, offset)))
    high, low = c.LN2[f.width]
    small = f.fma(o.FMul(r, r), f.polynomial(c.LOG, r), o.FMul(e, low))
    finite = f.fma(e, high, o.FAdd(small, r))
    not_positive = f.select(o.FEq(x, 0.0), -math.inf, math.nan)
    return f.select(o.FLe(x, 0.0), not_positive, f.select(o.FLt(x, math.inf), finite, x))


def _sine(ctx: Lowering, f: Floats, x: SSAValue, is_cosine: bool) -> SSAValue:
    r = reduce_angle(ctx, f, f(o.FAbs(x)), is_cosine)
    square = f(o.FMul(r, r))
    result = f.fma(o.FMul(r, square), f.polynomial(c.SIN, square), r)
    return result if is_cosine else f.from_bits(o.Xor(f.bits(result), o.And(f.bits(x), f.sign_bit)))


_OTHERS: dict[str, Callable[[Floats, SSAValue], SSAValue]] = {
    "erf": _erf,
    "exp": _exp,
    "log": _log,
    "tanh": _tanh,
}
