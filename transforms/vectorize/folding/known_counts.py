"""A vector loop needs no tail if its trip count and its lanes are constants that agree."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.ranges import unsigned_range
from vdialects.transforms.loops.surgery import copy_body
from vdialects.transforms.rewriting.editing import replace


def fold_known_count(loop: vloop.VectorLoopOp, vscale: int) -> bool:
    """Makes it a single step, or a loop on whole vectors. False if it is neither."""
    start, end, kind = unsigned_range(loop.start), unsigned_range(loop.end), kind_of(loop.index)
    if start.low < start.high or end.low < end.high or loop.exits:
        return False
    trips, lanes = end.low - start.low, loop.lanes.at(vscale)
    if trips <= 0 or (trips > lanes and trips % lanes):
        return False
    b, mask = Builder.before(loop), kind_of(loop.active)
    count = b(min(trips, lanes), kind)
    active = b(o.LaneMask(0, count) if trips < lanes else -1, mask)
    if trips <= lanes:
        replace(loop, copy_body(b, loop, (loop.start, count, active, *loop.inits)))
        return True
    whole = b.insert(vloop.ForOp(loop.start, loop.end, count, loop.inits))
    with b.inside(whole.body):
        b.insert(vloop.YieldOp(*copy_body(b, loop, (whole.index, count, active, *whole.carried))))
    replace(loop, whole.results)
    return True
