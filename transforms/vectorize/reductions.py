"""The code around a vector loop: accumulators start from scalars, and end as scalars."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, fixed, i1, integer, kind_of, scalable
from vdialects.transforms.machine.lane_by_lane import lanes_of
from vdialects.transforms.machine.vector_types.halves import halves
from vdialects.transforms.targets.target import DotShape
from vdialects.transforms.vectorize.carried import Reduction
from vdialects.transforms.vectorize.choices import Choice, finish_choice
from vdialects.transforms.vectorize.legality import Candidate

_ANY_ORDER = {"reassoc"}


def start_accumulators(
    b: Builder, candidate: Candidate, scalars: Sequence[SSAValue], lanes: Lanes
) -> list[SSAValue]:
    values = list(scalars)
    for position, kind in candidate.accumulators.items():
        vector = kind_of(scalars[position]).with_lanes(lanes)
        if isinstance(kind, Choice) or kind.identity is None:
            values[position] = b(o.Splat(scalars[position]), vector)
        else:
            values[position] = b(kind.identity, _sums(kind.dot, lanes) if kind.dot else vector)
    return candidate.packing.start_accumulators(b, values) if candidate.packing else values


def _sums(dot: DotShape, lanes: Lanes) -> Kind:
    if dot.lanes_per_sum is None:
        return integer(dot.sum_bits)
    count = max(lanes.minimum // dot.lanes_per_sum, 1)
    return integer(dot.sum_bits).with_lanes((scalable if lanes.scalable else fixed)(count))


def finish_accumulators(
    b: Builder, candidate: Candidate, scalars: Sequence[SSAValue], lanes: Sequence[SSAValue]
) -> list[SSAValue]:
    """`scalars` are the carried values before the loop, and `lanes` those after it."""
    if candidate.packing:
        lanes = candidate.packing.separate_accumulators(b, scalars, lanes)
    values = dict(enumerate(lanes))
    for position, kind in candidate.accumulators.items():
        if isinstance(kind, Reduction):
            values[position] = _finish(
                b, kind, scalars[position], lanes[position], candidate.loop.index
            )
        elif position == kind.when:
            values |= finish_choice(b, kind, scalars, lanes)
    return list(values.values())


def merge_accumulators(b: Builder, reduction: Reduction, parts: list[SSAValue]) -> SSAValue:
    while len(parts) > 1:
        pairs, odd = zip(parts[::2], parts[1::2]), parts[len(parts) & ~1 :]
        parts = [*(b(reduction.combiner(*pair, flags=_ANY_ORDER)) for pair in pairs), *odd]
    return parts[0]


def _finish(
    b: Builder, reduction: Reduction, start: SSAValue, vector: SSAValue, index: SSAValue
) -> SSAValue:
    """The scalar result. `index` gives the type to count lanes in."""
    combiner, kind = reduction.combiner, kind_of(start)
    if reduction.dot is not None:
        zero = b(0, kind_of(vector).element)
        total = b(o.REDUCTIONS[o.Add](zero, vector)) if kind_of(vector).is_vector else vector
        return b(o.Add(start, b.resize(total, kind.bits, signed=False)))
    if kind is i1 and combiner is o.Or:
        return b(o.AnyLane(vector), i1)
    if kind is i1 and combiner is o.And:
        return b(o.Not(b(o.AnyLane(b(o.Not(vector))), i1)))
    if combiner in o.REDUCTIONS:
        return b(o.REDUCTIONS[combiner](start, vector, flags=_ANY_ORDER))
    counter = kind_of(index)
    while not kind_of(vector).vector_lanes.scalable and kind_of(vector).minimum_bits > 128:
        vector = b(combiner(*halves(b, vector)))
    if kind_of(vector).lanes in (fixed(2), fixed(4)):
        return b(combiner(start, merge_accumulators(b, reduction, lanes_of(b, vector))))
    lanes = b.lane_count(kind_of(vector).vector_lanes, counter)
    if kind.bits >= 16 and kind_of(vector).vector_lanes.scalable:
        total = b(o.Extract(_fold_in_halves(b, combiner, vector, lanes), b(0, counter)), kind)
        return b(combiner(start, total))
    loop = b.insert(vloop.ForOp(b(0, counter), lanes, b(1, counter), [start]))
    with b.inside(loop.body):
        lane = b(o.Extract(vector, loop.index), kind)
        b.insert(vloop.YieldOp(b(combiner(loop.carried[0], lane))))
    return loop.results[0]


def _fold_in_halves(b: Builder, combiner: o.Opcode, vector: SSAValue, lanes: SSAValue) -> SSAValue:
    """Combines each lane with the one half of the lanes away, then a quarter, and so on."""
    numbers = kind_of(vector).as_integer
    loop = b.insert(vloop.LoopOp([vector, lanes], [vector.type]))
    totals, span = loop.carried
    with b.inside(loop.body):
        half = b(o.LShr(span, 1))
        b.insert(vloop.ExitOp(b(o.Eq(half, 0)), totals))
        distance = b(o.Splat(b.resize(half, numbers.bits, signed=False)), numbers)
        others = b(o.Permute(totals, b(o.Xor(b(o.Step(), numbers), distance))))
        b.insert(vloop.YieldOp(b(combiner(totals, others)), half))
    return loop.results[0]
