"""Upstream's `_mlir_ciface_` convention, in which a memref is the address of its descriptor."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.builtin import ArrayAttr, DictionaryAttr, FunctionType, StringAttr, UnitAttr
from xdsl.dialects.func import FuncOp, ReturnOp
from xdsl.ir import Attribute, Block, Operation, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.upstream import C_INTERFACE, C_PREFIX, FREEING, WRAPPER
from vdialects.transforms.importing.lowering import Lowering
from vdialects.transforms.importing.rules import lower_blocks
from vdialects.transforms.importing.rules.from_func import (
    take_extensions_from_callee,
    with_allocations,
)
from vdialects.transforms.importing.values.types import (
    TypeConverter,
    is_any_memref,
    is_memref,
    is_unranked,
)
from vdialects.transforms.importing.values.unranked import load_fields, store_fields
from vdialects.transforms.importing.values.views import View


def wants_c_interface(function: FuncOp) -> bool:
    signature, visibility = function.function_type, function.sym_visibility
    is_exported = not function.is_declaration and visibility in (None, StringAttr("public"))
    has_memrefs = any(map(is_any_memref, (*signature.inputs, *signature.outputs)))
    returns_struct = len(signature.outputs) > 1 or any(map(is_any_memref, signature.outputs))
    return C_INTERFACE in function.attributes or (is_exported and has_memrefs and returns_struct)


def declare_c_interface(function: FuncOp, types: TypeConverter) -> FuncOp:
    """Takes a function whose signature is not converted yet."""
    inputs = function.function_type.inputs.data
    given = [*(function.arg_attrs or ()), *[DictionaryAttr({})] * len(inputs)]
    parameters = [
        (kind, DictionaryAttr({}) if is_any_memref(type) else attributes)
        for type, attributes in zip(inputs, given)
        for kind in ([types.pointer.type] if is_any_memref(type) else types.flat([type]))
    ]
    results = types.returned(function.function_type.outputs)
    twin = FuncOp.external(C_PREFIX + function.sym_name.data, [t for t, _ in parameters], results)
    if any(attributes.data for _, attributes in parameters):
        twin.arg_attrs = ArrayAttr(attributes for _, attributes in parameters)
    twin.location = function.location
    return twin


def connect(
    function: FuncOp,
    twin: FuncOp,
    source: FunctionType,
    types: TypeConverter,
    symbols: dict[str, Operation],
) -> None:
    """Makes the one that has no body call the other. `source` is the old type of `function`."""
    is_asked_for = function.attributes.pop(C_INTERFACE, None) is not None
    if symbols.setdefault(twin.sym_name.data, twin) is not twin:
        if is_asked_for:
            raise CompileError(f"@{twin.sym_name.data} is already defined")
        return
    twin.res_attrs = function.res_attrs
    freeing = symbols.get(function.sym_name.data + FREEING)
    own = [function, freeing] if isinstance(freeing, FuncOp) else [function]
    if function.is_declaration:
        for wrapper in own:
            _wrap(wrapper, twin, source, types, symbols, packs=True)
    else:
        twin.sym_visibility = None
        _wrap(twin, own[-1], source, types, symbols, packs=False)


def _wrap(
    wrapper: FuncOp,
    callee: FuncOp,
    source: FunctionType,
    types: TypeConverter,
    symbols: dict[str, Operation],
    *,
    packs: bool,
) -> None:
    wrapper.body.add_block(entry := Block(arg_types=wrapper.function_type.inputs.data))
    wrapper.attributes[WRAPPER] = UnitAttr()
    b = Builder(entry)
    ctx = Lowering(b, types, symbols, lower_blocks)
    frees = (wrapper if packs else callee).sym_name.data.endswith(FREEING)
    if packs:
        arguments, views = _pack(ctx, source.inputs.data, entry.args, frees), []
    else:
        arguments, views = _unpack(ctx, source.inputs.data, entry.args, frees)
    kinds = map(types.kind, callee.function_type.outputs)
    call = b.call(callee.sym_name.data, arguments, *kinds)
    assert isinstance(call, vloop.CallOp)
    take_extensions_from_callee(ctx, call)
    b.insert(ReturnOp(*with_allocations(ctx, source.outputs, call.results, [] if frees else views)))


def _unpack(
    ctx: Lowering, sources: Sequence[Attribute], given: Sequence[SSAValue], frees: bool
) -> tuple[list[SSAValue], list[View]]:
    b, types, rest = ctx.b, ctx.types, iter(given)
    arguments, views = list[SSAValue](), list[View]()
    for type in sources:
        if is_unranked(type):
            arguments += load_fields(b, next(rest), types.parts(type))
            continue
        if not is_memref(type):
            arguments += [next(rest) for _ in types.flat([type])]
            continue
        fields, layout = load_fields(b, next(rest), types.descriptor(type)), types.layout(type)
        views.append(View.described(types.element(type), layout, iter(fields)))
        arguments += views[-1].take_apart(b, layout) + [views[-1].allocation] * frees
    return arguments, views


def _pack(
    ctx: Lowering, sources: Sequence[Attribute], given: Sequence[SSAValue], frees: bool
) -> list[SSAValue]:
    b, pointer, rest, arguments = ctx.b, ctx.types.pointer, iter(given), list[SSAValue]()
    for type in sources:
        parts = [next(rest) for _ in (ctx.types.carried if frees else ctx.types.flat)([type])]
        if is_any_memref(type):
            [view], word = ctx.unflatten([type], parts, allocations=frees), pointer.element_bytes
            fields = view.descriptor(b) if isinstance(view, View) else parts
            parts = [b(o.Alloca(size=len(fields) * word, align=word), pointer)]
            store_fields(b, parts[0], fields)
        arguments += parts
    return arguments
