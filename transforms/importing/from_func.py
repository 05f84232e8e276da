"""Calls."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects import func
from xdsl.dialects.builtin import ArrayAttr, StringAttr
from xdsl.ir import SSAValue

from vdialects.dialects import vloop
from vdialects.dialects.functions import SIGN_EXTEND, ZERO_EXTEND
from vdialects.transforms.importing.lowering import Lowering, lowers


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
def _call(ctx: Lowering, op: func.CallOp) -> Sequence[SSAValue]:
    results = map(ctx.types.kind, op.result_types)
    call = ctx.b.call(op.callee.root_reference.data, ctx.flatten(op.arguments), *results)
    assert isinstance(call, vloop.CallOp)
    take_extensions_from_callee(ctx, call)
    return call.results
