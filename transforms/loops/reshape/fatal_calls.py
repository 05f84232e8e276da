"""Turns a call that never returns, as a failed `assert` makes, into an exit of its loop."""

from __future__ import annotations

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.quick_ops import operands_of, ops_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.editing import (
    append_result,
    inline_before,
    is_inside,
    nested_ops,
    replace,
)


def exit_before_fatal_calls(loop: vloop.LoopBase) -> bool:
    """Only if the loop is then left with no call."""
    choices = [op for op in ops_of(loop.body) if isinstance(op, vloop.IfOp)]
    found = {op: arm for op in choices for arm in op.arms if any(map(_is_fatal, arm.ops))}
    calls = (op for op in nested_ops(loop) if isinstance(op, vloop.CallOp))
    if not found or not all(any(arm.is_ancestor(op) for arm in found.values()) for op in calls):
        return False
    general = surgery.as_general(loop) if isinstance(loop, vloop.ForOp) else loop
    for choice, arm in found.items():
        _move_out(general, choice, arm)
    return True


def _is_fatal(op: Operation) -> bool:
    return isinstance(op, vloop.CallOp) and vloop.NO_RETURN in op.attributes


def _move_out(loop: vloop.LoopBase, choice: vloop.IfOp, arm: Block) -> None:
    """The loop gets results that say whether the arm is to run, and with which values.

    The arm comes right after the loop and does not end, so the other results may be anything.
    """
    work, is_first = ops_of(arm)[:-1], arm is choice.arms[0]
    used = (value for op in work for inner in op.walk() for value in operands_of(inner))
    passed = [v for v in dict.fromkeys(used) if is_inside(v, loop) and not is_inside(v, choice)]
    b = Builder.before(loop)
    blanks = [b(o.Undef(), kind_of(value)) for value in (*loop.results, *passed)]
    own, no, yes = len(loop.results), b(0, i1), b(-1, i1)
    for exit in loop.exits:
        surgery.append_operands(exit, no, *blanks[own:])
    b = Builder.before(choice)
    leaves = choice.condition if is_first else b(o.Not(choice.condition))
    b.insert(vloop.ExitOp(leaves, *blanks[:own], yes, *passed))
    is_taken = append_result(loop, i1.type)
    outside: dict[SSAValue, SSAValue] = {each: append_result(loop, each.type) for each in passed}
    b = Builder.after(loop)

    def run_arm() -> tuple[()]:
        for op in work:
            surgery.clone_op(b, op, outside)
        return ()

    surgery.only_if(b, is_taken, run_arm, ())
    inline_before(other := choice.arms[is_first], choice)
    replace(choice, vloop.yield_of(other).values)
