"""Accesses, allocations, globals and views."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from math import prod
from typing import cast

from xdsl.dialects import memref
from xdsl.dialects.builtin import AffineMapAttr, DenseArrayBase, IntegerType, MemRefType, UnitAttr
from xdsl.ir import Operation, SSAValue

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.kinds import Kind
from vdialects.dialects.primitive import constant_of
from vdialects.dialects.upstream import EXTERNAL
from vdialects.transforms.importing.alignment import accessed_view
from vdialects.transforms.importing.loops import for_each_index
from vdialects.transforms.importing.lowering import Lowering, Value, lowers
from vdialects.transforms.importing.values.properties import dimensions, required
from vdialects.transforms.importing.values.types import TypeConverter, is_memref
from vdialects.transforms.importing.values.views import (
    Index,
    Layout,
    View,
    add,
    multiply,
    product,
    row_major_strides,
)

_GUARANTEED_ALIGNMENT = 8
"""What both `malloc` and `dynamic_alloca` give on every target."""


def _type_of(value: SSAValue) -> MemRefType:
    if not is_memref(value.type):
        raise CompileError(f"expected a ranked memref, not {value.type}")
    return value.type


def _result_layout(ctx: Lowering, op: Operation) -> Layout:
    return ctx.types.layout(_type_of(op.results[0]))


@lowers("memref.load")
def _load(ctx: Lowering, op: memref.LoadOp) -> SSAValue:
    return accessed_view(ctx, op, op.memref).load(ctx.b, ctx.all(op.indices))


@lowers("memref.store")
def _store(ctx: Lowering, op: memref.StoreOp) -> None:
    accessed_view(ctx, op, op.memref).store(ctx.b, ctx[op.value], ctx.all(op.indices))


@lowers("memref.copy")
def _copy(ctx: Lowering, op: Operation) -> None:
    source, destination = map(ctx.view, op.operands)
    if source.element is not destination.element or any(
        isinstance(one, int) and isinstance(other, int) and one != other
        for one, other in zip(source.sizes, destination.sizes)
    ):
        raise CompileError("memref.copy needs two memrefs of one shape and element type")
    # Bufferizing a tiled op leaves a copy of each tile onto itself.
    if source != destination:
        _copy_elements(ctx, source, destination)


def _copy_elements(ctx: Lowering, source: View, destination: View) -> None:
    b = ctx.b
    for_each_index(ctx, source.sizes, lambda at: destination.store(b, source.load(b, at), at))


@lowers("memref.prefetch")
def _prefetch(ctx: Lowering, op: Operation) -> None:
    """A hint, which is dropped."""


@lowers("memref.dim")
def _dim(ctx: Lowering, op: memref.DimOp) -> SSAValue:
    b, sizes, dimension = ctx.b, ctx.view(op.source).sizes, ctx[op.index]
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
    return ctx.b(len(ctx.view(op.operands[0]).sizes), ctx.types.index)


@lowers("memref.extract_aligned_pointer_as_index")
def _pointer_as_index(ctx: Lowering, op: Operation) -> SSAValue:
    return ctx.b(o.Bitcast(ctx.view(op.operands[0]).base), ctx.types.index)


@lowers("memref.extract_strided_metadata")
def _metadata(ctx: Lowering, op: memref.ExtractStridedMetaDataOp) -> Sequence[Value]:
    view = ctx.view(op.source)
    numbers = (ctx.b(n, ctx.types.index) for n in (view.offset, *view.sizes, *view.strides))
    return [replace(view, sizes=(), offset=0, strides=()), *numbers]


# Allocations


def _bytes_needed(ctx: Lowering, op: memref.AllocOp | memref.AllocaOp) -> Index:
    layout, dynamic = _result_layout(ctx, op), iter(ctx.all(op.dynamic_sizes))
    sizes = [next(dynamic) if size is None else size for size in layout.sizes]
    if layout.is_row_major:
        count = product(ctx.b, sizes)
    else:
        numbers = [n for n in (layout.offset, *layout.strides) if n is not None and n >= 0]
        if len(numbers) <= len(sizes):
            raise CompileError(f"{op.name} needs a static offset and strides, none negative")
        count = numbers[0] + 1
        for size, stride in zip(sizes, numbers[1:]):
            last = max(size - 1, 0) if isinstance(size, int) else size
            count = add(ctx.b, count, multiply(ctx.b, last, stride))
    size = multiply(ctx.b, count, ctx.types.element(_type_of(op.memref)).element_bytes)
    if isinstance(size, int) and ctx.types.index.signed(size) != size:
        raise CompileError(f"{size} bytes are too many for {ctx.types.index.bits}-bit addresses")
    return size


def _alignment(op: memref.AllocOp | memref.AllocaOp | memref.GlobalOp, element: Kind) -> int:
    return max(element.element_bytes, op.alignment.value.data if op.alignment else 1)


def _fresh_view(ctx: Lowering, op: Operation, base: SSAValue, sizes: Sequence[SSAValue]) -> Value:
    return ctx.unflatten(op.result_types, [base, *ctx.all(sizes), base])[0]


@lowers("memref.alloca")
def _alloca(ctx: Lowering, op: memref.AllocaOp) -> Value:
    b, index, pointer = ctx.b, ctx.types.index, ctx.types.pointer
    size, align = _bytes_needed(ctx, op), _alignment(op, ctx.types.element(_type_of(op.memref)))
    if isinstance(size, int) and not ctx.allocas_may_escape:
        base = b(o.Alloca(size=size, align=align), pointer)
        return _fresh_view(ctx, op, base, op.dynamic_sizes)
    ctx.stack_grew = True
    slack = max(align - _GUARANTEED_ALIGNMENT, 0)
    base = b(o.DynamicAlloca(b(add(b, size, slack), index)), pointer)
    if slack:
        base = b(o.PtrAdd(base, o.And(o.Neg(b(o.Bitcast(base), index)), align - 1)))
    return _fresh_view(ctx, op, base, op.dynamic_sizes)


@lowers("memref.alloca_scope")
def _alloca_scope(ctx: Lowering, op: memref.AllocaScopeOp) -> list[Value]:
    with ctx.stack_scope():
        results = ctx.lower_region(op.scope, (), op.result_types)
    return ctx.unflatten(op.result_types, results)


@lowers("memref.alloc")
def _alloc(ctx: Lowering, op: memref.AllocOp) -> Value:
    b, index, pointer = ctx.b, ctx.types.index, ctx.types.pointer
    size = b(_bytes_needed(ctx, op), index)
    align = _alignment(op, ctx.types.element(_type_of(op.memref)))
    if align <= _GUARANTEED_ALIGNMENT:
        call = ctx.call_library("malloc", [size], pointer)
    else:
        multiple = b(o.And(o.Add(size, align - 1), -align))
        call = ctx.call_library("aligned_alloc", [b(align, index), multiple], pointer)
    return _fresh_view(ctx, op, call.results[0], op.dynamic_sizes)


@lowers("memref.dealloc")
def _dealloc(ctx: Lowering, op: memref.DeallocOp) -> None:
    ctx.call_library("free", [ctx.view(op.memref).allocation])


@lowers("bufferization.clone")
def _clone(ctx: Lowering, op: Operation) -> View:
    b, source = ctx.b, ctx.view(op.operands[0])
    size = multiply(b, product(b, source.sizes), source.element.element_bytes)
    base = ctx.call_library("malloc", [b(size, ctx.types.index)], ctx.types.pointer).results[0]
    copy = View(base, source.element, source.sizes, 0, row_major_strides(b, source.sizes), base)
    _copy_elements(ctx, source, copy)
    return _typed(ctx, op, copy, trusts=True)


# Globals


def convert_global(op: Operation, types: TypeConverter, dialect: CDialect) -> GlobalOp:
    assert isinstance(op, memref.GlobalOp)
    layout, element = types.layout(op.type), types.element(op.type)
    if not layout.is_row_major or None in layout.sizes:
        raise CompileError("a global needs a static shape and the default layout")
    count, data = prod(op.type.get_shape()), b""
    if not isinstance(initial := op.initial_value, UnitAttr):
        if (initial.get_element_type(), len(initial)) != (op.type.element_type, count):
            raise CompileError(f"the initial value does not have the type {op.type}")
        data = initial.data.data
        if len(data) != count * element.element_bytes or element.bits == 1:
            numbers = cast(Sequence[int], initial.get_values())
            if any(n not in (element.signed(n), element.unsigned(n)) for n in numbers):
                raise CompileError(f"the initial value does not fit in {element.bits} bits")
            width = element.element_bytes
            data = b"".join(element.unsigned(n).to_bytes(width, "little") for n in numbers)
    linkage = "public" if op.sym_visibility.data == "public" else "private"
    size, align = count * element.element_bytes, _alignment(op, element)
    if linkage == "public" and EXTERNAL not in op.attributes:
        align = max(align, dialect.exported_array_alignment(size))
    return GlobalOp(
        op.sym_name.data,
        size,
        align,
        data,
        linkage="external" if EXTERNAL in op.attributes else linkage,
        constant=op.constant is not None,
    )


@lowers("memref.get_global")
def _get_global(ctx: Lowering, op: memref.GetGlobalOp) -> Value:
    name = op.name_.root_reference.data
    variable = ctx.symbols.get(name)
    if not isinstance(variable, memref.GlobalOp) or variable.type != op.memref.type:
        raise CompileError(f"there is no memref.global @{name} of type {op.memref.type}")
    return _fresh_view(ctx, op, ctx.b(o.AddressOf(symbol=name), ctx.types.pointer), ())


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
def _cast(ctx: Lowering, op: Operation) -> View:
    # Going through the operand's type forgets what earlier casts hid: a cast may be in dead code.
    [source] = ctx.unflatten(op.operand_types, ctx.flatten(op.operands))
    assert isinstance(source, View)
    return _typed(ctx, op, source, trusts=True)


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
        if not (takes_whole_rows and ctx.types.layout(_type_of(op.source)).is_row_major):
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
def _reinterpret_cast(ctx: Lowering, op: memref.ReinterpretCastOp) -> View:
    offsets = _mixed(ctx, op.static_offsets, op.offsets)
    if len(offsets) != 1:
        raise CompileError("memref.reinterpret_cast takes one offset")
    sizes = _mixed(ctx, op.static_sizes, op.sizes)
    strides = _mixed(ctx, op.static_strides, op.strides)
    view = replace(ctx.view(op.source), sizes=sizes, offset=offsets[0], strides=strides)
    return _typed(ctx, op, view)


@lowers("memref.reshape")
def _reshape(ctx: Lowering, op: Operation) -> View:
    b, (source, shape), layout = ctx.b, map(ctx.view, op.operands), _result_layout(ctx, op)
    is_row_major = layout.is_row_major and ctx.types.layout(_type_of(op.operands[0])).is_row_major
    if not is_row_major or [*shape.sizes] != [len(layout.sizes)] or not shape.element.is_integer:
        raise CompileError("memref.reshape needs default layouts, and a size for each dimension")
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
    is_row_major = ctx.types.layout(_type_of(op.src)).is_row_major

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
