"""Finds ring counters: carried values that move by a constant step, except now and then.

No spelling is matched. Each comparison and remainder that the next value depends on is given an
outcome, and the algebra folds what is left. Outcomes that leave `counter + step` are the plain
ones, and they last for as long as some values stay within their limits.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from itertools import product

from xdsl.ir import BlockArgument, OpResult, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.algebra import ALGEBRA
from vdialects.transforms.analysis.accesses import is_invariant
from vdialects.transforms.analysis.conditions import OPPOSITES, choice_of
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.analysis.ranges import signed_limits
from vdialects.transforms.loops.surgery import position_of
from vdialects.transforms.rewriting.driver import apply_rules

_SHORTEST_PERIOD = 16
_MOST_VALUES, _MOST_DECISIONS = 16, 3
_TESTS = (o.Eq, o.Ne, o.SLt, o.SLe, o.ULt, o.ULe)
_REMAINDERS = (o.URem, o.SRem, o.And)

Outcomes = Mapping[Primitive, int]
"""Whether each comparison holds, and how often each remainder takes its divisor away: 0 or 1."""


@dataclass(frozen=True)
class Limit:
    """`test(left, right)` must hold, while one side moves by `slope` in each iteration."""

    test: o.Opcode
    left: SSAValue
    right: SSAValue
    left_moves: bool
    slope: int

    @property
    def approaches(self) -> bool:
        return self.test is o.Ne or self.left_moves is (self.slope > 0)

    def iterations(self, b: Builder, kind: Kind) -> SSAValue:
        """For how many it is sure to hold, from this one on."""
        left, right = (b(o.Bitcast(v), kind_of(v).as_integer) for v in (self.left, self.right))
        moving, bound = (left, right) if self.left_moves else (right, left)
        if self.approaches:
            gap = o.Sub(bound, moving) if self.slope > 0 else o.Sub(moving, bound)
            if self.test is o.Ne and abs(self.slope) == 1:
                return b.resize(b(gap), kind.bits, signed=False)
            spare = b.resize(b(gap), kind.bits, signed=False)
            more = b(o.UDiv(o.Sub(spare, int(self.test not in (o.SLe, o.ULe))), abs(self.slope)))
        else:
            signed = self.test.reads_as == "signed"
            more = steps_within_type(b, moving, self.slope, kind, signed=signed)
        return b(o.Select(self.test(left, right), o.Add(more, 1), 0), kind)


def steps_within_type(
    b: Builder, value: SSAValue, step: int, kind: Kind, *, signed: bool
) -> SSAValue:
    """How often `step` can be added before the value wraps."""
    low, high = signed_limits(kind_of(value).bits) if signed else (0, -1)
    gap = b(o.Sub(high, value) if step > 0 else o.Sub(value, low))
    return b(o.UDiv(b.resize(gap, kind.bits, signed=False), abs(step)))


def divisor_of(b: Builder, opcode: o.Opcode, operand: SSAValue) -> SSAValue:
    """A remainder or a mask leaves the numbers from zero until this one as they are."""
    if opcode is o.And:
        return b(o.Add(o.And(operand, o.Not(o.Add(operand, 1))), 1))
    return b(o.SMax(operand, 0)) if opcode is o.SRem else operand


@dataclass(frozen=True)
class Update:
    """How the next value of `counter` comes from its last, and from nothing else that varies."""

    loop: vloop.LoopBase
    counter: BlockArgument
    values: tuple[SSAValue, ...]
    """Each comes after those that it is made of. The last is the next value."""
    decisions: tuple[Primitive, ...]

    def moved_to(self, loop: vloop.LoopBase) -> Update:
        """The same, once that loop has taken over the body."""
        return Update(loop, loop.body.args[self.counter.index], self.values, self.decisions)

    def build(self, b: Builder, at: SSAValue, outcomes: Outcomes) -> dict[SSAValue, SSAValue]:
        """Each value when the counter is `at`. No flags promise that the loop gets there."""
        built: dict[SSAValue, SSAValue] = {self.counter: at}
        for value in self.values:
            op, inputs = producer(value), [built.get(each, each) for each in inputs_of(value)]
            if op is None:
                built[value] = b(o.Select(*inputs))
            elif op in outcomes:
                built[value] = self.decided(b, op, inputs, outcomes[op])
            else:
                built[value] = b(op.opcode(*inputs, **options_of(op, flags=())))
        return built

    def decided(
        self, b: Builder, op: Primitive, inputs: Sequence[SSAValue], outcome: int
    ) -> SSAValue:
        if op.opcode in _TESTS:
            return b(outcome, i1)
        dividend, operand = self.sides(op, inputs)
        return b(o.Sub(dividend, divisor_of(b, op.opcode, operand))) if outcome else dividend

    def sides(self, op: Primitive, inputs: Sequence[SSAValue]) -> Sequence[SSAValue]:
        """The dividend, then the divisor or the mask."""
        return inputs[::-1] if is_invariant(op.inputs[0], self.loop) else inputs


@dataclass(frozen=True)
class Ring:
    update: Update
    plain: Outcomes
    step: int
    laps: tuple[Polynomial, ...]
    """About how far back it jumps, where that is not known until it runs."""

    def plain_iterations(self, b: Builder, at: SSAValue, kind: Kind) -> SSAValue:
        """How many in a row are sure to have the plain outcomes, once the counter is `at`."""
        with _folded(self.update, self.plain) as trial:
            limits = _limits(trial, self.step)
            assert limits
            for limit in limits:
                count = limit.iterations(Builder.before(trial.loop.terminator), kind)
                trial.loop.terminator.operands = [count, *trial.loop.terminator.operands]
            copies = {trial.counter: at}
            for op in list(trial.loop.body.ops)[:-1]:
                b.insert(op.clone(copies))
            counts = [copies[each] for each in trial.loop.terminator.values[: len(limits)]]
        return reduce(lambda one, other: b(o.UMin(one, other)), counts)


def find_ring(loop: vloop.LoopBase, counter: BlockArgument, widest: int) -> Ring | None:
    if (update := _update_of(loop, counter, widest)) is None:
        return None
    cases = [
        dict(zip(update.decisions, outcomes))
        for outcomes in product((0, 1), repeat=len(update.decisions))
    ]
    steps = [(step, case) for case in cases if (step := _step(update, case))]
    for step, plain in sorted(steps, key=lambda found: abs(found[0])):
        with _folded(update, plain) as trial:
            limits = _limits(trial, step)
        if limits and any(limit.approaches for limit in limits):
            laps = [lap for op in update.decisions if (lap := _lap(update, plain, op, step))]
            if any(
                lap.constant in short_laps(step, _SHORTEST_PERIOD)
                for lap in laps
                if lap.constant is not None
            ):
                return None
            return Ring(update, plain, step, tuple(lap for lap in laps if lap.constant is None))
    return None


def short_laps(step: int, period: int) -> range:
    """The jumps of a counter that stops, or that takes fewer iterations than this to go round."""
    return range(-2 * abs(step), (period - 1) * abs(step))


def inputs_of(value: SSAValue) -> Sequence[SSAValue]:
    """A result of an `if` counts as a select."""
    assert isinstance(value, OpResult)
    return choice_of(value) or value.op.operands


def _update_of(loop: vloop.LoopBase, counter: BlockArgument, widest: int) -> Update | None:
    values, seen = list[SSAValue](), set[SSAValue]()

    def visit(value: SSAValue) -> bool:
        if value is counter or value in seen or is_invariant(value, loop):
            return True
        op, kind = producer(value), kind_of(value)
        is_pure = op is not None and (op.effect is o.Effect.NONE or _decides(op, loop))
        if not (is_pure or isinstance(value.owner, vloop.IfOp)) or len(seen) == _MOST_VALUES:
            return False
        seen.add(value)
        if kind.is_float or kind.is_vector or kind.bits > widest:
            return False
        found = all(map(visit, inputs_of(value)))
        values.append(value)
        return found

    if kind_of(counter) is i1 or not visit(loop.terminator.values[position_of(loop, counter)]):
        return None
    decisions = tuple(op for op in map(producer, values) if op and _decides(op, loop))
    if not 0 < len(decisions) <= _MOST_DECISIONS:
        return None
    return Update(loop, counter, tuple(values), decisions)


def _decides(op: Primitive, loop: vloop.LoopBase) -> bool:
    if op.opcode not in (*_TESTS, *_REMAINDERS) or kind_of(op.inputs[0]) is i1:
        return False
    first, second = (is_invariant(value, loop) for value in op.inputs)
    if op.opcode is o.And and any(_is_all_or_nothing(value) for value in op.inputs):
        return False
    return first is not second and (second or op.opcode not in (o.URem, o.SRem))


def _is_all_or_nothing(value: SSAValue) -> bool:
    op = producer(value, o.SExt, o.ZExt, o.Sub)
    return kind_of(value) is i1 or (op is not None and _is_all_or_nothing(op.inputs[-1]))


@dataclass(frozen=True)
class _Trial:
    """An update with known outcomes, folded in a loop that stands apart from the function."""

    loop: vloop.LoopOp
    counter: SSAValue
    following: SSAValue
    conditions: list[tuple[o.Opcode, SSAValue, SSAValue]]
    """What must hold for these outcomes. Each decision's own comes first, in their order."""


@contextmanager
def _folded(update: Update, outcomes: Outcomes) -> Iterator[_Trial]:
    loop = vloop.LoopOp([update.counter], [])
    b, (counter,) = Builder(loop.body), loop.carried
    built, conditions = (
        update.build(b, counter, outcomes),
        list[tuple[o.Opcode, SSAValue, SSAValue]](),
    )
    others: list[tuple[o.Opcode, SSAValue, SSAValue]] = []
    for op, outcome in outcomes.items():
        left, right = (built.get(value, value) for value in op.inputs)
        if op.opcode in _TESTS:
            holds = (op.opcode, left, right) if outcome else (OPPOSITES[op.opcode], right, left)
            conditions.append(holds)
            continue
        dividend, operand = update.sides(op, (left, right))
        divisor = divisor_of(b, op.opcode, operand)
        conditions.append((o.ULt, built[op.result], divisor))
        if outcome:
            others.append((o.SLe if op.opcode is o.SRem else o.ULe, divisor, dividend))
    conditions += others
    sides = (side for _, *pair in conditions for side in pair)
    end = b.insert(vloop.YieldOp(built[update.values[-1]], *sides))
    apply_rules(loop, ALGEBRA)
    tests = (test for test, *_ in conditions)
    yield _Trial(loop, counter, end.values[0], [*zip(tests, end.values[1::2], end.values[2::2])])
    loop.erase(safe_erase=False)


def _step(update: Update, outcomes: Outcomes) -> int | None:
    with _folded(update, outcomes) as trial:
        polynomials = Polynomials()
        return (polynomials.of(trial.following) - polynomials.of(trial.counter)).constant


def _limits(trial: _Trial, step: int) -> list[Limit] | None:
    limits: dict[Limit, None] = {}

    def slope_of(value: SSAValue) -> int | None:
        if value is trial.counter or is_invariant(value, trial.loop):
            return step * (value is trial.counter)
        op = producer(value)
        assert op is not None
        slopes = [slope for each in op.inputs if (slope := slope_of(each)) is not None]
        if len(slopes) < len(op.inputs):
            return None
        if not any(slopes):
            return 0
        if op.opcode in (o.SExt, o.ZExt):
            test, narrow = o.SLe if op.opcode is o.SExt else o.ULe, op.inputs[0]
            limits[Limit(test, narrow, narrow, slopes[0] < 0, slopes[0])] = None
        if op.opcode in (o.Add, o.PtrAdd, o.SExt, o.ZExt, o.Trunc, o.Bitcast):
            return sum(slopes)
        return slopes[0] - slopes[1] if op.opcode is o.Sub else None

    for test, left, right in trial.conditions:
        first, second = slope_of(left), slope_of(right)
        if test is o.Eq or first is None or second is None or bool(first) is bool(second):
            return None
        limits[Limit(test, left, right, bool(first), first or second)] = None
    return list(limits)


def _lap(update: Update, plain: Outcomes, op: Primitive, step: int) -> Polynomial | None:
    """About how far back the counter jumps when this outcome changes. It is 0 if it stops."""
    polynomials, kind = Polynomials(), kind_of(update.counter).as_integer
    if op.opcode in _REMAINDERS:
        divisor = update.sides(op, op.inputs)[1]
        return polynomials.extended(divisor, kind, "unsigned")
    with _folded(update, {**plain, op: 1 - plain[op]}) as trial:
        jump = polynomials.of(trial.following) - polynomials.of(trial.counter)
        # Where a test changes, its two sides are about equal.
        left, right = (
            polynomials.extended(side, kind, None)
            for side in trial.conditions[update.decisions.index(op)][1:]
        )
        laps = (
            each * (-1 if step > 0 else 1)
            for each in (jump, jump + left - right, jump - left + right)
        )
        return next(
            (lap for lap in laps if all(is_invariant(v, trial.loop) for v in lap.values)), None
        )
