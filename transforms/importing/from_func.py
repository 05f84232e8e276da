"""Calls."""

from __future__ import annotations

from collections.abc import Iterable

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import Attribute, SSAValue

from vdialects.dialects import vloop
from vdialects.dialects.functions import SIGN_EXTEND, ZERO_EXTEND
from vdialects.transforms.importing.lowering import Lowering, Value, lowers
from vdialects.transforms.importing.types import is_memref
from vdialects.transforms.importing.views import View


def take_extensions_from_callee(ctx: Lowering, call: vloop.CallOp) -> None:
    """Tells a call how its callee, whose signature is already converted, wants its arguments."""
    callee = ctx.symbols.get(call.symbol)
    if call.extensions is not None or not isinstance(callee, func.FuncOp):
        return
    wanted = [
        "signext" if SIGN_EXTEND in given.data else "zeroext" if ZERO_EXTEND in given.data else ""
        for given in callee.arg_attrs or ()
    ]
    if any(wanted):
        padded = (wanted + [""] * len(call.arguments))[: len(call.arguments)]
        call.extensions = ArrayAttr(map(StringAttr, padded))


@lowers("func.call")
def _call(ctx: Lowering, op: func.CallOp) -> list[Value]:
    results = map(ctx.types.kind, ctx.types.returned(op.result_types))
    call = ctx.b.call(op.callee.root_reference.data, ctx.flatten(op.arguments), *results)
    assert isinstance(call, vloop.CallOp)
    take_extensions_from_callee(ctx, call)
    return from_descriptors(ctx, op.result_types, call.results)


def with_descriptors(ctx: Lowering, olds: Iterable[SSAValue]) -> list[SSAValue]:
    """Like `Lowering.flatten`, for the results of a function."""
    return [
        part
        for old in olds
        for part in (ctx.view(old).descriptor(ctx.b) if is_memref(old.type) else ctx.flatten([old]))
    ]


def from_descriptors(
    ctx: Lowering, types: Iterable[Attribute], flat: Iterable[SSAValue]
) -> list[Value]:
    """The inverse of `with_descriptors`."""
    rest = iter(flat)
    return [
        View.described(ctx.types.element(type), ctx.types.layout(type), rest)
        if is_memref(type)
        else ctx.unflatten([type], rest)[0]
        for type in types
    ]
