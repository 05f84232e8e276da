"""Gives one form to a position that moves on under a condition: it steps where it is used."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import (
    is_access,
    is_canonical,
    is_invariant,
)
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.conditions import choice_of, fact_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.versioning import assume, is_worth_copying
from vdialects.transforms.rewriting.editing import move_before, nested_ops


class _Step(NamedTuple):
    """The cursor moves by `size` if the condition has this outcome."""

    condition: SSAValue
    outcome: bool
    size: int
    flags: frozenset[str]


def step_where_used(loop: vloop.LoopBase) -> bool:
    """`if (c) out[k] = x; k += c` becomes `if (c) out[k++] = x`."""
    changed = False
    for cursor, following in zip(loop.carried, loop.terminator.values):
        step = _conditional_step(cursor, following)
        if step is None or not (accesses := _accesses_at(cursor, loop)):
            continue
        if isinstance(loop, vloop.ForOp) and _are_overwritten(accesses, cursor, loop):
            _store_only_if(loop, accesses, step)
        arm, choice = accesses[0].parent, accesses[0].parent_op()
        if not (arm and isinstance(choice, vloop.IfOp) and choice.parent is loop.body):
            continue
        is_same = fact_of(choice.condition, arm is choice.arms[0]) == fact_of(*step[:2])
        if is_same and all(op.parent is arm for op in accesses):
            add = o.PtrAdd if kind_of(cursor).is_pointer else o.Add
            moved = Builder.before(vloop.yield_of(arm))(add(cursor, step.size, flags=step.flags))
            values = [moved if each is arm else cursor for each in choice.arms]
            surgery.set_next(loop, cursor, surgery.add_result(choice, values))
            changed = True
    return changed


def _conditional_step(cursor: BlockArgument, following: SSAValue) -> _Step | None:
    kind, polynomials = kind_of(cursor), Polynomials()
    if kind.is_float or kind.is_vector or kind is i1:
        return None
    select = producer(following, o.Select)
    outcome = select is None or select.inputs[2] is cursor
    moved = select.inputs[2 - outcome] if select and cursor in select.inputs else following
    added = producer(moved, o.Add)
    flags = added.flags & {"nsw"} if added and cursor in added.inputs else frozenset[str]()
    match (polynomials.of(moved) - polynomials.of(cursor)).terms:
        case (((), size),) if select:
            return _Step(select.inputs[0], outcome, size, flags)
        case (((atom,), size),) if not select and atom.value and kind_of(atom.value) is i1:
            return _Step(atom.value, True, -size if atom.extension == "signed" else size, flags)
        case _:
            return None


def _accesses_at(cursor: BlockArgument, loop: vloop.LoopBase) -> list[Primitive]:
    polynomials = Polynomials()
    accesses = (op for op in nested_ops(loop) if isinstance(op, Primitive) and is_access(op))
    return [op for op in accesses if cursor in polynomials.of(op.address).values]


def _are_overwritten(stores: list[Primitive], cursor: BlockArgument, loop: vloop.ForOp) -> bool:
    """Whether the next iteration repeats the stores if the cursor stays, and nothing sees them."""
    if any(op.opcode is not o.Store or op.parent is not loop.body or op.mask for op in stores):
        return False
    polynomials, touching = Polynomials(), (o.Effect.READS, o.Effect.WRITES)
    parts = (value for store in stores for value in polynomials.of(store.address).values)
    ops = (op for op in nested_ops(loop) if isinstance(op, Primitive) and op not in stores)
    others = (op for op in ops if op.effect in touching)
    return (
        is_canonical(loop)
        and not loop.exits
        and is_worth_copying(loop)
        and all(value is cursor or is_invariant(value, loop) for value in parts)
        and all(is_access(op) and in_different_objects(op, s) for op in others for s in stores)
    )


def _store_only_if(loop: vloop.ForOp, stores: list[Primitive], step: _Step) -> None:
    """But for the last iteration, whose stores nothing overwrites."""
    surgery.guard(loop)
    last, b = Builder.before(loop)(o.Add(loop.end, -1)), Builder.after(loop)
    uses = [list(result.uses) for result in loop.results]
    for value, own in zip(surgery.copy_body(b, loop, [last, *loop.results]), uses):
        for use in own:
            use.operation.operands[use.index] = value
    loop.operands[1] = last
    del loop.attributes[surgery.ENTERED]
    choice = surgery.build_if(Builder.before(loop.terminator), step.condition, tuple, tuple, ())
    for store in stores:
        move_before(store, vloop.yield_of(choice.arms[not step.outcome]))


def widen_unsigned_cursor(loop: vloop.ForOp) -> bool:
    """An unsigned one may wrap, but not in a loop that ends before it could."""
    wide = kind_of(loop.index)
    for position, (cursor, following) in enumerate(zip(loop.carried, loop.terminator.values)):
        kind = kind_of(cursor)
        if not (kind.is_integer and 32 <= kind.bits < wide.bits):
            continue
        added = _only_step(cursor, following)
        if added is None or "nsw" in added.flags or not _accesses_at(cursor, loop):
            continue
        if loop.exits or not is_worth_copying(loop):
            return False
        b, step = Builder.before(loop), constant_of(added.inputs[1])
        first = b(o.ZExt(loop.inits[position]), wide)
        surgery.keep_scalar(
            assume(loop, b(o.ULe(loop.end, o.UDiv(o.Sub(kind.unsigned(-1), first), step))))
        )
        widened = surgery.add_carried(loop, first)
        surgery.set_next(loop, widened, _widened(following, cursor, widened))
        narrow = Builder(loop.body, loop.body.first_op)(o.Trunc(widened, flags={"nuw"}), kind)
        cursor.replace_all_uses_with(narrow)
        b = Builder.before(added)
        moved = b(o.Trunc(o.Add(widened, step), flags={"nuw"}), kind)
        added.result.replace_all_uses_with(moved)
        loop.results[position].replace_all_uses_with(
            Builder.after(loop)(o.Trunc(loop.results[-1]), kind)
        )
        return True
    return False


def _only_step(cursor: SSAValue, value: SSAValue) -> Primitive | None:
    """What adds a positive constant in one arm of a nest of conditions, if the rest keep it."""
    is_conditional = False
    while isinstance(value.owner, vloop.IfOp) and (choice := choice_of(value)):
        if choice[1:].count(cursor) != 1:
            return None
        value, is_conditional = choice[1 + (choice[1] is cursor)], True
    added = producer(value, o.Add)
    is_step = added and added.inputs[0] is cursor and (constant_of(added.inputs[1]) or 0) > 0
    return added if is_step and is_conditional else None


def _widened(value: SSAValue, cursor: SSAValue, wide: SSAValue) -> SSAValue:
    if value is cursor:
        return wide
    if isinstance(choice := value.owner, vloop.IfOp) and (sides := choice_of(value)):
        return surgery.add_result(choice, [_widened(side, cursor, wide) for side in sides[1:]])
    added = producer(value, o.Add)
    assert added is not None
    return Builder.before(added)(o.Add(wide, constant_of(added.inputs[1])))
