"""Loops that run at most once, as straight code."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.loops.surgery import build_if, copy_body
from vdialects.transforms.rewriting.editing import erase


def run_once(b: Builder, loop: vloop.CountedLoop, *, surely: bool = False) -> Sequence[SSAValue]:
    """Replaces a new loop, whose results have no uses yet. A `vloop.vector` must not be full."""

    def step() -> Sequence[SSAValue]:
        control = [loop.start]
        if isinstance(loop, vloop.VectorLoopOp):
            # The `and` changes nothing, but shows that the count is below the lanes.
            count = b(o.And(o.Sub(loop.end, loop.start), loop.lanes.minimum - 1))
            control += [count, b(o.LaneMask(0, count), kind_of(loop.active))]
        return copy_body(b, loop, (*control, *loop.inits))

    if surely:
        results = step()
    else:
        runs = b(o.Ne(loop.end, loop.start))
        results = build_if(b, runs, step, lambda: loop.inits, loop.results).results
    erase(loop)
    return results
