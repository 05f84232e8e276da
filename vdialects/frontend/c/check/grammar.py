"""Ties together the checkers of constructs that hold each other."""

from __future__ import annotations

from vdialects.frontend.c import c_ast
from vdialects.frontend.c.check import calls, declarations, declarators, statements, tags
from vdialects.frontend.c.check.scope import Grammar, Scope
from vdialects.frontend.c.parser import Node, token_of
from vdialects.frontend.c.tree import Expression


def _call(scope: Scope, node: Node) -> Expression:
    """The table of intrinsics is loaded only by a file that calls one."""
    name = node.name.name if isinstance(node.name, c_ast.ID) else ""
    if scope.unit.parser.pragmas.has_arm_sve and name[:2] == "sv" and not scope.lookup(name):
        from vdialects.frontend.c.check import intrinsics

        return intrinsics.call(scope, name, node.args.exprs if node.args else [], token_of(node))
    return calls.call(scope, node)


GRAMMAR = Grammar(
    type=declarators.resolve,
    tag=tags.resolve,
    call=_call,
    compound_literal=declarations.compound_literal,
    statement_expression=statements.statement_expression,
    function_body=statements.function_body,
)
