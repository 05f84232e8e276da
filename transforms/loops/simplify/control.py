"""Simplifies conditions, exits and carried values."""

from __future__ import annotations

from collections.abc import Iterable, Set

from xdsl.ir import Block, BlockArgument, Operation, OpResult, SSAValue
from xdsl.pattern_rewriter import PatternRewriter

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.dialects.quick_ops import QuickResult, operands_of, ops_of
from vdialects.transforms.canonicalize import Canonicalize
from vdialects.transforms.loops.simplify.arms import join_with_opposite, merge_arms
from vdialects.transforms.loops.surgery import drop_carried, drop_results
from vdialects.transforms.rewriting.editing import (
    MAY_WRITE,
    effect_of,
    erase,
    inline_before,
    nested_ops,
)

Item = Operation | SSAValue

_SPECULATED_OPS = 4
_TOO_SLOW_TO_SPECULATE = (o.FDiv, o.Sqrt)


def simplify_control(function: Operation) -> bool:
    changed = False
    for op in reversed(list(nested_ops(function))):
        if isinstance(op, vloop.IfOp) and op.parent:
            changed |= join_with_opposite(op)
            changed |= merge_arms(op)
            changed |= _canonicalize(op) or _choose_without_branching(op)
        elif isinstance(op, vloop.LoopBase | vloop.ExitOp):
            changed |= _canonicalize(op)
    return remove_unused(function) or changed


def _canonicalize(op: Operation) -> bool:
    Canonicalize().match_and_rewrite(op, rewriter := PatternRewriter(op))
    return rewriter.has_done_action


def _choose_without_branching(op: vloop.IfOp) -> bool:
    choices = list(zip(op.results, *(vloop.yield_of(arm).values for arm in op.arms)))
    work = [inner for arm in op.arms for inner in ops_of(arm)[:-1]]
    # A select of vectors would need a mask for its condition.
    is_scalar = not any(kind_of(result).is_vector for result in op.results)
    size = sum(not (isinstance(e, Primitive) and e.opcode is o.Trunc) for e in work)
    speculates = is_scalar and size <= _SPECULATED_OPS and all(map(_is_cheap, work))
    if speculates:
        for arm in op.arms:
            inline_before(arm, op)
    b, changed = Builder.before(op), False
    for result, taken, other in choices:
        outside = all(value.owner.parent_op() is not op for value in (taken, other))
        is_free = all(constant_of(v) is not None for v in (taken, other))
        if result.uses and outside and taken is other:
            result.replace_all_uses_with(taken)
            changed = True
        elif result.uses and (
            speculates or (outside and is_free and not kind_of(result).is_vector)
        ):
            result.replace_all_uses_with(b(o.Select(op.condition, taken, other)))
            changed = True
    if speculates:
        erase(op)
    return changed or speculates


def _is_cheap(op: Operation) -> bool:
    is_pure = isinstance(op, Primitive) and op.effect is o.Effect.NONE
    return is_pure and op.opcode not in _TOO_SLOW_TO_SPECULATE  # pyright: ignore


def remove_unused(function: Operation) -> bool:
    """Keeps what effects and results depend on, so that values that only feed themselves go too."""
    effects = filter(_must_stay, nested_ops(function))
    return keep_only(function, needed_by(effects, given={function}))


def needed_by(roots: Iterable[Item], given: Set[Item]) -> set[Item]:
    """The roots and all that they depend on through values and control, as far as `given`."""
    live, pending = set(given), list(roots)
    while pending:
        if (item := pending.pop()) not in live:
            live.add(item)
            # The two commonest cases come first, for speed alone.
            if type(item) is QuickResult and not item.op.regions:
                pending.append(item.op)
            elif isinstance(item, Primitive) and (parent := item.parent_op()):
                pending += (parent, *operands_of(item))
            else:
                pending += _needs(item)
    return live


def keep_only(parent: Operation | Block, live: set[Item]) -> bool:
    ops, changed = list(nested_ops(parent)), False
    for op in ops:
        if op.regions and isinstance(op, vloop.IfOp | vloop.LoopBase) and op in live:
            changed |= _drop_unused_values(op, live)
    for op in reversed(ops):
        if op not in live and not isinstance(op, vloop.YieldOp):
            op.detach()
            op.erase(safe_erase=False)
            changed = True
    return changed


def _must_stay(op: Operation) -> bool:
    if effect_of(op) not in MAY_WRITE:
        return False
    return not isinstance(op, (vloop.IfOp, vloop.CountedLoop, vloop.YieldOp, vloop.ExitOp))


def _needs(item: Item) -> list[Item]:
    if isinstance(item, Operation):
        parent = item.parent_op()
        assert parent is not None
        if isinstance(item, vloop.LoopBase):
            return [parent, *item.operands[: item.CONTROL_OPERANDS], *item.exits]
        return [parent, *operands_of(item)[: 1 if isinstance(item, vloop.ExitOp) else None]]
    if isinstance(item, BlockArgument):
        loop = item.block.parent_op()
        if not isinstance(loop, vloop.LoopBase) or item.index < loop.CONTROL_ARGUMENTS:
            return []
        position = item.index - loop.CONTROL_ARGUMENTS
        result = [loop.results[position]] if isinstance(loop, vloop.CountedLoop) else []
        following = loop.terminator.operands[position]
        return [loop.operands[loop.CONTROL_OPERANDS + position], following, *result]
    assert isinstance(item, OpResult)
    op = item.op
    if isinstance(op, vloop.IfOp):
        return [op, *(vloop.yield_of(arm).operands[item.index] for arm in op.arms)]
    if isinstance(op, vloop.LoopBase):
        carried = [op.carried[item.index]] if isinstance(op, vloop.CountedLoop) else []
        return [op, *carried, *(exit.values[item.index] for exit in op.exits)]
    return [op]


def _drop_unused_values(op: vloop.IfOp | vloop.LoopBase, live: set[Item]) -> bool:
    results = {index for index, result in enumerate(op.results) if result not in live}
    if results and not isinstance(op, vloop.CountedLoop):
        drop_results(op, results)
    carried = set[int]()
    if isinstance(op, vloop.LoopBase):
        carried = {index for index, value in enumerate(op.carried) if value not in live}
        if carried:
            drop_carried(op, carried)
    return bool(results or carried)
