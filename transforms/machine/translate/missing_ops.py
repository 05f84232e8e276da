"""Expands the ops that a target lacks, and whose expansions need structured code."""

from __future__ import annotations

from xdsl.ir import Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i32, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.driver import rewrite
from vdialects.transforms.rewriting.editing import primitives_in, replace
from vdialects.transforms.target.legality import Legality


def expand_missing_ops(function: Operation, legality: Legality) -> None:
    pending = primitives_in(function, o.REDUCTIONS[o.FAdd], *o.EXPANDED_EARLY)
    for op in pending:
        if op.opcode in o.EXPANDED_EARLY and not legality.is_legal(op):
            from vdialects.transforms.expanding.structured import expand_structured

            pending += (new for new in rewrite(op, expand_structured) if new.opcode is op.opcode)
        elif op.opcode in o.COMBINERS and _lacks_ordered_sum(op, legality):
            _sum_lane_by_lane(op)


def _lacks_ordered_sum(op: Primitive, legality: Legality) -> bool:
    kind = kind_of(op.inputs[1])
    # Padding makes a fixed vector scalable, where no register holds it as it is.
    may_scale = kind.vector_lanes.scalable or not legality.holds(kind)
    is_ordered = "reassoc" not in op.flags
    return legality.has_last_resorts and may_scale and is_ordered and legality.lacks_half(op)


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
