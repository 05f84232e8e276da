"""The running totals of a vector's lanes."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of


def running_totals(b: Builder, vector: SSAValue, likely_lanes: int, counter: Kind) -> SSAValue:
    """Adds the vector to itself, moved up by 1, 2, 4 and so on. A loop serves longer vectors."""
    kind = kind_of(vector)

    def add_moved(totals: SSAValue, distance: SSAValue) -> SSAValue:
        # An index below zero wraps to one past the last lane, which gives 0.
        moved = b(o.Splat(b.resize(distance, kind.bits, signed=False), mask=None), kind)
        return b(
            o.Add(totals, o.Permute(totals, o.Sub(b(o.Step(mask=None), kind), moved, mask=None)))
        )

    for step in range(likely_lanes.bit_length() - 1):
        vector = add_moved(vector, b(1 << step, counter))
    if not kind.vector_lanes.scalable:
        return vector
    lanes = b.lane_count(kind.vector_lanes, counter)
    loop = b.insert(vloop.LoopOp([vector, b(likely_lanes, counter)], [vector.type]))
    totals, distance = loop.carried
    with b.inside(loop.body):
        b.insert(vloop.ExitOp(b(o.ULe(lanes, distance)), totals))
        b.insert(vloop.YieldOp(add_moved(totals, distance), b(o.Add(distance, distance))))
    return loop.results[0]
