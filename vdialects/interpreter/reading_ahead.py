"""Loads that may go past what the program is sure to read."""

from __future__ import annotations

from collections.abc import Callable

from vdialects.dialects import opcodes as o
from vdialects.dialects.primitive import Primitive
from vdialects.interpreter.arithmetic import LaneFunction
from vdialects.interpreter.machine import Scope
from vdialects.interpreter.memory import Memory
from vdialects.interpreter.values import Lane, Poison, Trap, Value, defined, from_bits


class Loaded(list[Lane]):
    """The result of a first-faulting load."""

    lanes_read: int


def _junk(op: Primitive, address: int) -> Lane:
    """Often zero, so that code which heeds it goes wrong."""
    return from_bits(
        op.kind.unsigned(address * 0x9E3779B97F4A7C15 >> 7) * (address % 3 > 0), op.kind
    )


def within_pages(op: Primitive, memory: Memory, read: LaneFunction) -> LaneFunction:
    """A lane of a load flagged `ahead` needs only a page that holds part of a buffer."""

    def read_ahead(address: Lane) -> Lane:
        first = defined(address, "takes its address from")
        try:
            lane = read(first)
        except Trap:
            for byte in (first, first + op.memory_bytes - 1):
                memory.check(byte & -o.PAGE_BYTES, 1)
            return _junk(op, first)
        return _junk(op, first) if type(lane) is Poison else lane

    return read_ahead


def first_faulting(op: Primitive, scope: Scope, read: LaneFunction) -> Callable[..., Value]:
    """Stops at the end of the buffer, or sooner if the machine's counts are uneven."""
    lanes, size, may_fault = scope.lane_count(op.kind), op.memory_bytes, "ahead" not in op.flags

    def load(base: Lane, mask: list[Lane] | None = None) -> Loaded:
        start = defined(base, "takes its address from")
        active = [k for k in range(lanes) if mask is None or defined(mask[k], "is masked by")]
        result = Loaded([Poison(op, "an inactive lane")] * lanes)
        chosen = scope.machine.choose_count(lanes + start % o.PAGE_BYTES, lanes)
        result.lanes_read = max(chosen, active[0] + 1 if active else 1)
        for k in active:
            result[k] = _junk(op, start + k * size)
            try:
                if k < result.lanes_read and type(lane := read(start + k * size)) is not Poison:
                    result[k] = lane
            except Trap:
                if k == active[0] and may_fault:
                    raise
                result.lanes_read = k
        return result

    return load
