"""Spells any `goto` with loops and with jumps that only go forward and leave blocks.

A block whose labels are sought from anywhere else becomes a flat list of segments. Only the
statements that a jump enters are taken apart, so each loop that is entered at its top stays whole.
`segments.py` then nests the list again.
"""

from __future__ import annotations

from collections.abc import Sequence

from vdialects.frontend.c.check.scope import Scope
from vdialects.frontend.c.check.segments import Arrangement, Segment
from vdialects.frontend.c.loop_pragmas import LoopHints
from vdialects.frontend.c.tokens import Token
from vdialects.frontend.c.tree import Block, If, Jump, Label, Loop, OpenLabel, Statement


def structure(body: Block, scope: Scope, at: Token, *, keeps_scalar: bool) -> Block:
    """`keeps_scalar` says that no loop which gotos make may be vectorized."""
    structured = _Function(scope, at, keeps_scalar).block(body)
    if structured.jumps:
        raise at.error("a jump goes to a label in an expression that is never evaluated")
    return structured


class _Function:
    def __init__(self, scope: Scope, at: Token, keeps_scalar: bool) -> None:
        self.scope, self.at, self.keeps_scalar = scope, at, keeps_scalar
        self._labels: dict[Statement, frozenset[Label]] = {}

    def labels_in(self, statement: Statement) -> frozenset[Label]:
        """Those that any jump may lead to."""
        if isinstance(statement, OpenLabel):
            return frozenset({statement})
        if statement not in self._labels:
            self._labels[statement] = frozenset[Label]().union(
                *map(self.labels_in, statement.children)
            )
        return self._labels[statement]

    def statement(self, statement: Statement) -> Statement:
        if not self.labels_in(statement):
            return statement
        if isinstance(statement, Block):
            return self.block(statement)
        arms = (it if isinstance(it, Block) else Block([it]) for it in statement.children)
        return statement.with_children([*map(self.statement, arms)])

    def block(self, block: Block) -> Block:
        flat, end = _FlatBlock(self, block), Label()
        hints = LoopHints(scalar=True) if flat.keeps_scalar else None
        arrangement = Arrangement(self.scope, flat.variables, hints, self.at)
        items = arrangement.nest(_segments([*flat.items, Jump(end)]), end)
        return Block(items, flat.variables, grows_stack=block.grows_stack)


class _FlatBlock:
    """The items of a block, with each statement that a jump enters taken apart."""

    def __init__(self, function: _Function, block: Block) -> None:
        self._function, self.keeps_scalar = function, function.keeps_scalar
        self.items: list[Statement] = []
        self.variables = list(block.variables)
        self._sought: set[Label] = set()
        self._passed: set[Label] = set()
        self._add(block.items)

    def _add(self, items: Sequence[Statement]) -> None:
        labels_in = self._function.labels_in
        for item in items:
            self._sought |= item.jumps - labels_in(item)
        for item in items:
            if isinstance(item, Label):
                self._passed.add(item)
                self.items.append(item)
            elif (entered := labels_in(item) & self._sought) or self._is_tangled(item):
                self._take_apart(item, entered)
            else:
                self.items.append(self._function.statement(item))

    def _is_tangled(self, item: Statement) -> bool:
        """For an `if` with an arm that jumps into the other, or that always jumps back.

        The test of `if (i < n) { ...; goto top; }` then becomes the exit of its loop.
        """
        return isinstance(item, If) and any(
            not self._function.labels_in(other).isdisjoint(arm.jumps)
            or not (arm.completes or self._passed.isdisjoint(arm.jumps))
            for arm, other in (item.children, item.children[::-1])
        )

    def _take_apart(self, item: Statement, entered: frozenset[Label]) -> None:
        if isinstance(item, If):
            other, end = Label(), Label()
            test = If(item.condition, Block(), Jump(other), item.at)
            self._add([test, item.taken, Jump(end), other, item.other, end])
        elif isinstance(item, Loop):
            self.keeps_scalar |= bool(item.hints and item.hints.scalar)
            self._add([top := OpenLabel(item.at), item.body, Jump(top)])
        else:
            assert isinstance(item, Block)
            if item.grows_stack:
                places = (it.at for it in entered if isinstance(it, OpenLabel))
                first = min(places, key=lambda at: (at.location.line, at.location.column))
                raise first.error("a jump enters the scope of a variable-length array here")
            self.variables += item.variables
            self._add(item.items)


def _segments(items: Sequence[Statement]) -> list[Segment]:
    """Cuts at each label, and after each statement that may jump to one."""
    own = {item for item in items if isinstance(item, Label)}
    segments, label, run = list[Segment](), Label(), list[Statement]()
    for item in items:
        if isinstance(item, Label):
            segments.append(Segment(label, [*run, Jump(item)]))
            label, run = item, []
        elif item.completes and own.isdisjoint(item.jumps):
            run.append(item)
        else:
            following = Label()
            segments.append(Segment(label, [*run, item, *[Jump(following)] * item.completes]))
            label, run = following, []
    return segments
