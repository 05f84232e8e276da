"""Loads and stores of upstream vectors. Each is a case of a transfer, or a gather or a scatter."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from xdsl.dialects.builtin import AffineMapAttr
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, i1, kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.dialects.upstream_types import element_type_of
from vdialects.transforms.importing.alignment import accessed_view, low_alignment
from vdialects.transforms.importing.lowering import Lowering, lowers
from vdialects.transforms.importing.values.properties import (
    dimensions,
    numbers,
    operand_groups,
    required,
)
from vdialects.transforms.importing.values.rows import (
    Axis,
    Position,
    Rows,
    Shape,
    chosen,
    computed,
    only_if,
    reindexed,
)
from vdialects.transforms.importing.values.views import Index, View, add, multiply

MASKABLE = ("vector.transfer_read", "vector.transfer_write", "vector.gather", "vector.scatter")


def first_lanes(b: Builder, count: SSAValue, lanes: Lanes, index: Kind) -> SSAValue:
    """The bound on the count lets a target use it as its vector length."""
    limited = b(o.UMin(count, b.lane_count(lanes, index)))
    return b(o.LaneMask(b(0, index), limited), i1.with_lanes(lanes))


def masks_around(op: Operation) -> list[SSAValue]:
    """The mask of the `vector.mask` that holds the op, if one does."""
    around = op.parent_op()
    return [around.operands[0]] if around and around.name == "vector.mask" else []


def passthrough_around(op: Operation) -> SSAValue | None:
    around = op.parent_op()
    return around.operands[1] if masks_around(op) and around and around.operands[1:] else None


def checked_masks(ctx: Lowering, masks: Sequence[SSAValue], shape: Shape) -> list[Rows]:
    rows = [*map(ctx.rows, masks)]
    if not shape:
        rows = [reindexed(ctx.b, mask, shape, [None] * len(mask.shape)) for mask in rows]
    if any(mask.element is not i1 or mask.shape != shape for mask in rows):
        raise CompileError("the mask does not have the shape of what it masks")
    return rows


def all_of(b: Builder, conditions: Sequence[SSAValue]) -> SSAValue | None:
    open = [each for each in conditions if not constant_of(each)]
    return reduce(lambda left, right: b(o.And(left, right)), open) if open else None


def _view(
    ctx: Lowering, op: Operation, memory: SSAValue, vector: SSAValue, indices: Sequence[Index]
) -> View:
    view = accessed_view(ctx, op, memory)
    scalars = {*map(element_type_of, (memory.type, vector.type))}
    if len(scalars) != 1 or ctx.types.scalar(vector.type) is i1:
        raise CompileError(f"a {vector.type} cannot be read from or written to a {memory.type}")
    if len(indices) != len(view.sizes):
        raise CompileError(f"this memref needs {len(view.sizes)} indices, not {len(indices)}")
    return view


@dataclass(frozen=True)
class Transfer:
    """A box of a memref, and a vector with the dimensions of that box in their order."""

    ctx: Lowering
    view: View
    corner: Sequence[Index]
    shape: Shape
    along: Sequence[int]
    """The memref's dimension for each of the vector's."""
    overhangs: Sequence[int] = ()
    """The vector's dimensions that may reach out of the memref."""
    masks: Sequence[Rows] = ()

    def read(self, axis: Axis, padding: Rows | None) -> Rows:
        b, kind = self.ctx.b, self.view.element.with_lanes(self.shape.lanes(axis))

        def row(at: Position) -> SSAValue:
            indices, mask = self._locate(at, axis)
            other = [padding.row(at, axis)] if padding and mask else []
            if axis is None:
                return only_if(b, mask, lambda: [self.view.load(b, indices)], other)[0]
            address, stride = self.view.address(b, indices), self._stride(axis)
            load = o.StridedLoad if stride else o.Load
            options = {"passthrough": next(iter(other), None), "align": low_alignment(self.view)}
            return b(load(address, *stride, mask=mask, **options), kind)

        return computed(b, self.shape, axis, row)

    def write(self, value: Rows, axis: Axis) -> None:
        b = self.ctx.b

        def store(at: Position, row: SSAValue) -> None:
            indices, mask = self._locate(at, axis)
            if axis is None:
                only_if(b, mask, lambda: self.view.store(b, row, indices) or ())
            else:
                address, stride = self.view.address(b, indices), self._stride(axis)
                opcode, align = o.StridedStore if stride else o.Store, low_alignment(self.view)
                b.op(opcode(row, address, *stride, mask=mask, align=align))

        for at, row in value.parts(axis).items():
            store(at, row)

    def _stride(self, axis: int) -> list[SSAValue]:
        """The bytes between lanes, unless they are consecutive."""
        b, stride = self.ctx.b, self.view.strides[self.along[axis]]
        size = self.view.element.element_bytes
        return [] if stride == 1 else [b(multiply(b, stride, size), self.ctx.types.index)]

    def _locate(self, at: Position, axis: Axis) -> tuple[list[Index], SSAValue | None]:
        """The indices of a row's first element, and which of its lanes take part."""
        b, index, indices = self.ctx.b, self.ctx.types.index, [*self.corner]
        for dimension, step in zip(self.along, at):
            indices[dimension] = add(b, indices[dimension], step)

        def room(d: int) -> SSAValue:
            return b(o.Sub(b(self.view.sizes[self.along[d]], index), indices[self.along[d]]))

        inside = all_of(b, [b(o.SLt(0, room(d))) for d in self.overhangs if d != axis])
        if axis is not None and self.overhangs:
            lanes = self.shape.dims[axis]
            count = (
                b(o.SMax(room(axis), 0)) if axis in self.overhangs else b.lane_count(lanes, index)
            )
            inside = first_lanes(
                b, b(o.Select(inside, count, 0)) if inside else count, lanes, index
            )
        picked = [mask.row(at, axis) for mask in self.masks]
        return indices, all_of(b, [*picked, inside] if inside else picked)


def plain_transfer(
    ctx: Lowering,
    op: Operation,
    memory: SSAValue,
    indices: Sequence[Index],
    vector: SSAValue,
    *masks: SSAValue,
) -> Transfer:
    """Along the last dimensions of the memref, and inside of it."""
    view, shape = _view(ctx, op, memory, vector, indices), Shape.of(vector.type)
    if view.cell is not None:
        if vector.type != view.cell.type:
            raise CompileError(f"an element of {memory.type} is no {vector.type}")
        view, indices = view.of_scalars(ctx.b), [*indices, *[0] * len(view.cell.sizes)]
    if (extra := len(shape) - len(indices)) > 0:
        if set(shape.sizes[:extra]) != {1} or shape.scalable_axis in range(extra):
            raise CompileError(f"{vector.type} has more dimensions than {memory.type}")
        view = replace(
            view, sizes=[*[1] * extra, *view.sizes], strides=[*[1] * extra, *view.strides]
        )
        indices = [*[0] * extra, *indices]
    along = range(len(indices) - len(shape), len(indices))
    return Transfer(ctx, view, indices, shape, along, (), checked_masks(ctx, masks, shape))


@lowers("vector.load")
def _load(ctx: Lowering, op: Operation) -> Rows:
    (memory, *indices), result = op.operands, op.results[0]
    return plain_transfer(ctx, op, memory, ctx.all(indices), result).read(ctx.axes.of(result), None)


@lowers("vector.maskedload")
def _masked_load(ctx: Lowering, op: Operation) -> Rows:
    memory, *indices, mask, other = op.operands
    transfer = plain_transfer(ctx, op, memory, ctx.all(indices), other, mask)
    return transfer.read(ctx.axes.for_computing(op.results[0]), ctx.rows(other))


@lowers("vector.store")
def _store(ctx: Lowering, op: Operation) -> None:
    value, memory, *indices = op.operands
    transfer = plain_transfer(ctx, op, memory, ctx.all(indices), value)
    transfer.write(ctx.rows(value), transfer.shape.natural_axis)


@lowers("vector.maskedstore")
def _masked_store(ctx: Lowering, op: Operation) -> None:
    memory, *indices, mask, value = op.operands
    transfer = plain_transfer(ctx, op, memory, ctx.all(indices), value, mask)
    transfer.write(ctx.rows(value), transfer.shape.natural_axis)


@lowers("vector.expandload", "vector.compressstore")
def _packed(ctx: Lowering, op: Operation) -> SSAValue | None:
    """The lanes that the mask picks lie one after the other in memory."""
    b, index, (memory, *indices, mask, vector) = ctx.b, ctx.types.index, op.operands
    transfer = plain_transfer(ctx, op, memory, ctx.all(indices), vector, mask)
    picks, data = ctx[mask], ctx[vector]
    if len(transfer.shape) != 1:
        raise CompileError(f"{op.name} takes a vector of one dimension")
    front = first_lanes(b, b(o.CountLanes(picks), index), transfer.shape.dims[0], index)
    transfer = replace(transfer, masks=[ctx.as_rows(front)])
    if op.results:
        return b(o.Select(picks, o.Expand(transfer.read(0, None).row((0,), 0), picks), data))
    return transfer.write(ctx.as_rows(b(o.Compress(data, picks))), 0)


def _permuted_transfer(
    ctx: Lowering,
    op: Operation,
    memory: SSAValue,
    indices: Sequence[SSAValue],
    vector: SSAValue,
    masks: Sequence[SSAValue],
) -> tuple[Transfer, list[int]]:
    """Also gives the dimension of `vector` for each of the transfer's. The rest are broadcast."""
    map, shape = required(op, "permutation_map", AffineMapAttr).data, Shape.of(vector.type)
    targets, in_bounds = dimensions(map), numbers(op, "in_bounds")
    corner: list[Index] = [*ctx.all(indices)]
    view = _view(ctx, op, memory, vector, corner)
    if view.cell is not None:
        inner = Shape.of(view.cell.type or vector.type)
        if view.cell.is_complex or not inner or shape.dims[len(targets) :] != inner.dims:
            raise CompileError(f"{vector.type} does not end in the elements of {memory.type}")
        targets += range(len(corner), len(corner) + len(inner))
        view, corner = view.of_scalars(ctx.b), corner + [0] * len(inner)
        in_bounds += [True] * len(inner)
    if not len(targets) == len(in_bounds) == len(shape) or map.num_dims != len(indices):
        raise CompileError("the permutation map and in_bounds must agree with the ranks")
    pairs = sorted((target, d) for d, target in enumerate(targets) if target is not None)
    along, order = [target for target, _ in pairs], [d for _, d in pairs]
    box = shape.only(order)
    overhangs = [k for k, d in enumerate(order) if not in_bounds[d]]
    rows = checked_masks(ctx, [*masks, *masks_around(op)], box)
    return Transfer(ctx, view, corner, box, along, overhangs, rows), order


@lowers("vector.transfer_read")
def _transfer_read(ctx: Lowering, op: Operation) -> Rows:
    b, result, ([memory], indices, [padding], masks) = ctx.b, op.results[0], operand_groups(op, 4)
    transfer, order = _permuted_transfer(ctx, op, memory, indices, result, masks)
    # Upstream may pass poison to a function or store it, which is an error here. Zero may stand in.
    given, axis, rank = ctx.rows(padding), ctx.axes.of(result), len(transfer.shape)
    if not given.shape and producer(given.scalar, o.Undef):
        given = ctx.as_rows(b(0, transfer.view.element))
    outside = reindexed(b, given, transfer.shape, range(rank - len(given.shape), rank))
    box = transfer.read(order.index(axis) if axis in order else None, outside)
    if passed := passthrough_around(op):
        whole = Shape.of(result.type)
        mask = reindexed(b, transfer.masks[-1], whole, order)
        taken = reindexed(b, box, whole, order)
        return chosen(b, mask, taken, ctx.rows(passed), ctx.axes.for_computing(result))
    return reindexed(b, box, Shape.of(result.type), order)


@lowers("vector.transfer_write")
def _transfer_write(ctx: Lowering, op: Operation) -> None:
    [value], [memory], indices, masks = operand_groups(op, 4)
    transfer, order = _permuted_transfer(ctx, op, memory, indices, value, masks)
    rows = ctx.rows(value)
    if len(order) != len(rows.shape):
        raise CompileError("the permutation map of a write cannot broadcast")
    box = reindexed(ctx.b, rows, transfer.shape, [order.index(d) for d in range(len(order))])
    axis = rows.shape.natural_axis
    transfer.write(box, None if axis is None else order.index(axis))


@lowers("vector.gather", "vector.scatter")
def _indexed(ctx: Lowering, op: Operation) -> Rows | None:
    b, (memory, *indices, offsets, mask, vector) = ctx.b, op.operands
    view, values, places = (
        _view(ctx, op, memory, vector, indices),
        ctx.rows(vector),
        ctx.rows(offsets),
    )
    if (
        places.shape != values.shape
        or not places.shape
        or not view.strides
        or view.strides[-1] != 1
    ):
        raise CompileError(f"{op.name} needs an offset for each element, and a last stride of 1")
    masks = checked_masks(ctx, [mask, *masks_around(op)], values.shape)
    base, scale = view.address(b, ctx.all(indices)), view.element.element_bytes
    axis = values.shape.passing_axis
    axis = len(values.shape) - 1 if axis is None else axis

    def access(at: Position) -> SSAValue:
        value, place = values.row(at, axis), places.row(at, axis)
        picked = all_of(b, [each.row(at, axis) for each in masks])
        options = {"scale": scale, "mask": picked, "align": low_alignment(view)}
        if op.results:
            other = value if picked else None
            return b(o.Gather(base, place, passthrough=other, **options), kind_of(value))
        b.op(o.Scatter(value, base, place, **options))
        return value

    rows = computed(b, values.shape, axis, access)
    return rows if op.results else None
