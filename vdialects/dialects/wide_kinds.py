"""Numbers that no value of the IR holds whole, and exact arithmetic for floats of any width.

C has 128-bit integers and floats of 80 and 128 bits. Each is two values in the IR.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from xdsl.ir import Attribute

from vdialects.diagnostics import CompileError
from vdialects.dialects.kinds import Kind, bf16, f16, f32, f64, i32, i64

Exact = Fraction | float
"""A fraction is finite and not zero, so a zero keeps its sign."""


class FloatFormat(NamedTuple):
    digits: int
    exponent_bits: int
    stores_leading_bit: bool = False

    @property
    def fraction_bits(self) -> int:
        return self.digits - (not self.stores_leading_bit)

    @property
    def least_exponent(self) -> int:
        """That of the least number above zero."""
        return 3 - (1 << self.exponent_bits - 1) - self.digits

    @property
    def least_normal(self) -> Fraction:
        return Fraction(2) ** (self.least_exponent + self.digits - 1)

    @property
    def quiet_bit(self) -> int:
        return 1 << self.digits - 2

    def encode(self, number: Exact) -> int:
        """The bits of the nearest float."""
        leading, top = 1 << self.digits - 1, (1 << self.exponent_bits) - 1
        if isinstance(number, float) and not math.isfinite(number):
            field, digits = top, leading | self.quiet_bit * math.isnan(number)
        else:
            exponent, digits = self._rounded(*abs(number).as_integer_ratio())
            field = exponent - self.least_exponent + 1 if digits >= leading else 0
            field, digits = (field, digits) if field < top else (top, leading)
        upper = (_sign(number) < 0) << self.exponent_bits | field
        return upper << self.fraction_bits | digits & (1 << self.fraction_bits) - 1

    def _rounded(self, numerator: int, denominator: int) -> tuple[int, int]:
        """The exponent of the last digit, and the digits."""
        size = numerator.bit_length() - denominator.bit_length()
        exponent = max(size - self.digits, self.least_exponent)
        numerator, denominator = numerator << max(-exponent, 0), denominator << max(exponent, 0)
        if numerator // denominator >> self.digits:
            exponent, denominator = exponent + 1, 2 * denominator
        digits, rest = divmod(numerator, denominator)
        digits += 2 * rest + digits % 2 > denominator
        return (exponent + 1, digits // 2) if digits >> self.digits else (exponent, digits)

    def decode(self, pattern: int) -> Exact:
        leading, top = 1 << self.digits - 1, (1 << self.exponent_bits) - 1
        upper, digits = pattern >> self.fraction_bits, pattern & leading - 1
        sign = -1 if upper >> self.exponent_bits & 1 else 1
        field = upper & top
        if self.stores_leading_bit:
            if field and not pattern & leading:
                return math.nan  # The x87 takes these for no number.
            leading &= pattern
        elif not field:
            leading = 0
        if field == top:
            return math.copysign(math.nan if digits else math.inf, sign)
        scale = Fraction(2) ** (self.least_exponent + max(field - 1, 0))
        return sign * (leading + digits) * scale or sign * 0.0


def _sign(number: Exact) -> float:
    return math.copysign(1, number) if isinstance(number, float) else -1.0 if number < 0 else 1.0


class WideKind(Kind):
    def encode(self, value: Any) -> int:
        return nearest(value, self) if self.is_float else self.signed(int(value))

    def decode(self, pattern: int) -> Any:
        return FORMATS[self].decode(pattern) if self.is_float else pattern

    @cached_property
    def type(self) -> Attribute:
        raise CompileError(f"a number of {self.bits} bits is not supported here")


i128 = WideKind("i", 128, None, False)
f80, f128 = (WideKind("f", bits, None, False) for bits in (80, 128))

FORMATS: dict[Kind, FloatFormat] = {
    f16: FloatFormat(11, 5),
    bf16: FloatFormat(8, 8),
    f32: FloatFormat(24, 8),
    f64: FloatFormat(53, 11),
    f80: FloatFormat(64, 15, stores_leading_bit=True),
    f128: FloatFormat(113, 15),
}
MODES: dict[Kind, str] = dict(
    zip((i32, i64, i128, *FORMATS), ("si", "di", "ti", "hf", "bf", "sf", "df", "xf", "tf"))
)
"""How the names of the runtime's routines, such as `__floatditf`, spell each kind."""


def nearest(number: Exact, kind: Kind) -> int:
    """The signed bit pattern of a number, rounded once. Through a double it might round twice."""
    return kind.signed(FORMATS[kind].encode(number))


def is_finite(number: Exact) -> bool:
    return not isinstance(number, float) or math.isfinite(number)


def divide(a: Any, b: Any) -> Exact:
    return a / b if b else a * math.copysign(math.inf, b)


def exactly(operation: Callable[[Any, Any], Exact], a: Exact, b: Exact) -> Exact:
    """A sum, difference, product or quotient before it is rounded."""
    if is_finite(a) and is_finite(b):
        is_sum = operation in (operator.add, operator.sub)
        if (a or b) if is_sum else (a and b):
            return operation(Fraction(a), Fraction(b)) or 0.0
    # Only the sign of an ordinary number matters beside a zero, an infinity or a NaN.
    return operation(*(it if isinstance(it, float) else _sign(it) for it in (a, b)))
