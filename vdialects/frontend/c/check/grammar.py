"""Ties together the checkers of constructs that hold each other."""

from __future__ import annotations

from vdialects.frontend.c.check import calls, declarations, declarators, statements, tags
from vdialects.frontend.c.check.scope import Grammar

GRAMMAR = Grammar(
    type=declarators.resolve,
    tag=tags.resolve,
    call=calls.call,
    compound_literal=declarations.compound_literal,
    statement_expression=statements.statement_expression,
    function_body=statements.function_body,
)
