"""Moves the statement expressions that jumps enter or leave out of their expressions.

They become statements, and so do the `?:`, `&&`, `||` and commas that decide whether and when they
run. Any other operand may be evaluated after them, since C leaves that order open.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from copy import copy
from typing import cast

from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import nothing, place_of
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Assign,
    Block,
    Conditional,
    Entry,
    Evaluate,
    Expression,
    If,
    Let,
    OpenRun,
    Place,
    Run,
    Statement,
    Temporary,
)
from vdialects.frontend.c.types import VOID

_Bindings = Sequence[tuple[Temporary, Place]]
"""The temporaries whose values now wait in variables."""


def lift(scope: Scope, statement: Statement, at: Token, bindings: _Bindings = ()) -> Statement:
    """The same without an `OpenRun`. New variables go in `scope`."""
    lifter = _Lifter(scope, at, bindings)
    if isinstance(statement, Evaluate):
        statement = Evaluate(lifter.bound(lifter.lift(statement.expression)))
    statement = statement.with_children(
        [lift(scope, it, at, bindings) for it in statement.children]
    )
    if isinstance(statement, If):
        statement.condition = lifter.bound(lifter.lift(statement.condition))
    return Block([*lifter.before, statement]) if lifter.before else statement


def _map_operands(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """A node of any kind, or a copy of it if an operand changes."""

    def visit(part: object) -> object:
        if isinstance(part, Expression):
            return change(part)
        if isinstance(part, Entry):
            return part._replace(value=change(part.value))
        if type(part) in (list, tuple):
            parts = cast(Sequence[object], part)
            return parts if list(parts) == (new := [*map(visit, parts)]) else new
        return part

    parts = {name: visit(part) for name, part in vars(node).items()}
    if parts != vars(node):
        vars(node := copy(node)).update(parts)
    return node


class _Lifter:
    def __init__(self, scope: Scope, at: Token, bindings: _Bindings) -> None:
        self._scope, self._at, self._bindings = scope, at, bindings
        self.before: list[Statement] = []
        """What must run before the expressions that `lift` gave."""

    def lift(self, node: Expression) -> Expression:
        if isinstance(node, Run) and _holds_open_run(node):
            self.before.append(lift(self._scope, node.block, self._at, self._bindings))
            return nothing()
        if isinstance(node, Let):
            return self._sequence(node)
        if isinstance(node, Conditional):
            return self._choice(node)
        return _map_operands(node, self.lift)

    def _sequence(self, node: Let) -> Expression:
        value = self.lift(node.value)
        if not _holds_open_run(node.result):
            return _map_operands(node, lambda it: value if it is node.value else it)
        place = self._new_place(value) if node.name else None
        self._keep(value, place)
        if node.name and place:
            self._bindings = [*self._bindings, (node.name, place)]
        return self.bound(self.lift(node.result))

    def _choice(self, node: Conditional) -> Expression:
        condition = self.lift(node.condition)
        if not (_holds_open_run(node.taken) or _holds_open_run(node.other)):
            return _map_operands(node, lambda it: condition if it is node.condition else it)
        place, arms = None if node.type == VOID else self._new_place(node), list[Statement]()
        for value in (node.taken, node.other):
            arm = _Lifter(self._scope, self._at, self._bindings)
            arm._keep(arm.lift(value), place)
            arms.append(Block(arm.before))
        self.before.append(If(self.bound(condition), arms[0], arms[1], node.at or self._at))
        return place or nothing()

    def _new_place(self, like: Expression) -> Place:
        variable = self._scope.new_variable(None, like.type.unqualified)
        variable.changes = True
        return place_of(variable, self._scope.model.pointer_bits)

    def _keep(self, value: Expression, place: Place | None) -> None:
        self.before.append(
            Evaluate(self.bound(Assign(place.type, place, value) if place else value))
        )

    def bound(self, value: Expression) -> Expression:
        for name, place in self._bindings:
            value = Let(value.type, name, place, value)
        return value


def _holds_open_run(node: Expression | Statement) -> bool:
    parts: list[Expression | Statement] = []
    if isinstance(node, Statement):
        parts += (*node.children, *(it for it in vars(node).values() if isinstance(it, Expression)))
    elif isinstance(node, Run):
        parts.append(node.block)
    else:
        _map_operands(node, lambda operand: parts.append(operand) or operand)
    return isinstance(node, OpenRun) or any(map(_holds_open_run, parts))
