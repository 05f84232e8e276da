"""Structured ops on memrefs: a loop nest, in the order of the op's dimensions, around its body."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.dialects.linalg import Linalg, ops
from xdsl.dialects.linalg.abstract_ops import LinalgStructuredOperation
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineMap

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.transforms.importing.affine_maps import evaluate_map
from vdialects.transforms.importing.loops import for_each_index
from vdialects.transforms.importing.lowering import Lowering, lowers, only_block
from vdialects.transforms.importing.views import Index, View

_STRUCTURED = [op.name for op in Linalg.operations if issubclass(op, LinalgStructuredOperation)]


@lowers(*_STRUCTURED)
def _structured(ctx: Lowering, op: LinalgStructuredOperation) -> None:
    # Upstream's named ops add booleans with `or`; the bodies that xDSL makes for them do not.
    sums = (inner.results[0] for inner in op.body.block.ops if inner.name == "arith.addi")
    if op.name != "linalg.generic" and any(total.type == i1.type for total in sums):
        raise CompileError(f"{op.name} on i1 is not supported; write it as linalg.generic")
    _lower_nest(ctx, op, [map.data for map in op.get_indexing_maps()], len(op.outputs))


@lowers("linalg.broadcast")
def _broadcast(ctx: Lowering, op: ops.BroadcastOp) -> None:
    rank = len(ctx.view(op.init).sizes)
    _lower_nest(ctx, op, [_without(rank, op.dimensions.get_values()), _without(rank, ())], 1)


@lowers("linalg.reduce")
def _reduce(ctx: Lowering, op: ops.ReduceOp) -> None:
    rank = len(ctx.view(op.input).sizes)
    _lower_nest(ctx, op, [_without(rank, ()), _without(rank, op.dimensions.get_values())], 1)


@lowers("linalg.index")
def _index(ctx: Lowering, op: ops.IndexOp) -> SSAValue:
    if op.result not in ctx.values:
        raise CompileError(f"the op around this has no dimension {op.dim.value.data}")
    return ctx[op.result]


def _without(rank: int, dropped: Sequence[int]) -> AffineMap:
    return AffineMap(rank, 0, tuple(AffineDimExpr(d) for d in range(rank) if d not in dropped))


def _lower_nest(ctx: Lowering, op: Operation, maps: Sequence[AffineMap], outputs: int) -> None:
    """The last `outputs` operands are written."""
    b, block = ctx.b, only_block(op.regions[0])
    operands = [ctx.value(operand) for operand in op.operands]
    written = [ctx.view(operand) for operand in op.operands[len(operands) - outputs :]]
    if len(block.args) != len(operands):
        raise CompileError(f"the body of {op.name} needs an argument for each operand")

    def body(indices: Sequence[SSAValue]) -> None:
        places = [evaluate_map(ctx, map, indices) for map in maps]
        elements: list[SSAValue] = []
        for argument, operand, place in zip(block.args, operands, places):
            if not isinstance(operand, View):
                elements.append(operand)
            elif argument.first_use is None:
                elements.append(b(o.Undef(), operand.element))
            else:
                elements.append(operand.load(b, place))
        for inner in block.ops:
            if isinstance(inner, ops.IndexOp) and 0 <= inner.dim.value.data < len(indices):
                ctx.values[inner.result] = indices[inner.dim.value.data]
        terminator = ctx.lower_ops(block, elements)
        if len(terminator.operands) != outputs:
            raise CompileError("this must give a value for each output", terminator)
        results = ctx.all(terminator.operands)
        for view, result, place in zip(written, results, places[len(places) - outputs :]):
            if op.name in ("linalg.fill", "linalg.copy"):
                result = _convert(b, result, view.element, signed=_casts_as_signed(op))
            if kind_of(result) is not view.element:
                raise CompileError(f"this must give a value of type {view.element}", terminator)
            view.store(b, result, place)

    sizes: dict[int, Index] = {}
    for operand, map in zip(operands, maps):
        for result, size in zip(map.results, operand.sizes if isinstance(operand, View) else ()):
            if isinstance(result, AffineDimExpr):
                sizes.setdefault(result.position, size)
    if len(sizes) != (maps[0].num_dims if maps else 0):
        raise CompileError(f"the operands of {op.name} do not give every loop a size")
    for_each_index(ctx, [sizes[dimension] for dimension in sorted(sizes)], body)


def _casts_as_signed(op: Operation) -> bool:
    return "cast_unsigned" not in str(op.get_attr_or_prop("cast"))


def _convert(b: Builder, value: SSAValue, wanted: Kind, *, signed: bool) -> SSAValue:
    kind = kind_of(value)
    if kind is wanted or (kind.is_integer and wanted.is_integer):
        return b.resize(value, wanted.bits, signed=signed)
    if kind.is_integer:
        return b((o.SIToFP if signed else o.UIToFP)(value), wanted)
    if wanted.is_integer:
        return b((o.FPToSI if signed else o.FPToUI)(value), wanted)
    return b((o.FExt if wanted.bits > kind.bits else o.FNarrow)(value), wanted)
