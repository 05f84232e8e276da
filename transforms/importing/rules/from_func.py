"""Calls."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, FunctionType, StringAttr, SymbolRefAttr
from xdsl.ir import Attribute, Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import vloop
from vdialects.dialects.calls import extensions_of
from vdialects.dialects.kinds import f32, f64
from vdialects.dialects.opcodes import AddressOf, Eq, Select
from vdialects.dialects.upstream import FREEING
from vdialects.transforms.importing.inline_math import INLINE, inline
from vdialects.transforms.importing.lowering import Lowering, Value, lowers
from vdialects.transforms.importing.values.odd_widths import is_unsigned
from vdialects.transforms.importing.values.properties import required
from vdialects.transforms.importing.values.types import is_memref
from vdialects.transforms.importing.values.unranked import Unranked, descriptor_bytes
from vdialects.transforms.importing.values.views import View


def take_extensions_from_callee(ctx: Lowering, call: vloop.CallOp) -> None:
    """Tells a call how its callee, whose signature is already converted, wants its arguments."""
    callee = ctx.symbols.get(call.symbol)
    if call.extensions is not None or not isinstance(callee, func.FuncOp):
        return
    if any(wanted := extensions_of(callee)):
        padded = (wanted + [""] * len(call.arguments))[: len(call.arguments)]
        call.extensions = ArrayAttr(map(StringAttr, padded))


def in_place_of_call(ctx: Lowering, call: Operation, name: str) -> SSAValue | None:
    """The inline code for a call to libm, if the options allow it."""
    function = name if name in INLINE else name.removesuffix("f")
    type = (f64 if function == name else f32).type
    is_libm = (call.operand_types, call.result_types) == ((type,), (type,))
    if ctx.fast_math and function in INLINE and is_libm and not ctx.is_defined(name):
        return inline(ctx, function, ctx[call.operands[0]])
    return None


@lowers("func.call")
def _call(ctx: Lowering, op: func.CallOp) -> list[Value]:
    if inline := in_place_of_call(ctx, op, name := op.callee.root_reference.data):
        return [inline]
    results = map(ctx.types.kind, ctx.types.returned(op.result_types))
    frees = name.endswith(FREEING)
    call = ctx.b.call(name, ctx.flatten(op.arguments, allocations=frees), *results)
    assert isinstance(call, vloop.CallOp)
    take_extensions_from_callee(ctx, call)
    return _results(ctx, op, call, () if frees else op.arguments)


def _results(
    ctx: Lowering, old: Operation, call: Operation, passed: Sequence[SSAValue]
) -> list[Value]:
    views, types = [ctx.view(it) for it in passed if is_memref(it.type)], old.result_types
    return from_descriptors(ctx, types, with_allocations(ctx, types, call.results, views))


@lowers("func.constant")
def _address_of_function(ctx: Lowering, op: Operation) -> SSAValue:
    name, type = required(op, "value", SymbolRefAttr).root_reference.data, op.results[0].type
    function = ctx.symbols.get(name)
    if not isinstance(function, func.FuncOp) or not isinstance(type, FunctionType):
        raise CompileError(f"there is no function @{name}")
    flat = FunctionType.from_lists(ctx.types.flat(type.inputs), ctx.types.returned(type.outputs))
    if flat != function.function_type:
        raise CompileError(f"@{name} does not have the type {type}")
    if any(extensions_of(function)) or (name + FREEING in ctx.symbols and ctx.is_defined(name)):
        problem = f"@{name} frees or extends an argument, which its type does not tell a caller"
        raise CompileError(problem)
    return ctx.b(AddressOf(symbol=name), ctx.types.pointer)


@lowers("func.call_indirect")
def _call_indirect(ctx: Lowering, op: Operation) -> list[Value]:
    callee, *arguments = op.operands
    if op.get_attr_or_prop("arg_attrs") is not None:
        raise CompileError("attributes on the arguments of an indirect call are not supported")
    operands = [*ctx.flatten(arguments, allocations=False), ctx[callee]]
    call = vloop.CallOp.create(operands=operands, result_types=ctx.types.returned(op.result_types))
    return _results(ctx, op, ctx.b.insert(call), arguments)


def with_allocations(
    ctx: Lowering, types: Iterable[Attribute], results: Sequence[SSAValue], passed: Sequence[View]
) -> list[SSAValue]:
    """A memref that comes back from a callee that knew only its base gets its allocation again."""
    mended, first = [*results], 0
    for type in types:
        for view in passed if is_memref(type) else ():
            if view.allocation is not view.base:
                is_same = Eq(results[first], view.base)
                mended[first] = ctx.b(Select(is_same, view.allocation, mended[first]))
        first += len(ctx.types.returned([type]))
    return mended


def with_descriptors(ctx: Lowering, olds: Iterable[SSAValue]) -> list[SSAValue]:
    """Like `Lowering.flatten`, for the results of a function."""
    flat: list[SSAValue] = []
    for old in olds:
        value = ctx.extended(old, signed=not is_unsigned(old.type))
        if isinstance(value, View):
            flat += value.descriptor(ctx.b)
        elif isinstance(value, Unranked):
            flat += _descriptor_to_heap(ctx, value)
        else:
            with ctx.rebound({old: value}):
                flat += ctx.flatten([old])
    return flat


def _descriptor_to_heap(ctx: Lowering, memref: Unranked) -> Unranked:
    """It must outlive the frame. The caller frees it, as upstream's does."""
    size, pointer = descriptor_bytes(ctx.b, memref.rank), ctx.types.pointer
    copy = ctx.call_library("malloc", [size], pointer).results[0]
    ctx.call_library("memcpy", [copy, memref.descriptor, size], pointer)
    return Unranked(memref.rank, copy)


def _descriptor_from_heap(ctx: Lowering, memref: Unranked) -> Unranked:
    size, pointer = descriptor_bytes(ctx.b, memref.rank), ctx.types.pointer
    copy = ctx.frame_space(size, pointer.element_bytes)
    ctx.call_library("memcpy", [copy, memref.descriptor, size], pointer)
    ctx.call_library("free", [memref.descriptor])
    return Unranked(memref.rank, copy)


def from_descriptors(
    ctx: Lowering, types: Iterable[Attribute], flat: Iterable[SSAValue]
) -> list[Value]:
    """The inverse of `with_descriptors`."""
    rest = iter(flat)
    values = [
        View.described(ctx.types.element(type), ctx.types.layout(type), rest)
        if is_memref(type)
        else ctx.unflatten([type], rest)[0]
        for type in types
    ]
    return [_descriptor_from_heap(ctx, it) if isinstance(it, Unranked) else it for it in values]
