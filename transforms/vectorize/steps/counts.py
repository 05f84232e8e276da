"""Copies of a vector loop for which the plan, not the target, says how many lanes are active."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.loops.surgery import Values, build_if, copy_body


def _trip(
    b: Builder, loop: vloop.VectorLoopOp, index: SSAValue, count: SSAValue, carried: Values
) -> Values:
    active = b(o.LaneMask(0, count), kind_of(loop.active))
    return copy_body(b, loop, (index, count, active, *carried))


def run_last(b: Builder, loop: vloop.VectorLoopOp, start: SSAValue, inits: Values) -> Values:
    """`start` is after the last whole vector of a range from 0."""
    count = b(o.And(loop.end, loop.lanes.minimum - 1))
    runs = b(o.Ne(count, 0))
    return build_if(
        b, runs, lambda: _trip(b, loop, start, count, inits), lambda: inits, inits
    ).results


def run_counted(b: Builder, loop: vloop.VectorLoopOp, start: SSAValue, inits: Values) -> Values:
    """As a plain loop, which leaves a hardware counter to the loops inside it."""
    lanes, left, kind = loop.lanes.minimum, b(o.Sub(loop.end, start)), kind_of(start)
    trips = b(o.Add(o.UDiv(left, lanes), o.UMin(o.URem(left, lanes), 1)))
    plain = b.insert(vloop.ForOp(b(0, kind), trips, b(1, kind), inits))
    with b.inside(plain.body):
        first = b(o.Add(start, o.Mul(plain.index, lanes)))
        count = b(o.UMin(o.Sub(loop.end, first), lanes))
        b.insert(vloop.YieldOp(*_trip(b, loop, first, count, plain.carried)))
    return plain.results


def run_limited(
    b: Builder, loop: vloop.VectorLoopOp, start: SSAValue, inits: Values, most: Expression
) -> Values:
    kind = kind_of(loop.index)
    step = b(o.UMin(b.lane_count(loop.lanes, kind), b(most, kind)))

    def repeat() -> Values:
        limited = b.insert(vloop.LoopOp([start, *inits], loop.result_types))
        index, *carried = limited.carried
        with b.inside(limited.body):
            remaining = b(o.Sub(loop.end, index))
            results = _trip(b, loop, index, b(o.UMin(remaining, step)), carried)
            following = b(o.Add(index, step))
            b.insert(vloop.ExitOp(b(o.ULe(remaining, step)), *results))
            b.insert(vloop.YieldOp(following, *results))
        return limited.results

    return build_if(b, b(o.Ne(loop.end, start)), repeat, lambda: inits, inits).results
