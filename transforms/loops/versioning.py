"""Gives a loop a second version that knows more, and chooses between the two at run time."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.accesses import (
    Access,
    accesses_of,
    has_unknown_effects,
    is_invariant,
)
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.overlap import Span, all_of, apart
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.counting import count_loop
from vdialects.transforms.rewriting.editing import move_before, nested_ops, replace

_COPIED_OPS = 120
"""The largest loop that is worth having twice."""


def is_worth_copying(loop: vloop.LoopBase) -> bool:
    return sum(1 for _ in nested_ops(loop)) <= _COPIED_OPS and not has_unknown_effects(loop)


def _version(
    loop: vloop.ForOp, condition: SSAValue, adapt: Callable[[vloop.ForOp, bool], None]
) -> None:
    b = Builder.before(loop)

    def copy(holds: bool) -> Sequence[SSAValue]:
        adapt(made := b.place(loop.clone()), holds)
        return made.results

    replace(
        loop,
        surgery.build_if(
            b, condition, lambda: copy(True), lambda: copy(False), loop.results
        ).results,
    )


def unswitch(loop: vloop.ForOp) -> bool:
    """Takes an invariant condition out. It must be tested in each iteration, since it may be poison
    where it is not."""
    tests = (op.condition for op in loop.body.ops if isinstance(op, vloop.IfOp))
    condition = next((test for test in tests if is_invariant(test, loop)), None)
    if condition is None or loop.exits or not is_worth_copying(loop):
        return False

    def decide(copy: vloop.ForOp, holds: bool) -> None:
        known = Builder.before(copy)(holds, i1)
        condition.replace_uses_with_if(known, lambda use: copy.is_ancestor(use.operation))

    surgery.guard(loop)
    _version(loop, condition, decide)
    return True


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


def assume_unit_strides(loop: vloop.ForOp) -> bool:
    strided = [a for a in accesses_of(loop, Polynomials()) if a.affine and a.stride is None]
    factors = dict.fromkeys(map(_stride_factor, strided))
    if not strided or loop.exits or not is_worth_copying(loop):
        return False
    if any(factor is None or _bounds_a_loop_around(factor, loop) for factor in factors):
        return False
    if any(_is_in_a_column(access, loop) for access in strided):
        return False

    def step_by_one(copy: vloop.ForOp, holds: bool) -> None:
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
    _version(loop, all_of(b, [b(o.Eq(factor, 1)) for factor in factors]), step_by_one)
    return True


def _bound_in_memory(loop: vloop.LoopOp) -> Primitive | None:
    """A load from a fixed address that the first thing the loop does compares with."""
    test = (
        producer(loop.exits[0].condition, *o.INTEGER_COMPARISONS) if len(loop.exits) == 1 else None
    )
    for value in test.inputs if test else ():
        widened = producer(value, o.SExt, o.ZExt)
        load = producer(widened.inputs[0] if widened else value, o.Load)
        if load and load.parent is loop.body and is_invariant(load.address, loop):
            return load
    return None


def assume_fixed_bound(loop: vloop.LoopOp, pointer_bits: int) -> bool:
    """A loop that reads its bound each time is a counted loop, if its stores miss the bound."""
    if _bound_in_memory(loop) is None or not is_worth_copying(loop):
        return False
    scratch = Block([copy := loop.clone(), ending := vloop.YieldOp(*copy.results)])
    bound = _bound_in_memory(copy)
    assert bound is not None
    for op in (bound, *(use.operation for use in bound.result.uses)):
        if op is bound or producer(op.results[0] if op.results else None, o.SExt, o.ZExt):
            move_before(op, copy)
    counted = count_loop(copy, pointer_bits) and next(op for op in scratch.ops if op.regions)
    polynomials = Polynomials()
    accesses = accesses_of(counted, polynomials) if isinstance(counted, vloop.ForOp) else []
    stores = [a for a in accesses if a.writes and not in_different_objects(a.op, bound)]
    if not isinstance(counted, vloop.ForOp) or any(store.stride is None for store in stores):
        scratch.drop_all_references()
        return False
    while scratch.first_op is not counted and scratch.first_op is not None:
        move_before(scratch.first_op, loop)
    b, address = Builder.before(loop), polynomials.of(bound.address)
    cell = Span(address, address * 0, bound.memory_bytes, always=True)
    # The stores may not all happen, so their range proves nothing.
    misses = [apart(b, cell, Span.of(store, always=False), counted.end) for store in stores]
    choice = surgery.build_if(b, all_of(b, misses), lambda: (), lambda: (), loop.results)
    for old, new in zip(loop.results, choice.results):
        old.replace_all_uses_with(new)
    loop.attributes[surgery.SCALAR] = UnitAttr()
    for arm, ops, results in zip(
        choice.arms, (list(scratch.ops)[:-1], [loop]), (ending.values, loop.results)
    ):
        for op in ops:
            move_before(op, vloop.yield_of(arm))
        vloop.yield_of(arm).operands = results
    scratch.drop_all_references()
    return True
