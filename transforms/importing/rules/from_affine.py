"""Affine loops, conditions and accesses."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import islice

from xdsl.dialects import affine
from xdsl.dialects.builtin import AffineMapAttr
from xdsl.ir import Operation, SSAValue
from xdsl.ir.affine import AffineConstraintKind, AffineMap

from vdialects.diagnostics import CompileError
from vdialects.dialects.kinds import i1
from vdialects.dialects.opcodes import And, Eq, FAdd, Opcode, SLe, SMax, SMin
from vdialects.dialects.upstream import ATOMIC_KINDS
from vdialects.transforms.importing.alignment import accessed_view
from vdialects.transforms.importing.loops import loop_nest, range_between
from vdialects.transforms.importing.lowering import Lowering, Value, lowers
from vdialects.transforms.importing.rules.affine_maps import evaluate_map, floor_quotient, modulus
from vdialects.transforms.importing.rules.combiners import combiner_named, neutral
from vdialects.transforms.importing.rules.elements import load_element, store_element
from vdialects.transforms.importing.rules.from_scf import lower_branches, lower_loop
from vdialects.transforms.importing.rules.vector_accesses import plain_transfer
from vdialects.transforms.importing.values.properties import numbers, operand_groups, required
from vdialects.transforms.importing.values.views import Index, add, multiply


def _apply(ctx: Lowering, map: AffineMapAttr, operands: Sequence[SSAValue]) -> list[SSAValue]:
    return evaluate_map(ctx, map.data, ctx.all(operands))


def _fold(ctx: Lowering, opcode: Opcode, values: Sequence[SSAValue]) -> SSAValue:
    if not values:
        raise CompileError("this affine map needs a result")
    return reduce(lambda left, right: ctx.b(opcode(left, right)), values)


@lowers("affine.apply", "affine.min", "affine.max")
def _extreme(ctx: Lowering, op: Operation) -> SSAValue:
    values = _apply(ctx, required(op, "map", AffineMapAttr), op.operands)
    if op.name == "affine.apply" and len(values) != 1:
        raise CompileError("the map of affine.apply needs one result")
    return _fold(ctx, SMax if op.name == "affine.max" else SMin, values)


@lowers("affine.delinearize_index")
def _delinearize(ctx: Lowering, op: Operation) -> list[SSAValue]:
    rest, digits = ctx[op.operands[0]], list[SSAValue]()
    for size in reversed(_inner_sizes(ctx, op, op.operands[1:], len(op.results))):
        digits.append(modulus(ctx.b, rest, size))
        rest = floor_quotient(ctx.b, rest, size)
    return [rest, *reversed(digits)]


@lowers("affine.linearize_index")
def _linearize(ctx: Lowering, op: Operation) -> SSAValue:
    b, (digits, sizes) = ctx.b, operand_groups(op, 2)
    inner, (flat, *rest) = _inner_sizes(ctx, op, sizes, len(digits)), ctx.all(digits)
    for digit, size in zip(rest, inner):
        flat = b(add(b, multiply(b, flat, size), digit), ctx.types.index)
    return flat


def _inner_sizes(
    ctx: Lowering, op: Operation, dynamic: Sequence[SSAValue], rank: int
) -> list[Index]:
    """The outermost size may be left out, and changes nothing."""
    sizes = ctx.mixed(numbers(op, "static_basis"), dynamic)
    if (
        rank == 0
        or rank - len(sizes) not in (0, 1)
        or any(isinstance(n, int) and n < 1 for n in sizes)
    ):
        raise CompileError(f"{op.name} needs a positive size for each index")
    return sizes[len(sizes) - rank + 1 :]


@lowers("affine.vector_load")
def _vector_load(ctx: Lowering, op: affine.VectorLoadOp) -> Value:
    transfer = plain_transfer(ctx, op, op.memref, _apply(ctx, op.map, op.indices), op.result)
    return transfer.read(ctx.axes.of(op.result), None)


@lowers("affine.vector_store")
def _vector_store(ctx: Lowering, op: affine.VectorStoreOp) -> None:
    transfer = plain_transfer(ctx, op, op.memref, _apply(ctx, op.map, op.indices), op.value)
    transfer.write(ctx.rows(op.value), transfer.shape.natural_axis)


@lowers("affine.load")
def _load(ctx: Lowering, op: affine.LoadOp) -> Value:
    return load_element(ctx, accessed_view(ctx, op, op.memref), _apply(ctx, op.map, op.indices))


@lowers("affine.store")
def _store(ctx: Lowering, op: affine.StoreOp) -> None:
    view = accessed_view(ctx, op, op.memref)
    store_element(ctx, view, ctx.value(op.value), _apply(ctx, op.map, op.indices))


@lowers("affine.for")
def _for(ctx: Lowering, op: affine.ForOp) -> list[Value]:
    lower = _fold(ctx, SMax, _apply(ctx, op.lowerBoundMap, op.lowerBoundOperands))
    upper = _fold(ctx, SMin, _apply(ctx, op.upperBoundMap, op.upperBoundOperands))
    step = ctx.constant(op.step.value.data, ctx.types.index)
    return lower_loop(ctx, op, range_between(ctx, lower, upper, step), op.inits)


@lowers("affine.if")
def _if(ctx: Lowering, op: affine.IfOp) -> list[Value]:
    b, region = ctx.b, op.condition.data
    tests: list[SSAValue] = []
    for constraint in region.constraints:
        sides = AffineMap(region.num_dims, region.num_symbols, (constraint.lhs, constraint.rhs))
        left, right = evaluate_map(ctx, sides, ctx.all(op.args))
        if constraint.kind is AffineConstraintKind.ge:
            left, right = right, left
        tests.append(b((Eq if constraint.kind is AffineConstraintKind.eq else SLe)(left, right)))
    condition = _fold(ctx, And, tests) if tests else b(True, i1)
    return lower_branches(ctx, op, [(condition, op.then_region)], op.else_region)


@lowers("affine.parallel")
def _parallel(ctx: Lowering, op: Operation) -> Sequence[SSAValue]:
    b, operands = ctx.b, iter(op.operands)

    def bounds(side: str, opcode: Opcode) -> list[SSAValue]:
        map = required(op, f"{side}BoundsMap", AffineMapAttr)
        rest = iter(_apply(ctx, map, [*islice(operands, map.data.num_dims + map.data.num_symbols)]))
        groups = numbers(op, f"{side}BoundsGroups")
        return [_fold(ctx, opcode, [*islice(rest, max(n, 0))]) for n in groups]

    lowers, uppers = bounds("lower", SMax), bounds("upper", SMin)
    steps = [ctx.constant(step, ctx.types.index) for step in numbers(op, "steps")]
    if not len(lowers) == len(uppers) == len(steps):
        raise CompileError("affine.parallel needs two bounds and a step for each dimension")
    ways = [dict(enumerate(ATOMIC_KINDS)).get(n, str(n)) for n in numbers(op, "reductions")]
    if len(ways) != len(op.results):
        raise CompileError("affine.parallel needs a reduction for each result")
    kinds = [*map(ctx.types.kind, op.result_types)]
    combiners = [*map(combiner_named, ways, kinds)]

    def body(indices: Sequence[SSAValue], totals: Sequence[SSAValue]) -> list[SSAValue]:
        terms = ctx.lower_region(op.regions[0], indices, op.result_types)
        return [b(combiner(*pair)) for combiner, pair in zip(combiners, zip(totals, terms))]

    # Upstream starts a sum from +0.
    starts = [b(0, kind) if c is FAdd else neutral(b, c, kind) for c, kind in zip(combiners, kinds)]
    ranges = [range_between(ctx, *bound) for bound in zip(lowers, uppers, steps)]
    return loop_nest(ctx, ranges, starts, body)
