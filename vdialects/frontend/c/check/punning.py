"""The bytes of a value of 1, 2, 4 or 8 bytes as an unsigned integer, and the way back."""

from __future__ import annotations

from dataclasses import replace

from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import after, compute, convert, place_of
from vdialects.frontend.c.tree import Assign, Expression, Place
from vdialects.frontend.c.types import UNSIGNED_BY_SIZE, CType, Floating, Integer, Pointer


def new_object(scope: Scope, type: CType) -> Place:
    """A variable without a name, which may be assigned again and have its address taken."""
    variable = scope.new_variable(None, replace(type.unqualified, placed=None))
    variable.changes = variable.is_addressed = True
    return place_of(variable, scope.model.pointer_bits)


def bits_of(scope: Scope, value: Expression) -> Expression:
    bits = UNSIGNED_BY_SIZE[value.type.size]
    if isinstance(value.type, Integer | Pointer):
        return convert(value, bits)
    if isinstance(value.type, Floating):
        return compute(bits, op.Bitcast, value)
    held = new_object(scope, value.type)
    return after([Assign(held.type, held, value)], _as_bits(held))


def from_bits(scope: Scope, bits: Expression, type: CType) -> Expression:
    if isinstance(type, Integer | Pointer):
        return convert(bits, type)
    if isinstance(type, Floating):
        return compute(type.unqualified, op.Bitcast, bits)
    held = new_object(scope, type)
    return after([Assign(bits.type, _as_bits(held), bits)], held)


def _as_bits(place: Place) -> Place:
    return Place(UNSIGNED_BY_SIZE[place.type.size].placed_at(place.type.align), place.address)
