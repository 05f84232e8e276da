"""C's operators on complex numbers."""

from __future__ import annotations

from vdialects.dialects import opcodes as op
from vdialects.dialects.opcodes import Opcode
from vdialects.dialects.wide_kinds import MODES
from vdialects.frontend.c.check import annex_g
from vdialects.frontend.c.check.formulas import Formula
from vdialects.frontend.c.check.values import (
    bind,
    compute,
    constant,
    convert,
    negation,
    with_parts,
)
from vdialects.frontend.c.float_pragmas import rules_in_force
from vdialects.frontend.c.tree import Expression, Pair, Routine
from vdialects.frontend.c.types import BOOL, Complex


def _float(opcode: Opcode, *operands: Expression) -> Expression:
    return compute(operands[0].type, opcode, *operands)


def negate(number: Expression) -> Expression:
    return with_parts(
        number, lambda a, b: Pair(number.type, _float(op.FNeg, a), _float(op.FNeg, b))
    )


def conjugate(number: Expression) -> Expression:
    return with_parts(number, lambda a, b: Pair(number.type, a, _float(op.FNeg, b)))


def binary(symbol: str, type: Complex, left: Expression, right: Expression) -> Expression | None:
    """A real operand stays real, so that no zero is added to or multiplied by the other's parts."""
    if symbol not in ("+", "-", "*", "/", "==", "!="):
        return None

    def with_left(a: Expression, b: Expression | None = None) -> Expression:
        def with_right(c: Expression, d: Expression | None = None) -> Expression:
            return _combine(symbol, type, a, b, c, d)

        if isinstance(right.type, Complex):
            return with_parts(convert(right, type), with_right)
        return bind(convert(right, type.element), with_right)

    if isinstance(left.type, Complex):
        return with_parts(convert(left, type), with_left)
    return bind(convert(left, type.element), with_left)


def _combine(
    symbol: str,
    type: Complex,
    a: Expression,
    b: Expression | None,
    c: Expression,
    d: Expression | None,
) -> Expression:
    """(a + bi) with (c + di)."""
    zero = constant(type.element, 0)
    if symbol in ("==", "!="):
        parts = compute(BOOL, op.FEq, a, c), compute(BOOL, op.FEq, b or zero, d or zero)
        equal = compute(BOOL, op.And, *parts)
        return equal if symbol == "==" else negation(equal)
    opcode = {"+": op.FAdd, "-": op.FSub, "*": op.FMul, "/": op.FDiv}[symbol]
    if d is None:
        assert b is not None
        return Pair(type, _float(opcode, a, c), b if symbol in "+-" else _float(opcode, b, c))
    if symbol == "/" or (symbol == "*" and b is not None):
        operands = map(Formula, (a, b or zero, c, d))
        if rules_in_force().limited_range:
            return annex_g.limited(symbol, type, *operands)
        if type.element.is_wide:
            name = f"__{opcode.name[1:]}{MODES[type.element.kind][0]}c3"
            return Routine(type, name, [a, b or zero, c, d])
        return (annex_g.multiply if symbol == "*" else annex_g.divide)(type, *operands)
    if b is None:
        imaginary = {"+": d, "-": _float(op.FNeg, d), "*": _float(op.FMul, a, d)}[symbol]
        return Pair(type, _float(opcode, a, c), imaginary)
    return Pair(type, _float(opcode, a, c), _float(opcode, b, d))
