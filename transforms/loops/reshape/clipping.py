"""Shortens a loop to the iterations that pass its guard, as in `if (x >= 0 && x < width) ...`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from xdsl.ir import Block, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import affine_in, is_invariant, loop_around
from vdialects.transforms.analysis.conditions import ORDERS, Fact, Literal, fact_of, literals
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import is_nonnegative, never_wraps
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.index_functions import affine_at
from vdialects.transforms.loops.reshape.windows import walks_rows
from vdialects.transforms.rewriting.editing import effect_of


class Guard(NamedTuple):
    """A condition of which one arm does nothing."""

    choice: vloop.IfOp
    holds: bool
    """Where the other arm runs."""

    @staticmethod
    def of(choice: vloop.IfOp) -> Guard | None:
        are_idle = [arm.first_op is arm.last_op for arm in choice.arms]
        return Guard(choice, are_idle[1]) if sum(are_idle) == 1 else None

    @property
    def literals(self) -> list[Literal]:
        """In the order in which the source tests them."""
        return literals(self.choice.condition, self.holds, lazily=True)

    def require(self, kept: list[Literal]) -> None:
        """The others are known to hold."""
        b = Builder.before(self.choice)
        passes = all_of(b, [value if holds else b(o.Not(value)) for value, holds in kept])
        self.choice.operands[0] = passes if self.holds else b(o.Not(passes), i1)


def clip_to_guards(loop: vloop.ForOp) -> bool:
    """Takes their first tests, as long as those compare the index or are invariant."""
    taken, left = list[Literal](), dict[Guard, list[Literal]]()
    for guard in () if loop.exits else _guards(loop.body, [*loop.terminator.values], loop):
        left[guard] = rest = guard.literals
        while rest and (is_invariant(rest[0][0], loop) or _slope(fact_of(*rest[0]), loop)):
            taken.append(rest.pop(0))
        if rest:
            break
    ranges = [fact_of(*each) for each in taken if not is_invariant(each[0], loop)]
    if not ranges or any(_hinders_outer_lanes(fact, loop) for fact in ranges):
        return False
    b, first, count = Builder.before(loop), loop.start, loop.end
    for fact in ranges:
        # Only from `first` on does the source compare this, and so promise that it is exact.
        if _slope(fact, loop) < 0:
            count = _leading(b, fact, loop, first, count)
        else:
            skipped = _leading(b, fact.negated, loop, first, count)
            first, count = b(o.Add(first, skipped)), b(o.Sub(count, skipped))
    for side in (side for fact in ranges for side in fact.sides):
        # The shorter loop no longer shows this, and a narrow subscript is affine only with it.
        difference = producer(side, o.Sub)
        if difference and _counts_down(difference, loop):
            difference.flags |= {"nuw"}
    for guard, rest in left.items():
        guard.require(rest)
    loop.operands[1] = count
    loop.attributes.pop(surgery.ENTERED, None)
    if first is not loop.start:
        surgery.shift_index(loop, first)
    for value, holds in (each for each in taken if is_invariant(each[0], loop)):
        surgery.guard(loop)
        b = Builder.before(loop)
        passes = value if holds else b(o.Not(value))
        choice = surgery.build_if(b, passes, lambda: loop.inits, lambda: loop.inits, loop.inits)
        surgery.move_into(loop, choice, choice.arms[0])
    return True


def _guards(block: Block, following: list[SSAValue], loop: vloop.ForOp) -> Iterator[Guard]:
    """Those around all that the block does. It gives these values for the next iteration."""
    match [op for op in ops_of(block)[:-1] if effect_of(op) is not o.Effect.NONE]:
        case [vloop.IfOp() as choice] if guard := Guard.of(choice):

            def through(arm: Block) -> list[SSAValue]:
                given = vloop.yield_of(arm).values
                own = (v for v in following if isinstance(v, OpResult) and v.op is choice)
                mapping: dict[SSAValue, SSAValue] = {value: given[value.index] for value in own}
                return [mapping.get(value, value) for value in following]

            work, idle = choice.arms if guard.holds else choice.arms[::-1]
            if through(idle) == [*loop.carried]:
                yield guard
                yield from _guards(work, through(work), loop)
        case _:
            pass


def _slope(fact: Fact, loop: vloop.ForOp) -> int:
    """By how much its high side gains on its low side in each iteration, if that is 1 or -1."""
    if fact.test not in ORDERS or not kind_of(fact.sides[0]).is_integer:
        return 0
    if kind_of(fact.sides[0]).bits > kind_of(loop.index).bits:
        return 0
    signed = fact.test.reads_as == "signed"
    low, high = (_exact_step(side, loop, signed) for side in fact.sides)
    return 0 if low is None or high is None or (low and high) else high - low


def _exact_step(value: SSAValue, loop: vloop.ForOp, signed: bool) -> int | None:
    """That of a value which moves by one at most, and does not wrap."""
    if is_invariant(value, loop):
        return 0
    if value is loop.index:
        return 1 if not signed or is_nonnegative(value) else None
    if (op := producer(value, o.Add, o.Sub, o.Trunc, o.SExt, o.ZExt)) is None:
        return None
    if op.opcode in (o.SExt, o.ZExt):
        is_signed = op.opcode is o.SExt
        return _exact_step(op.inputs[0], loop, is_signed) if signed >= is_signed else None
    if step := _stays_between_bounds(value, loop, signed):
        return step
    steps = [step for each in op.inputs if (step := _exact_step(each, loop, signed)) is not None]
    if len(steps) < len(op.inputs) or sum(map(abs, steps)) != 1:
        return None
    total = steps[0] - steps[1] if op.opcode is o.Sub else sum(steps)
    return total if never_wraps(op, signed=signed) else None


def _stays_between_bounds(value: SSAValue, loop: vloop.ForOp, signed: bool) -> int | None:
    """Its step, if it is the counter that the source's loop had, or counts down to zero."""
    polynomials = Polynomials()
    position = affine_in(loop, polynomials.of(value))
    end = widened.inputs[0] if (widened := producer(loop.end, o.ZExt)) else loop.end
    end = loop.end if kind_of(value) is kind_of(loop.end) else end
    if position is None or kind_of(value) is not kind_of(end):
        return None
    if position.stride.constant == -1 and not signed:
        return -1 if (position.base - polynomials.of(end)).constant == -1 else None
    span = producer(end, o.Sub)
    last = producer(span.inputs[0], o.SMax if signed else o.UMax) if span else None
    is_counter = span and last and span.inputs[1] in last.inputs and position.stride.constant == 1
    return 1 if span and is_counter and position.base == polynomials.of(span.inputs[1]) else None


def _counts_down(difference: Primitive, loop: vloop.ForOp) -> bool:
    """Whether it is `last - j`, in a loop that runs `j` from zero to `last`."""
    taken = affine_in(loop, Polynomials().of(difference.inputs[1]))
    from_zero = taken and not taken.base.terms and taken.stride.constant == 1
    return bool(from_zero) and _stays_between_bounds(difference.result, loop, False) == -1


def _leading(
    b: Builder, fact: Fact, loop: vloop.ForOp, first: SSAValue, most: SSAValue
) -> SSAValue:
    """For how many iterations from `first` on it holds, while its sides close in by one."""
    assert fact.test is not None
    positions = (affine_in(loop, Polynomials().of(side)) for side in fact.sides)
    is_first = first is loop.start
    low, high = (e.base.build(b) if is_first else affine_at(b, e, first) for e in positions if e)
    signed, strict = fact.test.reads_as == "signed", fact.test in (o.SLt, o.ULt)
    if not strict and never_wraps(beyond := b.op(o.Add(high, 1)), signed=signed):
        high, strict = beyond.result, True
    larger, kind = o.SMax if signed else o.UMax, kind_of(most)
    gap = b.resize(b(o.Sub(larger(high, low), low)), kind.bits, signed=False)
    if strict:
        return b(o.UMin(gap, most))
    reaches = b(o.And(fact.test(low, high), o.ULt(gap, most)))
    return b(o.Add(o.UMin(gap, most), b(o.ZExt(reaches), kind)))


def _hinders_outer_lanes(fact: Fact, loop: vloop.ForOp) -> bool:
    """Lanes along the loop around it do better with a mask than with a trip count for each."""
    outer = loop_around(loop)
    if not isinstance(outer, vloop.ForOp) or surgery.SCALAR in outer.attributes:
        return False
    values = (value for side in fact.sides for value in Polynomials().of(side).values)
    is_moved = any(not is_invariant(v, outer) and v is not loop.index for v in values)
    return is_moved and is_invariant(loop.end, outer) and not walks_rows(outer)
