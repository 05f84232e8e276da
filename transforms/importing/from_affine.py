"""Affine loops, conditions and accesses."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce
from itertools import islice

from xdsl.dialects import affine
from xdsl.dialects.builtin import AffineMapAttr, DenseIntElementsAttr
from xdsl.ir import SSAValue
from xdsl.ir.affine import AffineConstraintKind, AffineMap

from vdialects.diagnostics import CompileError
from vdialects.dialects.kinds import i1
from vdialects.dialects.opcodes import And, Eq, Opcode, SLe, SMax, SMin
from vdialects.transforms.importing.affine_maps import evaluate_map
from vdialects.transforms.importing.from_scf import lower_branches, lower_loop
from vdialects.transforms.importing.loops import loop_nest, range_between
from vdialects.transforms.importing.lowering import Lowering, Value, lowers


def _apply(ctx: Lowering, map: AffineMapAttr, operands: Sequence[SSAValue]) -> list[SSAValue]:
    return evaluate_map(ctx, map.data, ctx.all(operands))


def _fold(ctx: Lowering, opcode: Opcode, values: Sequence[SSAValue]) -> SSAValue:
    if not values:
        raise CompileError("this affine map needs a result")
    return reduce(lambda left, right: ctx.b(opcode(left, right)), values)


@lowers("affine.apply", "affine.min")
def _minimum(ctx: Lowering, op: affine.ApplyOp | affine.MinOp) -> SSAValue:
    return _fold(ctx, SMin, _apply(ctx, op.map, op.operands))


@lowers("affine.load")
def _load(ctx: Lowering, op: affine.LoadOp) -> SSAValue:
    return ctx.view(op.memref).load(ctx.b, _apply(ctx, op.map, op.indices))


@lowers("affine.store")
def _store(ctx: Lowering, op: affine.StoreOp) -> None:
    ctx.view(op.memref).store(ctx.b, ctx[op.value], _apply(ctx, op.map, op.indices))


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
def _parallel(ctx: Lowering, op: affine.ParallelOp) -> None:
    if op.results or op.reductions.data:
        raise CompileError("affine.parallel with reductions is not supported; use affine.for")

    def bounds(
        opcode: Opcode, values: Sequence[SSAValue], groups: DenseIntElementsAttr
    ) -> list[SSAValue]:
        rest = iter(values)
        return [_fold(ctx, opcode, [*islice(rest, max(n, 0))]) for n in groups.get_values()]

    split = op.lowerBoundsMap.data.num_dims + op.lowerBoundsMap.data.num_symbols
    operands = tuple(op.operands)
    lowers = bounds(SMax, _apply(ctx, op.lowerBoundsMap, operands[:split]), op.lowerBoundsGroups)
    uppers = bounds(SMin, _apply(ctx, op.upperBoundsMap, operands[split:]), op.upperBoundsGroups)
    steps = [ctx.constant(step.value.data, ctx.types.index) for step in op.steps]
    if not len(lowers) == len(uppers) == len(steps):
        raise CompileError("affine.parallel needs two bounds and a step for each dimension")
    ranges = [range_between(ctx, *bound) for bound in zip(lowers, uppers, steps)]
    loop_nest(ctx, ranges, (), lambda indices, _: ctx.lower_region(op.body, indices, ()))
