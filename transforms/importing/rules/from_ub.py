"""Poison."""

from __future__ import annotations

from xdsl.ir import Attribute, Operation

from vdialects.dialects.opcodes import Undef
from vdialects.transforms.importing.lowering import Lowering, Value, lowers


@lowers("ub.poison")
def _poison(ctx: Lowering, op: Operation) -> Value:
    return poison(ctx, op.results[0].type)


def poison(ctx: Lowering, type: Attribute) -> Value:
    parts = [ctx.b(Undef(), ctx.types.kind(part)) for part in ctx.types.carried([type])]
    return ctx.unflatten([type], parts)[0]
