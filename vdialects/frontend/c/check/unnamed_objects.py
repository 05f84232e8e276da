"""Objects that no declaration names: tables of constants, and the values of literals."""

from __future__ import annotations

from vdialects.diagnostics import CompileError
from vdialects.frontend.c.check import values
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import Entry, Expression, Global, Initialize, Place
from vdialects.frontend.c.types import CType, Pointer, Record, compatible


def table(scope: Scope, name: str, type: CType, entries: list[Entry], at: Token) -> Global:
    owner = f"{scope.function.function.name}." if scope.function else ""
    symbol = scope.unit.add_private(owner + name, type, at)
    symbol.initializer, symbol.is_read_only = lambda: entries, True
    return symbol


def literal(scope: Scope, type: CType, entries: list[Entry], at: Token) -> Place:
    if scope.function is None:
        symbol = table(scope, "literal", type, entries, at)
        symbol.is_literal, symbol.is_read_only = True, "const" in type.qualifiers
        return values.place_of(symbol, scope.model.pointer_bits)
    variable = scope.new_variable(None, type)
    variable.is_addressed = True
    return Place(type, Initialize(scope.model.pointer(type), variable, entries))


def as_union(scope: Scope, value: Expression, type: Record, at: Token) -> Place:
    """GNU's cast to a union, which sets the member of the value's type.

    A pointer with no such member goes into the first that holds a pointer.
    """
    members = type.complete.members
    fitting = [it for it in members if compatible(it.type, value.type)]
    if isinstance(value.type, Pointer) or values.is_null(value):
        fitting += (it for it in members if isinstance(it.type, Pointer))
    if not fitting:
        raise CompileError(f"'{type}' has no member of the type '{value.type}'")
    entry = Entry(0, values.convert_implicitly(value, fitting[0].type), fitting[0].bits)
    return literal(scope, type.unqualified, [entry], at)
