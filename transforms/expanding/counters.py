"""The counter of a hardware loop, in plain arithmetic."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, kind_of


def set_results(b: Builder, count: SSAValue, step: Lanes) -> list[SSAValue]:
    """The iterations, without the overflow of rounding up, and whether there are any."""
    lanes, runs = b.lane_count(step, kind_of(count)), b(o.Ne(count, 0))
    if step.minimum == 1 and not step.scalable:
        return [count, runs]
    return [b(o.Select(runs, o.Add(o.UDiv(o.Add(count, -1), lanes), 1), 0), kind_of(count)), runs]


def left_after(b: Builder, counter: SSAValue, step: Lanes) -> SSAValue:
    if step.minimum == 1 and not step.scalable:
        return b(o.Add(counter, -1))
    return b(o.Sub(counter, o.UMin(counter, b.lane_count(step, kind_of(counter)))))
