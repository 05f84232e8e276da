"""Chains of conditions, from `else if` and from `?:`."""

from __future__ import annotations

from collections.abc import Sequence

from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Block,
    Expression,
    If,
    Jump,
    Label,
    Statement,
)

_LONGEST_NESTED_CHAIN = 8


def if_chain(arms: Sequence[tuple[Expression, Statement, Token]], last: Statement) -> Statement:
    """The first arm whose condition holds, or else `last`. A long chain does not nest."""
    if len(arms) > _LONGEST_NESTED_CHAIN:
        end = Label()
        tests = [If(test, Block([arm, Jump(end)]), None, at) for test, arm, at in arms]
        return Block([*tests, last, end])
    for test, arm, at in reversed(arms):
        last = If(test, arm, last, at)
    return last
