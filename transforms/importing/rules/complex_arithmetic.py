"""Sums, products and quotients of complex numbers, rounded as upstream's lowering rounds them."""

from __future__ import annotations

from collections.abc import Callable
from math import inf

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.expanding.complex_formulas import extreme_quotient, textbook_product
from vdialects.transforms.importing.lowering import Complex
from vdialects.transforms.importing.values.rows import only_if


def _operator(opcode: o.Opcode) -> Callable[[Real, Real | float], Real]:
    return lambda left, right: left.apply(opcode, left.like(right))


class Real:
    """A float or a condition whose operators build ops."""

    def __init__(self, b: Builder, value: SSAValue) -> None:
        self.b, self.value = b, value

    __add__, __sub__ = _operator(o.FAdd), _operator(o.FSub)
    __mul__, __truediv__ = _operator(o.FMul), _operator(o.FDiv)
    __lt__, equals = _operator(o.FLt), _operator(o.FEq)
    __and__, __or__ = _operator(o.And), _operator(o.Or)
    with_sign_of = _operator(o.CopySign)

    def __gt__(self, other: Real | float) -> Real:
        return self.like(other) < self

    def __neg__(self) -> Real:
        return self.apply(o.FNeg)

    def __abs__(self) -> Real:
        return self.apply(o.FAbs)

    def __invert__(self) -> Real:
        return Real(self.b, self.b(o.Not(self.value)))

    def apply(self, opcode: o.Opcode, *others: Real) -> Real:
        return Real(self.b, self.b(opcode(self.value, *(it.value for it in others))))

    def like(self, other: Real | float) -> Real:
        """A number takes the type of this value."""
        return (
            other if isinstance(other, Real) else Real(self.b, self.b(other, kind_of(self.value)))
        )

    def is_nan(self) -> Real:
        return ~self.equals(self)

    def is_infinite(self) -> Real:
        return abs(self).equals(inf)

    def select(self, taken: Real, other: Real | float) -> Real:
        return self.apply(o.Select, taken, taken.like(other))


def parts_of(b: Builder, *numbers: Complex) -> list[Real]:
    return [Real(b, part) for number in numbers for part in number]


def joined(real: Real, imaginary: Real) -> Complex:
    return Complex(real.value, imaginary.value)


def _as_it_is(value: Real) -> Real:
    return value


def _by_parts(opcode: o.Opcode) -> Callable[[Builder, Complex, Complex], Complex]:
    return lambda b, left, right: Complex(*(b(opcode(*pair)) for pair in zip(left, right)))


def multiply(b: Builder, left: Complex, right: Complex) -> Complex:
    """Unlike C's, it does not recover an infinity from two NaNs."""
    return joined(*textbook_product(_as_it_is, *parts_of(b, left, right)))


def divide(builder: Builder, left: Complex, right: Complex) -> Complex:
    """By Smith's method, which divides by the larger part of the divisor instead of by its norm."""
    a, b, c, d = parts_of(builder, left, right)
    swapped = abs(c) < abs(d)
    p, q, large, small = (swapped.select(*pair) for pair in ((b, a), (a, b), (d, c), (c, d)))
    ratio = small / large
    divisor, scaled = large + ratio * small, p * ratio
    x = (p + q * ratio) / divisor
    y = (swapped.select(scaled, q) - swapped.select(q, scaled)) / divisor
    if {"nnan", "ninf"} <= builder.flags:
        return joined(x, y)

    def recovered() -> Complex:
        return joined(*extreme_quotient(_as_it_is, a, b, c, d))

    return Complex(*only_if(builder, (x.is_nan() & y.is_nan()).value, recovered, joined(x, y)))


OPERATORS = {"add": _by_parts(o.FAdd), "sub": _by_parts(o.FSub), "mul": multiply, "div": divide}
