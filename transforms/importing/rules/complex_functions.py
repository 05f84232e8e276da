"""The elementary functions of a complex number x + yi, with upstream's special values."""

from __future__ import annotations

from math import inf, nan

from vdialects.dialects import opcodes as o
from vdialects.transforms.importing.lowering import Lowering
from vdialects.transforms.importing.rules.complex_arithmetic import (
    OPERATORS,
    Real,
    joined,
    parts_of,
)
from vdialects.transforms.importing.rules.from_math import math_function

Pair = tuple[Real, Real]


def _unless(condition: Real, special: tuple[Real | float, Real | float], usual: Pair) -> Pair:
    x, y = (condition.select(it.like(other), it) for other, it in zip(special, usual))
    return x, y


def _larger_and_smaller(x: Real, y: Real) -> Pair:
    x, y = abs(x), abs(y)
    return x.apply(o.Maximum, y), x.apply(o.Minimum, y)


class Functions:
    """Each method is named after its op. Some find their special cases by making a NaN."""

    def __init__(self, ctx: Lowering, flags: frozenset[str]) -> None:
        self._ctx, self._flags = ctx, flags & {"afn"}

    def _real(self, name: str, *arguments: Real) -> Real:
        values = [each.value for each in arguments]
        return Real(self._ctx.b, math_function(self._ctx, name, values, self._flags))

    def _combined(self, name: str, left: Pair, right: Pair) -> Pair:
        b = self._ctx.b
        x, y = parts_of(b, OPERATORS[name](b, joined(*left), joined(*right)))
        return x, y

    def _cos_and_sin(self, angle: Real) -> Pair:
        return self._real("cos", angle), self._real("sin", angle)

    def _magnitude(self, x: Real, y: Real, exponent: float) -> Real:
        """To the power of 1, 0.5 or -0.5. Scaling by the larger part keeps it from overflowing."""
        larger, smaller = _larger_and_smaller(x, y)
        ratio = smaller / larger
        norm = ratio * ratio + 1
        if exponent < 0:
            norm, smaller, larger = (self._real("rsqrt", it) for it in (norm, smaller, larger))
        if exponent == 0.5:
            size = self._real("sqrt", larger) * self._real("powf", norm, norm.like(0.25))
        else:
            size = larger * self._real("sqrt", norm)
        return size.is_nan().select(smaller, size)

    def abs(self, x: Real, y: Real) -> Real:
        return self._magnitude(x, y, 1)

    def angle(self, x: Real, y: Real) -> Real:
        return self._real("atan2", y, x)

    def sign(self, x: Real, y: Real) -> Pair:
        size = self.abs(x, y)
        return _unless(x.equals(0) & y.equals(0), (x, y), (x / size, y / size))

    def exp(self, x: Real, y: Real) -> Pair:
        whole, root = self._real("exp", x), self._real("exp", x * 0.5)
        overflows = whole.equals(inf)
        u, v = (overflows.select(root * it * root, whole * it) for it in self._cos_and_sin(y))
        return u, y.equals(0).select(y.like(0), v)

    def expm1(self, x: Real, y: Real) -> Pair:
        growth, half_sine = self._real("expm1", x), self._real("sin", y * 0.5)
        cos_less_one = y.like(0) - half_sine * half_sine * 2
        imaginary = y.equals(0).select(y.like(0), (growth + 1) * self._real("sin", y))
        return growth * (cos_less_one + 1) + cos_less_one, imaginary

    def log(self, x: Real, y: Real) -> Pair:
        return self._real("log", self.abs(x, y)), self.angle(x, y)

    def log1p(self, x: Real, y: Real) -> Pair:
        shifted = x + 1
        larger, smaller = _larger_and_smaller(shifted, y)
        ratio, excess = smaller / larger, (shifted > abs(y)).select(x, larger - 1)
        real = self._real("log1p", ratio * ratio) * 0.5 + self._real("log1p", excess)
        return real.is_nan().select(smaller, real), self.angle(shifted, y)

    def _half_exponentials(self, y: Real) -> Pair:
        """Their sum is cosh y, and their difference sinh y."""
        growth = self._real("exp", y)
        return growth * 0.5, y.like(0.5) / growth

    def sin(self, x: Real, y: Real) -> Pair:
        (up, down), (cos, sin) = self._half_exponentials(y), self._cos_and_sin(x)
        return (up + down) * sin, (up - down) * cos

    def cos(self, x: Real, y: Real) -> Pair:
        (up, down), (cos, sin) = self._half_exponentials(y), self._cos_and_sin(x)
        return (down + up) * cos, (down - up) * sin

    def tanh(self, x: Real, y: Real) -> Pair:
        up, down = self._real("expm1", x + x), self._real("expm1", -(x + x))
        cos, sin = self._cos_and_sin(y)
        divisor, swing = up + down + cos * cos * 4, cos * sin * 4
        real = (up + down).equals(inf).select(x.like(1).with_sign_of(x), (up - down) / divisor)
        is_lost, is_far = swing.is_nan(), x.is_infinite()
        vanishes = y.equals(0) | (is_far & is_lost)
        return (is_lost & ~is_far).select(x.like(nan), real), vanishes.select(
            y.like(0), swing / divisor
        )

    def tan(self, x: Real, y: Real) -> Pair:
        u, v = self.tanh(-y, x)
        return v, -u

    def sqrt(self, x: Real, y: Real) -> Pair:
        size, (cos, sin) = self._magnitude(x, y, 0.5), self._cos_and_sin(self.angle(x, y) * 0.5)
        zero, is_far_left = x.like(0), x.equals(-inf)
        u = (is_far_left & (abs(y) < inf)).select(zero, size * cos)
        u = (y.is_infinite() | x.equals(inf)).select(x.like(inf), u)
        v = size.is_nan().select(size, sin.equals(0).select(zero, size * sin))
        v = (y.is_infinite() | is_far_left).select(y.like(inf).with_sign_of(y), v)
        return _unless(size.equals(0), (0, 0), (u, v))

    def rsqrt(self, x: Real, y: Real) -> Pair:
        size, (cos, sin) = self._magnitude(x, y, -0.5), self._cos_and_sin(self.angle(x, y) * -0.5)
        zeros = x.like(0).with_sign_of(x), -y.like(0).with_sign_of(y)
        vanishes = x.is_infinite() | (y.is_infinite() & x.is_nan())
        usual = _unless(vanishes, zeros, (size * cos, size * sin))
        return _unless(x.equals(0) & y.equals(0), (inf, nan), usual)

    def pow(self, x: Real, y: Real, c: Real, d: Real) -> Pair:
        size, angle = self.abs(x, y), self.angle(x, y)
        scale = self._real("powf", size, c) * self._real("exp", -d * angle)
        cos, sin = self._cos_and_sin(c * angle + d * self._real("log", size))
        is_real_power, is_far = d.equals(0), x.equals(inf) & y.equals(0)
        vanishes = is_real_power & ((size.equals(0) & (c > 0)) | (is_far & (c < 0)))
        is_one = (is_real_power & c.equals(0)) | (x.equals(1) & y.equals(0))
        result = _unless(is_one, (1, 0), _unless(vanishes, (0, 0), (scale * cos, scale * sin)))
        return _unless(is_far & is_real_power & (c > 0), (inf, 0), result)

    def atan2(self, a: Real, b: Real, c: Real, d: Real) -> Pair:
        """-i log((right + i left) / sqrt(right^2 + left^2))"""
        left, right, combined = (a, b), (c, d), self._combined
        squares = combined("add", combined("mul", right, right), combined("mul", left, left))
        point = combined("add", right, combined("mul", (a.like(0), a.like(1)), left))
        turn = self.log(*combined("div", point, self.sqrt(*squares)))
        return combined("mul", (a.like(0), a.like(-1)), turn)
