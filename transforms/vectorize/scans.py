"""The running totals of a vector's lanes."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of

COMBINERS = (o.Add, o.Xor, o.Or, o.And, o.SMin, o.SMax, o.UMin, o.UMax)
_STARTS_FROM_ZERO = (o.Add, o.Xor, o.Or, o.UMax)


def running_totals(
    b: Builder, combiner: o.Opcode, vector: SSAValue, likely_lanes: int, counter: Kind
) -> SSAValue:
    """Combines the vector with itself, moved up by 1, 2, 4 and so on. A loop serves longer ones."""
    kind = kind_of(vector)
    if kind.bits < 16:
        # Byte lanes could not name each other in the longest vectors.
        wide = b.resize(vector, 16, signed=combiner.reads_as == "signed")
        return b(o.Trunc(running_totals(b, combiner, wide, likely_lanes, counter)), kind)

    def add_moved(totals: SSAValue, distance: SSAValue) -> SSAValue:
        # An index below zero wraps to one past the last lane, which gives 0. The other combiners
        # take lane 0 again, which changes nothing.
        moved = b(o.Splat(b.resize(distance, kind.bits, signed=False), mask=None), kind)
        subtract = o.Sub if combiner in _STARTS_FROM_ZERO else o.USubSat
        sources = subtract(b(o.Step(mask=None), kind), moved, mask=None)
        return b(combiner(totals, o.Permute(totals, sources)))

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
