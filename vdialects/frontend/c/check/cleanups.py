"""The attribute `cleanup`: a call on each way out of a variable's scope."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import declarators, expressions
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import Block, Evaluate, Jump, Label, Statement


class _Cleanup(Statement):
    """Stands after the declaration until its block is whole."""

    def __init__(self, call: Evaluate, at: Token) -> None:
        self.call, self.at = call, at


def of_declaration(scope: Scope, node: c_ast.Declaration) -> Iterator[Statement]:
    for attribute in declarators.attributes_of(node):
        if attribute.name == "cleanup" and isinstance(node, c_ast.Decl) and node.name:
            if not isinstance(function := attribute.expression, c_ast.ID):
                raise attribute.at.error("the attribute 'cleanup' takes the name of a function")
            at = function.coord
            address = c_ast.UnaryOp("&", c_ast.ID(node.name, at), at)
            call = c_ast.FuncCall(function, c_ast.ExprList([address], at), at)
            yield _Cleanup(Evaluate(expressions.value(scope, call)), attribute.at)


def placed(scope: Scope, items: Sequence[Statement]) -> list[Statement]:
    """The items of a block, with each cleanup moved to the end and before the jumps out."""
    for position in reversed(range(len(items))):
        if isinstance(cleanup := items[position], _Cleanup):
            rest = Block(items[position + 1 :])
            leaving = rest.jumps.difference(_descendants(rest))
            assert scope.function is not None
            if scope.function.computed_goto and scope.function.computed_goto[1] in leaving:
                raise cleanup.at.error("a computed goto in the scope of 'cleanup' is not supported")
            guarded = (_before_jumps(cleanup.call, leaving, it) for it in rest.items)
            items = [*items[:position], *guarded, cleanup.call]
    return [*items]


def _before_jumps(call: Evaluate, labels: frozenset[Label], item: Statement) -> Statement:
    if labels.isdisjoint(item.jumps):
        return item
    if isinstance(item, Jump):
        return Block([call, item])
    return item.with_children([_before_jumps(call, labels, it) for it in item.children])


def _descendants(statement: Statement) -> Iterator[Statement]:
    for child in statement.children:
        yield child
        yield from _descendants(child)
