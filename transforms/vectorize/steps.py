"""Vector loops whose counts the plan sets itself: one last step, or a limited number of lanes."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.loops.surgery import build_if, copy_body
from vdialects.transforms.rewriting.editing import erase


def run_once(b: Builder, loop: vloop.CountedLoop, *, surely: bool = False) -> Sequence[SSAValue]:
    """Replaces a new loop, whose results have no uses yet.

    A `vloop.vector` must start after the last whole vector of a range from 0.
    """
    count = None
    if isinstance(loop, vloop.VectorLoopOp):
        count = b(o.And(loop.end, loop.lanes.minimum - 1))

    def step() -> Sequence[SSAValue]:
        control = [loop.start]
        if isinstance(loop, vloop.VectorLoopOp) and count is not None:
            control += [count, b(o.LaneMask(0, count), kind_of(loop.active))]
        return copy_body(b, loop, (*control, *loop.inits))

    if surely:
        results = step()
    else:
        runs = b(o.Ne(loop.end, loop.start) if count is None else o.Ne(count, 0))
        results = build_if(b, runs, step, lambda: loop.inits, loop.results).results
    erase(loop)
    return results


def run_limited(b: Builder, loop: vloop.VectorLoopOp, most: Expression) -> Sequence[SSAValue]:
    """Replaces a new loop, whose results have no uses yet, with one of `most` lanes at most."""
    kind = kind_of(loop.index)
    step = b(o.UMin(b.lane_count(loop.lanes, kind), b(most, kind)))

    def repeat() -> Sequence[SSAValue]:
        limited = b.insert(vloop.LoopOp([loop.start, *loop.inits], loop.result_types))
        index, *carried = limited.carried
        with b.inside(limited.body):
            remaining = b(o.Sub(loop.end, index))
            count = b(o.UMin(remaining, step))
            active = b(o.LaneMask(0, count), kind_of(loop.active))
            results = copy_body(b, loop, (index, count, active, *carried))
            following = b(o.Add(index, step))
            b.insert(vloop.ExitOp(b(o.ULe(remaining, step)), *results))
            b.insert(vloop.YieldOp(following, *results))
        return limited.results

    runs = b(o.Ne(loop.end, loop.start))
    results = build_if(b, runs, repeat, lambda: loop.inits, loop.results).results
    erase(loop)
    return results
