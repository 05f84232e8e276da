"""The functions of <math.h> that put a float together or take it apart. They are exact."""

from __future__ import annotations

import math
from collections.abc import Sequence

from vdialects.dialects import opcodes as op
from vdialects.dialects.opcodes import Opcode
from vdialects.dialects.wide_kinds import FORMATS
from vdialects.frontend.c.check.formulas import Formula, Steps
from vdialects.frontend.c.check.values import after, compute, constant, convert
from vdialects.frontend.c.float_pragmas import rules_in_force
from vdialects.frontend.c.tree import Assign, Expression, Place
from vdialects.frontend.c.types import INT, SIGNED_BY_SIZE, Floating

_STEMS = ("ldexp", "scalbn", "scalbln", "frexp", "logb", "modf")
_NAMES = {stem + suffix: stem for stem in _STEMS for suffix in ("", "f")}


def inline(name: str, arguments: Sequence[Expression]) -> Expression | None:
    """None for any other function, and where the program could tell it from a call."""
    stem, rules = _NAMES.get(name), rules_in_force()
    if stem is None or rules.is_strict or (rules.sets_errno and stem not in ("frexp", "modf")):
        return None
    let = Steps()
    x, *others = [let(Formula(it)) for it in arguments]
    parts = _Parts(let, x)
    if stem == "logb":
        return let.before(parts.logb().expression)
    other = others[0].expression
    if stem not in ("frexp", "modf"):
        return let.before(parts.scaled(other).expression)
    result, stored = parts.frexp() if stem == "frexp" else parts.modf()
    store = Assign(stored.type, Place(stored.type, other), stored)
    return let.before(after([store], result.expression))


class _Parts:
    def __init__(self, let: Steps, x: Formula) -> None:
        type = x.expression.type.unqualified
        assert isinstance(type, Floating)
        self.let, self.x, self.type, self.word = let, x, type, SIGNED_BY_SIZE[type.size]
        self.places = FORMATS[type.kind].fraction_bits
        self.bias = (1 << FORMATS[type.kind].exponent_bits - 1) - 1

    def _integer(self, opcode: Opcode, left: Expression, right: Expression | int) -> Expression:
        right = constant(left.type, right) if isinstance(right, int) else right
        return self.let(Formula(compute(left.type, opcode, left, right))).expression

    def _clamped(self, exponent: Expression, steps: int) -> Expression:
        """To what so many normal powers of two reach."""
        low, high = steps * (1 - self.bias), steps * self.bias
        return self._integer(op.SMin, self._integer(op.SMax, exponent, low), high)

    def _power_of_two(self, exponent: Expression) -> Formula:
        field = convert(self._integer(op.Add, exponent, self.bias), self.word)
        return Formula(compute(self.type, op.Bitcast, self._integer(op.Shl, field, self.places)))

    def scaled(self, exponent: Expression) -> Formula:
        """In three steps. If an earlier one rounds, the last takes that far out of range."""
        whole = self._clamped(exponent, 3)
        last = self._clamped(whole, 1)
        above = self._integer(op.SMax, self._integer(op.Sub, whole, self.bias), 0)
        below = self._integer(op.SMin, self._integer(op.Sub, whole, 1 - self.bias), 0)
        second = self._clamped(rest := self._integer(op.Add, above, below), 1)
        result = self.x
        for step in (self._integer(op.Sub, rest, second), second, last):
            result *= self._power_of_two(step)
        return result

    def _normalized(self) -> tuple[Expression, Expression, Formula]:
        """Its bits and its exponent as a normal number, and whether it is finite and not zero."""
        size = self.let(abs(self.x))
        is_tiny = self.let(size < 2.0 ** (1 - self.bias))
        normal = self.x * is_tiny.select(size.like(2.0**self.places), 1.0)
        bits = self.let(Formula(compute(self.word, op.Bitcast, normal.expression))).expression
        field = self._integer(op.And, self._integer(op.LShr, bits, self.places), 2 * self.bias + 1)
        bias = is_tiny.select(Formula(constant(self.word, self.bias + self.places)), self.bias)
        exponent = self._integer(op.Sub, field, bias.expression)
        return bits, convert(exponent, INT), self.let((size > 0.0) & (size < math.inf))

    def frexp(self) -> tuple[Formula, Expression]:
        bits, exponent, is_plain = self._normalized()
        fraction = self._integer(op.And, bits, ~(2 * self.bias + 1 << self.places))
        half = self._integer(op.Or, fraction, self.bias - 1 << self.places)
        result = is_plain.select(Formula(compute(self.type, op.Bitcast, half)), self.x)
        return result, is_plain.select(Formula(self._integer(op.Add, exponent, 1)), 0).expression

    def logb(self) -> Formula:
        _, exponent, is_plain = self._normalized()
        special = self.x.equals(0.0).select(self.x.like(-math.inf), abs(self.x))
        return is_plain.select(Formula(exponent).to(self.type), special)

    def modf(self) -> tuple[Formula, Expression]:
        x = self.x
        whole = self.let(Formula(compute(self.type, op.FTrunc, x.expression)))
        finite, its_whole = (x.is_infinite().select(x.like(0.0), it) for it in (x, whole))
        return (finite - its_whole).with_sign_of(x), whole.expression
