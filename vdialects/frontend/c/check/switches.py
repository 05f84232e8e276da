"""Turns a switch into ifs."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from typing import NamedTuple

from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.values import compute, constant, negation, place_of
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Assign,
    Block,
    Constant,
    Evaluate,
    Expression,
    If,
    Jump,
    Label,
    Statement,
)
from vdialects.frontend.c.types import BOOL


class _Section(NamedTuple):
    """Case labels in a row and the statements after them."""

    patterns: list[int | None]
    items: list[Statement]


def dispatch(
    scope: Scope,
    value: Expression,
    cases: dict[int | None, Label],
    body: Block,
    end: Label,
    at: Token,
    *,
    in_order: bool,
) -> list[Statement]:
    """The statements of a switch. `in_order` keeps its cases where they are, for gotos."""
    bits = scope.model.pointer_bits
    selector = place_of(scope.new_variable(None, value.type), bits)
    start = Evaluate(Assign(value.type, selector, value))
    numbered = [pattern for pattern in cases if pattern is not None]

    def matches(patterns: Iterable[int | None]) -> Expression:
        tests = [
            negation(matches(numbered))
            if it is None
            else compute(BOOL, op.Eq, selector, Constant(value.type, it))
            for it in patterns
        ]
        return reduce(lambda a, b: compute(BOOL, op.Or, a, b), tests, constant(BOOL, 0))

    def fall_through(run: list[_Section]) -> Block:
        entered = place_of(scope.new_variable(None, BOOL), bits)
        items: list[Statement] = [Evaluate(Assign(BOOL, entered, constant(BOOL, 0)))]
        for section in run[:-1]:
            enters = Assign(BOOL, entered, compute(BOOL, op.Or, entered, matches(section.patterns)))
            items.append(If(enters, Block(section.items), None, at))
        return Block([*items, *run[-1].items, Jump(end)])

    if in_order or not set(cases.values()) <= set(body.items):
        jumps = [If(matches([it]), Jump(cases[it]), None, at) for it in numbered]
        items = [*jumps, Jump(cases.get(None, end)), *body.items]
    else:
        items, default = list[Statement](), list[Statement]()
        for run in _runs(body, {label: pattern for pattern, label in cases.items()}):
            patterns = [pattern for section in run for pattern in section.patterns]
            if None in patterns:
                default.append(fall_through(run))
            else:
                items.append(If(matches(patterns), fall_through(run), None, at))
        items += default
    return [start, Block(items, body.variables, grows_stack=body.grows_stack)]


def _runs(body: Block, patterns: dict[Label, int | None]) -> list[list[_Section]]:
    """The sections, grouped so that control falls through within a group only."""
    runs: list[list[_Section]] = []
    falls = False
    for item in body.items:
        if isinstance(item, Label):
            if not falls:
                runs.append([])
            if not runs[-1] or runs[-1][-1].items:
                runs[-1].append(_Section([], []))
            runs[-1][-1].patterns.append(patterns[item])
            falls = True
        elif falls:
            runs[-1][-1].items.append(item)
            falls = item.completes
    return runs
