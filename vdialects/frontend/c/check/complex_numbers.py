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
from vdialects.frontend.c.types import BOOL, Complex, Integer

_ON_INTEGERS = {op.FAdd: op.Add, op.FSub: op.Sub, op.FMul: op.Mul, op.FEq: op.Eq}


def _part(opcode: Opcode, *operands: Expression) -> Expression:
    """A float's opcode, or its like on the parts of GNU's complex integers, which wrap."""
    type = operands[0].type
    result = BOOL if opcode is op.FEq else type
    if not isinstance(type, Integer):
        return compute(result, opcode, *operands)
    if opcode is op.FNeg:
        return compute(type, op.Sub, constant(type, 0), *operands)
    return compute(result, _ON_INTEGERS.get(opcode, op.SDiv if type.signed else op.UDiv), *operands)


def negate(number: Expression) -> Expression:
    return with_parts(number, lambda a, b: Pair(number.type, _part(op.FNeg, a), _part(op.FNeg, b)))


def conjugate(number: Expression) -> Expression:
    return with_parts(number, lambda a, b: Pair(number.type, a, _part(op.FNeg, b)))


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
        parts = _part(op.FEq, a, c), _part(op.FEq, b or zero, d or zero)
        equal = compute(BOOL, op.And, *parts)
        return equal if symbol == "==" else negation(equal)
    opcode = {"+": op.FAdd, "-": op.FSub, "*": op.FMul, "/": op.FDiv}[symbol]
    if d is None:
        assert b is not None
        return Pair(type, _part(opcode, a, c), b if symbol in "+-" else _part(opcode, b, c))
    if symbol == "/" or (symbol == "*" and b is not None):
        if isinstance(type.element, Integer):
            return _of_integers(opcode, type, a, b or zero, c, d)
        operands = map(Formula, (a, b or zero, c, d))
        if rules_in_force().limited_range:
            return annex_g.limited(symbol, type, *operands)
        if type.element.is_wide:
            name = f"__{opcode.name[1:]}{MODES[type.element.kind][0]}c3"
            return Routine(type, name, [a, b or zero, c, d])
        return (annex_g.multiply if symbol == "*" else annex_g.divide)(type, *operands)
    if b is None:
        imaginary = {"+": d, "-": _part(op.FNeg, d), "*": _part(op.FMul, a, d)}[symbol]
        return Pair(type, _part(opcode, a, c), imaginary)
    return Pair(type, _part(opcode, a, c), _part(opcode, b, d))


def _of_integers(opcode: Opcode, type: Complex, *parts: Expression) -> Expression:
    """The textbook's product or quotient."""
    a, b, c, d = parts

    def products(combine: Opcode, *factors: Expression) -> Expression:
        return _part(combine, _part(op.FMul, *factors[:2]), _part(op.FMul, *factors[2:]))

    if opcode is op.FMul:
        return Pair(type, products(op.FSub, a, c, b, d), products(op.FAdd, a, d, b, c))
    sums, norm = (
        (products(op.FAdd, a, c, b, d), products(op.FSub, b, c, a, d)),
        products(op.FAdd, c, c, d, d),
    )
    return Pair(type, *(_part(op.FDiv, it, norm) for it in sums))
