"""The ops of the `vector` dialect that make vectors and masks, or move their elements."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from math import prod

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, fixed, i1, i32, kind_of, scalable
from vdialects.transforms.importing.lowering import Lowering, Value, lowers, only_block
from vdialects.transforms.importing.rules import vector_accesses, vector_reductions
from vdialects.transforms.importing.values.axes import is_elementwise
from vdialects.transforms.importing.values.properties import numbers, required
from vdialects.transforms.importing.values.rows import (
    Axis,
    Position,
    Rows,
    Shape,
    by_elements,
    chosen,
    computed,
    filled,
    moved,
    of_elements,
    reindexed,
    stored,
)
from vdialects.transforms.importing.values.views import Index


def _result_shape(op: Operation) -> Shape:
    return Shape.of(op.results[0].type)


def _require(holds: bool) -> None:
    if not holds:
        raise CompileError("the shapes of these vectors do not go together")


def _flat_index(at: Position, shape: Shape) -> int:
    return reduce(lambda flat, pair: flat * pair[1] + pair[0], zip(at, shape.sizes), 0)


def _position(flat: int, shape: Shape) -> Position:
    sizes = shape.sizes
    return tuple(flat // prod(sizes[d + 1 :]) % size for d, size in enumerate(sizes))


@lowers("vector.vscale")
def _vscale(ctx: Lowering, op: Operation) -> SSAValue:
    return ctx.b(o.VScale(), ctx.types.index)


@lowers("vector.step")
def _step(ctx: Lowering, op: Operation) -> SSAValue:
    return ctx.b(o.Step(), ctx.result_kind(op))


@lowers("vector.fma")
def _fma(ctx: Lowering, op: Operation) -> SSAValue:
    return ctx.b(o.Fma(*ctx.all(op.operands)))


@lowers("vector.from_elements")
def _from_elements(ctx: Lowering, op: Operation) -> Rows:
    shape, scalars = _result_shape(op), ctx.all(op.operands)
    _require(len(scalars) == prod(shape.sizes) and shape.scalable_axis is None)
    element = ctx.types.scalar(op.results[0].type)
    return of_elements(ctx.b, shape, element, lambda at: scalars[_flat_index(at, shape)])


@lowers("vector.to_elements")
def _to_elements(ctx: Lowering, op: Operation) -> list[SSAValue]:
    return [*ctx.rows(op.operands[0]).parts(None).values()]


# Masks


def _corner_mask(b: Builder, shape: Shape, bounds: Sequence[SSAValue], index: Kind) -> Rows:
    """True where each index is below its bound."""
    _require(len(bounds) == max(len(shape), 1))

    def row(at: Position, axis: Axis) -> SSAValue:
        tests = (o.SLt(n, bounds[d]) for d, n in enumerate(at or (0,)) if d != axis)
        inside = reduce(lambda left, right: b(o.And(left, right)), map(b, tests), b(True, i1))
        if axis is None:
            return inside
        count = b(o.Select(inside, o.SMax(bounds[axis], 0), 0))
        return vector_accesses.first_lanes(b, count, shape.dims[axis], index)

    return Rows(shape, i1, row)


@lowers("vector.create_mask")
def _create_mask(ctx: Lowering, op: Operation) -> Rows:
    return _corner_mask(ctx.b, _result_shape(op), ctx.all(op.operands), ctx.types.index)


@lowers("vector.constant_mask")
def _constant_mask(ctx: Lowering, op: Operation) -> Rows:
    b, shape, index, sizes = (
        ctx.b,
        _result_shape(op),
        ctx.types.index,
        numbers(op, "mask_dim_sizes"),
    )

    def bound(size: int, dim: Lanes | None) -> SSAValue:
        return b.lane_count(dim, index) if dim and size >= dim.minimum else b(size, index)

    _require(len(sizes) == max(len(shape), 1))
    return _corner_mask(b, shape, [*map(bound, sizes, shape.dims or [None])], index)


@lowers("vector.mask")
def _mask(ctx: Lowering, op: Operation) -> list[Value]:
    """An access or a reduction inside looks for the mask itself. Other ops run on all lanes."""
    b, block, mask = ctx.b, only_block(op.regions[0]), ctx.rows(op.operands[0])
    masked, maskable = [*block.ops][:-1], (*vector_accesses.MASKABLE, *vector_reductions.MASKABLE)
    if masked[1:] or not all(it.name in maskable or is_elementwise(it) for it in masked):
        raise CompileError(f"vector.mask cannot mask {' and '.join(it.name for it in masked)}")
    divisors: dict[SSAValue, Value] = {}
    for inner in filter(is_elementwise, masked):
        vector_accesses.checked_masks(ctx, op.operands[:1], _result_shape(inner))
        if inner.name.endswith(("divsi", "divui", "remsi", "remui")):
            divisor, axis = ctx.rows(inner.operands[1]), ctx.axes.for_computing(inner.results[0])
            ones = filled(b, divisor.shape, b(1, divisor.element))
            divisors[inner.operands[1]] = chosen(b, mask, divisor, ones, axis)
    with ctx.rebound(divisors):
        results = [ctx.value(value) for value in ctx.lower_ops(block).operands]
    if len(op.operands) == 1 or any(it.name == "vector.transfer_read" for it in masked):
        return results
    if len(results) != 1 or any(it.name in vector_reductions.MASKABLE for it in masked):
        raise CompileError("this op takes no pass-through value")
    axis = ctx.axes.for_computing(op.results[0])
    return [chosen(b, mask, ctx.as_rows(results[0]), ctx.rows(op.operands[1]), axis)]


# Reshaping


@lowers("vector.broadcast")
def _broadcast(ctx: Lowering, op: Operation) -> Rows:
    source, shape = ctx.rows(op.operands[0]), _result_shape(op)
    added = len(shape) - len(source.shape)
    _require(added >= 0)
    same = [dim is shape.dims[added + d] for d, dim in enumerate(source.shape.dims)]
    _require(all(kept or size == 1 for kept, size in zip(same, source.shape.sizes)))
    picks = [added + d if kept else None for d, kept in enumerate(same)]
    return reindexed(ctx.b, source, shape, picks)


@lowers("vector.transpose")
def _transpose(ctx: Lowering, op: Operation) -> Rows:
    source, order = ctx.rows(op.operands[0]), numbers(op, "permutation")
    _require(sorted(order) == [*range(len(source.shape))])
    picks = [order.index(d) for d in range(len(order))]
    return reindexed(ctx.b, source, source.shape.only(order), picks)


@lowers("vector.shape_cast")
def _shape_cast(ctx: Lowering, op: Operation) -> Rows:
    source, shape = ctx.rows(op.operands[0]), _result_shape(op)

    def spans(shape: Shape) -> list[tuple[Lanes, int]]:
        """Each dimension, and the number of elements that one step along it passes."""
        return [(dim, prod(shape.sizes[d + 1 :])) for d, dim in enumerate(shape.dims)]

    old, new = spans(source.shape), spans(shape)
    _require(prod(source.shape.sizes) == prod(shape.sizes))
    if {span for span in old if span[0].scalable} != {span for span in new if span[0].scalable}:
        raise CompileError(
            "a shape_cast that splits or joins a scalable dimension is not supported"
        )

    def row(at: Position, axis: Axis) -> SSAValue:
        if axis is not None and new[axis] not in old:
            return by_elements(ctx.b, rows, at, axis)
        place = _position(_flat_index(at, shape), source.shape)
        return source.row(place, None if axis is None else old.index(new[axis]))

    rows = Rows(shape, source.element, row)
    return rows


@lowers("vector.shuffle")
def _shuffle(ctx: Lowering, op: Operation) -> Rows:
    (first, second), shape, picks = (
        map(ctx.rows, op.operands),
        _result_shape(op),
        numbers(op, "mask"),
    )
    counts = [each.shape.sizes[0] if each.shape else 1 for each in (first, second)]
    _require(first.shape.dims[1:] == second.shape.dims[1:] and max(picks) < sum(counts))

    def element(at: Position) -> SSAValue:
        pick = max(picks[at[0]], 0)
        source, pick = (first, pick) if pick < counts[0] else (second, pick - counts[0])
        return source.row(moved(at, 0, pick)[: len(source.shape)], None)

    return of_elements(ctx.b, shape, first.element, element)


def _halved_axis(whole: Shape, half: Shape) -> int:
    """The last dimension, in which `whole` is twice as long as `half`."""
    _require(bool(half) and whole.dims == (*half.dims[:-1], half.dims[-1].times(2)))
    return len(half) - 1


@lowers("vector.interleave")
def _interleave(ctx: Lowering, op: Operation) -> Rows:
    b, (even, odd), shape = ctx.b, map(ctx.rows, op.operands), _result_shape(op)
    axis = _halved_axis(shape, even.shape)

    def row(at: Position) -> SSAValue:
        pair = even.row(at, axis), odd.row(at, axis)
        halves = b(o.ZipLow(*pair)), b(o.ZipHigh(*pair))
        return b(o.Concat(*halves), even.element.with_lanes(shape.dims[axis]))

    return computed(b, shape, axis, row)


@lowers("vector.deinterleave")
def _deinterleave(ctx: Lowering, op: Operation) -> list[Rows]:
    b, whole, shape = ctx.b, ctx.rows(op.operands[0]), _result_shape(op)
    axis = _halved_axis(whole.shape, shape)
    kind = whole.element.with_lanes(shape.dims[axis])
    rows = whole.parts(axis).items()
    halves = {at: (b(o.SplitLow(row), kind), b(o.SplitHigh(row), kind)) for at, row in rows}
    return [
        stored(b, shape, axis, {at: b(unzip(*pair)) for at, pair in halves.items()})
        for unzip in (o.UnzipEven, o.UnzipOdd)
    ]


# Parts of vectors


def _first_lane(ctx: Lowering, op: Operation, part: Kind) -> SSAValue:
    """The position of a scalable part grows with vscale."""
    first = required(op, "pos", IntegerAttr).value.data
    _require(part.is_vector and first >= 0)
    return ctx.b.lane_count((scalable if part.vector_lanes.scalable else fixed)(first), i32)


@lowers("vector.scalable.extract")
def _extract_lanes(ctx: Lowering, op: Operation) -> SSAValue:
    kind = ctx.result_kind(op)
    return ctx.b(o.ExtractVector(ctx[op.operands[0]], _first_lane(ctx, op, kind)), kind)


@lowers("vector.scalable.insert")
def _insert_lanes(ctx: Lowering, op: Operation) -> SSAValue:
    part, whole = ctx.all(op.operands)
    return ctx.b(o.InsertVector(whole, part, _first_lane(ctx, op, kind_of(part))))


def _part(b: Builder, whole: Rows, start: Sequence[int], shape: Shape) -> Rows:
    """The part that runs along the last dimensions of `whole`."""
    dropped = len(whole.shape) - len(shape)
    _require(dropped >= 0 and len(start) <= len(whole.shape))
    picks = [None] * dropped + [*range(len(shape))]
    return reindexed(b, whole, shape, picks, [*start, *[0] * (len(picks) - len(start))])


def _replace_part(b: Builder, whole: Rows, start: Sequence[int], part: Rows) -> Rows:
    _require(_part(b, whole, start, part.shape).element is part.element)
    shape, dropped = whole.shape, len(whole.shape) - len(part.shape)
    start, axis = [*start, *[0] * (len(shape) - len(start))], shape.natural_axis
    parts = whole.parts(axis)
    own = axis - dropped if axis is not None and axis >= dropped else None
    for at, row in part.parts(own).items():
        place = tuple(first + n for first, n in zip(start, (0,) * dropped + at))
        if axis is None or part.shape.lanes(own) is shape.dims[axis]:
            parts[place] = row
        else:
            insert, line = o.Insert if own is None else o.InsertVector, moved(place, axis, 0)
            parts[line] = b(insert(parts[line], row, b(place[axis], i32)))
    return stored(b, shape, axis, parts)


def _is_lane(whole: Rows, position: Sequence[Index]) -> bool:
    """Whether only the last index of an element is dynamic, and names a lane."""
    is_element = len(position) == len(whole.shape) and whole.shape.passing_axis == len(position) - 1
    return is_element and all(isinstance(n, int) for n in position[:-1])


def _candidates(
    b: Builder, whole: Rows, position: Sequence[Index]
) -> list[tuple[Position, SSAValue]]:
    """Each place that a dynamic position can be, and whether it is."""
    _require(len(position) <= len(whole.shape))
    dynamic = [d for d, n in enumerate(position) if not isinstance(n, int)]
    found: list[tuple[Position, SSAValue]] = []
    for values in whole.shape.only(dynamic).positions(None):
        known = dict(zip(dynamic, values))
        tests = (b(o.Eq(position[d], n)) for d, n in known.items())
        place = tuple(n if isinstance(n, int) else known[d] for d, n in enumerate(position))
        found.append((place, reduce(lambda left, right: b(o.And(left, right)), tests)))
    return found


def _either(b: Builder, condition: SSAValue, taken: Rows, other: Rows) -> Rows:
    return chosen(b, filled(b, taken.shape, condition), taken, other, taken.shape.natural_axis)


def _static(position: Sequence[Index]) -> list[int]:
    return [n for n in position if isinstance(n, int)]


@lowers("vector.extract")
def _extract(ctx: Lowering, op: Operation) -> Value:
    b, whole, shape = ctx.b, ctx.rows(op.operands[0]), _result_shape(op)
    position = ctx.mixed(numbers(op, "static_position"), op.operands[1:])
    _require(shape.dims == whole.shape.dims[len(position) :])
    if len(static := _static(position)) == len(position):
        return _part(b, whole, static, shape)
    if _is_lane(whole, position):
        line = _part(b, whole, static, whole.shape.only([-1]))
        return b(o.Extract(line.row((0,), 0), position[-1]), whole.element)
    choices = [(test, _part(b, whole, at, shape)) for at, test in _candidates(b, whole, position)]
    return reduce(lambda other, choice: _either(b, *choice, other), choices[1:], choices[0][1])


@lowers("vector.insert")
def _insert(ctx: Lowering, op: Operation) -> Rows:
    b, part, whole = ctx.b, ctx.rows(op.operands[0]), ctx.rows(op.operands[1])
    position = ctx.mixed(numbers(op, "static_position"), op.operands[2:])
    _require(part.shape.dims == whole.shape.dims[len(position) :])
    if len(static := _static(position)) == len(position):
        return _replace_part(b, whole, static, part)
    if _is_lane(whole, position):
        line = _part(b, whole, static, whole.shape.only([-1]))
        changed = b(o.Insert(line.row((0,), 0), part.scalar, position[-1]))
        return _replace_part(b, whole, static, ctx.as_rows(changed))
    for at, test in _candidates(b, whole, position):
        whole = _replace_part(b, whole, at, _either(b, test, part, _part(b, whole, at, part.shape)))
    return whole


def _offsets(op: Operation) -> list[int]:
    if any(stride != 1 for stride in numbers(op, "strides")):
        raise CompileError(f"the strides of {op.name} must be 1")
    return numbers(op, "offsets")


@lowers("vector.extract_strided_slice")
def _extract_slice(ctx: Lowering, op: Operation) -> Rows:
    return _part(ctx.b, ctx.rows(op.operands[0]), _offsets(op), _result_shape(op))


@lowers("vector.insert_strided_slice")
def _insert_slice(ctx: Lowering, op: Operation) -> Rows:
    part, whole = map(ctx.rows, op.operands)
    return _replace_part(ctx.b, whole, _offsets(op), part)
