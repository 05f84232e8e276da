"""Accesses, copies and views."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    AffineMapAttr,
    DenseArrayBase,
    IntegerType,
)
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.primitive import constant_of
from vdialects.dialects.upstream_types import element_type_of
from vdialects.transforms.importing.alignment import accessed_view
from vdialects.transforms.importing.loops import for_each_index
from vdialects.transforms.importing.lowering import Lowering, Value, lowers
from vdialects.transforms.importing.rules import unranked_memrefs
from vdialects.transforms.importing.rules.allocations import bytes_of, heap_block
from vdialects.transforms.importing.rules.elements import load_element, store_element
from vdialects.transforms.importing.values.properties import (
    dimensions,
    numbers,
    operand_groups,
    required,
)
from vdialects.transforms.importing.values.types import (
    is_memref,
    is_unranked,
    ranked_type,
)
from vdialects.transforms.importing.values.unranked import BASE, Unranked
from vdialects.transforms.importing.values.views import (
    Index,
    Layout,
    View,
    multiply,
    product,
    row_major_strides,
)


def _result_layout(ctx: Lowering, op: Operation) -> Layout:
    return ctx.types.layout(ranked_type(op.results[0]))


@lowers("memref.load")
def _load(ctx: Lowering, op: memref.LoadOp) -> Value:
    return load_element(ctx, accessed_view(ctx, op, op.memref), ctx.all(op.indices))


@lowers("memref.store")
def _store(ctx: Lowering, op: memref.StoreOp) -> None:
    store_element(ctx, accessed_view(ctx, op, op.memref), ctx.value(op.value), ctx.all(op.indices))


@lowers("memref.copy")
def _copy(ctx: Lowering, op: Operation) -> None:
    if all(map(is_unranked, op.operand_types)):
        return unranked_memrefs.copy(ctx, *op.operands)
    rank = next((type.get_num_dims() for type in op.operand_types if is_memref(type)), 0)
    source, destination = (unranked_memrefs.as_ranked(ctx, each, rank) for each in op.operands)
    if (source.element, source.cell) != (destination.element, destination.cell) or any(
        isinstance(one, int) and isinstance(other, int) and one != other
        for one, other in zip(source.sizes, destination.sizes)
    ):
        raise CompileError("memref.copy needs two memrefs of one shape and element type")
    # Bufferizing a tiled op leaves a copy of each tile onto itself.
    if source != destination:
        _copy_elements(ctx, source, destination)


def _copy_elements(ctx: Lowering, source: View, destination: View) -> None:
    b = ctx.b
    source, destination = source.of_scalars(b), destination.of_scalars(b)
    for_each_index(ctx, source.sizes, lambda at: destination.store(b, source.load(b, at), at))


@lowers("memref.prefetch")
def _prefetch(ctx: Lowering, op: Operation) -> None:
    """A hint, which is dropped."""


@lowers("memref.dim")
def _dim(ctx: Lowering, op: memref.DimOp) -> SSAValue:
    b, dimension = ctx.b, ctx[op.index]
    if isinstance(source := ctx.value(op.source), Unranked):
        return source.load(b, source.size_field(b, dimension))
    sizes = ctx.view(op.source).sizes
    known = constant_of(dimension)
    if not 0 <= (known or 0) < len(sizes):
        raise CompileError(f"{op.source.type} has no dimension {known or 0}")
    size = b(sizes[known or 0], ctx.types.index)
    if known is None:
        for position, other in enumerate(sizes[1:], 1):
            size = b(o.Select(o.Eq(dimension, position), other, size))
    return size


@lowers("memref.rank")
def _rank(ctx: Lowering, op: Operation) -> SSAValue:
    if isinstance(source := ctx.value(op.operands[0]), Unranked):
        return source.rank
    return ctx.b(len(ctx.view(op.operands[0]).sizes), ctx.types.index)


@lowers("memref.extract_aligned_pointer_as_index")
def _pointer_as_index(ctx: Lowering, op: Operation) -> SSAValue:
    source = ctx.value(op.operands[0])
    base = (
        source.load(ctx.b, BASE) if isinstance(source, Unranked) else ctx.view(op.operands[0]).base
    )
    return ctx.b(o.Bitcast(base), ctx.types.index)


@lowers("memref.extract_strided_metadata")
def _metadata(ctx: Lowering, op: memref.ExtractStridedMetaDataOp) -> Sequence[Value]:
    view = ctx.view(op.source)
    numbers = (ctx.b(n, ctx.types.index) for n in (view.offset, *view.sizes, *view.strides))
    return [replace(view, sizes=(), offset=0, strides=()), *numbers]


@lowers("bufferization.clone")
def _clone(ctx: Lowering, op: Operation) -> View:
    b, source = ctx.b, ctx.view(op.operands[0])
    size = bytes_of(ctx, product(b, source.sizes), source.element, source.cell)
    base, strides = heap_block(ctx, op, size), row_major_strides(b, source.sizes)
    copy = replace(source, base=base, offset=0, strides=strides, allocation=base)
    _copy_elements(ctx, source, copy)
    return _typed(ctx, op, copy, trusts=True)


# Views


def _mixed(
    ctx: Lowering, static: DenseArrayBase[IntegerType], dynamic: Sequence[SSAValue]
) -> list[Index]:
    return ctx.mixed(static.get_values(), dynamic)


def _typed(ctx: Lowering, op: Operation, view: View, *, trusts: bool = False) -> View:
    """`view` with the numbers that the result's type states, which xDSL does not check.

    If it `trusts`, the type may state a number that is otherwise known only at run time.
    """
    layout = _result_layout(ctx, op)
    mismatch = CompileError(f"the result of this {op.name} cannot be {op.results[0].type}")

    def merge(found: Index, stated: int | None, matters: bool = True) -> Index:
        if stated is None:
            return found
        if matters and found != stated and (isinstance(found, int) or not trusts):
            raise mismatch
        return stated

    if not len(view.sizes) == len(view.strides) == len(layout.sizes):
        raise mismatch
    sizes = [merge(*pair) for pair in zip(view.sizes, layout.sizes)]
    strides = [
        merge(found, stated, size != 1)
        for found, stated, size in zip(view.strides, layout.strides, sizes)
    ]
    return replace(view, sizes=sizes, offset=merge(view.offset, layout.offset), strides=strides)


@lowers("memref.cast", "memref.memory_space_cast", "memref.assume_alignment")
def _cast(ctx: Lowering, op: Operation) -> Value:
    if any(map(is_unranked, (*op.operand_types, *op.result_types))):
        return unranked_memrefs.cast(ctx, op.operands[0], op.results[0].type)
    # Going through the operand's type forgets what earlier casts hid: a cast may be in dead code.
    [source] = ctx.unflatten([ranked_type(op.operands[0])], ctx.flatten(op.operands))
    assert isinstance(source, View)
    return _typed(ctx, op, source, trusts=True)


@lowers("vector.type_cast")
def _type_cast(ctx: Lowering, op: Operation) -> Value:
    """Moves dimensions between a memref and its elements."""
    source, types = ctx.view(op.operands[0]), [*map(ranked_type, (*op.operands, *op.results))]
    layouts = [*map(ctx.types.layout, types)]
    sizes = {(*it.sizes, *(it.cell.sizes if it.cell else ())) for it in layouts}
    if not all(it.is_row_major and None not in it.sizes for it in layouts):
        raise CompileError("vector.type_cast needs static sizes and the default layout")
    if len({element_type_of(type) for type in types}) != 1:
        raise CompileError("vector.type_cast cannot change the type of the scalars")
    are_scalable = {bool(it.cell and it.cell.is_scalable) for it in layouts}
    if (
        len(sizes) != 1
        or len(are_scalable) != 1
        or ctx.types.element(types[1]) is not source.element
    ):
        raise CompileError(f"{types[0]} and {types[1]} are not laid out alike")
    return ctx.unflatten(op.result_types, [source.base, source.allocation])[0]


@lowers("memref.transpose")
def _transpose(ctx: Lowering, op: Operation) -> View:
    source, map = ctx.view(op.operands[0]), required(op, "permutation", AffineMapAttr).data
    order = [d for d in dimensions(map) if d is not None]
    if sorted(order) != [*range(len(source.sizes))]:
        raise CompileError("the map must be a permutation of the memref's dimensions")
    sizes, strides = ([each[d] for d in order] for each in (source.sizes, source.strides))
    return _typed(ctx, op, replace(source, sizes=sizes, strides=strides))


@lowers("memref.subview")
def _subview(ctx: Lowering, op: memref.SubviewOp) -> View:
    b, source = ctx.b, ctx.view(op.source)
    sizes = _mixed(ctx, op.static_sizes, op.sizes)
    steps = _mixed(ctx, op.static_strides, op.strides)
    if not len(sizes) == len(steps) == len(source.sizes):
        raise CompileError("a subview needs a size and a stride for each dimension of its source")
    offset = source.element_offset(b, _mixed(ctx, op.static_offsets, op.offsets))
    layout = _result_layout(ctx, op)
    if layout.is_row_major and None in layout.strides:
        # Such strides are worked out from the sizes wherever the memref is passed.
        takes_whole_rows = sizes[1:] == [*source.sizes[1:]] and all(step == 1 for step in steps)
        if not (takes_whole_rows and ctx.types.layout(ranked_type(op.source)).is_row_major):
            raise CompileError("this subview may have gaps, so its type needs a strided layout")
    wanted = layout.sizes
    kept: list[int] = []
    for dimension, size in enumerate(sizes):
        if size != 1 or wanted[len(kept) : len(kept) + 1] == (1,) or len(wanted) == len(sizes):
            kept.append(dimension)
    strides = [multiply(b, source.strides[d], steps[d]) for d in kept]
    view = replace(source, sizes=[sizes[d] for d in kept], offset=offset, strides=strides)
    return _typed(ctx, op, view)


@lowers("memref.reinterpret_cast")
def _reinterpret_cast(ctx: Lowering, op: Operation) -> View:
    [memory], *dynamic = operand_groups(op, 4)
    names = ("static_offsets", "static_sizes", "static_strides")
    offsets, sizes, strides = (ctx.mixed(numbers(op, n), own) for n, own in zip(names, dynamic))
    if len(offsets) != 1:
        raise CompileError("memref.reinterpret_cast takes one offset")
    source = unranked_memrefs.as_ranked(ctx, memory, 0)
    view = replace(source, sizes=sizes, offset=offsets[0], strides=strides)
    return _typed(ctx, op, view)


@lowers("memref.reshape")
def _reshape(ctx: Lowering, op: Operation) -> Value:
    b, shape = ctx.b, ctx.view(op.operands[1])
    source = replace(unranked_memrefs.as_ranked(ctx, op.operands[0], 0), offset=0)
    misfit = CompileError("memref.reshape needs default layouts, and a size for each dimension")
    ranked = (it for it in (op.operands[0].type, op.results[0].type) if is_memref(it))
    if not all(ctx.types.layout(it).is_row_major for it in ranked) or not shape.element.is_integer:
        raise misfit
    if len(shape.sizes) == 1 and is_unranked(op.results[0].type):
        return unranked_memrefs.reshaped(ctx, source, shape)
    if [*shape.sizes] != [len((layout := _result_layout(ctx, op)).sizes)]:
        raise misfit
    sizes = [
        b.resize(shape.load(b, [d]), ctx.types.index.bits, signed=True) if size is None else size
        for d, size in enumerate(layout.sizes)
    ]
    return replace(source, sizes=sizes, strides=row_major_strides(b, sizes))


@lowers("memref.view")
def _view(ctx: Lowering, op: memref.ViewOp) -> Value:
    source = ctx.view(op.source)
    base = source.address(ctx.b, [ctx[op.byte_shift]])
    return ctx.unflatten(op.result_types, [base, *ctx.all(op.sizes), source.allocation])[0]


def _groups(op: memref.AlterShapeOperation, narrow_rank: int, wide_rank: int) -> list[list[int]]:
    """For each dimension of the memref of lower rank, its dimensions in the other."""
    groups = [[number.value.data for number in group] for group in op.reassociation]
    covered = [dimension for group in groups for dimension in group]
    if len(groups) != narrow_rank or not all(groups) or (groups and covered != [*range(wide_rank)]):
        raise CompileError("the groups of dimensions do not agree with the ranks")
    return groups


@lowers("memref.expand_shape")
def _expand_shape(ctx: Lowering, op: memref.ExpandShapeOp) -> View:
    source, sizes = ctx.view(op.src), _mixed(ctx, op.static_output_shape, op.output_shape)
    strides: list[Index] = [] if source.sizes else [1] * len(sizes)
    for group, stride in zip(_groups(op, len(source.sizes), len(sizes)), source.strides):
        strides += row_major_strides(ctx.b, [sizes[d] for d in group], stride)
    return _typed(ctx, op, replace(source, sizes=sizes, strides=strides), trusts=True)


@lowers("memref.collapse_shape")
def _collapse_shape(ctx: Lowering, op: memref.CollapseShapeOp) -> View:
    b, source = ctx.b, ctx.view(op.src)
    groups = _groups(op, len(_result_layout(ctx, op).sizes), len(source.sizes))
    is_row_major = ctx.types.layout(ranked_type(op.src)).is_row_major

    def stride_of(group: Sequence[int]) -> Index:
        """That of the innermost dimension with more than one element; the others' are arbitrary."""
        _require_contiguous([(source.sizes[d], source.strides[d]) for d in group])
        stride = source.strides[group[0]]
        for dimension in group[1:]:
            size, inner = source.sizes[dimension], source.strides[dimension]
            if isinstance(size, SSAValue):
                stride = b(o.Select(o.Eq(size, 1), stride, inner), ctx.types.index)
            elif size != 1:
                stride = inner
        return stride

    sizes = [product(b, [source.sizes[d] for d in group]) for group in groups]
    strides = [source.strides[g[-1]] if is_row_major else stride_of(g) for g in groups]
    return _typed(ctx, op, replace(source, sizes=sizes, strides=strides), trusts=True)


def _require_contiguous(dimensions: Sequence[tuple[Index, Index]]) -> None:
    """Takes sizes and strides. What is not known until run time is the program's promise."""
    for (outer_size, outer), (size, inner) in pairwise(d for d in dimensions if d[0] != 1):
        known = isinstance(outer_size, int) and isinstance(outer, int)
        if known and isinstance(size, int) and isinstance(inner, int) and outer != size * inner:
            raise CompileError("dimensions with gaps between them cannot be collapsed")
