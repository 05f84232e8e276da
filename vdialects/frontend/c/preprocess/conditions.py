"""The arithmetic of `#if`, in which every number has 64 bits."""

from __future__ import annotations

import operator
from collections.abc import Callable
from typing import NamedTuple

from vdialects.data_model import CDialect
from vdialects.dialects.kinds import i32
from vdialects.frontend.c import literals
from vdialects.frontend.c.folding import quotient
from vdialects.frontend.c.tokens import Token

_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {symbol: level for level, row in enumerate(_LEVELS) for symbol in row.split()}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "&&": lambda a, b: bool(a and b),
    "||": lambda a, b: bool(a or b),
}
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_,
    "^": operator.xor,
    "&": operator.and_,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": quotient,
    "%": lambda a, b: a - b * quotient(a, b),
}


class _Number(NamedTuple):
    value: int
    unsigned: bool = False


_SMALL = {str(value): _Number(value) for value in range(20)}
"""Most of what the C library's conditions hold: truths and parts of versions."""


def _wrap(value: int, unsigned: bool) -> _Number:
    bias = 0 if unsigned else 1 << 63
    return _Number((value + bias) % (1 << 64) - bias, unsigned)


def holds(tokens: list[Token], directive: Token, dialect: CDialect) -> bool:
    """Evaluates a condition whose macros have been expanded."""
    evaluator = _Evaluator(tokens, directive, dialect)
    result = evaluator.conditional(True)
    evaluator.expect("")
    return result.value != 0


class _Evaluator:
    """`counts` is false in an operand that is skipped, where dividing by zero is no error."""

    def __init__(self, tokens: list[Token], directive: Token, dialect: CDialect) -> None:
        self._tokens = [(tokens or [directive])[-1].replaced("END", ""), *reversed(tokens)]
        self._dialect = dialect

    def expect(self, text: str) -> None:
        if (token := self._tokens.pop()).value != text:
            wanted = f"'{text}'" if text else "an operator"
            raise token.error(f"expected {wanted} in this condition")

    def conditional(self, counts: bool) -> _Number:
        condition = self._binary(0, counts)
        if self._tokens[-1].value != "?":
            return condition
        self.expect("?")
        taken = self.conditional(counts and condition.value != 0)
        self.expect(":")
        other = self.conditional(counts and condition.value == 0)
        return _wrap((taken if condition.value else other).value, taken.unsigned or other.unsigned)

    def _binary(self, lowest: int, counts: bool) -> _Number:
        left = self._unary(counts)
        while (level := _PRECEDENCE.get(self._tokens[-1].value, -1)) >= lowest:
            token = self._tokens.pop()
            decided = token.value == ("||" if left.value else "&&")
            right = self._binary(level + 1, counts and not decided)
            if token.value in ("/", "%") and right.value == 0:
                if counts:
                    raise token.error("division by zero in this condition")
                right = _Number(1, right.unsigned)
            left = _apply(token.value, left, right)
        return left

    def _unary(self, counts: bool) -> _Number:
        token = self._tokens.pop()
        if small := _SMALL.get(token.value):
            return small
        if token.value in ("+", "-", "~", "!"):
            value, unsigned = self._unary(counts)
            results = {"+": value, "-": -value, "~": ~value, "!": int(not value)}
            return _wrap(results[token.value], unsigned and token.value != "!")
        if token.value == "(":
            inner = self.conditional(counts)
            self.expect(")")
            return inner
        if token.type == "ID":
            if self._tokens[-1].value == "(":
                raise token.error(f"the macro '{token.value}' is not defined")
            return _Number(0)
        if token.type == "CHAR_CONST":
            value = literals.character(token, self._dialect.signed_char)
            prefix = literals.prefix_of(token)
            if prefix == "L" and self._dialect.signed_wchar:
                return _Number(i32.signed(value))
            return _Number(value, unsigned=bool(prefix))
        if (
            token.type == "NUMBER"
            and (literal := literals.integer(token))
            and not literal.is_imaginary
        ):
            return _Number(literal.value, literal.unsigned or literal.value >= 1 << 63)
        raise token.error("expected an integer in this condition")


def _apply(symbol: str, left: _Number, right: _Number) -> _Number:
    if symbol in ("<<", ">>"):
        count = min(right.value % (1 << 64), 64)
        return _wrap(left.value << count if symbol == "<<" else left.value >> count, left.unsigned)
    unsigned = left.unsigned or right.unsigned
    a, b = left.value, right.value
    if unsigned:
        a, b = a % (1 << 64), b % (1 << 64)
    if symbol in _COMPARISONS:
        return _Number(int(_COMPARISONS[symbol](a, b)))
    return _wrap(_ARITHMETIC[symbol](a, b), unsigned)
