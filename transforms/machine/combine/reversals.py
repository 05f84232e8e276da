"""Lanes that are reversed after their loads and again before their store may stay as they lie."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.rewriting.editing import users
from vdialects.transforms.rewriting.patterns import Rules, x

REVERSALS = rule = Rules()
_DEPTH = 12


@rule.on(o.Reverse(x))
def _cancel_reversals(b: Builder, x: SSAValue, op: Primitive) -> SSAValue | None:
    steps = dict[SSAValue, Primitive]()
    if op.mask is not None or not _is_made_of_reversals(x, op, steps, _DEPTH):
        return None
    if not all(u is op or (u.results and u.results[0] in steps) for v in steps for u in users(v)):
        return None
    made = dict[SSAValue, SSAValue]()

    def unreversed(value: SSAValue) -> SSAValue:
        reversal = producer(value, o.Reverse)
        return reversal.inputs[0] if reversal else made.get(value, value)

    for value, step in steps.items():
        made[value] = b(step.opcode(*map(unreversed, step.inputs), **options_of(step)), step.kind)
    return unreversed(x)


def _is_made_of_reversals(
    value: SSAValue, root: Primitive, steps: dict[SSAValue, Primitive], depth: int
) -> bool:
    """And of splats, lane by lane. Adds the ops on the way to `steps`, each after its inputs."""
    op = producer(value)
    if op is None or op.mask is not None or not depth:
        return False
    if op.opcode in (o.Reverse, o.Splat) or value in steps:
        return True
    is_plain = op.opcode.signature.lanewise and op.effect is o.Effect.NONE
    if not (is_plain and op.inputs and op.parent is root.parent):
        return False
    if not all(_is_made_of_reversals(each, root, steps, depth - 1) for each in op.inputs):
        return False
    steps[value] = op
    return True
