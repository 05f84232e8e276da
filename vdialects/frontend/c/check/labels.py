"""The names of labels, and their addresses.

The address of a label is a small number, and a computed goto is a dispatch on that number.
"""

from __future__ import annotations

from vdialects.frontend.c.check import values
from vdialects.frontend.c.check.scope import FunctionContext, Scope
from vdialects.frontend.c.check.switches import Dispatch, Span
from vdialects.frontend.c.float_pragmas import rules_in_force
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Assign,
    Evaluate,
    Expression,
    Jump,
    Label,
    OpenLabel,
    Statement,
    Variable,
)
from vdialects.frontend.c.types import UINT, VOID, Pointer


def _context(scope: Scope, at: Token) -> FunctionContext:
    """The initializer of a static object is checked in a scope without one."""
    while scope.function is None:
        if scope.parent is None:
            raise at.error("a label belongs in a function")
        scope = scope.parent
    return scope.function


def declare_local(scope: Scope, name: str, at: Token) -> None:
    """As `__label__` does."""
    _context(scope, at).labels[scope, name] = OpenLabel(at)


def named(scope: Scope, name: str, at: Token) -> OpenLabel:
    context, home = _context(scope, at), scope
    while home is not None and (home, name) not in context.labels:
        home = home.parent
    label = context.labels.setdefault((home, name), OpenLabel(at))
    context.mentions.setdefault(label, (name, at))
    context.is_strict |= rules_in_force().is_strict
    return label


def define(scope: Scope, name: str, at: Token) -> OpenLabel:
    context, label = _context(scope, at), named(scope, name, at)
    if label in context.defined:
        raise at.error(f"the label '{name}' is defined twice")
    context.defined.add(label)
    context.tangles += 1
    label.at = at
    return label


def goto(scope: Scope, name: str, at: Token) -> Jump:
    context, label = _context(scope, at), named(scope, name, at)
    context.has_loop |= label in context.defined
    return Jump(label)


def address_of(scope: Scope, name: str, at: Token) -> Expression:
    numbers = _context(scope, at).label_numbers
    number = numbers.setdefault(named(scope, name, at), len(numbers) + 1)
    return values.constant(scope.model.pointer(VOID), number)


def computed_goto(scope: Scope, address: Expression, at: Token) -> list[Statement]:
    if not isinstance(address.type, Pointer):
        raise at.error(f"a computed goto needs a pointer, not '{address.type}'")
    context = _context(scope, at)
    if context.computed_goto is None:
        context.computed_goto = Variable(None, UINT), OpenLabel(at)
    variable, dispatch = context.computed_goto
    variable.changes = context.has_loop = True
    target = values.place_of(variable, scope.model.pointer_bits)
    return [Evaluate(Assign(UINT, target, values.convert(address, UINT))), Jump(dispatch)]


def finish(scope: Scope) -> list[Statement]:
    """What ends a function's body: the dispatch that its computed gotos share, if it has any."""
    context = scope.function
    assert context is not None
    for label, (name, at) in context.mentions.items():
        if label not in context.defined:
            raise at.error(f"the label '{name}' is not defined")
    if context.computed_goto is None:
        return []
    variable, dispatch = context.computed_goto
    if not context.label_numbers:
        raise dispatch.at.error("a computed goto needs a label whose address is taken")
    scope.variables.append(variable)
    spans = [Span(n, n, Jump(label)) for label, n in context.label_numbers.items()]
    selector, end = values.place_of(variable, scope.model.pointer_bits), Label()
    return [Jump(end), dispatch, Dispatch(selector, spans, None, dispatch.at), end]
