"""Memrefs on the stack, on the heap and in globals."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import cast

from xdsl.dialects import memref
from xdsl.dialects.builtin import (
    IntegerAttr,
    MemRefType,
    UnitAttr,
)
from xdsl.ir import Operation, SSAValue

from vdialects.data_model import CDialect
from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.kinds import Kind
from vdialects.dialects.upstream import EXTERNAL
from vdialects.dialects.upstream_types import Cell
from vdialects.transforms.importing.lowering import GUARANTEED_ALIGNMENT, Lowering, Value, lowers
from vdialects.transforms.importing.values.properties import (
    required,
)
from vdialects.transforms.importing.values.rows import only_if
from vdialects.transforms.importing.values.types import (
    TypeConverter,
    ranked_type,
)
from vdialects.transforms.importing.values.unranked import ALLOCATION, Unranked
from vdialects.transforms.importing.values.views import (
    Index,
    add,
    cell_sizes,
    compound_cell,
    multiply,
    product,
)


def bytes_of(ctx: Lowering, count: Index, element: Kind, cell: Cell | None) -> Index:
    factors = [*cell_sizes(ctx.b, cell, ctx.types.index), element.element_bytes]
    return multiply(ctx.b, count, product(ctx.b, factors))


def _bytes_needed(ctx: Lowering, op: Operation, dynamic_sizes: Sequence[SSAValue]) -> Index:
    layout, dynamic = ctx.types.layout(ranked_type(op.results[0])), iter(ctx.all(dynamic_sizes))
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
    size = bytes_of(ctx, count, ctx.types.element(ranked_type(op.results[0])), layout.cell)
    if isinstance(size, int) and ctx.types.index.signed(size) != size:
        raise CompileError(f"{size} bytes are too many for {ctx.types.index.bits}-bit addresses")
    return size


def _alignment(op: Operation, type: MemRefType, types: TypeConverter) -> int:
    """Upstream's code counts on each row of a vector being aligned to its size."""
    cell = compound_cell(type.element_type)
    lanes = cell.sizes[-1] if cell and not (cell.is_complex or cell.is_scalable) else 1
    is_asked = op.get_attr_or_prop("alignment") is not None
    asked = required(op, "alignment", IntegerAttr).value.data if is_asked else 1
    return max(types.element(type).element_bytes * lanes, asked)


def _fresh_view(ctx: Lowering, op: Operation, base: SSAValue, sizes: Sequence[SSAValue]) -> Value:
    return ctx.unflatten(op.result_types, [base, *ctx.all(sizes), base])[0]


@lowers("memref.alloca")
def _alloca(ctx: Lowering, op: memref.AllocaOp) -> Value:
    size = _bytes_needed(ctx, op, op.dynamic_sizes)
    base = ctx.frame_space(size, _alignment(op, ranked_type(op.memref), ctx.types))
    return _fresh_view(ctx, op, base, op.dynamic_sizes)


@lowers("memref.alloca_scope")
def _alloca_scope(ctx: Lowering, op: memref.AllocaScopeOp) -> list[Value]:
    with ctx.stack_scope():
        results = ctx.lower_region(op.scope, (), op.result_types)
    return ctx.unflatten(op.result_types, results)


def heap_block(ctx: Lowering, op: Operation, size: Index) -> SSAValue:
    """For the result of `op`."""
    b, index, pointer = ctx.b, ctx.types.index, ctx.types.pointer
    size, align = b(size, index), _alignment(op, ranked_type(op.results[0]), ctx.types)
    if align <= GUARANTEED_ALIGNMENT:
        return ctx.call_library("malloc", [size], pointer).results[0]
    multiple = b(o.And(o.Add(size, align - 1), -align))
    return ctx.call_library("aligned_alloc", [b(align, index), multiple], pointer).results[0]


@lowers("memref.alloc")
def _alloc(ctx: Lowering, op: memref.AllocOp) -> Value:
    base = heap_block(ctx, op, _bytes_needed(ctx, op, op.dynamic_sizes))
    return _fresh_view(ctx, op, base, op.dynamic_sizes)


@lowers("memref.realloc")
def _realloc(ctx: Lowering, op: Operation) -> Value:
    """Only growing moves the elements. C's `realloc` would lose their alignment."""
    b, index, (memory, *sizes), result = ctx.b, ctx.types.index, op.operands, op.results[0]
    old, layouts = ctx.view(memory), [ctx.types.layout(ranked_type(it)) for it in (memory, result)]
    if any(len(it.sizes) != 1 or not it.is_row_major for it in layouts):
        raise CompileError("memref.realloc needs one dimension and the default layout")
    if ranked_type(memory).element_type != ranked_type(result).element_type:
        raise CompileError("memref.realloc cannot change the type of the elements")
    if len(sizes) != layouts[1].sizes.count(None):
        raise CompileError("memref.realloc takes a size if, and only if, its result's is dynamic")
    used = b(bytes_of(ctx, old.sizes[0], old.element, old.cell), index)
    wanted = b(_bytes_needed(ctx, op, sizes), index)

    def move() -> list[SSAValue]:
        block = heap_block(ctx, op, wanted)
        ctx.call_library("memcpy", [block, old.base, used], ctx.types.pointer)
        ctx.call_library("free", [old.allocation])
        return [block, block]

    base, allocation = only_if(b, b(o.ULt(used, wanted)), move, [old.base, old.allocation])
    return ctx.unflatten(op.result_types, [base, *ctx.all(sizes), allocation])[0]


@lowers("memref.dealloc")
def _dealloc(ctx: Lowering, op: memref.DeallocOp) -> None:
    if isinstance(source := ctx.value(op.memref), Unranked):
        ctx.call_library("free", [source.load(ctx.b, ALLOCATION)])
    else:
        ctx.call_library("free", [ctx.view(op.memref).allocation])


# Globals


def convert_global(op: Operation, types: TypeConverter, dialect: CDialect) -> GlobalOp:
    assert isinstance(op, memref.GlobalOp)
    layout, element = types.layout(op.type), types.element(op.type)
    if not layout.is_row_major or None in layout.sizes or (layout.cell and layout.cell.is_scalable):
        raise CompileError("a global needs a static shape and the default layout")
    count, data = prod(op.type.get_shape()), b""
    size = count * element.element_bytes * (layout.cell.scalars if layout.cell else 1)
    if not isinstance(initial := op.initial_value, UnitAttr):
        if (initial.get_element_type(), len(initial)) != (op.type.element_type, count):
            raise CompileError(f"the initial value does not have the type {op.type}")
        data = initial.data.data
        if len(data) != size or element.bits == 1:
            numbers = cast(Sequence[int], initial.get_values())
            if any(n not in (element.signed(n), element.unsigned(n)) for n in numbers):
                raise CompileError(f"the initial value does not fit in {element.bits} bits")
            width = element.element_bytes
            data = b"".join(element.unsigned(n).to_bytes(width, "little") for n in numbers)
    linkage = "public" if op.sym_visibility.data == "public" else "private"
    align = _alignment(op, op.type, types)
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
