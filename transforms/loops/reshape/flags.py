"""Turns a flag that ends a loop, as in `while (!done)`, into an exit where the flag is set."""

from __future__ import annotations

from collections.abc import Collection

from xdsl.ir import BlockArgument, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.algebra import ALGEBRA
from vdialects.transforms.analysis.accesses import is_invariant
from vdialects.transforms.analysis.conditions import Fact, choice_of, fact_of, facts_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.driver import apply_rules
from vdialects.transforms.rewriting.editing import (
    effect_of,
    erase,
    inline_before,
    is_inside,
    replace,
)

_DEPTH = 6


def exit_where_flag_is_set(loop: vloop.LoopOp) -> bool:
    for exit in loop.exits:
        fact = fact_of(exit.condition, True)
        varying = [side for side in fact.sides if not is_invariant(side, loop)]
        for flag, following in zip(loop.carried, loop.terminator.values):
            if varying not in ([flag], [following]) or not _is_flag(flag, following):
                continue
            if varying == [flag] and _may_come_first(loop, exit):
                _rotate(loop, exit, flag)
            elif varying == [following] and _fails_at_first(loop, fact, flag):
                exit.operands[0] = _test(Builder.before(exit), fact, following, following, flag)
            else:
                continue
            apply_rules(loop, ALGEBRA)
            for each in loop.exits:
                _use_outcome(loop, _above_its_condition(loop, each))
            return True
    return False


def _is_flag(flag: BlockArgument, value: SSAValue, depth: int = _DEPTH) -> bool:
    """Whether it is a truth value, or is kept unless a condition holds."""
    extended = producer(value, o.ZExt)
    if kind_of(extended.inputs[0] if extended else value) is i1:
        return True
    if kind_of(flag).is_float or not depth:
        return False
    if (either := producer(value, o.Or, o.And)) and flag in either.inputs:
        return _is_flag(flag, either.inputs[either.inputs[0] is flag], 1)
    sides = (choice_of(value) or ())[1:]
    return flag in sides or any(_is_flag(flag, side, depth - 1) for side in sides)


def _may_come_first(loop: vloop.LoopOp, exit: vloop.ExitOp) -> bool:
    """Nothing above it has an effect, or leaves with other values."""
    ops = ops_of(loop.body)
    return all(v in loop.carried or is_invariant(v, loop) for v in exit.values) and all(
        op.values == exit.values
        if isinstance(op, vloop.ExitOp)
        else effect_of(op) in (o.Effect.NONE, o.Effect.READS)
        for op in ops[: ops.index(exit)]
    )


def _fails_at_first(loop: vloop.LoopOp, fact: Fact, flag: BlockArgument) -> bool:
    """For a test of the next value. Then it fails for the flag in every iteration."""
    first = constant_of(loop.inits[surgery.position_of(loop, flag)])
    if fact.test is None:
        return first is not None and bool(first) is not fact.holds
    other = constant_of(fact.sides[1])
    return fact.test is o.Eq and None not in (first, other) and (first == other) is not fact.holds


def _rotate(loop: vloop.LoopOp, exit: vloop.ExitOp, flag: BlockArgument) -> None:
    """Tests before the loop and at the end of its body, in place of at its start."""
    fact, values = fact_of(exit.condition, True), list(exit.values)
    erase(exit)
    first = dict[SSAValue, SSAValue](zip(loop.carried, loop.inits))
    following = dict[SSAValue, SSAValue](zip(loop.carried, loop.terminator.values))
    b = Builder.before(loop.terminator)
    leaves = _test(b, fact, flag, following[flag], flag)
    b.insert(vloop.ExitOp(leaves, *(following.get(value, value) for value in values)))
    b = Builder.before(loop)
    flag.replace_all_uses_with(_given(b, [fact.negated], flag, loop, 0))
    at_once, given = _test(b, fact, flag, first[flag], None), [first.get(v, v) for v in values]
    choice = surgery.build_if(b, at_once, lambda: given, lambda: given, loop.results)
    surgery.move_into(loop, choice, choice.arms[1])


def _test(
    b: Builder, fact: Fact, subject: SSAValue, value: SSAValue, failing: SSAValue | None
) -> SSAValue:
    """The fact with `value` for `subject`. It is known not to hold of `failing`."""
    if value is failing:
        return b(0, i1)
    if failing and (choice := choice_of(value)):
        owner = value.owner
        if isinstance(owner, vloop.IfOp) and any(is_inside(side, owner) for side in choice[1:]):
            ends = (Builder.before(vloop.yield_of(arm)) for arm in owner.arms)
            tests = (
                _test(end, fact, subject, side, failing) for end, side in zip(ends, choice[1:])
            )
            return surgery.add_result(owner, list(tests))
        tests = (_test(b, fact, subject, side, failing) for side in choice[1:])
        return b(o.Select(choice[0], *tests))
    sides = [value if side is subject else side for side in fact.sides]
    result = b(fact.test(*sides)) if fact.test else value
    return result if fact.holds else b(o.Not(result))


def _above_its_condition(loop: vloop.LoopOp, exit: vloop.ExitOp) -> vloop.ExitOp:
    """`if (c) {} else work; if (c) break;` becomes `if (c) break; work`."""
    between, above = list[Operation](), exit.prev_op
    while above is not None and effect_of(above) is o.Effect.NONE:
        between.insert(0, above)
        above = above.prev_op
    if not isinstance(choice := above, vloop.IfOp):
        return exit
    for arm, holds in zip(choice.arms, (True, False)):
        is_pure = all(effect_of(op) is o.Effect.NONE for op in ops_of(arm)[:-1])
        if is_pure and fact_of(choice.condition, holds) == fact_of(exit.condition, True):
            inline_before(arm, choice)
            b = Builder.before(choice)
            copies = dict[SSAValue, SSAValue](zip(choice.results, vloop.yield_of(arm).values))
            for op in between:
                surgery.clone_op(b, op, copies)
            leaves = choice.condition if holds else b(o.Not(choice.condition))
            moved = b.insert(vloop.ExitOp(leaves, *(copies.get(v, v) for v in exit.values)))
            erase(exit)
            other = choice.arms[holds]
            inline_before(other, choice)
            replace(choice, vloop.yield_of(other).values)
            return moved
    return exit


def _use_outcome(loop: vloop.LoopOp, exit: vloop.ExitOp) -> None:
    """Computes its values anew given that it is taken, and the next ones given that it is not."""
    for op, is_taken in ((exit, True), (loop.terminator, False)):
        b, facts = Builder.before(op), facts_of(exit.condition, is_taken)
        values = [_given(b, facts, value, loop, _DEPTH) for value in op.values]
        op.operands = [exit.condition, *values] if is_taken else values


def _given(
    b: Builder, facts: Collection[Fact], value: SSAValue, loop: vloop.LoopOp, depth: int
) -> SSAValue:
    for holds in (True, False) if kind_of(value) is i1 else ():
        if set(facts_of(value, holds)) <= set(facts):
            return b(holds, i1)
    for test, sides, holds in facts:
        if test is o.Eq and holds and sides[0] is value and constant_of(sides[1]) is not None:
            return b.pattern(constant_of(sides[1]) or 0, kind_of(value))
    op = producer(value)
    if not (depth and op and op.effect is o.Effect.NONE and op.parent is loop.body):
        return value
    inputs = {each: _given(b, facts, each, loop, depth - 1) for each in op.operands}
    if all(old is new for old, new in inputs.items()):
        return value
    return surgery.clone_op(b, op, inputs).results[0]
