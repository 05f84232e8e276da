"""`vector.bitcast`. The bits of a row count from the lowest of its lane 0, as in memory."""

from __future__ import annotations

from functools import reduce

from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, fixed, kind_of
from vdialects.dialects.upstream_types import odd_width_of
from vdialects.transforms.importing.lowering import Lowering, lowers
from vdialects.transforms.importing.values.rows import Position, Rows, Shape, computed, moved


@lowers("vector.bitcast")
def _bitcast(ctx: Lowering, op: Operation) -> Rows:
    b, source, type = ctx.b, ctx.rows(op.operands[0]), op.results[0].type
    shape, element = Shape.of(type), ctx.types.scalar(type)
    odd_widths = odd_width_of(op.operands[0].type), odd_width_of(type)
    old_width, width = odd_widths[0] or source.element.bits, odd_widths[1] or element.bits
    if _in_bits(source.shape, old_width) != _in_bits(shape, width):
        raise CompileError(f"{op.operands[0].type} and {type} do not have rows of the same bits")
    if width == old_width:
        axis = ctx.axes.for_computing(op.results[0])
        return computed(b, shape, axis, lambda at: _as(b, source.row(at, axis), element))
    if (last := len(shape) - 1) != shape.settle(last) and shape.scalable_axis is not None:
        raise CompileError("a bitcast to another width needs its scalable dimension last")
    if any(odd_widths):
        return computed(
            b, shape, None, lambda at: _pieced(b, source, old_width, at, width, element)
        )
    kind = element.with_lanes(shape.dims[last])
    if min(width, old_width) > 1:
        return computed(b, shape, last, lambda at: b.reinterpret(source.row(at, last), kind))
    place = ctx.scratch_for(source.kind(last), kind)

    def through_memory(at: Position) -> SSAValue:
        store = o.StoreMask if source.element.bits == 1 else o.Store
        b.op(store(source.row(at, last), place, object=o.SCRATCH))
        return b((o.LoadMask if kind.is_mask else o.Load)(place, object=o.SCRATCH), kind)

    return computed(b, shape, last, through_memory)


def _in_bits(shape: Shape, width: int) -> tuple[int, *tuple[Lanes, ...]]:
    *rows, lanes = shape.dims or [fixed(1)]
    return len(shape), *rows, lanes.times(width)


def _as(b: Builder, value: SSAValue, element: Kind) -> SSAValue:
    kind = element.with_lanes(kind_of(value).lanes)
    return value if kind is kind_of(value) else b(o.Bitcast(value), kind)


def _pieced(
    b: Builder, source: Rows, old_width: int, at: Position, width: int, element: Kind
) -> SSAValue:
    """An element of the result, from those of the source that it overlaps."""
    first, pieces = at[-1] * width, list[SSAValue]()
    for lane in range(first // old_width, (first + width - 1) // old_width + 1):
        piece = _as(b, source.row(moved(at, len(at) - 1, lane), None), source.element.as_integer)
        if old_width != source.element.bits:
            piece = b(o.And(piece, (1 << old_width) - 1))
        shift = lane * old_width - first
        piece = b(o.LShr(piece, -shift)) if shift < 0 else piece
        piece = b.resize(piece, element.bits, signed=False)
        pieces.append(b(o.Shl(piece, shift)) if shift > 0 else piece)
    return _as(b, reduce(lambda low, high: b(o.Or(low, high)), pieces), element)
