"""Splits the borders off a loop that slides a window over padded data.

In the middle no guard fails, no index is clamped and no window is cut short, so that loop can take
the lanes. The borders keep the general code, and take all iterations if the sizes are huge.
"""

from __future__ import annotations

from functools import reduce

from xdsl.dialects.builtin import UnitAttr
from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.accesses import accesses_of, is_innermost, is_invariant
from vdialects.transforms.analysis.conditions import ORDERS, Fact, fact_of
from vdialects.transforms.analysis.nest import if_positive, is_plain, known_trips, loops_in
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.clipping import Guard
from vdialects.transforms.loops.reshape.pieces import split_range
from vdialects.transforms.loops.reshape.versioning import is_worth_copying
from vdialects.transforms.loops.reshape.windows import walks_rows
from vdialects.transforms.rewriting.editing import nested_ops, replace

_STEEPEST, _MOST_INNER_LOOPS = 4, 3
_SPARE_BITS = 6
"""With this much room in each start and trip count, no sum of their multiples wraps."""
_EXTREMES = {o.SMin: o.SLe, o.SMax: o.SLe, o.UMin: o.ULe, o.UMax: o.ULe}


def split_borders(loop: vloop.ForOp) -> bool:
    if loop.exits or is_innermost(loop):
        return False
    middle = _Middle(loop)
    if not middle.find() or walks_rows(loop) or not is_worth_copying(loop):
        return False
    ops = list(nested_ops(loop))
    outcomes = {ops.index(op) - len(ops): outcome for op, outcome in middle.outcomes.items()}
    (first, end), inside = middle.bounds(Builder.before(loop)), loop
    if end is not None:
        inside, border = split_range(inside, end)
        border.attributes[surgery.SCALAR] = UnitAttr()
    if first is not None:
        border, inside = split_range(inside, first)
        border.attributes[surgery.SCALAR] = UnitAttr()
    ops = list(nested_ops(inside))
    for position, outcome in outcomes.items():
        op = ops[position]
        assert isinstance(op, Primitive)
        is_test = op.opcode in ORDERS
        replace(op, [Builder.before(op)(outcome, i1) if is_test else op.inputs[outcome]])
    return True


class _Middle:
    def __init__(self, loop: vloop.ForOp) -> None:
        self.loop, self.polynomials = loop, Polynomials()
        steady = (
            each for each in loops_in(loop) if is_plain(each) and is_invariant(each.end, loop)
        )
        self.inner = [*steady][:_MOST_INNER_LOOPS]
        self.outcomes: dict[Operation, int] = {}
        """Whether each comparison holds there, and which input each minimum and maximum takes."""
        self.sides: list[Polynomial] = []
        self.margins: list[Polynomial] = []
        """None of these is negative there."""

    def find(self) -> bool:
        loop = self.loop
        for op in nested_ops(loop):
            if (
                isinstance(op, vloop.IfOp)
                and op.parent is not loop.body
                and (guard := Guard.of(op))
            ):
                for value, holds in guard.literals:
                    if (test := producer(value, *ORDERS)) and self.require(fact_of(value, holds)):
                        self.outcomes[test] = holds
        for inner in (each for each in loops_in(loop) if is_plain(each) and each not in self.inner):
            widened = producer(inner.end, o.ZExt)
            end = widened.inputs[0] if widened else inner.end
            trips = self.settled(if_positive(end, kind_of(end), self.polynomials))
            if trips is None or not all(is_invariant(value, loop) for value in trips.values):
                return False
        for access in (each for each in accesses_of(loop, self.polynomials) if each.start is None):
            for value in self.polynomials.of(access.op.address).values:
                self.choose(value, is_an_index=True)
        return bool(self.outcomes)

    def settled(self, number: Polynomial, is_an_index: bool = False) -> Polynomial | None:
        """What it is in the middle, if that is linear in the indices."""
        total = number * 0
        for monomial, factor in number.terms:
            term: Polynomial | None = Polynomial(((monomial, factor),), number.kind)
            if len(monomial) == 1 and (value := monomial[0].value) and not monomial[0].extension:
                chosen = self.choose(value, is_an_index)
                term = chosen * factor if chosen and chosen.kind is number.kind else term
            total += term
        return total if self.slopes(total) else None

    def choose(self, value: SSAValue, is_an_index: bool) -> Polynomial | None:
        """What a minimum, a maximum or a select gives in the middle."""
        op = producer(value, o.Select, *_EXTREMES)
        test = producer(op.inputs[0], *ORDERS) if op and op.opcode is o.Select else op
        if op is None or test is None or is_invariant(value, self.loop):
            return None
        fact = Fact(_EXTREMES.get(test.opcode, test.opcode), tuple(test.inputs))
        options = op.inputs[::-1] if op.opcode in (o.SMax, o.UMax) else op.inputs[-2:]
        if test in self.outcomes:
            outcome = self.outcomes[test]
            chosen = op.inputs[outcome] if test is op else options[not outcome]
            return self.settled(self.polynomials.of(chosen), is_an_index)
        if is_an_index:
            holds = is_invariant(options[1], self.loop)
        elif (holds := self.usually_holds(fact)) is None:
            return None
        chosen = options[not holds]
        if not self.require(fact if holds else fact.negated, is_an_index):
            return None
        self.outcomes[test] = holds if test is not op else op.inputs.index(chosen)
        return self.settled(self.polynomials.of(chosen), is_an_index)

    def usually_holds(self, fact: Fact) -> bool | None:
        """It changes near the end of the range if that end says where, and else near the start."""
        low, high = (self.settled(self.polynomials.of(side)) for side in fact.sides)
        if low is None or high is None or not (found := self.slopes(high - low)):
            return None
        (start, slope, *_), trips = found, known_trips(self.loop)
        ends = if_positive(self.loop.end, start.kind, self.polynomials).values
        is_late = not set(ends).isdisjoint(start.values)
        if trips is not None and start.constant is not None:
            is_late = 2 * abs(start.constant) > trips * abs(slope)
        return is_late is (slope < 0)

    def slopes(self, number: Polynomial) -> tuple[Polynomial, *tuple[int, ...]] | None:
        """Its start, and what the loop and each inner loop add."""
        slopes: list[int] = []
        for loop in (self.loop, *self.inner):
            parts = number.split_on(loop.index)
            if parts is None or (slope := parts[1].constant) is None or abs(slope) > _STEEPEST:
                return None
            number = parts[0]
            slopes.append(slope)
        is_fixed = all(is_invariant(value, self.loop) for value in number.values)
        return (number, *slopes) if is_fixed else None

    def require(self, fact: Fact, is_an_index: bool = False) -> bool:
        """If it is one that changes along the loop."""
        if fact.test not in ORDERS or not kind_of(fact.sides[0]).is_integer:
            return False
        if not 32 <= kind_of(fact.sides[0]).bits <= kind_of(self.loop.index).bits:
            return False
        low, high = (self.settled(self.polynomials.of(side), is_an_index) for side in fact.sides)
        if low is None or high is None or not ((found := self.slopes(high - low)) and found[1]):
            return False
        self.sides += (low, high)
        self.margins.append(high - low - (fact.test in (o.SLt, o.ULt)))
        self.margins += [low] * (fact.test.reads_as == "unsigned")
        return True

    def bounds(self, b: Builder) -> tuple[SSAValue | None, SSAValue | None]:
        """Its first iteration and its end. None stands for those of the loop."""
        loop, kind = self.loop, kind_of(self.loop.index)
        limit = 1 << min(side.kind.bits for side in self.sides) - _SPARE_BITS
        starts = dict.fromkeys(found[0] for side in self.sides if (found := self.slopes(side)))
        checks = [b(o.ULt((start + limit).build(b), 2 * limit)) for start in starts]
        checks += (b(o.ULt(each.end, limit)) for each in (loop, *self.inner))
        firsts, ends = [b(0, kind)], [loop.end]
        for margin in dict.fromkeys(self.margins):
            least, slope = self.least(b, margin, kind)
            if slope > 0:
                firsts.append(b(o.UDiv(o.SMax(o.Sub(slope - 1, least), 0), slope)))
            elif slope < 0:
                ends.append(b(o.UDiv(o.SMax(o.Sub(least, slope), 0), -slope)))
            else:
                checks.append(b(o.SLe(0, least)))
        first, is_exact = reduce(o.UMax, firsts), all_of(b, checks)
        if not ends[1:]:
            return b(o.Select(is_exact, o.UMin(first, loop.end), loop.end)), None
        end = b(o.Select(is_exact, reduce(o.UMin, ends), 0), kind)
        return b(o.UMin(first, end)) if firsts[1:] else None, end

    def least(self, b: Builder, margin: Polynomial, kind: Kind) -> tuple[SSAValue, int]:
        """Its least value in the first iteration, and what each further one adds."""
        found = self.slopes(margin)
        assert found is not None
        start, slope, *others = found
        least = b.resize(start.build(b), kind.bits, signed=True)
        for inner, own in zip(self.inner, others):
            last = o.Add(b.resize(inner.end, kind.bits, signed=False), -1)
            least = b(o.Add(least, o.Mul(last, min(own, 0))))
        return least, slope
