"""IEEE 754 operations where Python's own raise an exception or round twice."""

from __future__ import annotations

import math
from collections.abc import Callable

from vdialects.dialects.kinds import Kind
from vdialects.interpreter.values import rounded


def nearest(numerator: int, denominator: int, kind: Kind) -> float:
    """The float nearest to a fraction whose denominator is a power of two."""
    sign, magnitude = -1.0 if numerator < 0 else 1.0, abs(numerator)
    if kind.bits < 64 and (excess := magnitude.bit_length() - 53) > 0:
        # Rounding to odd first makes the second rounding harmless.
        sticky = magnitude & (1 << excess) - 1 != 0
        magnitude = (magnitude >> excess | sticky) << excess
    try:
        result = sign * (magnitude / denominator)
    except OverflowError:
        return sign * math.inf
    return rounded(result, kind)


def fma(a: float, b: float, c: float, kind: Kind) -> float:
    if not (math.isfinite(a) and math.isfinite(b) and a and b):
        return a * b + c
    if not math.isfinite(c):
        return c
    (an, ad), (bn, bd), (cn, cd) = (x.as_integer_ratio() for x in (a, b, c))
    return nearest(an * bn * cd + cn * ad * bd, ad * bd * cd, kind)


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


def square_root(a: float) -> float:
    return math.nan if a < 0 else math.sqrt(a)


def _rank(a: float) -> tuple[float, float]:
    return a, math.copysign(1.0, a)


def minimum(a: float, b: float) -> float:
    return math.nan if a != a or b != b else min(a, b, key=_rank)


def maximum(a: float, b: float) -> float:
    return math.nan if a != a or b != b else max(a, b, key=_rank)


def min_number(a: float, b: float) -> float:
    return b if a != a else a if b != b else minimum(a, b)


def max_number(a: float, b: float) -> float:
    return b if a != a else a if b != b else maximum(a, b)


def _integral(to_integer: Callable[[float], int]) -> Callable[[float], float]:
    return lambda a: math.copysign(to_integer(a), a) if math.isfinite(a) else a


floor, ceil, truncate = map(_integral, (math.floor, math.ceil, math.trunc))
round_even = _integral(round)
round_away = _integral(lambda a: int(abs(a)) + (abs(a) % 1 >= 0.5))
