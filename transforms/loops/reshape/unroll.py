"""Scalar loops that do several iterations at a time."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.analysis.accesses import Access, accesses_of, affine_in
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops.surgery import copy_body
from vdialects.transforms.rewriting.editing import nested_ops, replace

_SHORT_TRIPS, _RECORD_TRIPS, _UNROLLED_OPS = 5, 8, 256
_SMALL_TRIPS = 16


def whole_range(b: Builder, start: SSAValue, end: SSAValue, stride: SSAValue) -> SSAValue:
    """Where the last whole stride ends. The stride is a power of two."""
    return b(o.Add(start, o.And(o.Sub(end, start), o.Neg(stride))))


def unroll_if_short(loop: vloop.ForOp, vector_registers: int) -> bool:
    """Replaces a canonical loop of a few trips with copies of its body.

    Its own lanes would be mostly idle, and a loop around it becomes the one to vectorize.
    """
    trips = constant_of(loop.end) or 0
    is_short = trips <= _SHORT_TRIPS or (
        trips <= _RECORD_TRIPS
        and (_walks_records(loop, trips) or _applies_taps(loop, vector_registers > trips))
    )
    if unrolls := is_short and is_small(loop) and vloop.SCHEDULE not in loop.attributes:
        unroll_fully(loop)
    return unrolls


def is_small(loop: vloop.ForOp) -> bool:
    """Whether a canonical loop may be unrolled fully, if that keeps no lanes from it."""
    trips = constant_of(loop.end) or 0
    has_few = 0 < trips <= _SMALL_TRIPS and not loop.exits
    return has_few and trips * sum(1 for _ in nested_ops(loop)) <= _UNROLLED_OPS


def unroll_fully(loop: vloop.ForOp) -> None:
    b, carried = Builder.before(loop), loop.inits
    for trip in range(constant_of(loop.end) or 0):
        carried = copy_body(b, loop, (b(trip, kind_of(loop.index)), *carried))
    replace(loop, carried)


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


def _applies_taps(loop: vloop.ForOp, takes_rows: bool) -> bool:
    """Whether it weighs elements that move on by one with the long loop around it.

    Taps down a column need a pointer each, so their weights must fit in vector registers.
    """
    outer = loop.parent_op()
    if not (isinstance(outer, vloop.ForOp) and loop.carried) or vloop.SCHEDULE in outer.attributes:
        return False

    def step(access: Access) -> float | None:
        around = access.affine and affine_in(outer, access.affine.base)
        bytes = around.stride.constant if around and not access.writes else None
        return bytes and bytes / access.size

    accesses = accesses_of(loop, Polynomials())
    is_long = (constant_of(outer.end) or _SMALL_TRIPS) >= _SMALL_TRIPS
    fits = takes_rows or all(each.stride is not None for each in accesses)
    return is_long and fits and {*map(step, accesses)} - {0} == {1}


def unroll_scalar(
    b: Builder, loop: vloop.ForOp, factor: int, inits: Sequence[SSAValue]
) -> vloop.ForOp:
    """A loop for as much of the range of `loop`, which counts in ones, as `factor` divides."""
    stride = b(factor, kind_of(loop.index))
    unrolled = b.insert(
        vloop.ForOp(loop.start, whole_range(b, loop.start, loop.end, stride), stride, inits)
    )
    carried: Sequence[SSAValue] = unrolled.carried
    with b.inside(unrolled.body):
        for part in range(factor):
            carried = copy_body(b, loop, (b(o.Add(unrolled.index, part)), *carried))
        b.insert(vloop.YieldOp(*carried))
    return unrolled
