"""The formulas for complex numbers that C and MLIR have in common. They take a + bi and c + di."""

from __future__ import annotations

from collections.abc import Callable
from math import inf, nan
from typing import Protocol, Self, TypeVar


class Operand(Protocol):
    """A float or a condition, in code that is being built."""

    def __add__(self, other: Self | float, /) -> Self: ...
    def __sub__(self, other: Self | float, /) -> Self: ...
    def __mul__(self, other: Self | float, /) -> Self: ...
    def __lt__(self, other: Self | float, /) -> Self: ...
    def __and__(self, other: Self | float, /) -> Self: ...
    def __or__(self, other: Self | float, /) -> Self: ...
    def __abs__(self) -> Self: ...
    def equals(self, other: Self | float, /) -> Self: ...
    def like(self, other: Self | float, /) -> Self: ...
    def with_sign_of(self, other: Self | float, /) -> Self: ...
    def is_infinite(self) -> Self: ...
    def select(self, taken: Self, other: Self | float, /) -> Self: ...


T = TypeVar("T", bound=Operand)
Let = Callable[[T], T]
"""Names a value that is used again."""


def textbook_product(let: Let[T], a: T, b: T, c: T, d: T) -> tuple[T, T]:
    return a * c - b * d, a * d + b * c


def direction(part: T) -> T:
    """What remains of a part of an infinite number: 1 if it is infinite, else 0, with its sign."""
    return part.is_infinite().select(part.like(1), 0).with_sign_of(part)


def extreme_quotient(let: Let[T], a: T, b: T, c: T, d: T) -> tuple[T, T]:
    """An infinity for x / 0 and infinite / finite, a zero for finite / infinite, or else NaNs."""

    def infinite_and_finite(*parts: T) -> T:
        is_infinite = parts[0].is_infinite() | parts[1].is_infinite()
        return let(is_infinite & (abs(parts[2]) < inf) & (abs(parts[3]) < inf))

    grows, vanishes = infinite_and_finite(a, b, c, d), infinite_and_finite(c, d, a, b)
    by_zero, pole = let(c.equals(0) & d.equals(0)), let(c.like(inf).with_sign_of(c))
    p, q = (let(grows.select(direction(it), it)) for it in (a, b))
    r, s = (let(vanishes.select(direction(it), it)) for it in (c, d))

    def part(dividend: T, sign: T) -> T:
        zero = vanishes.select(a.like(0).with_sign_of(sign), nan)
        return by_zero.select(pole * dividend, grows.select(sign * inf, zero))

    return part(a, let(p * r + q * s)), part(b, let(q * r - p * s))
