"""Lets the formulas behind an operator or a library function be written with Python's operators."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass

from vdialects.dialects import opcodes as op
from vdialects.dialects.opcodes import Opcode
from vdialects.frontend.c.check.values import compute, constant, convert, negation
from vdialects.frontend.c.tree import Constant, Expression, Let, Temporary
from vdialects.frontend.c.types import BOOL, CType


def _operator(
    opcode: Opcode, result: CType | None = None
) -> Callable[[Formula, Formula | float], Formula]:
    def apply(left: Formula, right: Formula | float) -> Formula:
        type = result or left.expression.type.unqualified
        return Formula(compute(type, opcode, left.expression, left.like(right).expression))

    return apply


@dataclass(frozen=True, eq=False)
class Formula:
    """A float or a condition. It is computed anew at each use, unless `Steps` has named it."""

    expression: Expression

    __add__, __sub__ = _operator(op.FAdd), _operator(op.FSub)
    __mul__, __truediv__ = _operator(op.FMul), _operator(op.FDiv)
    __lt__, equals = _operator(op.FLt, BOOL), _operator(op.FEq, BOOL)
    __and__, __or__ = _operator(op.And), _operator(op.Or)
    with_sign_of = _operator(op.CopySign)

    def __gt__(self, other: Formula | float) -> Formula:
        return self.like(other) < self

    def __invert__(self) -> Formula:
        return Formula(negation(self.expression))

    def __abs__(self) -> Formula:
        return Formula(compute(self.expression.type.unqualified, op.FAbs, self.expression))

    def like(self, other: Formula | float) -> Formula:
        """A number takes the type of this formula."""
        if isinstance(other, Formula):
            return other
        return Formula(constant(self.expression.type.unqualified, other))

    def to(self, type: CType) -> Formula:
        return Formula(convert(self.expression, type))

    def is_nan(self) -> Formula:
        return ~self.equals(self)

    def is_infinite(self) -> Formula:
        return abs(self).equals(math.inf)

    def select(self, taken: Formula, other: Formula | float) -> Formula:
        """Computes both, without a branch."""
        if isinstance(self.expression, Constant):
            return taken if self.expression.pattern else taken.like(other)
        operands = (it.expression for it in (self, taken, taken.like(other)))
        return Formula(compute(taken.expression.type.unqualified, op.Select, *operands))


class Steps:
    """Calling it names a formula, which is then computed once, before the result."""

    def __init__(self) -> None:
        self._named: list[tuple[Temporary, Expression]] = []

    def __call__(self, formula: Formula) -> Formula:
        if isinstance(value := formula.expression, Constant | Temporary):
            return formula
        self._named.append((name := Temporary(value.type), value))
        return Formula(name)

    def before(self, result: Expression) -> Expression:
        for name, value in reversed(self._named):
            result = Let(result.type, name, value, result)
        return result
