"""Turns the conditions that only compute integers into selects, which rules can see through."""

from __future__ import annotations

from xdsl.ir import Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.rewriting.editing import inline_before, nested_ops, replace


def flatten_arithmetic(loop: vloop.ForOp) -> None:
    for op in reversed([op for op in nested_ops(loop) if isinstance(op, vloop.IfOp)]):
        if all(_needs_no_guard(each) for arm in op.arms for each in ops_of(arm)[:-1]):
            for arm in op.arms:
                inline_before(arm, op)
            select_results(op)


def select_results(op: vloop.IfOp) -> None:
    """Replaces a condition whose arms have nothing left but their results."""
    b, choices = Builder.before(op), zip(*(vloop.yield_of(arm).values for arm in op.arms))
    replace(op, [b(o.Select(op.condition, taken, other)) for taken, other in choices])


def _needs_no_guard(op: Operation) -> bool:
    if not (isinstance(op, Primitive) and op.kind.is_integer):
        return False
    if op.opcode is o.SDiv:
        return (constant_of(op.inputs[1]) or 0) > 0
    return op.effect is o.Effect.NONE
