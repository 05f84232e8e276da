"""The code around a vector loop: accumulators start from scalars, and end as scalars."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, i1, kind_of
from vdialects.transforms.vectorize.carried import Reduction

_ANY_ORDER = {"reassoc"}


def start_accumulator(b: Builder, reduction: Reduction, start: SSAValue, lanes: Lanes) -> SSAValue:
    kind = kind_of(start).with_lanes(lanes)
    return b(o.Splat(start) if reduction.identity is None else reduction.identity, kind)


def merge_accumulators(b: Builder, reduction: Reduction, parts: list[SSAValue]) -> SSAValue:
    while len(parts) > 1:
        pairs = zip(parts[::2], parts[1::2], strict=True)
        parts = [b(reduction.combiner(*pair, flags=_ANY_ORDER)) for pair in pairs]
    return parts[0]


def finish(
    b: Builder, reduction: Reduction, start: SSAValue, vector: SSAValue, index: SSAValue
) -> SSAValue:
    """The scalar result. `index` gives the type to count lanes in."""
    combiner, kind = reduction.combiner, kind_of(start)
    if kind is i1 and combiner is o.Or:
        return b(o.AnyLane(vector), i1)
    if kind is i1 and combiner is o.And:
        return b(o.Not(b(o.AnyLane(b(o.Not(vector))), i1)))
    if combiner in o.REDUCTIONS:
        return b(o.REDUCTIONS[combiner](start, vector, flags=_ANY_ORDER))
    counter = kind_of(index)
    lanes = b.lane_count(kind_of(vector).vector_lanes, counter)
    loop = b.insert(vloop.ForOp(b(0, counter), lanes, b(1, counter), [start]))
    with b.inside(loop.body):
        lane = b(o.Extract(vector, loop.index), kind)
        b.insert(vloop.YieldOp(b(combiner(loop.carried[0], lane))))
    return loop.results[0]
