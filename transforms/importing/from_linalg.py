"""Structured ops on memrefs: a loop nest, in the order of the op's dimensions, around its body."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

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
from vdialects.transforms.importing.lowering import Lowering, Value, lowers, only_block
from vdialects.transforms.importing.types import is_memref
from vdialects.transforms.importing.views import Index, View

_STRUCTURED = [op.name for op in Linalg.operations if issubclass(op, LinalgStructuredOperation)]


Element = Callable[[], SSAValue]
"""Reads an operand's element of this iteration."""
Computation = Callable[[Sequence[SSAValue], Sequence[Element]], Sequence[SSAValue]]
"""Takes the loop indices and the operands' elements, and gives the outputs' new elements."""


@lowers(*_STRUCTURED)
def _structured(ctx: Lowering, op: LinalgStructuredOperation) -> None:
    maps = [map.data for map in op.get_indexing_maps()]
    _lower_nest(ctx, op, maps, op.outputs, _named_meaning(ctx, op) or _body(ctx, op, op.outputs))


@lowers("linalg.broadcast")
def _broadcast(ctx: Lowering, op: ops.BroadcastOp) -> None:
    rank = len(ctx.view(op.init).sizes)
    maps = [_without(rank, op.dimensions.get_values()), _without(rank, ())]
    _lower_nest(ctx, op, maps, [op.init], _body(ctx, op, [op.init]))


@lowers("linalg.reduce")
def _reduce(ctx: Lowering, op: ops.ReduceOp) -> None:
    rank = len(ctx.view(op.input).sizes)
    maps = [_without(rank, ()), _without(rank, op.dimensions.get_values())]
    _lower_nest(ctx, op, maps, [op.init], _body(ctx, op, [op.init]))


@lowers("linalg.index")
def _index(ctx: Lowering, op: ops.IndexOp) -> SSAValue:
    if op.result not in ctx.values:
        raise CompileError(f"the op around this has no dimension {op.dim.value.data}")
    return ctx[op.result]


def _without(rank: int, dropped: Sequence[int]) -> AffineMap:
    return AffineMap(rank, 0, tuple(AffineDimExpr(d) for d in range(rank) if d not in dropped))


def _lower_nest(
    ctx: Lowering,
    op: Operation,
    maps: Sequence[AffineMap],
    outputs: Sequence[SSAValue],
    compute: Computation,
) -> None:
    """`outputs` are the last of the op's operands, and `maps` has a map for each operand."""
    operands = [ctx.value(operand) for operand in op.operands]

    def read(operand: Value, place: Sequence[SSAValue]) -> SSAValue:
        return operand.load(ctx.b, place) if isinstance(operand, View) else operand

    def iteration(indices: Sequence[SSAValue]) -> None:
        places = [evaluate_map(ctx, map, indices) for map in maps]
        results = compute(indices, [partial(read, *pair) for pair in zip(operands, places)])
        for output, result, place in zip(outputs, results, places[len(places) - len(outputs) :]):
            ctx.view(output).store(ctx.b, result, place)

    sizes: dict[int, Index] = {}
    for operand, map in zip(operands, maps):
        for result, size in zip(map.results, operand.sizes if isinstance(operand, View) else ()):
            if isinstance(result, AffineDimExpr):
                sizes.setdefault(result.position, size)
    if len(sizes) != (maps[0].num_dims if maps else 0):
        raise CompileError(f"the operands of {op.name} do not give every loop a size")
    for_each_index(ctx, [sizes[dimension] for dimension in sorted(sizes)], iteration)


def _body(ctx: Lowering, op: Operation, outputs: Sequence[SSAValue]) -> Computation:
    block = only_block(op.regions[0])
    if len(block.args) != len(op.operands):
        raise CompileError(f"the body of {op.name} needs an argument for each operand")
    gives = [output.type.element_type for output in outputs if is_memref(output.type)]

    def compute(indices: Sequence[SSAValue], elements: Sequence[Element]) -> list[SSAValue]:
        for inner in block.ops:
            if isinstance(inner, ops.IndexOp) and 0 <= inner.dim.value.data < len(indices):
                ctx.values[inner.result] = indices[inner.dim.value.data]
        arguments = [
            read() if argument.first_use else ctx.b(o.Undef(), ctx.types.kind(argument.type))
            for argument, read in zip(block.args, elements)
        ]
        return ctx.lower_region(op.regions[0], arguments, gives)

    return compute


def _named_meaning(ctx: Lowering, op: LinalgStructuredOperation) -> Computation | None:
    """Upstream's meaning of the named ops to which xDSL gives another body.

    Its fill and copy do not cast, its pooling reads the window in place of the output, and it adds
    booleans with a carry.
    """
    if op.name == "linalg.generic":
        return None
    if len(op.outputs) != 1:
        raise CompileError(f"{op.name} needs one output")
    if "cast" in op.attributes:
        raise CompileError(f"{op.name} with a cast attribute is not supported; use linalg.generic")
    b, kind = ctx.b, ctx.view(op.outputs[0]).element

    def cast(element: Element) -> SSAValue:
        return _convert_as_signed(b, element(), kind)

    if op.name in ("linalg.fill", "linalg.copy"):
        return lambda _, elements: [cast(elements[0])]
    if op.name == "linalg.pooling_nchw_max":
        larger = o.Maximum if kind.is_float else o.SMax
        return lambda _, elements: [b(larger(elements[-1](), cast(elements[0])))]
    if kind is i1 and any(inner.name == "arith.addi" for inner in op.body.block.ops):
        raise CompileError(f"{op.name} on i1 is not supported; write it as linalg.generic")
    return None


def _convert_as_signed(b: Builder, value: SSAValue, wanted: Kind) -> SSAValue:
    kind = kind_of(value)
    if kind is wanted or (kind.is_integer and wanted.is_integer):
        return b.resize(value, wanted.bits, signed=True)
    if kind.is_integer:
        return b(o.SIToFP(value), wanted)
    if wanted.is_integer:
        return b(o.FPToSI(value), wanted)
    return b((o.FExt if wanted.bits > kind.bits else o.FNarrow)(value), wanted)
