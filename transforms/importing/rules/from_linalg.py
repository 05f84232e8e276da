"""Structured ops on memrefs: a loop nest, in the order of the op's dimensions, around its body."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from math import inf

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Block, Operation, SSAValue
from xdsl.ir.affine import AffineDimExpr, AffineMap

from vdialects.diagnostics import CompileError
from vdialects.dialects import opcodes as o
from vdialects.transforms.importing.loops import Range, for_each_index, loop_nest
from vdialects.transforms.importing.lowering import Lowering, Value, lowers, only_block
from vdialects.transforms.importing.rules.affine_maps import evaluate_map
from vdialects.transforms.importing.rules.elements import load_element, store_element
from vdialects.transforms.importing.rules.from_math import math_function
from vdialects.transforms.importing.rules.from_ub import poison
from vdialects.transforms.importing.rules.linalg_names import (
    Element,
    indexing_maps,
    named_element,
    require_known,
)
from vdialects.transforms.importing.values.properties import maps, operand_groups, required
from vdialects.transforms.importing.values.types import is_memref
from vdialects.transforms.importing.values.views import Index, View

Computation = Callable[[Sequence[SSAValue], Sequence[Element]], Sequence[Value]]
"""Takes the loop indices and the operands' elements, and gives the outputs' new elements."""


def _ranks(ctx: Lowering, op: Operation) -> list[int]:
    if not op.operands:
        raise CompileError(f"{op.name} needs an output")
    return [
        len(each.sizes) if isinstance(each, View) else 0 for each in map(ctx.value, op.operands)
    ]


@lowers("linalg.*")
def _named(ctx: Lowering, op: Operation) -> None:
    require_known(op)
    indexing, output = indexing_maps(op, _ranks(ctx, op)), op.operands[-1]
    view = ctx.view(output)
    _lower_nest(ctx, op, indexing, [output], lambda _, each: [named_element(ctx, op, each, view)])


@lowers("linalg.generic")
def _generic(ctx: Lowering, op: Operation) -> None:
    _, outputs = operand_groups(op, 2)
    _lower_nest(ctx, op, maps(op), outputs, _body(ctx, op, outputs))


@lowers("linalg.map")
def _map(ctx: Lowering, op: Operation) -> None:
    indexing, outputs = indexing_maps(op, _ranks(ctx, op)), op.operands[-1:]
    _lower_nest(ctx, op, indexing, outputs, _body(ctx, op, outputs))


@lowers("linalg.reduce")
def _reduce(ctx: Lowering, op: Operation) -> None:
    indexing, outputs = indexing_maps(op, _ranks(ctx, op)), op.operands[len(op.operands) // 2 :]
    _lower_nest(ctx, op, indexing, outputs, _body(ctx, op, outputs))


@lowers("linalg.index")
def _index(ctx: Lowering, op: Operation) -> SSAValue:
    if op.results[0] not in ctx.values:
        raise CompileError(f"the op around this has no dimension {_dimension(op, 'dim')}")
    return ctx[op.results[0]]


def _dimension(op: Operation, name: str) -> int:
    return required(op, name, IntegerAttr).value.data


@lowers("linalg.softmax")
def _softmax(ctx: Lowering, op: Operation) -> None:
    """The sum has a loop of its own, so that its order does not hold the exponentials back."""
    b, ranks, along = ctx.b, _ranks(ctx, op), _dimension(op, "dimension")
    if ranks != [ranks[0]] * 2 or not 0 <= along < ranks[0]:
        raise CompileError(f"{op.name} needs an input and an output that have dimension {along}")
    source, result = map(ctx.view, op.operands)
    line = [Range(b(source.sizes[along], ctx.types.index))]

    def normalize(rest: Sequence[SSAValue]) -> None:
        def at(index: Sequence[SSAValue]) -> list[SSAValue]:
            return [*rest[:along], *index, *rest[along:]]

        def fold(view: View, opcode: o.Opcode, start: float) -> SSAValue:
            first = [b(start, view.element)]
            return loop_nest(ctx, line, first, lambda k, x: [b(opcode(*x, view.load(b, at(k))))])[0]

        def fill(view: View, change: Callable[[SSAValue], SSAValue]) -> None:
            sizes = source.sizes[along : along + 1]
            for_each_index(
                ctx, sizes, lambda k: result.store(b, change(view.load(b, at(k))), at(k))
            )

        largest = fold(source, o.MaxNum, -inf)
        fill(source, lambda x: math_function(ctx, "exp", [b(o.FSub(x, largest))]))
        total = fold(result, o.FAdd, 0.0)
        fill(result, lambda x: b(o.FDiv(x, total)))

    if not source.element.is_float or result.element is not source.element:
        raise CompileError(f"{op.name} works on floats of one type")
    for_each_index(ctx, [*source.sizes[:along], *source.sizes[along + 1 :]], normalize)


def _lower_nest(
    ctx: Lowering,
    op: Operation,
    maps: Sequence[AffineMap],
    outputs: Sequence[SSAValue],
    compute: Computation,
) -> None:
    """`outputs` are the last of the op's operands, and `maps` has a map for each operand."""
    operands = [ctx.value(operand) for operand in op.operands]
    if len(maps) != len(operands) or len({map.num_dims for map in maps}) > 1:
        raise CompileError(f"{op.name} needs {len(maps)} operands, with maps of the same loops")

    def read(operand: Value, place: Sequence[SSAValue]) -> Value:
        return load_element(ctx, operand, place) if isinstance(operand, View) else operand

    def iteration(indices: Sequence[SSAValue]) -> None:
        places = [evaluate_map(ctx, map, indices) for map in maps]
        results = compute(indices, [partial(read, *pair) for pair in zip(operands, places)])
        for output, result, place in zip(outputs, results, places[len(places) - len(outputs) :]):
            store_element(ctx, ctx.view(output), result, place)

    sizes: dict[int, Index] = {}
    for operand, map in zip(operands, maps):
        for result, size in zip(map.results, operand.sizes if isinstance(operand, View) else ()):
            if isinstance(result, AffineDimExpr):
                sizes.setdefault(result.position, size)
    if len(sizes) != (maps[0].num_dims if maps else 0):
        raise CompileError(f"the operands of {op.name} do not give every loop a size")
    for_each_index(ctx, [sizes[dimension] for dimension in sorted(sizes)], iteration)


def _body(ctx: Lowering, op: Operation, outputs: Sequence[SSAValue]) -> Computation:
    block = only_block(op.regions[0]) if len(op.regions) == 1 else Block()
    if len(block.args) != len(op.operands):
        raise CompileError(f"the body of {op.name} needs an argument for each operand")
    gives = [output.type.element_type for output in outputs if is_memref(output.type)]

    def compute(indices: Sequence[SSAValue], elements: Sequence[Element]) -> list[Value]:
        for inner in block.walk():
            if inner.name == "linalg.index" and 0 <= _dimension(inner, "dim") < len(indices):
                ctx.values[inner.results[0]] = indices[_dimension(inner, "dim")]
        arguments = [
            read() if argument.first_use else poison(ctx, argument.type)
            for argument, read in zip(block.args, elements)
        ]
        return ctx.unflatten(gives, ctx.lower_region(op.regions[0], arguments, gives))

    return compute
