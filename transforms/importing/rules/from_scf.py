"""Structured control flow. The loop and the branch here also serve `affine`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack

from xdsl.dialects import scf
from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Operation, Region, SSAValue

from vdialects.diagnostics import CompileError
from vdialects.dialects import vloop
from vdialects.dialects.opcodes import Eq, Not
from vdialects.transforms.importing.loops import Range, loop_nest, range_between
from vdialects.transforms.importing.lowering import Lowering, Value, lowers
from vdialects.transforms.importing.values.properties import numbers, operand_groups
from vdialects.transforms.importing.values.types import is_any_memref


def lower_loop(
    ctx: Lowering, op: Operation, values: Range, inits: Sequence[SSAValue]
) -> list[Value]:
    """A loop whose one region takes the induction variable and the carried values."""
    types = [init.type for init in inits]

    def body(indices: Sequence[SSAValue], carried: Sequence[SSAValue]) -> list[SSAValue]:
        return ctx.lower_region(op.regions[0], [*indices, *ctx.unflatten(types, carried)], types)

    passes_memrefs = any(map(is_any_memref, types))
    results = loop_nest(ctx, [values], ctx.flatten(inits), body, passes_memrefs=passes_memrefs)
    return ctx.unflatten(types, results)


def lower_branches(
    ctx: Lowering, op: Operation, cases: Sequence[tuple[SSAValue, Region]], default: Region
) -> list[Value]:
    """Runs the first region whose condition holds, or else `default`, which may have no block."""
    b, types = ctx.b, op.result_types
    if types and not default.blocks:
        raise CompileError(f"{op.name} needs an else region to give its results")
    branches: list[vloop.IfOp] = []
    with ExitStack() as nesting:
        for condition, region in cases:
            branch = b.insert(vloop.IfOp(condition, ctx.types.carried(types)))
            if branches:
                b.insert(vloop.YieldOp(*branch.results))
            branches.append(branch)
            with b.inside(branch.arms[0]):
                b.insert(vloop.YieldOp(*ctx.lower_region(region, (), types)))
            nesting.enter_context(b.inside(branch.arms[1]))
        results = ctx.lower_region(default, (), types) if default.blocks else []
        if branches:
            b.insert(vloop.YieldOp(*results))
    return ctx.unflatten(types, branches[0].results if branches else results)


@lowers("scf.for")
def _for(ctx: Lowering, op: scf.ForOp) -> list[Value]:
    signed = op.get_attr_or_prop("unsignedCmp") is None
    values = range_between(ctx, ctx[op.lb], ctx[op.ub], ctx[op.step], signed=signed)
    return lower_loop(ctx, op, values, op.iter_args)


@lowers("scf.if")
def _if(ctx: Lowering, op: scf.IfOp) -> list[Value]:
    return lower_branches(ctx, op, [(ctx[op.cond], op.true_region)], op.false_region)


@lowers("scf.index_switch")
def _index_switch(ctx: Lowering, op: scf.IndexSwitchOp) -> list[Value]:
    cases = [
        (ctx.b(Eq(ctx[op.arg], number)), region)
        for number, region in zip(op.cases.get_values(), op.case_regions)
        if ctx.types.index.signed(number) == number
    ]
    return lower_branches(ctx, op, cases, op.default_region)


@lowers("scf.execute_region")
def _execute_region(ctx: Lowering, op: scf.ExecuteRegionOp) -> list[Value]:
    return lower_branches(ctx, op, [], op.region)


@lowers("scf.while")
def _while(ctx: Lowering, op: scf.WhileOp) -> list[Value]:
    b, carried, given = ctx.b, op.arguments.types, op.result_types
    passes_memrefs = any(map(is_any_memref, (*carried, *given)))
    loop = b.insert(vloop.LoopOp(ctx.flatten(op.arguments), ctx.types.carried(given)))
    loop.attributes[vloop.MAY_NOT_END] = UnitAttr()
    with b.inside(loop.body):
        with ctx.stack_scope(passes_memrefs=passes_memrefs):
            test = ctx.lower_ops(op.before_region.block, ctx.unflatten(carried, loop.carried))
        if not isinstance(test, scf.ConditionOp):
            raise CompileError("the first region of scf.while must end in scf.condition", test)
        passed = ctx.yielded(test, test.args, given)
        b.insert(vloop.ExitOp(b(Not(ctx[test.condition])), *passed))
        with ctx.stack_scope(passes_memrefs=passes_memrefs):
            following = ctx.lower_region(op.after_region, ctx.unflatten(given, passed), carried)
        b.insert(vloop.YieldOp(*following))
    return ctx.unflatten(given, loop.results)


@lowers("scf.forall")
def _forall(ctx: Lowering, op: Operation) -> None:
    names, index = ("staticLowerBound", "staticUpperBound", "staticStep"), ctx.types.index
    bounds = [ctx.mixed(numbers(op, name), own) for name, own in zip(names, operand_groups(op, 4))]
    if len({*map(len, bounds)}) != 1:
        raise CompileError("scf.forall needs two bounds and a step for each dimension")
    values = [[ctx.constant(n, index) if isinstance(n, int) else n for n in row] for row in bounds]
    ranges = [range_between(ctx, *bound) for bound in zip(*values)]
    loop_nest(ctx, ranges, (), lambda indices, _: ctx.lower_region(op.regions[0], indices, ()))


@lowers("scf.parallel")
def _parallel(ctx: Lowering, op: scf.ParallelOp) -> list[Value]:
    """Runs in order, so a floating-point reduction has one defined result."""

    def body(indices: Sequence[SSAValue], totals: Sequence[SSAValue]) -> list[SSAValue]:
        reduce = ctx.lower_ops(op.body.block, indices)
        steps = zip(reduce.regions, ctx.unflatten(op.result_types, totals), reduce.operands)
        return [
            part
            for region, total, term in steps
            for part in ctx.lower_region(region, [total, ctx.value(term)], [term.type])
        ]

    bounds = zip(op.lowerBound, op.upperBound, op.step)
    ranges = [range_between(ctx, *ctx.all(bound)) for bound in bounds]
    return ctx.unflatten(op.result_types, loop_nest(ctx, ranges, ctx.flatten(op.initVals), body))
