"""Nests segments of code that jump to each other in any way. No segment is copied.

Each cycle becomes a loop, and the rest runs in an order in which every jump goes forward. Where few
jumps are under way at once, they stay jumps. Otherwise a variable holds the number of the segment
that runs next, and a binary search finds it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from vdialects.dialects import opcodes as op
from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.switches import Dispatch, Span
from vdialects.frontend.c.check.values import compute, constant, place_of
from vdialects.frontend.c.loop_pragmas import LoopHints
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import (
    Assign,
    Block,
    Evaluate,
    Expression,
    If,
    Jump,
    Label,
    Loop,
    OpenLabel,
    Place,
    Statement,
    Variable,
)
from vdialects.frontend.c.types import BOOL, UINT

_MOST_FLAGS = 3
"""Lowering keeps a flag for each label that a jump may be on its way to, and tests them all."""
_DEEPEST_CYCLE = 5
"""At this depth, one loop serves all the cycles that are left."""


class Segment:
    """Statements that are entered at their label only, and never complete."""

    def __init__(self, label: Label, items: Sequence[Statement]) -> None:
        self.label, self.items = label, list(items)
        self.jumps = frozenset[Label]().union(*(item.jumps for item in items))

    def redirected(self, ways: Mapping[Label, Statement]) -> Segment:
        return Segment(self.label, [_redirect(item, ways) for item in self.items])


def _redirect(statement: Statement, ways: Mapping[Label, Statement]) -> Statement:
    """Puts another statement in the place of each jump that leaves for one of these labels."""
    if not (ways := {label: ways[label] for label in statement.jumps if label in ways}):
        return statement
    if isinstance(statement, Jump):
        return ways[statement.label]
    return statement.with_children([_redirect(child, ways) for child in statement.children])


def _assign(place: Place, value: Expression | int) -> Statement:
    return Evaluate(Assign(UINT, place, constant(UINT, value) if isinstance(value, int) else value))


class Arrangement:
    """Nests the segments of one block, and adds to its `variables`."""

    def __init__(
        self, scope: Scope, variables: list[Variable], hints: LoopHints | None, at: Token
    ) -> None:
        self._scope, self._variables, self._hints, self._at = scope, variables, hints, at
        self._has_loop = False

    def nest(self, segments: Sequence[Segment], end: Label) -> list[Statement]:
        """Starts with the first segment. `end` is placed last."""
        items = self._nest(segments, end, self._variables, 0)
        for variable in self._variables if self._has_loop else ():
            variable.changes = True  # Its initialization may run again.
        return items

    def _nest(
        self, segments: Sequence[Segment], end: Label, variables: list[Variable], depth: int
    ) -> list[Statement]:
        ordered: list[Segment] = []
        for members, entries in _components(segments):
            first = members[0]
            if len(members) == 1 and (first is segments[0] or first.label not in first.jumps):
                ordered.append(first)
            else:
                ordered = self._add_cycle(ordered, members, entries, variables, depth)
        ordered = _joined(ordered)
        if _most_under_way(ordered) > _MOST_FLAGS:
            return [*self._numbered(ordered, self._new_number(variables)), end]
        items: list[Statement] = []
        for segment, following in zip(ordered, [*(it.label for it in ordered[1:]), end]):
            items += _ending_at(following, segment.items)
        return items

    def _new_number(self, variables: list[Variable]) -> Place:
        variables.append(variable := Variable(None, UINT))
        variable.changes = True
        return place_of(variable, self._scope.model.pointer_bits)

    def _add_cycle(
        self,
        before: list[Segment],
        members: list[Segment],
        entries: set[Label],
        variables: list[Variable],
        depth: int,
    ) -> list[Segment]:
        """Gives `before` and then a loop. One with several entries starts by choosing one."""
        rank = {member.label: position for position, member in enumerate(members)}
        back = [
            {label for label in member.jumps if rank.get(label, position) < position}
            for position, member in enumerate(members)
        ]
        at = next((it for it in rank if isinstance(it, OpenLabel)), OpenLabel(self._at)).at
        if len(entries := entries.union(*back) if depth >= _DEEPEST_CYCLE else entries) > 1:
            entry, top = self._new_number(variables), Label()
            numbered = list(enumerate(label for label in rank if label in entries))
            ways = {label: Block([_assign(entry, n), Jump(top)]) for n, label in numbered}
            before = [segment.redirected(ways) for segment in before]
            choice = Dispatch(entry, [Span(n, n, Jump(label)) for n, label in numbered], None, at)
            members = [
                Segment(top, [choice]),
                *(
                    member.redirected({label: ways[label] for label in labels & entries})
                    for member, labels in zip(members, back)
                ),
            ]
        # The label stands before the loop for jumps from outside, and at its end for the others.
        top, own, self._has_loop = members[0].label, list[Variable](), True
        body = Block(self._nest(members, top, own, depth + 1), own)
        return [*before, Segment(top, [Loop(body, at, self._hints, may_not_end=True)])]

    def _numbered(self, segments: list[Segment], following: Place) -> list[Statement]:
        segments = _with_plain_tables(segments)
        numbers = {segment.label: n for n, segment in enumerate(segments) if n}
        reached = [{numbers[it] for it in each.jumps if it in numbers} for each in segments]
        done = Label()
        ways = {label: Block([_assign(following, n), Jump(done)]) for label, n in numbers.items()}

        def run(segment: Segment) -> Statement:
            *items, last = segment.items
            if isinstance(last, Dispatch) and last.is_dense:
                last = _assign(following, last.look_up(numbers, self._scope))
            return Block(_ending_at(done, [_redirect(it, ways) for it in (*items, last)]))

        def is_below(limit: int) -> Expression:
            return compute(BOOL, op.ULt, following, constant(UINT, limit))

        def search(start: int, end: int) -> Statement:
            """The next segment is in this range. Afterwards it is past it."""
            if end - start == 1:
                return run(segments[start])
            middle = _split(reached, start, end)
            low, high = search(start, middle), search(middle, end)
            onward = {n for each in reached[start:middle] for n in each if n >= middle}
            if all(n >= end for n in onward):
                return If(is_below(middle), low, high, self._at)
            if any(n >= end for n in onward):
                high = If(is_below(end), high, None, self._at)
            return Block([If(is_below(middle), low, None, self._at), high])

        return [run(segments[0]), search(1, len(segments))]


def _ending_at(label: Label, items: Sequence[Statement]) -> list[Statement]:
    """The items and then the label, with no dispatch left."""
    *rest, last = items
    if isinstance(last, Jump) and last.label is label:
        return [*rest, label]
    return [*rest, last.search() if isinstance(last, Dispatch) else last, label]


def _components(segments: Sequence[Segment]) -> Iterator[tuple[list[Segment], set[Label]]]:
    """The strongly connected components that the first segment reaches, each with its entries.

    They come in an order in which jumps go forward, which is the source's where it can be. Jumps to
    the first segment do not count.
    """
    position = {segment.label: n for n, segment in enumerate(segments) if n}
    successors = [sorted(position[it] for it in each.jumps if it in position) for each in segments]
    sources: dict[int, list[int]] = {0: []}
    postorder, stack = list[int](), [0]
    while stack:
        if not successors[node := stack[-1]]:
            postorder.append(stack.pop())
            continue
        if (successor := successors[node].pop()) not in sources:
            stack.append(successor)
        sources.setdefault(successor, []).append(node)
    rank = {node: n for n, node in enumerate(reversed(postorder))}
    taken: set[int] = set()
    for first in (node for node in rank if node not in taken):
        members, pending = set[int](), [first]
        while pending:
            if (node := pending.pop()) not in taken:
                taken.add(node)
                members.add(node)
                pending += sources[node]
        entries = {segments[it].label for it in members if not members.issuperset(sources[it])}
        yield [segments[it] for it in sorted(members, key=rank.__getitem__)], entries


def _joined(segments: Sequence[Segment]) -> list[Segment]:
    """A segment that only the end of the one before it leads to becomes a part of that."""
    ways_in = Counter(label for each in segments for item in each.items for label in item.jumps)
    runs: list[tuple[Label, list[Statement]]] = []
    for segment in segments:
        last = runs[-1][1][-1] if runs else None
        if isinstance(last, Jump) and last.label is segment.label and ways_in[segment.label] == 1:
            runs[-1][1][-1:] = segment.items
        else:
            runs.append((segment.label, list(segment.items)))
    return [Segment(*run) for run in runs]


def _most_under_way(segments: Sequence[Segment]) -> int:
    """How many of their labels may be sought at one place."""
    ahead, sought, most = {segment.label for segment in segments}, 0, 0
    for position, segment in enumerate(segments):
        ahead.discard(segment.label)
        sought += len(ahead & segment.jumps) - (position > 0)
        ahead -= segment.jumps
        most = max(most, sought)
    return most


def _with_plain_tables(segments: Sequence[Segment]) -> list[Segment]:
    """A table can only name segments, so each other arm of a dense dispatch becomes one."""
    labels = {segment.label for segment in segments[1:]}
    within, leaving = list[Segment](), list[Segment]()
    for segment in segments:
        *items, last = segment.items
        if not (isinstance(last, Dispatch) and last.is_dense):
            within.append(segment)
            continue
        others = {
            arm: Label()
            for arm in last.children
            if not (isinstance(arm, Jump) and arm.label in labels)
        }
        arms = [Jump(others[arm]) if arm in others else arm for arm in last.children]
        within.append(Segment(segment.label, [*items, last.with_children(arms)]))
        for arm, label in others.items():
            (leaving if labels.isdisjoint(arm.jumps) else within).append(Segment(label, [arm]))
    return within + leaving


def _split(reached: Sequence[set[int]], start: int, end: int) -> int:
    """A place near the middle, if possible one that no jump within the range crosses."""
    furthest = [max((n for n in each if n < end), default=0) for each in reached[start:end]]
    so_far, margin = list(accumulate(furthest, max)), max((end - start) // 4, 1)
    return min(
        range(start + margin, end - margin + 1),
        key=lambda cut: (so_far[cut - start - 1] >= cut, abs(2 * cut - start - end)),
    )
