"""Builds a `vloop.if` whose results are the values on which its arms disagree."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xdsl.ir import Block, Region, SSAValue

from vdialects.dialects import vloop
from vdialects.dialects.kinds import Kind, i1
from vdialects.dialects.primitive import constant_of
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.lower.state import Slot, State, Value, is_defined_in, name_after
from vdialects.frontend.c.lower.storage import Storage

Arm = Callable[[], Sequence[Value] | None]
"""Emits one side of a branch, and returns the values that it gives."""


class Path(NamedTuple):
    """One way to reach a point where paths meet."""

    block: Block
    state: State
    gives: Sequence[Value | None] = ()


class Meeting:
    """Merges the states of several paths. What differs becomes a result of an `if` or a loop."""

    def __init__(self, emit: Emitter, storage: Storage, paths: Sequence[Path]) -> None:
        self._emit, self._storage, self._paths = emit, storage, paths
        self._reachable = [path.state.is_reachable for path in paths]
        self._columns: dict[tuple[SSAValue, ...], int] = {}
        self.result_kinds: list[Kind] = []
        self.shortcut: Callable[[tuple[SSAValue, ...]], SSAValue | None] = lambda column: None

    def operands(self, path: int) -> list[SSAValue]:
        return [column[path] for column in self._columns]

    def _merge(self, values: Sequence[Value | None], kind: Kind) -> Value | int | None:
        """The value after the meeting, or its position among the results."""
        values = [value if reached else None for value, reached in zip(values, self._reachable)]
        distinct = set(values) - {None}
        if len(distinct) <= 1:
            only = next(iter(distinct), None)
            if not any(is_defined_in(only, path.block) for path in self._paths):
                return only
        column = tuple(self._storage.materialize(value, kind) for value in values)
        if (known := self.shortcut(column)) is not None:
            return known
        if column not in self._columns:
            self._columns[column] = len(self._columns)
            self.result_kinds.append(kind)
        return self._columns[column]

    def meet(
        self, before: State, kinds: Sequence[Kind], build: Callable[[], Sequence[SSAValue]]
    ) -> list[Value | None]:
        """Sets the current state, with the slots of `before`. `build` makes the op's results."""
        states, false = [path.state for path in self._paths], self._emit.constant(i1, 0)
        changed = {
            slot: self._merge([state.values[slot] for state in states], slot.piece.kind)
            for slot in _changed_slots(before, states)
        }
        labels = dict.fromkeys(label for state in states for label in state.pending)
        flags = {
            label: self._merge([state.pending.get(label, false) for state in states], i1)
            for label in labels
        }
        given = [
            self._merge([path.gives[position] for path in self._paths], kind)
            for position, kind in enumerate(kinds)
        ]
        results = build()

        def final(value: Value | int | None) -> Value | None:
            return results[value] if isinstance(value, int) else value

        after = self._storage.state = State(before.values, {}, any(it.live for it in states))
        for slot, value in changed.items():
            after.values[slot] = final(value)
            if isinstance(value, int):
                name_after(slot.variable, results[value])
        for label, flag in flags.items():
            if isinstance(flag := final(flag), SSAValue) and flag is not false:
                after.pending[label] = flag
        return [final(value) for value in given]


def _changed_slots(before: State, states: Sequence[State]) -> list[Slot]:
    changed = {
        slot
        for state in states
        for slot, value in before.values.items()
        if state.values[slot] is not value
    }
    return [slot for slot in before.values if slot in changed] if changed else []


def branch(
    emit: Emitter,
    storage: Storage,
    condition: SSAValue,
    taken: Arm,
    other: Arm,
    kinds: Sequence[Kind] = (),
) -> Sequence[Value | None]:
    """Emits both arms and merges their states. The arms give values of these `kinds`."""
    if (known := constant_of(condition)) is not None:
        return (taken if known else other)() or ()
    before, paths = storage.state, list[Path]()
    for arm in (taken, other):
        block, storage.state = Block(), before.copy()
        with emit.nested(block):
            gives = arm()
        paths.append(Path(block, storage.state, gives or ()))
    if not kinds and paths[0].block.is_empty and not paths[1].block.is_empty:
        condition, paths = emit.negation(condition), paths[::-1]
    meeting = Meeting(emit, storage, paths)
    true, false = emit.constant(i1, -1), emit.constant(i1, 0)

    def as_condition(column: tuple[SSAValue, ...]) -> SSAValue | None:
        if column == (false, true):
            return emit.negation(condition)
        return condition if column == (true, false) else None

    def build() -> Sequence[SSAValue]:
        if not meeting.result_kinds and all(path.block.is_empty for path in paths):
            return ()
        for position, path in enumerate(paths):
            with emit.builder.inside(path.block):
                emit.insert(vloop.YieldOp(*meeting.operands(position)))
        made = vloop.IfOp.create(
            operands=[condition],
            result_types=[kind.type for kind in meeting.result_kinds],
            regions=[Region(path.block) for path in paths],
        )
        return emit.insert(made).results

    meeting.shortcut = as_condition
    return meeting.meet(before, kinds, build)
