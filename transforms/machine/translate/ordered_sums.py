"""Sums in order that a target cannot do on a scalable vector, as loops over its lanes."""

from __future__ import annotations

from xdsl.ir import Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i32, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.editing import nested_ops, replace
from vdialects.transforms.target.legality import Legality


def expand_ordered_sums(function: Operation, legality: Legality) -> None:
    for op in list(nested_ops(function)) if legality.has_last_resorts else ():
        if isinstance(op, Primitive) and op.opcode is o.REDUCTIONS[o.FAdd]:
            kind = kind_of(op.inputs[1])
            # Padding makes a fixed vector scalable, where no register holds it as it is.
            may_scale = kind.vector_lanes.scalable or not legality.holds(kind)
            if may_scale and "reassoc" not in op.flags and legality.lacks_half(op):
                _sum_lane_by_lane(op)


def _sum_lane_by_lane(op: Primitive) -> None:
    b, (start, vector) = Builder.before(op), op.inputs
    if op.mask is not None:
        vector = b(o.Select(op.mask, vector, -0.0))
    lanes = b.lane_count(kind_of(vector).vector_lanes, i32)
    loop = b.insert(vloop.ForOp(b(0, i32), lanes, b(1, i32), [start]))
    with b.inside(loop.body):
        lane = b(o.Extract(vector, loop.index), op.kind)
        b.insert(vloop.YieldOp(b(o.FAdd(loop.carried[0], lane, flags=op.flags))))
    replace(op, loop.results)
