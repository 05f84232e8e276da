"""Carries our own ops over, with the target's width for `index` and `!vloop.ptr`."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import Block, Operation, Region, SSAValue

from vdialects.dialects import hwloop, svec, vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.opcodes import (
    Bitcast,
    Const,
    GatherAt,
    ScatterAt,
    Select,
    SExt,
    Trunc,
    ZExt,
)
from vdialects.dialects.primitive import Primitive, forbidden_flags
from vdialects.transforms.expanding.structured import expand_structured
from vdialects.transforms.importing.lowering import Lowering, blaming, lowers, only_block
from vdialects.transforms.importing.rules.from_func import (
    in_place_of_call,
    take_extensions_from_callee,
)
from vdialects.transforms.rewriting.driver import rewrite

_STRUCTURE = (vloop.ForOp, vloop.VectorLoopOp, vloop.LoopOp, vloop.IfOp, vloop.ExitOp)


def _copy(ctx: Lowering, op: Operation) -> Operation:
    regions: list[Region] = []
    for region in op.regions:
        old = only_block(region)
        new = Block(arg_types=[ctx.types.kind(type).type for type in old.arg_types])
        with ctx.b.inside(new):
            terminator = ctx.lower_ops(old, new.args)
            with blaming(terminator):
                _copy(ctx, terminator)
        regions.append(Region(new))
    copy = op.create(
        operands=ctx.all(op.operands),
        result_types=[ctx.types.kind(type).type for type in op.result_types],
        properties=op.properties,
        attributes=op.attributes,
        regions=regions,
    )
    return ctx.b.insert(copy)


@lowers(*(op.name for op in (*_STRUCTURE, *hwloop.OPS, vloop.AssemblyOp, vloop.AtomicOp)))
def _structure(ctx: Lowering, op: Operation) -> Sequence[SSAValue]:
    return _copy(ctx, op).results


@lowers(vloop.CallOp.name)
def _call(ctx: Lowering, op: vloop.CallOp) -> Sequence[SSAValue]:
    if "afn" not in forbidden_flags(op) and (inline := in_place_of_call(ctx, op, op.symbol)):
        return [inline]
    call = _copy(ctx, op)
    assert isinstance(call, vloop.CallOp)
    take_extensions_from_callee(ctx, call)
    return call.results


@lowers(*(op.name for op in (*vloop.PRIMITIVES.values(), *svec.PRIMITIVES.values())))
def _primitive(ctx: Lowering, op: Primitive) -> SSAValue | Sequence[SSAValue]:
    if op.opcode is Const and op.kind.portable:
        return ctx.constant(op.number("value"), ctx.result_kind(op))
    if op.opcode in (SExt, ZExt, Trunc, Bitcast):
        source, result = kind_of(ctx[op.inputs[0]]), ctx.result_kind(op)
        if source.bits - result.bits != kind_of(op.inputs[0]).bits - op.kind.bits and (
            op.opcode is Bitcast or source.bits == result.bits
        ):
            return _cast_between_changed_widths(ctx, op)
    copy = _copy(ctx, op)
    assert isinstance(copy, Primitive)
    if copy.opcode in (GatherAt, ScatterAt):
        return rewrite(copy, expand_structured)[-1].results
    if copy.number("bits") == copy.kind.bits:
        del copy.properties["bits"]
        copy.flags -= {"signed"}
    return copy.results


def _cast_between_changed_widths(ctx: Lowering, op: Primitive) -> SSAValue:
    """With 32-bit pointers, a cast to or from a portable type may vanish or need a resize."""
    b, value, wanted = ctx.b, ctx[op.inputs[0]], ctx.result_kind(op)
    source = kind_of(value)
    if not source.is_integer:
        value = b(Bitcast(value), source.as_integer)
    value = b.resize(value, wanted.bits, signed=not source.is_pointer)
    if not wanted.is_integer:
        value = b(Bitcast(value), wanted)
    if op.mask is not None and op.passthrough is not None:
        return b(Select(ctx[op.mask], value, ctx[op.passthrough]))
    return value
