"""The iterations ahead of a general loop that take no exit, as a counted loop of their own.

Exits that compare an induction with a bound limit its trips. Each other exit becomes a carried
value, a stop, that only says whether the iteration would leave.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Block, Operation, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.dialects.numbers import int_attr, number_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.algebra import ALGEBRA
from vdialects.transforms.analysis.accesses import accesses_of, affine_in, is_invariant
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.conditions import literals
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import signed_limits, unsigned_limits
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.simplify.counting import passes_of
from vdialects.transforms.loops.simplify.inductions import advanced, close_inductions, step_of
from vdialects.transforms.loops.surgery import Values
from vdialects.transforms.rewriting import editing
from vdialects.transforms.rewriting.driver import apply_rules
from vdialects.transforms.rewriting.editing import effect_of, nested_ops
from vdialects.transforms.vectorize.exits.sets import SetWalk, take_out_set

_STOPS_BEFORE = "vd.stops_before"


@dataclass
class Run:
    """`block` ends with `loop`, and starts with what that needs."""

    block: Block
    loop: vloop.ForOp
    limit: SSAValue | None
    steps: list[SSAValue | None]
    """For each carried value of the general loop: its step, or None if `loop` carries it too."""
    stops: range
    """Their positions among the carried values, in the order of the exits."""
    needs_one_iteration: bool
    """It does something once at its start that is only safe after an iteration has done it."""
    members: SetWalk | None
    """A stop that uses its values holds if it does for any member of this set."""

    def state(self, b: Builder, starts: Values, done: SSAValue, *carried: SSAValue) -> Values:
        """The general loop's carried values after `done` iterations."""
        others = iter(carried)
        pairs = zip(starts, self.steps)
        return [advanced(b, start, step, done) if step else next(others) for start, step in pairs]


def stops_before(op: Operation, run: Run) -> range:
    """Those that the scalar loop tests before it does a load or a division."""
    count = op.attributes.get(_STOPS_BEFORE)
    return run.stops if count is None else run.stops[: number_of(count)]


def least(b: Builder, counts: Sequence[SSAValue | None]) -> SSAValue | None:
    """None stands for no limit."""
    given = [count for count in counts if count is not None]
    return reduce(lambda one, other: b(o.UMin(one, other)), given) if given else None


def run_of(general: vloop.LoopOp, starts: Values, block: Block, kind: Kind) -> Run:
    """Works on a copy in `block` that begins at `starts`, and counts in `kind`."""
    block.add_op(copy := general.clone())
    copy.operands = list(starts)
    surgery.drop_results(copy, range(len(copy.results)))
    while any(map(_split, copy.exits)):
        pass
    needs_one_iteration = _hoist_invariants(copy)
    b, limits = Builder.before(copy), list[SSAValue]()
    for exit in copy.exits:
        if (passes := passes_of(b, copy, exit)) is not None:
            if kind_of(passes).bits > kind.bits:
                passes = b(o.UMin(passes, kind.unsigned(-1)))
            limits.append(b.resize(passes, kind.bits, signed=False))
            _remove(exit)
    if members := take_out_set(copy):
        # What the test for a member reads is not read at all if the set is empty.
        has_members = members.fold(b, b(0, i1), lambda *_: b(-1, i1))
        limits.append(b(o.Select(has_members, signed_limits(kind.bits).high, 0), kind))
    limit = least(b, limits)
    end = limit or b(signed_limits(kind.bits).high, kind)
    loop = b.insert(vloop.ForOp(b(0, kind), end, b(1, kind), starts))
    loop.location = general.location
    for old, new in zip(general.carried, loop.carried):
        new.name_hint = old.name_hint
    surgery.move_body(copy.body, loop.body, loop.carried)
    editing.erase(copy)
    count = _carry_stops(loop)
    own = loop.carried[: len(starts)]
    polynomials = [step_of(loop, value, kind_of(value).as_integer) for value in own]
    steps = [step and step.build(Builder.before(loop)) for step in polynomials]
    close_inductions(loop)
    if limit := least(Builder.before(loop), [limit, *_avoid_wrapping(loop)]):
        loop.operands[1] = limit
    apply_rules(loop, ALGEBRA)
    if count:
        loop.attributes[surgery.MAY_STOP_AT_ONCE] = UnitAttr()
    stops = range(len(loop.carried) - count, len(loop.carried))
    return Run(block, loop, limit, steps, stops, needs_one_iteration or bool(members), members)


def _split(exit: vloop.ExitOp) -> bool:
    """`a || b` becomes two exits. An arm that always leads to the exit is of no concern here."""

    def exit_before(op: Operation, value: SSAValue, holds: bool) -> None:
        b = Builder.before(op)
        b.insert(vloop.ExitOp(value if holds else b(o.Not(value))))

    if len(staying := literals(exit.condition, False)) != 1:
        for part, holds in staying:
            exit_before(exit, part, not holds)
        editing.erase(exit)
        return True
    ((condition, stays),) = staying
    if not (isinstance(condition, OpResult) and isinstance(choice := condition.op, vloop.IfOp)):
        return False
    for arm, other in (choice.arms, choice.arms[::-1]) if choice.parent is exit.parent else ():
        if constant_of(vloop.yield_of(arm).operands[condition.index]) == -(not stays):
            exit_before(choice, choice.condition, arm is choice.arms[0])
            editing.inline_before(other, choice)
            editing.replace(choice, vloop.yield_of(other).values)
            return True
    return False


def _hoist_invariants(loop: vloop.LoopOp) -> bool:
    """Whether a load or a division was among them."""
    ops = [op for op in nested_ops(loop) if isinstance(op, Primitive)]
    stores, speculates = [op for op in ops if op.effect is o.Effect.WRITES], False
    for op in ops:
        if not all(is_invariant(value, loop) for value in op.operands):
            continue
        is_steady = op.opcode is o.Load and all(in_different_objects(op, each) for each in stores)
        if op.effect is o.Effect.NONE:
            editing.move_before(op, loop)
        elif op.parent is loop.body and (is_steady or op.effect is o.Effect.TRAPS):
            editing.move_before(op, loop)
            speculates = True
    return speculates


def _remove(exit: vloop.ExitOp) -> None:
    """What comes after it may take its condition to be false, and a flag that it tests as known."""
    body, known = exit.parent, {exit.condition: 0}
    assert body is not None
    test = producer(exit.condition, o.Ne, o.Xor)
    if test and test.inputs[0] in body.args and (number := constant_of(test.inputs[1])) is not None:
        known[test.inputs[0]] = number
    for value, number in known.items():
        for use in list(value.uses):
            user = body.find_ancestor_op_in_block(use.operation)
            if user is not None and exit.is_before_in_block(user):
                use.operation.operands[use.index] = Builder.before(user)(number, kind_of(value))
    editing.erase(exit)


def _avoid_wrapping(loop: vloop.ForOp) -> list[SSAValue]:
    """Makes the narrow indices of accesses affine. Gives the trips for which each does not wrap."""
    kind, polynomials, limits = kind_of(loop.index), Polynomials(), list[SSAValue]()
    addresses = [polynomials.of(access.op.address) for access in accesses_of(loop, polynomials)]
    atoms = (atom for each in addresses for monomial, _ in each.terms for atom in monomial)
    narrow = {atom.value: atom.extension for atom in atoms if atom.value and atom.extension}
    b, inside = Builder.before(loop), Builder(loop.body, loop.body.first_op)
    for value, extension in narrow.items():
        affine, own = affine_in(loop, polynomials.of(value)), kind_of(value)
        if affine is None or not (step := affine.stride.constant):
            continue
        signed = extension == "signed"
        low, high = (signed_limits if signed else unsigned_limits)(own.bits)
        first = b.resize(affine.base.build(b), kind.bits, signed=signed)
        distance = b(o.Sub(high, first) if step > 0 else o.Sub(first, low))
        limits.append(b(o.UDiv(distance, abs(step))))
        wide = inside(o.Add(first, o.Mul(loop.index, step)))
        value.replace_all_uses_with(inside(o.Trunc(wide, flags={"nsw" if signed else "nuw"}), own))
    return limits


def _carry_stops(loop: vloop.ForOp) -> int:
    """Gives their number."""
    conditions: list[SSAValue] = []
    for op in list(nested_ops(loop)):
        if isinstance(op, vloop.ExitOp) and op.parent is loop.body:
            conditions.append(op.condition)
            _remove(op)
        elif effect_of(op) in (o.Effect.READS, o.Effect.TRAPS):
            op.attributes[_STOPS_BEFORE] = int_attr(len(conditions))
    for condition in conditions:
        stop = surgery.add_carried(loop, Builder.before(loop)(0, i1))
        surgery.set_next(loop, stop, condition)
    return len(conditions)
