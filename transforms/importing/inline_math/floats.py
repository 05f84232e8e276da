"""Builds exactly rounded float arithmetic, and works on the bits of floats."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind

Table = Mapping[int, Sequence[float]]


class Floats:
    """For one kind: f32, f64, or a vector of them."""

    def __init__(self, b: Builder, kind: Kind) -> None:
        self.b, self.kind, self.width = b, kind, kind.bits
        self.fraction_bits, self.bias = (23, 127) if kind.bits == 32 else (52, 1023)
        self.sign_bit = 1 << kind.bits - 1
        self.rounder = 1.5 * 2.0**self.fraction_bits
        """Adding this rounds to a whole number, and leaves that in the low bits."""

    def __call__(self, expression: Expression) -> SSAValue:
        return self.b(expression, self.kind)

    def bits(self, value: Expression) -> SSAValue:
        return self.b(o.Bitcast(self(value)), self.kind.as_integer)

    def from_bits(self, bits: Expression) -> SSAValue:
        return self(o.Bitcast(self.b(bits)))

    def fma(self, left: Expression, right: Expression, addend: Expression) -> SSAValue:
        return self(o.Fma(self(left), self(right), self(addend)))

    def select(self, condition: Expression, taken: Expression, other: Expression) -> SSAValue:
        return self(o.Select(self.b(condition), self(taken), self(other)))

    def at_most(self, value: SSAValue, limit: float) -> SSAValue:
        """Keeps a NaN."""
        return self.select(o.FLt(limit, value), limit, value)

    def polynomial(self, table: Table, x: SSAValue) -> SSAValue:
        """By Horner's rule."""
        *lower, highest = table[self.width]
        total = self(highest)
        for coefficient in reversed(lower):
            total = self.fma(total, x, coefficient)
        return total

    def quotient(self, dividend: SSAValue, divisor: SSAValue) -> SSAValue:
        """By Newton's method, as not every target divides vectors. The divisor is 2 or more."""
        # Negating the bits of a float about those of 1 inverts it, to within 6% with this factor.
        estimate = self.from_bits(
            o.Sub(self.kind.encode(1.0) + self.kind.encode(0.95), self.bits(divisor))
        )
        negated = self(o.FNeg(divisor))
        for _ in range(3):
            estimate = self.fma(self.fma(negated, estimate, 1.0), estimate, estimate)
        rough = self(o.FMul(dividend, estimate))
        return self.fma(self.fma(negated, rough, dividend), estimate, rough)

    def less_multiple(self, x: SSAValue, count: SSAValue, pieces: Table) -> SSAValue:
        """x less `count` times a constant that is given in pieces, by Cody and Waite's method."""
        for piece in pieces[self.width]:
            x = self.fma(count, -piece, x)
        return x

    def power_of_two(self, exponent: Expression) -> SSAValue:
        """Takes an integer that is right in as many low bits as a sign and an exponent have."""
        shifted = self.b(o.Shl(self.b(exponent), self.fraction_bits))
        return self.from_bits(o.Add(shifted, self.kind.encode(1.0)))
