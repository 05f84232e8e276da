"""Turns a small switch into ifs, and any other into a dispatch to its labels."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check import operators
from vdialects.frontend.c.check.scope import Case, Scope, Switch
from vdialects.frontend.c.check.values import (
    choose,
    compute,
    constant,
    convert,
    negation,
    place_of,
    rvalue,
)
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Assign,
    Block,
    Entry,
    Evaluate,
    Expression,
    If,
    Jump,
    Label,
    Place,
    Statement,
)
from vdialects.frontend.c.types import BOOL, UCHAR, UINT, Array, Integer

_LONGEST_CHAIN = 12
"""Up to this many cases are tested one by one, which is also the form that vectorizes best."""
_TABLE_ENTRIES_PER_SPAN = 8


class Span(NamedTuple):
    """What a dispatch does for the values from `low` to `high`."""

    low: int
    high: int
    arm: Statement


class Dispatch(Statement):
    """Runs the arm for the value of a variable. No arm completes. `gotos.structure` removes it.

    The spans are in order. Without a default, the value is in one of them.
    """

    completes = False

    def __init__(
        self, selector: Place, spans: Sequence[Span], default: Statement | None, at: Token
    ) -> None:
        self.selector, self.spans, self.default, self.at = selector, spans, default, at
        self.children = [span.arm for span in spans] + ([default] if default else [])
        self.jumps = frozenset[Label]().union(*(arm.jumps for arm in self.children))

    def with_children(self, children: Sequence[Statement]) -> Dispatch:
        spans = [span._replace(arm=arm) for span, arm in zip(self.spans, children)]
        return Dispatch(self.selector, spans, children[-1] if self.default else None, self.at)

    def search(self, spans: Sequence[Span] | None = None) -> Statement:
        """The same as a binary search."""
        spans, type = self.spans if spans is None else spans, self.selector.type
        assert isinstance(type, Integer)
        if len(spans) > 2:
            middle = len(spans) // 2
            less = op.SLt if type.signed else op.ULt
            is_low = compute(BOOL, less, self.selector, constant(type, spans[middle].low))
            return If(is_low, self.search(spans[:middle]), self.search(spans[middle:]), self.at)
        rest = self.default or spans[-1].arm
        for low, high, arm in spans if self.default else spans[:-1]:
            rest = If(_is_within(self.selector, low, high), arm, rest, self.at)
        return rest

    @property
    def is_dense(self) -> bool:
        count = len(self.spans)
        return count > 4 and (
            self.spans[-1].high - self.spans[0].low < _TABLE_ENTRIES_PER_SPAN * count
        )

    def look_up(self, numbers: Mapping[Label, int], scope: Scope) -> Expression:
        """The number of the label that it goes to, if it is dense and each arm is a jump."""
        chosen = [numbers[label] for arm in self.children for label in arm.jumps]
        first, last, type = self.spans[0].low, self.spans[-1].high, self.selector.type
        table = [chosen[-1]] * (last - first + 1)
        for (low, high, _), number in zip(self.spans, chosen):
            table[low - first : high - first + 1] = [number] * (high - low + 1)
        index = compute(type, op.Sub, self.selector, constant(type, first))

        def or_else(found: Expression, other: int) -> Expression:
            is_within = _is_within(self.selector, first, last)
            return choose(is_within, found, constant(found.type, other)) if self.default else found

        if all(after == before + 1 for before, after in pairwise(table)):
            found = compute(UINT, op.Add, convert(index, UINT), constant(UINT, table[0]))
            return or_else(found, chosen[-1])
        # With no branch around the load, a jump table can later take its place.
        return _element_of([*table, chosen[-1]], or_else(index, len(table)), scope, self.at)


def _element_of(numbers: Sequence[int], index: Expression, scope: Scope, at: Token) -> Expression:
    type = UCHAR if UCHAR.holds(max(numbers)) else UINT
    table = scope.unit.add_private("switch", Array(type, len(numbers)), at)
    entries = [Entry(n * type.size, constant(type, it)) for n, it in enumerate(numbers)]
    table.initializer, table.is_read_only = lambda: entries, True
    start = rvalue(place_of(table, scope.model.pointer_bits))
    return convert(Place(type, operators.binary("+", start, index)), UINT)


def _is_within(selector: Place, low: int, high: int) -> Expression:
    type = selector.type
    if low == high:
        return compute(BOOL, op.Eq, selector, constant(type, low))
    offset = compute(type, op.Sub, selector, constant(type, low))
    return compute(BOOL, op.ULe, offset, constant(type, high - low))


def switch_statements(
    scope: Scope, value: Expression, switch: Switch, body: Block, end: Label, *, has_labels: bool
) -> tuple[list[Statement], bool]:
    """Also gives whether they hold a dispatch. `has_labels`: jumps may enter the body."""
    cases = sorted(switch.cases, key=lambda case: case.low)
    for pair in pairwise(cases):
        if pair[0].high >= pair[1].low:
            later = max(pair, key=switch.cases.index)
            raise later.label.at.error("this switch has this case twice")
    selector = place_of(scope.new_variable(None, value.type), scope.model.pointer_bits)
    start = Evaluate(Assign(value.type, selector, value))
    is_flat = set(body.items).issuperset(switch.labels)
    if is_chain := is_flat and not has_labels and len(cases) <= _LONGEST_CHAIN:
        items = _chain(scope, selector, switch, body, end)
    else:
        spans, default = _spans(cases, body), Jump(switch.default or end)
        items = [Dispatch(selector, spans, default, switch.at), *body.items]
    return [start, Block(items, body.variables, grows_stack=body.grows_stack)], not is_chain


def _spans(cases: Sequence[Case], body: Block) -> list[Span]:
    """Labels in a row share a jump, and neighbouring values with one jump share a span."""
    jumps: dict[Statement, Jump] = {}
    for item, following in reversed(list(pairwise([*body.items, Block()]))):
        if isinstance(item, Label):
            jumps[item] = jumps.get(following) or Jump(item)
    spans: list[Span] = []
    for low, high, label in cases:
        arm = jumps.get(label) or Jump(label)
        if spans and spans[-1].arm is arm and spans[-1].high + 1 == low:
            low = spans.pop().low
        spans.append(Span(low, high, arm))
    return spans


class _Section(NamedTuple):
    """Case labels in a row and the statements after them."""

    labels: list[Label]
    items: list[Statement]


def _chain(
    scope: Scope, selector: Place, switch: Switch, body: Block, end: Label
) -> list[Statement]:
    cases: dict[Label, Case] = {case.label: case for case in switch.cases}

    def matches(labels: Iterable[Label]) -> Expression:
        tests = [
            _is_within(selector, *cases[it][:2]) if it in cases else negation(matches(cases))
            for it in labels
            if it in cases or it is switch.default
        ]
        return reduce(lambda a, b: compute(BOOL, op.Or, a, b), tests, constant(BOOL, 0))

    def fall_through(run: list[_Section]) -> Block:
        entered = place_of(scope.new_variable(None, BOOL), scope.model.pointer_bits)
        items: list[Statement] = [Evaluate(Assign(BOOL, entered, constant(BOOL, 0)))]
        for section in run[:-1]:
            enters = Assign(BOOL, entered, compute(BOOL, op.Or, entered, matches(section.labels)))
            items.append(If(enters, Block(section.items), None, switch.at))
        return Block([*items, *run[-1].items, Jump(end)])

    items, default = list[Statement](), list[Statement]()
    for run in _runs(body):
        labels = [label for section in run for label in section.labels]
        if switch.default in labels:
            default.append(fall_through(run))
        else:
            items.append(If(matches(labels), fall_through(run), None, switch.at))
    return items + default


def _runs(body: Block) -> list[list[_Section]]:
    """The sections, grouped so that control falls through within a group only."""
    runs: list[list[_Section]] = []
    falls = False
    for item in body.items:
        if isinstance(item, Label):
            if not falls:
                runs.append([])
            if not runs[-1] or runs[-1][-1].items:
                runs[-1].append(_Section([], []))
            runs[-1][-1].labels.append(item)
            falls = True
        elif falls:
            runs[-1][-1].items.append(item)
            falls = item.completes
    return runs
