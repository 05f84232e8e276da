"""Products and quotients of complex numbers over their full range, as C's Annex G asks.

Each is a formula that is right for ordinary numbers, then a rare branch that recovers an infinity
or a zero from a result of two NaNs. The operands are a + bi and c + di.
"""

from __future__ import annotations

import sys
from collections.abc import Callable
from math import inf, nan

from vdialects.frontend.c.check.formulas import Formula, Steps
from vdialects.frontend.c.check.values import choose, with_parts
from vdialects.frontend.c.tree import Expression, Pair
from vdialects.frontend.c.types import DOUBLE, Complex
from vdialects.transforms.expanding.complex_formulas import (
    direction,
    extreme_quotient,
    textbook_product,
)

Parts = tuple[Formula, Formula]
_Use = Callable[[Formula, Formula], Expression]
_Method = Callable[[Steps, Formula, Formula, Formula, Formula], Parts]

_EPSILON, _TINY, _HUGE = sys.float_info.epsilon, sys.float_info.min, sys.float_info.max / 2
_ORDINARY = 2.0**250
"""Between this and its inverse, no step of a division overflows or underflows."""


def multiply(type: Complex, *operands: Formula) -> Expression:
    def recover(x: Formula, y: Formula) -> Expression:
        return _recovering(type, x, y, _evaluate(type, _infinite_product, *operands))

    return _with_result(_evaluate(type, textbook_product, *operands), recover)


def divide(type: Complex, *operands: Formula) -> Expression:
    def recover(x: Formula, y: Formula) -> Expression:
        return _recovering(type, x, y, _evaluate(type, extreme_quotient, *operands))

    if type.element.kind is DOUBLE.kind:
        return _by_smith(type, *operands, recover=recover)
    return _with_result(_evaluate(type, _quotient_in_double, *operands), recover)


def limited(symbol: str, type: Complex, *operands: Formula) -> Expression:
    return _evaluate(type, textbook_product if symbol == "*" else textbook_quotient, *operands)


def _evaluate(type: Complex, method: _Method, *operands: Formula) -> Expression:
    steps = Steps()
    return steps.before(_pair(type, *method(steps, *operands)))


def _pair(type: Complex, x: Formula, y: Formula) -> Pair:
    return Pair(type, x.expression, y.expression)


def _with_result(number: Expression, use: _Use) -> Expression:
    return with_parts(number, lambda x, y: use(Formula(x), Formula(y)))


def _recovering(type: Complex, x: Formula, y: Formula, recovered: Expression) -> Expression:
    return choose((x.is_nan() & y.is_nan()).expression, recovered, _pair(type, x, y))


def textbook_quotient(let: Steps, a: Formula, b: Formula, c: Formula, d: Formula) -> Parts:
    norm = let(c * c + d * d)
    return (a * c + b * d) / norm, (b * c - a * d) / norm


def _quotient_in_double(let: Steps, *operands: Formula) -> Parts:
    """No product of two floats overflows or underflows as a double."""
    x, y = textbook_quotient(let, *(let(it.to(DOUBLE)) for it in operands))
    return x.to(operands[0].expression.type), y.to(operands[0].expression.type)


def _by_smith(
    type: Complex, a: Formula, b: Formula, c: Formula, d: Formula, recover: _Use
) -> Expression:
    """Smith's method divides by the larger part of the divisor instead of by its norm."""
    let = Steps()
    swapped = let(abs(c) < abs(d))
    parts = [let(swapped.select(*pair)) for pair in ((b, a), (a, b), (d, c), (c, d))]
    p, q, large, small = sizes = [let(abs(part)) for part in parts]
    is_ordinary = (p + q + (large + small) < _ORDINARY) & (large > 1 / _ORDINARY)
    for size in (p, q, small):
        is_ordinary &= (size > 1 / _ORDINARY) | size.equals(0)
    careful = Steps()
    scale = careful(_scale(careful, *sizes[:3]))
    scaled = _smith(type, swapped, *(careful(part * scale) for part in parts), may_underflow=True)
    plain = _smith(type, swapped, *parts, may_underflow=False)
    rare = careful.before(_with_result(scaled, recover))
    return let.before(choose(is_ordinary.expression, plain, rare))


def _smith(type: Complex, swapped: Formula, *parts: Formula, may_underflow: bool) -> Expression:
    let, (p, q, large, small) = Steps(), parts
    ratio = let(small / large)
    divisor = let(small * ratio + large)

    def finish(p_by_ratio: Formula, q_by_ratio: Formula) -> Expression:
        difference = swapped.select(p_by_ratio, q) - swapped.select(q, p_by_ratio)
        return _pair(type, (p + q_by_ratio) / divisor, difference / divisor)

    products: Expression = _pair(type, p * ratio, q * ratio)
    if may_underflow:  # Then the ratio has lost its digits, which another order keeps.
        is_lost = ~(abs(ratio) > _TINY) & ~small.equals(0)
        reordered = _pair(type, small * (p / large), small * (q / large))
        products = choose(is_lost.expression, reordered, products)
    return let.before(_with_result(products, finish))


def _scale(let: Steps, p: Formula, q: Formula, large: Formula) -> Formula:
    """A power of two for all four parts that keeps sums from overflowing and from underflowing."""
    roomy, is_small = _HUGE * _EPSILON, let(large < _EPSILON)
    has_tiny_part = ((p < _TINY) | (q < _TINY)) & (large < roomy)
    grows = (is_small | has_tiny_part) & (p < roomy) & (q < roomy)
    mean = let(p * 0.5 + q * 0.5)
    shrinks = ~(large < _HUGE) | ((mean > _HUGE) & (mean < inf) & ~is_small)
    return shrinks.select(p.like(0.5), grows.select(p.like(1 / _EPSILON), 1))


def _infinite_product(let: Steps, a: Formula, b: Formula, c: Formula, d: Formula) -> Parts:
    """An infinity if a factor is one or a partial product overflowed, and otherwise NaNs."""
    parts, sizes = list[Formula](), list[Formula]()
    for factor in ((a, b), (c, d)):
        numbers = [let(it.equals(it).select(it, 0)) for it in factor]
        real, imaginary = (let(abs(it)) for it in numbers)
        sizes.append(size := let((real > imaginary).select(real, imaginary)))
        parts += (let(size.equals(inf).select(direction(it), it)) for it in numbers)
    is_infinite = sizes[0].equals(inf) | sizes[1].equals(inf) | (sizes[0] * sizes[1]).equals(inf)
    size = let(is_infinite.select(a.like(inf), nan))
    x, y = textbook_product(let, *parts)
    return size * x, size * y
