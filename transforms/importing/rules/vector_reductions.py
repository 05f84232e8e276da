"""Reductions, scans and products of upstream vectors. Each folds its terms in order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, i32, kind_of
from vdialects.transforms.importing.loops import Range, loop_nest
from vdialects.transforms.importing.lowering import Lowering, lowers
from vdialects.transforms.importing.rules.combiners import combiner_named, neutral
from vdialects.transforms.importing.rules.from_arith import convert, flags_of
from vdialects.transforms.importing.rules.matrix_products import contract_by_tiles
from vdialects.transforms.importing.rules.vector_accesses import all_of, checked_masks, masks_around
from vdialects.transforms.importing.values.properties import (
    dimensions,
    enumerator,
    maps,
    numbers,
    required,
)
from vdialects.transforms.importing.values.rows import (
    Axis,
    Position,
    Rows,
    Shape,
    filled,
    for_each_lane,
    moved,
    reindexed,
    stored,
)
from vdialects.transforms.importing.values.tiles import tiling_of

MASKABLE = ("vector.reduction", "vector.multi_reduction", "vector.outerproduct", "vector.contract")


def _combiner(op: Operation, element: Kind) -> o.Opcode:
    return combiner_named(enumerator(op, "kind") or "add", element)


def _fold(
    ctx: Lowering,
    op: Operation,
    factors: Sequence[Rows],
    start: Rows,
    kept: Sequence[int],
    axis: Axis,
) -> Rows:
    """Folds the product of `factors` over all but the `kept` dimensions, which are `start`'s."""
    b, shape, flags = ctx.b, factors[0].shape, flags_of(op)
    if start.shape != shape.only(kept) or any(
        each.element is not start.element for each in factors
    ):
        raise CompileError(f"the accumulator of {op.name} does not go with its other operands")
    combiner, masks = _combiner(op, start.element), checked_masks(ctx, masks_around(op), shape)
    own = kept.index(axis) if axis is not None and axis in kept else None
    totals = start.parts(own)
    for at in shape.positions(axis):
        place, rows = tuple(at[d] for d in kept), [each.row(at, axis) for each in factors]
        total, mask = totals[place], all_of(b, [each.row(at, axis) for each in masks])
        if own is None and axis is not None:
            totals[place] = _across_lanes(ctx, combiner, total, _product(b, rows), mask, flags)
            continue
        if combiner is o.FAdd and len(rows) == 2:
            new = b(o.Fma(*rows, total))
        else:
            new = b(combiner(total, _product(b, rows), flags=flags))
        totals[place] = b(o.Select(mask, new, total)) if mask else new
    return stored(b, start.shape, own, totals)


def _product(b: Builder, factors: Sequence[SSAValue]) -> SSAValue:
    times = o.FMul if kind_of(factors[0]).is_float else o.Mul
    return b(times(*factors)) if len(factors) == 2 else factors[0]


def _across_lanes(
    ctx: Lowering,
    combiner: o.Opcode,
    start: SSAValue,
    row: SSAValue,
    mask: SSAValue | None,
    flags: frozenset[str],
) -> SSAValue:
    b = ctx.b
    if combiner in o.REDUCTIONS:
        return b(o.REDUCTIONS[combiner](start, row, mask=mask, flags=flags))
    if mask is not None:
        row = b(o.Select(mask, row, neutral(b, combiner, kind_of(row))))
    return for_each_lane(
        b, [row], start, lambda total, _, x: b(combiner(total, *x, flags=flags)), ctx.types.index
    )


@lowers("vector.reduction")
def _reduction(ctx: Lowering, op: Operation) -> Rows:
    b, (source, *given) = ctx.b, map(ctx.rows, op.operands)
    kind = source.element
    start = given[0] if given else ctx.as_rows(neutral(b, _combiner(op, kind), kind))
    return _fold(ctx, op, [source], start, [], source.shape.natural_axis)


@lowers("vector.multi_reduction")
def _multi_reduction(ctx: Lowering, op: Operation) -> Rows:
    source, start = map(ctx.rows, op.operands)
    kept = [d for d in range(len(source.shape)) if d not in numbers(op, "reduction_dims")]
    return _fold(ctx, op, [source], start, kept, ctx.axes.for_computing(op.operands[0]))


@lowers("vector.scan")
def _scan(ctx: Lowering, op: Operation) -> list[Rows]:
    """An inclusive scan ignores its start. The second result is the last step of the first."""
    b, (source, start) = ctx.b, map(ctx.rows, op.operands)
    shape, along = source.shape, required(op, "reduction_dim", IntegerAttr).value.data
    kept = [d for d in range(len(shape)) if d != along]
    if len(kept) == len(shape) or (start.shape, start.element) != (
        shape.only(kept),
        source.element,
    ):
        raise CompileError("vector.scan needs a start that has all but the scanned dimension")
    combiner, axis = _combiner(op, source.element), shape.natural_axis
    is_inclusive = bool(required(op, "inclusive", IntegerAttr).value.data)
    starts, parts = reindexed(b, start, shape, kept), dict[Position, SSAValue]()
    for at in shape.positions(axis):
        if axis == along:
            row = source.row(at, axis)
            row = row if is_inclusive else b(o.SlideIn(row, starts.row(at, None)))
            parts[at] = _scan_lanes(ctx, combiner, row)
        elif at[along] == 0:
            parts[at] = (source if is_inclusive else starts).row(at, axis)
        else:
            before = moved(at, along, at[along] - 1)
            parts[at] = b(combiner(parts[before], source.row(at if is_inclusive else before, axis)))
    scanned = stored(b, shape, axis, parts)
    if axis == along:
        last = b(o.Sub(b.lane_count(shape.dims[along], i32), 1))
        ends = {at: b(o.Extract(row, last), source.element) for at, row in parts.items()}
        ends = {tuple(at[d] for d in kept): end for at, end in ends.items()}
        return [scanned, stored(b, start.shape, None, ends)]
    picks = [None if d == along else kept.index(d) for d in range(len(shape))]
    corner = moved((0,) * len(shape), along, shape.sizes[along] - 1)
    return [scanned, reindexed(b, scanned, start.shape, picks, corner)]


def _scan_lanes(ctx: Lowering, combiner: o.Opcode, row: SSAValue) -> SSAValue:
    """Doubles the distance at each step, unless rounding fixes the order."""
    b, kind, index = ctx.b, kind_of(row), ctx.types.index
    count = kind.vector_lanes.minimum
    if not kind.vector_lanes.scalable and kind.is_integer:
        for distance in (1 << step for step in range((count - 1).bit_length())):
            earlier = o.Splice(neutral(b, combiner, kind), row, b(count - distance, i32))
            row = b(combiner(earlier, row))
        return row

    def step(at: Sequence[SSAValue], carried: Sequence[SSAValue]) -> list[SSAValue]:
        total = b(combiner(carried[0], b(o.Extract(row, at[0]), kind.element)))
        return [total, b(o.Insert(carried[1], total, at[0]))]

    rest = Range(b(o.Sub(b.lane_count(kind.vector_lanes, index), 1)), start=1)
    return loop_nest(ctx, [rest], [b(o.Extract(row, b(0, i32)), kind.element), row], step)[1]


@lowers("vector.outerproduct")
def _outer_product(ctx: Lowering, op: Operation) -> Rows:
    b, (left, right, *given), shape = (
        ctx.b,
        map(ctx.rows, op.operands),
        Shape.of(op.results[0].type),
    )
    if (
        len(left.shape) != 1
        or len(right.shape) > 1
        or shape.dims != left.shape.dims + right.shape.dims
    ):
        raise CompileError("an outer product takes a vector, and a vector or a scalar")
    factors = [reindexed(b, left, shape, [0]), reindexed(b, right, shape, [1] * len(right.shape))]
    # Any product that is folded into the identity stays as it is.
    kind = left.element
    start = given[0] if given else filled(b, shape, neutral(b, _combiner(op, kind), kind))
    return _fold(ctx, op, factors, start, range(len(shape)), shape.natural_axis)


@lowers("vector.contract")
def _contract(ctx: Lowering, op: Operation) -> Rows:
    if tiling := tiling_of(op, ctx.axes.matrices):
        return contract_by_tiles(ctx, tiling, ctx.rows(op.operands[2]))
    b, operands, picks = ctx.b, [*map(ctx.rows, op.operands)], [*map(dimensions, maps(op))]
    sizes = {d: dim for own, rows in zip(picks, operands) for d, dim in zip(own, rows.shape.dims)}
    if [*map(len, picks)] != [len(rows.shape) for rows in operands] or {*sizes} != {
        *range(len(sizes))
    }:
        raise CompileError("the indexing maps do not agree with the operands")
    shape, start = Shape(tuple(sizes[d] for d in range(len(sizes)))), operands[2]
    kept = [d for d in picks[2] if d is not None]

    def widened(rows: Rows) -> Rows:
        def row(at: tuple[int, ...], axis: Axis) -> SSAValue:
            return convert(b, rows.row(at, axis), wide.kind(axis))

        wide = replace(rows, element=start.element, row=row)
        return wide

    factors = [reindexed(b, widened(rows), shape, own) for rows, own in zip(operands[:2], picks)]
    own = ctx.axes.for_computing(op.results[0])
    axis = shape.natural_axis if own is None else shape.settle(kept[own])
    return _fold(ctx, op, factors, start, kept, axis)
