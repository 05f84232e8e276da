"""Reroutes jumps that enter a block, so that each jump only leaves blocks.

Such a jump sets a flag and goes to the start of the statement that holds its label. While the flag
is set, each statement on the way in skips ahead.
"""

from __future__ import annotations

from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import constant, place_of
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Assign,
    Block,
    Evaluate,
    If,
    Jump,
    Label,
    Loop,
    Place,
    Statement,
    Variable,
)
from vdialects.frontend.c.types import BOOL


def route_into_blocks(body: Block, scope: Scope, at: Token) -> Block:
    while body.jumps:
        label = next((it for it in _labels(body) if it in body.jumps), None)
        if label is None:
            raise at.error("a jump into a statement expression is not supported")
        flag = Variable(None, BOOL)
        flag.changes = True
        route = _Route(label, place_of(flag, scope.model.pointer_bits), at)
        body = Block([route.set_flag(False), route.enter(body, False)], [flag])
    return body


def _children(statement: Statement) -> list[Statement]:
    match statement:
        case Block():
            return list(statement.items)
        case If():
            return [statement.taken, statement.other]
        case Loop():
            return [statement.body]
        case _:
            return []


def _labels(statement: Statement) -> list[Label]:
    if isinstance(statement, Label):
        return [statement]
    return [label for child in _children(statement) for label in _labels(child)]


def _with_items(block: Block, items: list[Statement]) -> Block:
    return Block(items, block.variables, grows_stack=block.grows_stack)


class _Route:
    def __init__(self, label: Label, flag: Place, at: Token) -> None:
        self._label, self._flag, self._at = label, flag, at

    def set_flag(self, value: bool) -> Statement:
        return Evaluate(Assign(BOOL, self._flag, constant(BOOL, value)))

    def enter(self, holder: Statement, from_outside: bool) -> Statement:
        """Rewrites a statement that holds the label. `from_outside`: the flag may be set."""
        if isinstance(holder, Loop):
            body = Block([self.enter(holder.body, from_outside)])
            return Loop(body, holder.at, None)
        if isinstance(holder, If):
            other, end = Label(), Label()
            test = If(holder.condition, Block(), Jump(other), holder.at)
            holder = Block([test, holder.taken, Jump(end), other, holder.other, end])
        assert isinstance(holder, Block)
        items = list(holder.items)
        position = next(at for at, item in enumerate(items) if self._label in _labels(item))
        before, inner, stop = items[:position], items[position], self._label
        if inner is self._label:
            arrival = [stop, self.set_flag(False)]
        else:
            is_sought = from_outside or any(self._label in item.jumps for item in before)
            stop = Label()
            before = [self._redirect(item, stop) for item in before]
            arrival = [
                stop,
                self.enter(inner, is_sought) if is_sought or self._label in inner.jumps else inner,
            ]
        skip = [If(self._flag, Jump(stop), None, self._at)] if from_outside else []
        return _with_items(holder, [*skip, *before, *arrival, *items[position + 1 :]])

    def _redirect(self, statement: Statement, stop: Label) -> Statement:
        if self._label not in statement.jumps:
            return statement
        children = [self._redirect(child, stop) for child in _children(statement)]
        match statement:
            case Block():
                return _with_items(statement, children)
            case If():
                return If(statement.condition, children[0], children[1], statement.at)
            case Loop():
                return Loop(Block(children), statement.at, statement.hints, statement.private)
            case _:
                return Block([self.set_flag(True), Jump(stop)])
