"""What the ops of `memref` do with memrefs whose rank is known only at run time."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from xdsl.dialects.builtin import DYNAMIC_INDEX, MemRefType, StridedLayoutAttr
from xdsl.ir import Attribute, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.transforms.importing.loops import Range, for_each_index, loop_nest
from vdialects.transforms.importing.lowering import Lowering, Value
from vdialects.transforms.importing.rules.elements import load_element, store_element
from vdialects.transforms.importing.values.types import is_any_memref, is_memref, is_unranked
from vdialects.transforms.importing.values.unranked import (
    Unranked,
    descriptor_bytes,
    field,
    load_fields,
    store_fields,
)
from vdialects.transforms.importing.values.views import View


def _described(ctx: Lowering, memref: Unranked, type: MemRefType) -> View:
    fields = load_fields(ctx.b, memref.descriptor, ctx.types.descriptor(type))
    return View.described(ctx.types.element(type), ctx.types.layout(type), iter(fields))


def as_ranked(ctx: Lowering, old: SSAValue, rank: int) -> View:
    """A ranked memref keeps its own rank."""
    if not (is_unranked(old.type) and isinstance(memref := ctx.value(old), Unranked)):
        return ctx.view(old)
    layout = StridedLayoutAttr([None] * rank, None)
    return _described(
        ctx, memref, MemRefType(old.type.element_type, [DYNAMIC_INDEX] * rank, layout)
    )


def _require_alike(one: Attribute, other: Attribute) -> None:
    elements = {getattr(type, "element_type", None) for type in (one, other)}
    if len(elements) != 1 or not (is_any_memref(one) and is_any_memref(other)):
        raise CompileError(f"{one} and {other} are no memrefs of one element type")


def cast(ctx: Lowering, old: SSAValue, type: Attribute) -> Value:
    """To or from an unranked memref, or both."""
    _require_alike(old.type, type)
    b, word = ctx.b, ctx.types.pointer.element_bytes
    if isinstance(source := ctx.value(old), Unranked):
        return _described(ctx, source, type) if is_memref(type) else source
    fields = (view := ctx.view(old)).descriptor(b)
    store_fields(b, descriptor := ctx.frame_space(len(fields) * word, word), fields)
    return Unranked(b(len(view.sizes), ctx.types.index), descriptor)


def _from_innermost(ctx: Lowering, rank: SSAValue) -> list[Range]:
    return [Range(rank, ctx.b(o.Sub(rank, 1)), -1)]


def reshaped(ctx: Lowering, source: View, shape: View) -> Unranked:
    """The memory of `source` in row-major order, with the sizes that `shape` holds."""
    b, index = ctx.b, ctx.types.index
    rank = b(shape.sizes[0], index)
    result = Unranked(rank, ctx.frame_space(descriptor_bytes(b, rank), index.element_bytes))
    store_fields(b, result.descriptor, [source.allocation, source.base, b(0, index)])

    def describe(at: Sequence[SSAValue], stride: Sequence[SSAValue]) -> list[SSAValue]:
        size = b.resize(shape.load(b, at), index.bits, signed=True)
        b.op(o.Store(size, field(b, result.descriptor, result.size_field(b, at[0]))))
        b.op(o.Store(stride[0], field(b, result.descriptor, result.stride_field(b, at[0]))))
        return [b(o.Mul(stride[0], size))]

    loop_nest(ctx, _from_innermost(ctx, rank), [b(1, index)], describe)
    return result


def copy(ctx: Lowering, *olds: SSAValue) -> None:
    """From the first to the second. Each element's number is taken apart into its indices."""
    _require_alike(olds[0].type, olds[1].type)
    b, index = ctx.b, ctx.types.index
    pair = [it for it in map(ctx.value, olds) if isinstance(it, Unranked)]
    source, (reading, writing) = pair[0], (_as_line(ctx, old) for old in olds)

    def size_of(dimension: SSAValue) -> SSAValue:
        return source.load(b, source.size_field(b, dimension))

    def next_digit(at: Sequence[SSAValue], carried: Sequence[SSAValue]) -> list[SSAValue]:
        (rest, *offsets), size = carried, size_of(at[0])
        digit = b(o.URem(rest, size))
        steps = (o.Mul(digit, it.load(b, it.stride_field(b, at[0]))) for it in pair)
        return [b(o.UDiv(rest, size)), *(b(o.Add(*sum)) for sum in zip(offsets, steps))]

    def move(number: Sequence[SSAValue]) -> None:
        start = [number[0], b(0, index), b(0, index)]
        _, read, written = loop_nest(ctx, _from_innermost(ctx, source.rank), start, next_digit)
        store_element(ctx, writing, load_element(ctx, reading, [read]), [written])

    count = loop_nest(
        ctx, [Range(source.rank)], [b(1, index)], lambda at, n: [b(o.Mul(*n, size_of(*at)))]
    )
    for_each_index(ctx, count, move)


def _as_line(ctx: Lowering, old: SSAValue) -> View:
    """Its memory from its first element on, in steps of one element."""
    return replace(as_ranked(ctx, old, 0), sizes=[0], strides=[1])
