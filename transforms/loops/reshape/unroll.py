"""Loops that do several iterations, or several whole vectors, at a time."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import Access, accesses_of, affine_in
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops.surgery import clone_op, copy_body
from vdialects.transforms.rewriting.editing import nested_ops, replace

_SHORT_TRIPS, _RECORD_TRIPS, _UNROLLED_OPS = 5, 8, 256


def _whole_range(b: Builder, loop: vloop.CountedLoop, stride: SSAValue) -> SSAValue:
    """Where the last whole stride ends. The stride is a power of two."""
    return b(o.Add(loop.start, o.And(o.Sub(loop.end, loop.start), o.Neg(stride))))


def unroll_if_short(loop: vloop.ForOp) -> bool:
    """Replaces a canonical loop of a few trips with copies of its body.

    Its own lanes would be mostly idle, and a loop around it becomes the one to vectorize.
    """
    trips, size = constant_of(loop.end), sum(1 for _ in nested_ops(loop))
    if not trips or trips < 0 or loop.exits or trips * size > _UNROLLED_OPS:
        return False
    if trips > _SHORT_TRIPS and not (trips <= _RECORD_TRIPS and _walks_records(loop, trips)):
        return False
    b, carried = Builder.before(loop), loop.inits
    for trip in range(trips):
        carried = copy_body(b, loop, (b(trip, kind_of(loop.index)), *carried))
    replace(loop, carried)
    return True


def _walks_records(loop: vloop.ForOp, fields: int) -> bool:
    """Whether it goes through the fields of records that the loop around it goes through."""
    outer = loop.parent_op()
    if not isinstance(outer, vloop.ForOp) or loop.carried:
        return False

    def is_field(access: Access) -> bool:
        around = access.affine and affine_in(outer, access.affine.base)
        if not around or access.stride not in (0, access.size):
            return False
        step = around.stride.constant
        return step == fields * access.stride != 0 or (step == 0 and not access.writes)

    return all(map(is_field, accesses_of(loop, Polynomials())))


def unroll_scalar(
    b: Builder, loop: vloop.ForOp, factor: int, inits: Sequence[SSAValue]
) -> vloop.ForOp:
    """A loop for as much of the range of `loop`, which counts in ones, as `factor` divides."""
    stride = b(factor, kind_of(loop.index))
    unrolled = b.insert(vloop.ForOp(loop.start, _whole_range(b, loop, stride), stride, inits))
    carried: Sequence[SSAValue] = unrolled.carried
    with b.inside(unrolled.body):
        for part in range(factor):
            carried = copy_body(b, loop, (b(o.Add(unrolled.index, part)), *carried))
        b.insert(vloop.YieldOp(*carried))
    return unrolled


def unroll_vectors(
    b: Builder,
    loop: vloop.VectorLoopOp,
    factor: int,
    accumulators: Collection[int],
    inits: Sequence[SSAValue],
    further_inits: Sequence[SSAValue],
) -> tuple[vloop.ForOp, list[list[SSAValue]]]:
    """A loop for as much of the range as `factor` whole vectors at a time cover, and its results.

    Each op is repeated before the next begins, as if the vectors were one long one. Each part has
    its own accumulators, which start from `further_inits` after the first. Any other carried value
    passes from part to part, so its next value must be computed no later than its first use.
    """
    kind = kind_of(loop.index)
    lanes = b.lane_count(loop.lanes, kind)
    stride, all_lanes = b(o.Mul(lanes, factor)), b(-1, kind_of(loop.active))
    copies = [factor if position in accumulators else 1 for position in range(len(inits))]
    starts = [
        further if part else init
        for init, further, count in zip(inits, further_inits, copies)
        for part in range(count)
    ]
    unrolled = b.insert(vloop.ForOp(loop.start, _whole_range(b, loop, stride), stride, starts))
    arguments, following = _grouped(unrolled.carried, copies), loop.terminator.values
    with b.inside(unrolled.body):
        indices = [b(o.Add(unrolled.index, o.Mul(lanes, part))) for part in range(factor)]
        parts: list[dict[SSAValue, SSAValue]] = [
            {loop.index: index, loop.count: lanes, loop.active: all_lanes} for index in indices
        ]
        for carried, own in zip(loop.carried, arguments):
            for mapping, argument in zip(parts, own):
                mapping[carried] = argument
        chained: dict[SSAValue, SSAValue] = {
            c: v for c, v, count in zip(loop.carried, following, copies) if count < factor
        }
        for op in ops_of(loop.body)[:-1]:
            for previous, mapping in zip((None, *parts), parts):
                for carried in op.operands if previous else ():
                    if previous and carried in chained:
                        mapping[carried] = previous.get(chained[carried], chained[carried])
                clone_op(b, op, mapping)
        results = (
            mapping.get(value, value)
            for value, count in zip(following, copies)
            for mapping in parts[-count:]
        )
        b.insert(vloop.YieldOp(*results))
    return unrolled, _grouped(unrolled.results, copies)


def _grouped(values: Sequence[SSAValue], sizes: Sequence[int]) -> list[list[SSAValue]]:
    remaining = iter(values)
    return [[next(remaining) for _ in range(size)] for size in sizes]
