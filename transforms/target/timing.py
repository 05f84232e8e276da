"""A model of a core, for the scheduler and the cost model."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import ceil
from typing import NamedTuple

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.quick_ops import operands_of

LINE_BYTES = 64
"""A line of the first cache."""


@dataclass(frozen=True)
class Timing:
    latency: int
    busy: tuple[tuple[str, float], ...] = ()
    """The units that it occupies, each with the cycles. In order, they count as whole ones."""
    slack: int = 0
    """It can start this many cycles before its operands are ready."""
    alone: int = 0
    """For this many cycles from its start, no other instruction starts."""
    is_last: bool = False
    """It may start along with an earlier instruction, but not with a later one."""
    micro_ops: int = 1
    """How many of the places in the core's issue width it takes."""


def takes(latency: int, micro_ops: int = 1, /, **busy: float) -> Timing:
    return Timing(latency, tuple(busy.items()), micro_ops=micro_ops)


_FREE, _CALL = Timing(0), Timing(1)
"""What a callee takes is not known, and is left out."""
Setting = tuple[object, ...]
"""A part that is None may be anything."""


class Mode(NamedTuple):
    """A state of the core. Where an instruction needs another, a later pass adds one to set it."""

    needs: Callable[[MachineOp], Setting | None]
    sets: Callable[[MachineOp], Setting | None]
    """What an instruction leaves behind at no cost."""
    change: Timing


def _together(current: Setting | None, needed: Setting) -> Setting | None:
    if current is None or current == needed:
        return needed
    if any(a is not None and b is not None and a != b for a, b in zip(current, needed)):
        return None
    return tuple(b if a is None else a for a, b in zip(current, needed))


@dataclass(frozen=True)
class Core:
    name: str
    issue_width: int
    in_order: bool
    units: Mapping[str, int]
    """How many there are of each."""
    timings: Mapping[str, Timing | Callable[[MachineOp], Timing]]
    """By the cost class of an instruction's row."""
    vscale: int
    spill_cycles: Mapping[str, float]
    """For each register file, what a trip of a loop loses by keeping one unit in memory."""
    vector_unrolling: tuple[int, ...]
    scalar_unrolling: tuple[int, ...]
    """The factors that are worth timing; powers of two."""
    completes_in_order: bool = False
    """A quick instruction waits so that it does not finish before a slow one above it."""
    modes: tuple[Mode, ...] = ()
    copy_cycles: Mapping[str, float] = field(default_factory=dict[str, float])
    """For each register file, what a trip loses by copying one unit."""
    copy_unit: str | None = None
    """If those are cycles of one such unit, a trip loses just what the units cannot fit in."""
    runs_unbranched: Callable[[Sequence[MachineOp]], bool] = lambda ops: False
    """Whether the arms of a branch, with these instructions in all, become conditional instead."""
    limits_lanes: Callable[[MachineOp], bool] = lambda op: False
    """Whether it says how many lanes a trip has. Parts of two such trips cannot run together."""
    dispatch_cycles: float = 2
    """What it costs to share a range between two loops."""
    price_of_size: float = 0.04
    """A plan of twice the size must be this much faster."""
    row_cycles: float = 0
    """What the caches cost a long loop each time that it steps to another row of an array."""

    def timing(self, op: Operation) -> Timing:
        if not isinstance(op, MachineOp):
            return _CALL if isinstance(op, gmir.CallOp) else _FREE
        found = self.timings[op.row.cost]
        return found if isinstance(found, Timing) else found(op)


class Pipeline:
    """Issues instructions one after the other. An out-of-order core waits for operands alone."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.cycle = self.issued = self.finish = 0
        self.ready: dict[SSAValue, int] = {}
        self._free = {unit: [0] * count for unit, count in core.units.items()}
        self._settings: list[Setting | None] = [None] * len(core.modes)
        self._needs: dict[Operation, list[tuple[int, Setting]]] = {}

    def _needs_of(self, op: Operation) -> list[tuple[int, Setting]]:
        if (found := self._needs.get(op)) is None:
            needs = [mode.needs(op) for mode in self.core.modes if isinstance(op, MachineOp)]
            found = self._needs[op] = [(n, need) for n, need in enumerate(needs) if need]
        return found

    def _has_room(self, timing: Timing) -> int:
        """When an instruction that has its operands can start."""
        is_full = self.issued >= (1 if timing.alone else self.core.issue_width)
        start = self.cycle + is_full
        for unit, _ in timing.busy:
            start = max(start, min(self._free[unit]))
        if self.core.completes_in_order and timing.busy:
            return max(start, self.finish - timing.latency)
        return start

    def earliest(self, op: Operation, timing: Timing) -> int:
        start, core = 0, self.core
        for value in operands_of(op):
            if (ready := self.ready.get(value, 0) - timing.slack) > start:
                start = ready
        if not core.in_order:
            return start
        for number, need in self._needs_of(op) if core.modes else ():
            if _together(self._settings[number], need) is None:
                change = core.modes[number].change
                start = max(start, self._has_room(change) + change.latency)
        return max(start, self._has_room(timing))

    def _follow_modes(self, op: MachineOp) -> None:
        for number, need in self._needs_of(op):
            self._settings[number] = _together(self._settings[number], need) or need
        for number, mode in enumerate(self.core.modes):
            self._settings[number] = mode.sets(op) or self._settings[number]

    def issue(self, op: Operation, timing: Timing) -> None:
        start = self.earliest(op, timing)
        if timing.busy and self.core.in_order:
            self.issued = self.issued + 1 if start == self.cycle else 1
            self.cycle = start
            if timing.alone or timing.is_last:
                self.cycle, self.issued = start + max(timing.alone - 1, 0), self.core.issue_width
            for unit, cycles in timing.busy:
                free = self._free[unit]
                free[free.index(min(free))] = start + ceil(cycles)
        if self.core.modes and isinstance(op, MachineOp):
            self._follow_modes(op)
        for result in op.results:
            self.ready[result] = start + timing.latency
        if op.results or timing.busy or not self.core.in_order:
            self.finish = max(self.finish, start + timing.latency)
        if isinstance(op, gmir.JumpOp):
            passed = [self.ready.get(value, 0) for value in op.arguments]
            self.ready |= zip(op.destination.args, passed)

    @property
    def drained(self) -> int:
        """When all is done."""
        return max(self.finish, *(max(free) for free in self._free.values()))
