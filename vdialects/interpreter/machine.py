"""The state of a running program, and the steps that its ops are turned into.

Each op becomes a closure once, so running it does not look at the IR again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from xdsl.ir import Operation, SSAValue

from vdialects.dialects.kinds import Kind
from vdialects.interpreter.counts import CountPolicy
from vdialects.interpreter.memory import Buffer, Memory
from vdialects.interpreter.values import Trap, Value

Frame = list[Any]
"""The values of one call, by slot."""
Step = Callable[[Frame], Any]
"""Runs one op. A result other than None ends the block, and goes to the op around it."""

# The slots that hold a frame's stack memory: a dict by `alloca` op, and a list.
ALLOCAS, DYNAMIC_ALLOCAS = 0, 1
NO_RESULT = 2
"""The slot that ops without a result write to."""


@dataclass
class Machine:
    memory: Memory
    vscale: int
    counts: CountPolicy
    step_limit: int
    call: Callable[[str, Sequence[Value], Sequence[Kind], Sequence[Kind]], Sequence[Value]]
    """Takes a callee, its arguments, their kinds and the kinds of its results."""
    symbols: Mapping[str, Buffer]
    steps: int = 0
    foreign_step: Callable[[Operation, Scope], Step] | None = None
    """For an op of another package, where its interpreter is at hand."""
    functions: dict[int, str] = field(default_factory=dict[int, str])
    """By their addresses."""
    variadic: dict[str, int] = field(default_factory=dict[str, int])
    """How many arguments each variadic function names."""
    variadic_area: int = 0
    """The address of the further arguments, on their way to a variadic function."""

    def function_at(self, address: int) -> str:
        if (name := self.functions.get(address)) is None:
            raise Trap(f"calls {address:#x}, which is the address of no function")
        return name

    def choose_count(self, remaining: int, lanes: int) -> int:
        if not 1 <= (count := self.counts(remaining, lanes)) <= min(remaining, lanes):
            raise Trap(f"cannot take {count} of {remaining} elements in {lanes} lanes")
        return count


@dataclass
class Scope:
    """What is needed to turn the ops of one function into steps."""

    machine: Machine
    _slots: dict[SSAValue | Operation, int] = field(default_factory=dict[SSAValue | Operation, int])

    def slot(self, value: SSAValue | Operation) -> int:
        """An op may have a slot too, for state of its own."""
        return self._slots.setdefault(value, len(self._slots) + NO_RESULT + 1)

    def slots(self, values: Iterable[SSAValue]) -> list[int]:
        return [self.slot(value) for value in values]

    def lane_count(self, kind: Kind) -> int:
        return kind.vector_lanes.at(self.machine.vscale)

    def new_frame(self) -> Frame:
        return [{}, [], None, *[None] * len(self._slots)]


def assign(frame: Frame, slots: Sequence[int], values: Sequence[Value]) -> None:
    for slot, value in zip(slots, values):
        frame[slot] = value
