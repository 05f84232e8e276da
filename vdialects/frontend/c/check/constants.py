"""Gives literals their types."""

from __future__ import annotations

from vdialects.dialects.wide_kinds import nearest
from vdialects.frontend.c import literals
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import constant, place_of
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import Constant, Entry, Expression, Pair, Place
from vdialects.frontend.c.types import (
    INT,
    LLONG,
    UINT,
    ULLONG,
    USHORT,
    Array,
    Complex,
    CType,
    Floating,
    Integer,
)


def _wide_type(scope: Scope, prefix: str) -> CType | None:
    return {"u": USHORT, "U": UINT, "L": scope.model.wchar}.get(prefix)


def number(scope: Scope, token: Token) -> Expression:
    if literal := literals.integer(token):
        value = constant(_integer_type(scope, literal), literal.value)
        return _imaginary(value) if literal.is_imaginary else value
    exact, suffix = literals.floating(token)
    real = suffix.strip("ij")
    if (type := scope.model.floats.get(real)) is None or len(suffix) > len(real) + 1:
        raise token.error(f"the suffix '{suffix}' is not supported")
    rounded = Constant(type, nearest(exact, type.kind))
    if real == suffix:
        return rounded
    if type.bits == 16:
        raise token.error(f"{type} _Complex is not supported")
    return _imaginary(rounded)


def _integer_type(scope: Scope, literal: literals.IntegerLiteral) -> Integer:
    model = scope.model
    for type in (INT, UINT, model.long, model.ulong, LLONG, ULLONG)[2 * literal.longs :]:
        allowed = not literal.unsigned if type.signed else literal.unsigned or not literal.decimal
        if allowed and type.holds(literal.value):
            return type
    return ULLONG


def _imaginary(value: Constant) -> Pair:
    assert isinstance(value.type, Integer | Floating)
    return Pair(Complex(value.type), constant(value.type, 0), value)


def character(scope: Scope, token: Token) -> Constant:
    type = _wide_type(scope, literals.prefix_of(token)) or INT
    return constant(type, literals.character(token, scope.model.char.signed))


def string_contents(scope: Scope, tokens: list[Token]) -> tuple[CType, list[int]]:
    """The element type and the elements of adjacent string literals, without the final zero."""
    prefix = max(map(literals.prefix_of, tokens))
    units = [unit for token in tokens for unit in literals.code_units(token, prefix)]
    return _wide_type(scope, prefix) or scope.model.char, units


def string_entries(element: CType, units: list[int], start: int = 0) -> list[Entry]:
    return [Entry(start + at * element.size, constant(element, it)) for at, it in enumerate(units)]


def string(scope: Scope, element: CType, units: list[int], at: Token) -> Place:
    strings, key = scope.unit.strings, (element, tuple(units))
    if key not in strings:
        strings[key] = scope.unit.add_private("string", Array(element, len(units) + 1), at)
        strings[key].initializer = lambda: string_entries(element, units)
        strings[key].is_read_only = True
    return place_of(strings[key], scope.model.pointer_bits)
