"""Assignment, compound assignment, increment and decrement."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check import operators
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import (
    after,
    as_field_value,
    bind,
    constant,
    convert_implicitly,
    excess_of,
    named_object,
    rvalue,
    with_excess,
)
from vdialects.frontend.c.tree import (
    Address,
    Assign,
    Compute,
    Expression,
    Lane,
    Place,
    Retype,
    Variable,
)
from vdialects.frontend.c.types import INT, Array, FunctionType

_REORDERABLE = (op.FAdd, op.FSub, op.FMul, op.Fma)


def assign(scope: Scope, symbol: str, target: Expression, value: Expression) -> Expression:
    place = writable(target)
    if place.type.is_atomic:
        return _assign_atomically(scope, symbol, place, value, gives_old=False)
    if symbol == "=":
        return _store(scope, place, value)

    def update(value: Expression) -> Expression:
        return _at(
            place, lambda it: _store(scope, it, operators.binary(symbol[:-1], rvalue(it), value))
        )

    if wide := excess_of(value):
        return bind(wide, lambda bound: update(with_excess(bound, value.type)))
    return bind(value, update)


def increment(scope: Scope, symbol: str, target: Expression, *, gives_old: bool) -> Expression:
    if target.type.is_atomic:
        one = constant(INT, 1)
        return _assign_atomically(scope, f"{symbol}=", writable(target), one, gives_old=gives_old)

    def update(place: Place) -> Expression:
        def store(old: Expression) -> Expression:
            stored = _store(scope, place, operators.step(symbol, old))
            return after([stored], old) if gives_old else stored

        return bind(rvalue(place), store)

    return _at(writable(target), update)


def _assign_atomically(
    scope: Scope, symbol: str, place: Place, value: Expression, *, gives_old: bool
) -> Expression:
    from vdialects.frontend.c.check import atomics

    return atomics.assign(scope, symbol, place, value, gives_old=gives_old)


def _at(place: Place, use: Callable[[Place], Expression]) -> Expression:
    """Computes the place's address once."""
    return bind(place.address, lambda address: use(replace(place, address=address)))


def writable(target: Expression) -> Place:
    if not isinstance(target, Place) or isinstance(target.type, Array | FunctionType):
        raise CompileError("this expression cannot be assigned to")
    if "const" in target.type.qualifiers:
        raise CompileError("cannot assign to something that is const")
    if isinstance(target.address, Address) and isinstance(target.address.target, Variable):
        target.address.target.changes = True
    return Place(target.type, target.address) if isinstance(target, Lane) else target


def _store(scope: Scope, place: Place, value: Expression) -> Expression:
    value = convert_implicitly(value, place.type)
    if (target := named_object(place)) and target in scope.reductions:
        _allow_reordering(value, target)
    return as_field_value(Assign(place.type.unqualified, place, value), place)


def _allow_reordering(value: Expression, accumulator: object) -> bool:
    """Flags the operations through which a reduction's variable reaches `value`, if it does."""
    if isinstance(value, Retype):
        return _allow_reordering(value.operand, accumulator)
    if isinstance(value, Compute) and value.opcode in _REORDERABLE:
        if reaches := any(_allow_reordering(it, accumulator) for it in value.operands):
            value.flags = ("reassoc",)
        return reaches
    return named_object(value) is accumulator
