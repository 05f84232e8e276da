"""Writes values that advance by a fixed step as functions of the loop's index."""

from __future__ import annotations

from collections.abc import Mapping

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.accesses import affine_in, is_canonical, is_invariant
from vdialects.transforms.analysis.conditions import choice_of
from vdialects.transforms.analysis.polynomial import Extension, Polynomial, Polynomials
from vdialects.transforms.loops.surgery import drop_carried, position_of


def step_of(
    loop: vloop.LoopBase, carried: BlockArgument, kind: Kind, extension: Extension = None
) -> Polynomial | None:
    """What each iteration adds to `carried`, seen as `kind`, if that is always the same."""
    if kind_of(carried).is_float or kind_of(carried).is_vector or kind_of(carried).bits == 1:
        return None
    polynomials, following = Polynomials(), loop.terminator.operands[position_of(loop, carried)]
    before, after = (polynomials.extended(v, kind, extension) for v in (carried, following))
    step = after - before
    return step if step.terms and all(is_invariant(v, loop) for v in step.values) else None


def close_inductions(loop: vloop.ForOp, exact: Mapping[int, Extension] | None = None) -> bool:
    """`exact` names the carried values, by position, that are known not to wrap in the body."""
    if not is_canonical(loop) or loop.exits:
        return False
    closed: set[int] = set()
    for position, (carried, init) in enumerate(zip(loop.carried, loop.inits)):
        kind = kind_of(carried)
        if (
            step := step_of(loop, carried, kind.as_integer) or _lagging_step(loop, position)
        ) is None:
            closed.update([position] if _close_chosen_step(loop, position) else ())
            continue
        b, inside = Builder.before(loop), Builder(loop.body, loop.body.first_op)
        increment, wide = step.build(b), kind_of(loop.index)
        loop.results[position].replace_all_uses_with(advanced(b, init, increment, loop.end))
        extension = (exact or {}).get(position)
        wide_step = step_of(loop, carried, wide, "signed") if extension != "unsigned" else None
        if kind.is_integer and kind.bits < wide.bits and (extension or wide_step):
            signed = extension != "unsigned"
            first = b.resize(init, wide.bits, signed=signed)
            stride = (
                wide_step.build(b) if wide_step else b.resize(increment, wide.bits, signed=True)
            )
            counted = advanced(inside, first, stride, loop.index)
            current = inside(o.Trunc(counted, flags={"nsw" if signed else "nuw"}), kind)
        else:
            current = advanced(inside, init, increment, loop.index)
        carried.replace_all_uses_with(current)
        closed.add(position)
    drop_carried(loop, closed)
    return bool(closed)


def _lagging_step(loop: vloop.ForOp, position: int) -> Polynomial | None:
    """That of a pointer which is set afresh for the next iteration, as in `p = row + i + 1`."""
    following, polynomials = loop.terminator.values[position], Polynomials()
    found = affine_in(loop, polynomials.of(following)) if kind_of(following).is_pointer else None
    goes_on = found and found.base - found.stride == polynomials.of(loop.inits[position])
    return found.stride if found and goes_on else None


def _close_chosen_step(loop: vloop.ForOp, position: int) -> bool:
    """For a pointer with one of two steps throughout, as in `if (bias) sum = *bias++`."""
    carried, init, following = (
        e[position] for e in (loop.carried, loop.inits, loop.terminator.values)
    )
    if not kind_of(carried).is_pointer or (choice := choice_of(following)) is None:
        return False
    (condition, *options), polynomials = choice, Polynomials()
    steps = [polynomials.of(each).distance_from(polynomials.of(carried)) for each in options]
    test = producer(condition, o.Eq, o.Ne)
    # A null pointer that stays put stays null, and no other pointer reaches null.
    tests_null = test and test.inputs[0] is carried and constant_of(test.inputs[1]) == 0
    if steps[0] is None or steps[1] is None:
        return False
    if not (
        steps[test.opcode is o.Ne] == 0 if test and tests_null else is_invariant(condition, loop)
    ):
        return False
    if test and tests_null:
        test.operands[0] = init
    b, kind = Builder.before(loop), kind_of(carried).as_integer
    increments = [b(step or 0, kind) for step in steps]
    increment = b(
        o.Select(b(test.opcode(*test.inputs)) if test and tests_null else condition, *increments)
    )
    loop.results[position].replace_all_uses_with(advanced(b, init, increment, loop.end))
    inside, owner = Builder(loop.body, loop.body.first_op), following.owner
    for arm, own in zip(owner.arms if isinstance(owner, vloop.IfOp) else (), increments):
        current = advanced(inside, init, own, loop.index)
        carried.replace_uses_with_if(current, lambda use, arm=arm: arm.is_ancestor(use.operation))
    carried.replace_all_uses_with(advanced(inside, init, increment, loop.index))
    return True


def advanced(b: Builder, start: SSAValue, step: SSAValue, times: SSAValue) -> SSAValue:
    distance = o.Mul(b.resize(times, kind_of(step).bits, signed=False), step)
    return b((o.PtrAdd if kind_of(start).is_pointer else o.Add)(start, distance))
