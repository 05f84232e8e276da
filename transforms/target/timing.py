"""A model of a core, for the scheduler and the cost model."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import gmir
from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.quick_ops import operands_of


@dataclass(frozen=True)
class Timing:
    latency: int
    busy: tuple[tuple[str, int], ...] = ()
    """The units that it occupies, each with the cycles."""
    slack: int = 0
    """It can start this many cycles before its operands are ready."""


def takes(latency: int, **busy: int) -> Timing:
    return Timing(latency, tuple(busy.items()))


_FREE, _CALL = Timing(0), Timing(10)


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
    mode: Callable[[MachineOp], object] = lambda op: None
    """A change from one mode to another, neither None, takes an instruction."""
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
        self._mode: object = None

    def _changes_mode(self, op: Operation) -> bool:
        if self._mode is None or not isinstance(op, MachineOp):
            return False
        return self.core.mode(op) not in (None, self._mode)

    def earliest(self, op: Operation, timing: Timing) -> int:
        start, core = 0, self.core
        for value in operands_of(op):
            if (ready := self.ready.get(value, 0) - timing.slack) > start:
                start = ready
        if not core.in_order:
            return start
        start = max(start, self.cycle + (self.issued >= core.issue_width))
        for unit, _ in timing.busy:
            start = max(start, min(self._free[unit]))
        changes_mode = self._changes_mode(op)
        if core.completes_in_order and timing.busy:
            if changes_mode:
                return max(start, self.finish)
            start = max(start, self.finish - timing.latency) if op.results else start
        return start + changes_mode

    def issue(self, op: Operation, timing: Timing) -> None:
        start = self.earliest(op, timing)
        if timing.busy and self.core.in_order:
            self.issued = self.issued + 1 if start == self.cycle else 1
            self.cycle = start
            for unit, cycles in timing.busy:
                free = self._free[unit]
                free[free.index(min(free))] = start + cycles
        if isinstance(op, MachineOp):
            self._mode = self.core.mode(op) or self._mode
        for result in op.results:
            self.ready[result] = start + timing.latency
        if op.results or not self.core.in_order:
            self.finish = max(self.finish, start + timing.latency)
        if isinstance(op, gmir.JumpOp):
            passed = [self.ready.get(value, 0) for value in op.arguments]
            self.ready |= zip(op.destination.args, passed)

    @property
    def drained(self) -> int:
        """When all is done."""
        return max(self.finish, *(max(free) for free in self._free.values()))
