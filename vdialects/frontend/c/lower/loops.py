"""Builds a `vloop.loop`: its carried values, its exits, and what runs after an exit."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import IntegerAttr, StringAttr, UnitAttr, i64
from xdsl.ir import Attribute, Block, Region, SSAValue

from vdialects.dialects import vloop
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.opcodes import Effect
from vdialects.dialects.primitive import Primitive
from vdialects.frontend.c.lower.branches import Meeting, Path, branch
from vdialects.frontend.c.lower.emitter import Emitter
from vdialects.frontend.c.lower.state import Slot, State, Value, is_defined_in, name_after
from vdialects.frontend.c.lower.storage import Storage
from vdialects.frontend.c.tree import Label, Loop
from vdialects.frontend.c.types import Scalar

_MOST_OPS_BEFORE_AN_EXIT = 4


class _Tail(NamedTuple):
    """Code that runs once an exit is taken. It goes after the loop, which it is no part of."""

    label: Label
    block: Block
    state: State


class _Exit(NamedTuple):
    op: vloop.ExitOp
    state: State
    tail: _Tail | None


class LoopBuilder:
    """Carries every variable that ever changes, then drops those that this loop leaves alone."""

    def __init__(
        self, emit: Emitter, storage: Storage, loop: Loop, following: frozenset[Label]
    ) -> None:
        self._emit, self._storage, self.loop = emit, storage, loop
        self.following = following
        """The labels right after the loop. Leaving the loop is all it takes to jump there."""
        self._before, self._exits = storage.state, list[_Exit]()
        self._declared_in_memory, self._doubts = storage.declared_in_memory, emit.doubts
        slots = [slot for slot in self._before.values if _may_change(slot)]
        self.body = Block(arg_types=[slot.piece.kind.type for slot in slots])
        self._carried = dict(zip(slots, self.body.args))
        storage.state = State(self._before.values | self._carried, {}, live=True)
        for slot, argument in self._carried.items():
            name_after(slot.variable, argument)

    def exit_for_pending_jumps(self) -> None:
        state = self._storage.state
        flags = {it: state.pending.pop(it) for it in list(state.pending) if it in self.loop.jumps}
        if flags:
            condition = self._emit.any_of(flags.values())
            if len(flags) == 1:
                flags = dict.fromkeys(flags, self._emit.constant(i1, -1))
            beyond = {label: flag for label, flag in flags.items() if label not in self.following}
            self._exit(condition, State(dict(state.values), beyond, len(beyond) < len(flags)))

    def exit_through(self, condition: SSAValue, leave: Callable[[], None]) -> None:
        """Exits if the condition holds, by way of code that always jumps out of the loop."""
        staying, block = self._storage.state, Block()
        self._storage.state = staying.copy()
        with self._emit.nested(block):
            leave()
        left, self._storage.state = self._storage.state, staying
        is_pure = all(isinstance(it, Primitive) and it.effect is Effect.NONE for it in block.ops)
        if is_pure and len(block.ops) <= _MOST_OPS_BEFORE_AN_EXIT:
            self._emit.splice(block)
            self._exit(condition, left)
        else:
            tail = _Tail(Label(), block, left)
            pending = {tail.label: self._emit.constant(i1, -1)}
            self._exit(condition, State(dict(staying.values), pending, live=False), tail)

    def _exit(self, condition: SSAValue, state: State, tail: _Tail | None = None) -> None:
        made = vloop.ExitOp(condition)
        self._emit.insert(made)
        self._exits.append(_Exit(made, state, tail))

    def finish(self) -> None:
        """Inserts the loop, whose body has been emitted."""
        inits = self._close_body()
        needed = [self._needed_by(exit) for exit in self._exits]
        passed = list(dict.fromkeys(value for values in needed for value in values))
        paths = [
            Path(self.body, exit.state, [it if it in own else None for it in passed])
            for exit, own in zip(self._exits, needed)
        ]
        meeting = Meeting(self._emit, self._storage, paths)

        def build() -> Sequence[SSAValue]:
            for position, exit in enumerate(self._exits):
                exit.op.operands = [exit.op.condition, *meeting.operands(position)]
            made = vloop.LoopOp.create(
                operands=inits,
                result_types=[kind.type for kind in meeting.result_kinds],
                attributes=self._hints(),
                regions=[Region(self.body)],
            )
            return self._emit.insert(made).results

        results = meeting.meet(self._before, [kind_of(it) for it in passed], build)
        for exit in self._exits:
            if exit.tail:
                self._run_tail(exit.tail, exit.state, dict(zip(passed, results)))

    def _close_body(self) -> list[SSAValue]:
        """Adds the yield, and returns the first values of what is still carried."""
        storage, inits, yielded = self._storage, list[SSAValue](), list[SSAValue]()
        unchanged: dict[Value | None, Value | None] = {}
        for slot, argument in self._carried.items():
            last, kind = storage.state.values[slot], slot.piece.kind
            if last is argument or not storage.state.live:
                unchanged[argument] = self._before.values[slot]
            else:
                inits.append(storage.materialize(self._before.values[slot], kind))
                yielded.append(storage.materialize(last, kind))
        with self._emit.builder.inside(self.body):
            self._emit.insert(vloop.YieldOp(*yielded))
        for argument in reversed(self.body.args):
            if argument in unchanged:
                if argument.first_use:
                    first = storage.materialize(unchanged[argument], kind_of(argument))
                    argument.name_hint = None
                    argument.replace_all_uses_with(first)
                self.body.erase_arg(argument)
        for exit in self._exits:
            for state in (exit.state, exit.tail.state) if exit.tail else (exit.state,):
                state.values = {slot: unchanged.get(it, it) for slot, it in state.values.items()}
                for label, flag in state.pending.items():
                    state.pending[label] = storage.materialize(unchanged.get(flag, flag), i1)
        return inits

    def _needed_by(self, exit: _Exit) -> dict[SSAValue, None]:
        """The values of the loop's body that the exit's tail uses."""
        if exit.tail is None:
            return {}
        used = [operand for op in exit.tail.block.walk() for operand in op.operands]
        used += [exit.tail.state.values[slot] for slot in self._assigned_by(exit.tail, exit.state)]
        used += exit.tail.state.pending.values()
        return {
            it: None for it in used if isinstance(it, SSAValue) and is_defined_in(it, self.body)
        }

    def _assigned_by(self, tail: _Tail, start: State) -> list[Slot]:
        return [it for it in self._before.values if tail.state.values[it] is not start.values[it]]

    def _run_tail(self, tail: _Tail, start: State, results: dict[SSAValue, Value | None]) -> None:
        storage = self._storage

        def outside(value: SSAValue) -> SSAValue:
            return storage.materialize(results.get(value, value), kind_of(value))

        def run() -> None:
            for op in tail.block.walk():
                op.operands = [outside(operand) for operand in op.operands]
            self._emit.splice(tail.block)
            for slot in self._assigned_by(tail, start):
                value = tail.state.values[slot]
                storage.state.values[slot] = (
                    outside(value) if isinstance(value, SSAValue) else value
                )
            storage.state.pending = {label: outside(it) for label, it in tail.state.pending.items()}
            storage.state.live = tail.state.live

        if (taken := storage.state.pending.pop(tail.label, None)) is not None:
            branch(self._emit, storage, taken, run, lambda: None)

    def _hints(self) -> dict[str, Attribute]:
        hints, storage, attributes = self.loop.hints, self._storage, dict[str, Attribute]()
        if self.loop.may_not_end:
            attributes[vloop.MAY_NOT_END] = UnitAttr()
        if hints is None:
            return attributes
        if hints.scalar:
            attributes["vd.scalar"] = UnitAttr()
        if hints.schedule:
            attributes[vloop.SCHEDULE] = StringAttr(hints.schedule)
        if hints.in_doubt or self._emit.doubts > self._doubts:
            return attributes
        # Iterations would share the one stack slot of what C gives each of them for itself.
        shares = storage.declared_in_memory > self._declared_in_memory
        if shares or not all(storage.slots_of(variable) for variable in self.loop.private):
            return attributes
        if hints.safe_lanes:
            attributes["vd.safe_lanes"] = IntegerAttr(hints.safe_lanes, i64)
        elif hints.independent:
            attributes["vd.independent"] = UnitAttr()
        return attributes


def _may_change(slot: Slot) -> bool:
    variable = slot.variable
    return variable.changes or variable.is_addressed or not isinstance(variable.type, Scalar)
