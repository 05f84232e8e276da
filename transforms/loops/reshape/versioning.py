"""Gives a loop a second version that knows more, and chooses between the two at run time."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TypeVar

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import producer
from vdialects.dialects.quick_ops import clone, ops_of
from vdialects.transforms.analysis.accesses import (
    Access,
    accesses_of,
    has_unknown_effects,
    is_invariant,
)
from vdialects.transforms.analysis.assumptions import Assumption, Extent, all_hold
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.simplify.hoisting import hoist_computations
from vdialects.transforms.rewriting.editing import inputs_of, nested_ops

LoopT = TypeVar("LoopT", bound=vloop.LoopBase)
_COPIED_OPS = 120
"""The largest loop that is worth having twice."""
_OPS_AROUND_VERSIONS = 32
_COUNTING_OPS = 6
"""The longest way from a step to the trip count."""


def is_worth_copying(loop: vloop.LoopBase) -> bool:
    return sum(1 for _ in nested_ops(loop)) <= _COPIED_OPS and not has_unknown_effects(loop)


def assume(loop: LoopT, condition: SSAValue) -> LoopT:
    """The loop runs only if the condition holds, and the copy that is returned if not."""
    b, copy = Builder.before(loop), clone(loop, {})
    choice = surgery.build_if(b, condition, tuple, lambda: b.place(copy).results, loop.results)
    surgery.move_into(loop, choice, choice.arms[0])
    return copy


def assume_all(loop: LoopT, assumptions: Iterable[Assumption]) -> LoopT:
    """For code that may do all the iterations of a counted loop at once."""
    trips = loop.operands[1]
    return assume(loop, all_hold(Builder.before(loop), assumptions, Extent(trips, trips)))


def unswitch(loop: vloop.ForOp) -> bool:
    """Takes an invariant condition out. It must be tested in each iteration, since it may be poison
    where it is not."""
    tests = (op.condition for op in loop.body.ops if isinstance(op, vloop.IfOp))
    condition = next((test for test in tests if is_invariant(test, loop)), None)
    if condition is None or loop.exits or not is_worth_copying(loop):
        return False

    unswitch_on(loop, condition)
    return True


def unswitch_on(loop: vloop.ForOp, condition: SSAValue) -> None:
    def decide(copy: vloop.ForOp, holds: bool) -> None:
        known = {condition: Builder.before(copy)(holds, i1)}
        for value in inputs_of(copy):
            if (choice := producer(value, o.Select)) and choice.inputs[0] is condition:
                known[value] = choice.inputs[1 if holds else 2]
        for old, new in known.items():
            old.replace_uses_with_if(new, lambda use: copy.is_ancestor(use.operation))

    surgery.guard(loop)
    decide(assume(loop, condition), False)
    decide(loop, True)


def hoist_checks(loop: vloop.ForOp) -> None:
    """Where a loop does little but choose between two versions of an inner one, and always chooses
    the same, each version gets a loop of its own."""
    match [op for op in ops_of(loop.body) if op.regions]:
        case [vloop.IfOp() as choice] if not (loop.exits or has_unknown_effects(loop)):
            versions = [[e for e in loops_in(choice) if arm.is_ancestor(e)] for arm in choice.arms]
            if not (versions[0] and any(surgery.SCALAR in e.attributes for e in versions[1])):
                return
            if not producer(choice.condition, o.And):
                return  # A single test costs less than a second loop.
            hoist_computations(loop, o.Effect.NONE)
            if is_invariant(choice.condition, loop) and len(loop.body.ops) <= _OPS_AROUND_VERSIONS:
                unswitch_on(loop, choice.condition)
        case _:
            pass


def _stride_factor(access: Access) -> SSAValue | None:
    """The value that counts the elements from one access to the next."""
    match access.affine and access.affine.stride.terms:
        case (((atom,), factor),) if factor == access.size and atom.value is not None:
            kind = kind_of(atom.value)
            return atom.value if kind.is_integer and kind.bits > 1 else None
        case _:
            return None


def _bounds_a_loop_around(value: SSAValue, loop: Operation) -> bool:
    """Then it is the length of a row, and hardly ever one."""
    around = loop.parent_op()
    while around is not None:
        if isinstance(around, vloop.ForOp):
            limit = around.end
            while limit is not value and (op := producer(limit, o.ZExt, o.SExt, o.SMax)):
                limit = op.inputs[0]
            if limit is value:
                return True
        around = around.parent_op()
    return False


def _are_in_a_row(accesses: list[Access]) -> bool:
    """Whether an iteration reaches two neighbours, so that its stride is hardly one element."""
    starts = {access.start for access in accesses}
    return any(access.start and access.start + access.size in starts for access in accesses)


def _is_in_a_column(access: Access, loop: Operation) -> bool:
    """Whether a loop further out moves it by one element. Then this one hardly does so too."""
    assert access.affine is not None
    around = loop.parent_op()
    while around is not None:
        parts = (
            access.affine.base.split_on(around.index) if isinstance(around, vloop.ForOp) else None
        )
        if parts and parts[1].constant == access.size:
            return True
        around = around.parent_op()
    return False


def _again(b: Builder, value: SSAValue, known: dict[SSAValue, SSAValue], depth: int) -> SSAValue:
    """Computes anew what depends on these values, so that only one version divides by a step."""
    op = producer(value)
    if op is None or "dynamic" in op.flags:
        return known.get(value, value)
    if value not in known and depth and op.effect in (o.Effect.NONE, o.Effect.TRAPS):
        for operand in op.operands:
            _again(b, operand, known, depth - 1)
        if not known.keys().isdisjoint(op.operands):
            surgery.clone_op(b, op, known)
    return known.get(value, value)


def assume_unit_strides(loop: vloop.ForOp) -> bool:
    strided = [a for a in accesses_of(loop, Polynomials()) if a.affine and a.stride is None]
    factors = dict.fromkeys(map(_stride_factor, strided))
    if not strided or loop.exits or not is_worth_copying(loop):
        return False
    if any(factor is None or _bounds_a_loop_around(factor, loop) for factor in factors):
        return False
    if any(_is_in_a_column(access, loop) for access in strided) or _are_in_a_row(strided):
        return False

    def step_by_one(copy: vloop.ForOp, holds: bool) -> None:
        before = Builder.before(copy)
        known = {f: before(1, kind_of(f)) if holds else f for f in factors if f is not None}
        copy.operands[1] = _again(before, copy.end, known, _COUNTING_OPS)
        for access in accesses_of(copy, Polynomials()) if holds else ():
            if access.affine and access.stride is None:
                base, b = (
                    access.affine.base.build_address(Builder.before(copy)),
                    Builder.before(access.op),
                )
                index = b.resize(copy.index, kind_of(base).bits, signed=False)
                access.op.operands[access.op.address_position] = b(
                    o.PtrAdd(base, o.Mul(index, access.size))
                )

    b = Builder.before(loop)
    general = assume(loop, all_of(b, [b(o.Eq(factor, 1)) for factor in factors]))
    step_by_one(loop, True)
    step_by_one(general, False)
    return True
