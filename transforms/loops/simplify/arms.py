"""Takes what both arms of a condition do out of it, and joins two tests of one condition."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from xdsl.ir import Block, Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.conditions import fact_of
from vdialects.transforms.loops.surgery import add_result
from vdialects.transforms.rewriting.editing import (
    effect_of,
    erase,
    inline_before,
    move_before,
    replace,
)


def merge_arms(choice: vloop.IfOp) -> bool:
    if any(arm.first_op is arm.last_op for arm in choice.arms):
        return False
    changed = _hoist_twins(choice)
    while _sink_stores(choice):
        changed = True
    return changed


def join_with_opposite(choice: vloop.IfOp) -> bool:
    """`if (!c) a; if (c) b;`, as gotos leave it, becomes `if (c) b; else a;`."""
    above = choice.prev_op
    while isinstance(above, Primitive) and above.effect is o.Effect.NONE:
        above = above.prev_op
    if not isinstance(above, vloop.IfOp) or above.results:
        return False
    if fact_of(above.condition, False) != fact_of(choice.condition, True):
        return False
    for source, arm in zip(above.arms, choice.arms[::-1]):
        inline_before(source, ops_of(arm)[0])
    erase(above)
    return True


def _key(op: Primitive) -> Hashable:
    return type(op), op.kind, *op.operands, *sorted(op.properties.items())


def _may_come_first(arm: Block) -> Iterator[Primitive]:
    """Its computations, and what it reads or divides before it has any other effect."""
    is_untouched = True
    for op in ops_of(arm):
        effect = effect_of(op)
        is_untouched &= effect not in (o.Effect.WRITES, o.Effect.UNKNOWN)
        if isinstance(op, Primitive) and (is_untouched or effect is o.Effect.NONE):
            yield op


def _hoist_twins(choice: vloop.IfOp) -> bool:
    """Only ops whose operands are all outside can be alike."""
    first, second = choice.arms
    own, changed = {_key(op): op for op in _may_come_first(first)}, False
    for op in _may_come_first(second):
        twin = own.pop(_key(op), None)
        if twin is not None and op.opcode is not o.Alloca:
            move_before(twin, choice)
            replace(op, twin.results)
            changed = True
    return changed


def _last_effect(arm: Block) -> Operation | None:
    ops = reversed(ops_of(arm)[:-1])
    return next((op for op in ops if effect_of(op) is not o.Effect.NONE), None)


def _sink_stores(choice: vloop.IfOp) -> bool:
    one, other = map(_last_effect, choice.arms)
    if not (isinstance(one, Primitive) and isinstance(other, Primitive)):
        return False
    if not (one.opcode is other.opcode is o.Store and one.kind is other.kind):
        return False
    if one.operands[1:] != other.operands[1:] or one.properties != other.properties:
        return False
    one.operands[0] = add_result(choice, [one.operands[0], other.operands[0]])
    one.detach()
    Builder.after(choice).place(one)
    erase(other)
    return True
