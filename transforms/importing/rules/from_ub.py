"""Poison."""

from __future__ import annotations

from xdsl.ir import Operation

from vdialects.dialects.opcodes import Undef
from vdialects.transforms.importing.lowering import Lowering, Value, lowers


@lowers("ub.poison")
def _poison(ctx: Lowering, op: Operation) -> list[Value]:
    parts = [ctx.b(Undef(), ctx.types.kind(type)) for type in ctx.types.carried(op.result_types)]
    return ctx.unflatten(op.result_types, parts)
