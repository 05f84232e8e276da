"""C's operators on values that have been checked."""

from __future__ import annotations

from functools import partial

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check.values import (
    NO_SIGNED_WRAP,
    both,
    common_type,
    compute,
    constant,
    convert,
    either,
    excess_of,
    negation,
    promote,
    retype,
    size_of,
    truth,
    with_excess,
)
from vdialects.frontend.c.tree import Constant, Expression
from vdialects.frontend.c.types import (
    BOOL,
    FLOAT,
    INT,
    Arithmetic,
    Complex,
    Floating,
    Integer,
    Pointer,
    Vector,
    ptrdiff_type,
)

# The opcodes for signed, unsigned and floating operands.
_OPCODES = {
    "+": (op.Add, op.Add, op.FAdd),
    "-": (op.Sub, op.Sub, op.FSub),
    "*": (op.Mul, op.Mul, op.FMul),
    "/": (op.SDiv, op.UDiv, op.FDiv),
    "%": (op.SRem, op.URem, None),
    "&": (op.And, op.And, None),
    "|": (op.Or, op.Or, None),
    "^": (op.Xor, op.Xor, None),
    "<<": (op.Shl, op.Shl, None),
    ">>": (op.AShr, op.LShr, None),
    "==": (op.Eq, op.Eq, op.FEq),
    "!=": (op.Ne, op.Ne, op.FEq),
    **dict.fromkeys(("<", ">"), (op.SLt, op.ULt, op.FLt)),
    **dict.fromkeys(("<=", ">="), (op.SLe, op.ULe, op.FLe)),
}
_COMPARISONS = ("==", "!=", "<", ">", "<=", ">=")


def binary(symbol: str, left: Expression, right: Expression) -> Expression:
    if symbol in ("&&", "||"):
        return convert((both if symbol == "&&" else either)(truth(left), truth(right)), INT)
    if isinstance(left.type, Arithmetic) and isinstance(right.type, Arithmetic):
        result = _arithmetic(symbol, left, right)
    elif isinstance(left.type, Vector) or isinstance(right.type, Vector):
        from vdialects.frontend.c.check import vectors

        if result := vectors.binary(partial(_apply, symbol), left, right):
            return result
    else:
        result = _on_pointers(symbol, left, right)
    if result is None:
        raise CompileError(f"'{symbol}' does not work on '{left.type}' and '{right.type}'")
    return convert(result, INT) if symbol in _COMPARISONS else result


def _arithmetic(symbol: str, left: Expression, right: Expression) -> Expression | None:
    type = common_type(left.type, right.type)
    if isinstance(type, Complex):
        from vdialects.frontend.c.check import complex_numbers

        return complex_numbers.binary(symbol, type, left, right)
    if symbol in ("<<", ">>") and isinstance(type, Integer):
        type = promote(left).type
    if isinstance(type, Floating) and type.has_excess_precision and symbol not in _COMPARISONS:
        result = _apply(
            symbol, *(excess_of(it) or convert(convert(it, type), FLOAT) for it in (left, right))
        )
        return result and with_excess(result, type)
    return _apply(symbol, convert(left, type), convert(right, type))


def _apply(symbol: str, left: Expression, right: Expression) -> Expression | None:
    type = left.type
    is_signed = isinstance(type, Integer) and type.signed
    if (opcode := _OPCODES[symbol][2 if isinstance(type, Floating) else not is_signed]) is None:
        return None
    if symbol in _COMPARISONS:
        result = compute(BOOL, opcode, left, right, swapped=symbol[0] == ">")
        return negation(result) if symbol == "!=" and opcode is op.FEq else result
    # A signed `<<` gets no flag: fixed-point code shifts into the sign bit, and GCC defines that.
    flags = NO_SIGNED_WRAP if is_signed and symbol in "+-*" else ()
    return compute(type, opcode, left, right, flags=flags)


def _on_pointers(symbol: str, left: Expression, right: Expression) -> Expression | None:
    match symbol, left.type, right.type:
        case "+" | "-", Pointer(), Integer():
            return _advance(left, right, backwards=symbol == "-")
        case "+", Integer(), Pointer():
            return _advance(right, left, backwards=False)
        case "-", Pointer(target=target), Pointer(target=other):
            return _distance(left, right) if type(target) is type(other) else None
        case _, Pointer(), Pointer() | Integer() if symbol in _COMPARISONS:
            return _apply(symbol, left, convert(right, left.type))
        case _, Integer(), Pointer() if symbol in _COMPARISONS:
            return _apply(symbol, convert(left, right.type), right)
        case _:
            return None


def _advance(pointer: Expression, index: Expression, *, backwards: bool) -> Expression:
    type = pointer.type.unqualified
    assert isinstance(type, Pointer)
    size = size_of(type.target, type.bits)
    offset = convert(index, size.type)
    if backwards:
        size = unary("-", size)
    if not (isinstance(size, Constant) and size.value == 1):
        offset = compute(size.type, op.Mul, offset, size, flags=NO_SIGNED_WRAP)
    return compute(type, op.PtrAdd, pointer, offset)


def _distance(left: Expression, right: Expression) -> Expression:
    assert isinstance(left.type, Pointer)
    type, size = ptrdiff_type(left.type.bits), size_of(left.type.target, left.type.bits)
    bytes = compute(type, op.Sub, convert(left, type), convert(right, type))
    if isinstance(size, Constant) and size.pattern.bit_count() == 1:
        shift = size.pattern.bit_length() - 1
        return compute(type, op.AShr, bytes, constant(type, shift)) if shift else bytes
    return compute(type, op.SDiv, bytes, size)


def unary(symbol: str, operand: Expression) -> Expression:
    if symbol == "!":
        return convert(negation(truth(operand)), INT)
    if symbol in "+-" and (wide := excess_of(operand)):
        return with_excess(unary(symbol, wide), operand.type)
    if isinstance(operand.type, Vector):
        from vdialects.frontend.c.check import vectors

        result = vectors.lanewise(partial(_apply_unary, symbol), operand)
    else:
        result = _apply_unary(symbol, promote(operand))
    if result is None:
        raise CompileError(f"'{symbol}' does not work on '{operand.type}'")
    return result


def _apply_unary(symbol: str, value: Expression) -> Expression | None:
    match symbol, type := value.type:
        case "+", Integer() | Floating() | Complex():
            return retype(value, type)
        case "-", Integer(signed=signed):
            flags = NO_SIGNED_WRAP if signed else ()
            return compute(type, op.Sub, constant(type, 0), value, flags=flags)
        case "-", Floating():
            return compute(type, op.FNeg, value)
        case "~", Integer():
            return compute(type, op.Xor, value, constant(type, -1))
        case "-" | "~", Complex():
            from vdialects.frontend.c.check.complex_numbers import conjugate, negate

            return negate(value) if symbol == "-" else conjugate(value)
        case _:
            return None


def step(symbol: str, value: Expression) -> Expression:
    """The value after `++` (for "+") or `--`."""
    type = value.type.unqualified
    if isinstance(type, Integer) and 1 < type.bits < INT.bits:
        return compute(type, op.Add if symbol == "+" else op.Sub, value, constant(type, 1))
    return convert(binary(symbol, value, constant(INT, 1)), type)
