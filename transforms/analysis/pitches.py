"""Whether two accesses through one pointer can meet in different iterations of an outer loop.

The loop's stride splits the other loops in two. Those with shorter strides must stay within one
step of it, as in a row. Those with longer ones move by multiples of a pitch, within which the whole
loop must stay, as in a column.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import producer
from vdialects.transforms.analysis.accesses import Access
from vdialects.transforms.analysis.bounds import Bounds, magnitude
from vdialects.transforms.analysis.nest import is_plain
from vdialects.transforms.analysis.polynomial import Monomial, Polynomial
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.analysis.slices import closure

_LEAST_ROW = 16


@dataclass
class Pair:
    bounds: Bounds
    loop: vloop.LoopBase
    fixed: Collection[vloop.LoopBase]
    """The loops whose index is the same for both accesses."""
    first: Access
    second: Access

    def require(self, holds: object) -> None:
        if not holds:
            raise Refusal(Reason.MAY_MEET, self.first.op, self.second.op)

    def never_meets(self) -> bool:
        """False if they meet, but in an order that running side by side keeps."""
        first, second, shared = self.first, self.second, (self.loop, *self.fixed)
        self.require(first.start and second.start)
        assert first.start and second.start
        self.require(all(first.strides.get(e) == second.strides.get(e) for e in self.fixed))
        stride, descent = self.strides()
        step, distance = magnitude(stride), second.start - first.start
        free = [{k: v for k, v in e.strides.items() if k not in shared} for e in (first, second)]
        longer = [each for strides in free for each in strides.values() if _is_longer(each, step)]
        shorter = [[loop for loop in strides if strides[loop] not in longer] for strides in free]
        longer += descent
        if not longer and distance.constant is None and self.is_at_the_edge(distance, shorter):
            return False
        in_one_row = not longer and _counts_columns(distance, step)
        if not longer and _is_part_of(distance, step):
            in_one_row, part = True, magnitude(distance)
            self.require(self.bounds.at_most(part * 0, part) and self.bounds.at_most(part, step))
        if not (longer or in_one_row) and distance.constant is None and _is_longer(distance, step):
            longer = [distance]
        pitch = self.pitch(longer) if longer else None
        if pitch and not (any(shorter) or descent) and _is_part_of(distance, pitch):
            return self.are_other_columns(distance, pitch)
        rows, offset = divide(distance, pitch) if pitch else (distance * 0, distance)
        self.require(offset.constant is not None or in_one_row)
        self.does_not_wrap(rows, pitch)
        low, high = self.bounds.reach(first, shorter[0])
        other_low, other_high = (offset + end for end in self.bounds.reach(second, shorter[1]))
        widths = (high - other_low, other_high - low)
        if pitch is not None:
            trips = self.bounds.nest.most_trips(self.loop, step.kind)
            self.require(trips)
            assert trips is not None
            for width in widths:
                self.require(self.fits(width + step * (trips - 1), pitch))
        if pitch and not (any(shorter) or descent) and self.is_diagonal(rows, offset, pitch):
            return False
        if pitch is None and self.stays_ahead(widths if step == stride else widths[::-1], step):
            return False
        self.require(all(self.fits(width, step) for width in widths))
        return True

    def are_other_columns(self, distance: Polynomial, pitch: Polynomial) -> bool:
        """Where each goes along its own part of a row, as the wings of a butterfly do."""
        step, field = self.first.strides[self.loop].constant, distance.factor_of()
        trips = self.bounds.nest.most_trips(self.loop, pitch.kind)
        record = max(self.first.size, field + self.second.size) - min(field, 0)
        self.require(step and trips and record <= step)
        assert step and trips
        gap, width = magnitude(distance.keeping(bool)), trips * step
        self.bounds.small(trips)
        self.require(self.bounds.at_most(width, gap) and self.bounds.at_most(gap, pitch - width))
        self.require(self.bounds.at_most(width, pitch))
        return True

    def strides(self) -> tuple[Polynomial, list[Polynomial]]:
        """The loop's stride for both. One may also go down the rows with it, as `a[i][i]` does."""
        one, other = (each.strides.get(self.loop) for each in (self.first, self.second))
        self.require(one and other)
        assert one and other
        if one == other:
            return one, []
        stride, steeper = (other, one) if _is_longer(one, other) else (one, other)
        self.require(_is_longer(steeper - stride, stride))
        return stride, [steeper - stride]

    def fits(self, width: Polynomial, room: Polynomial) -> bool:
        """The pair matters only if each loop around it runs, so their trip counts are positive."""
        counted = (each for each in self.first.loops if is_plain(each))
        for trips in (self.bounds.nest.most_trips(each, room.kind) for each in counted):
            if trips is not None and trips.constant is None:
                times, rest = (each.constant for each in divide(room - width, trips - 1))
                if times is not None and rest is not None and min(times, rest) >= 0:
                    return True
        return self.bounds.at_most(width, room)

    def pitch(self, strides: list[Polynomial]) -> Polynomial:
        """What all these strides are multiples of."""
        common = math.gcd(*(factor for stride in strides for _, factor in stride.terms))
        least = magnitude(min(strides, key=lambda stride: len(_leading(stride)[0])))
        own = math.gcd(*(factor for _, factor in least.terms))
        pitch = Polynomial.of(((m, f // own * common) for m, f in least.terms), least.kind)
        for stride in strides:
            times, rest = divide(stride, pitch)
            self.require(not rest.terms)
            self.does_not_wrap(times, pitch)
        return pitch

    def does_not_wrap(self, times: Polynomial, pitch: Polynomial | None) -> None:
        """A product that wrapped would be no multiple of the pitch. Trip counts are too small."""
        nest, kind = self.bounds.nest, times.kind
        counted = (loop for loop in nest.loops if times.values and isinstance(loop, vloop.ForOp))
        trips = filter(None, (nest.most_trips(loop, kind) for loop in counted))
        known = {value for each in trips for value in each.values}
        if pitch and any(kind_of(v).bits == kind.bits for v in set(times.values) - known):
            self.bounds.small(magnitude(times))
            self.bounds.small(pitch)

    def stays_ahead(self, widths: tuple[Polynomial, ...], step: Polynomial) -> bool:
        """Whether the first is done with each element by the time that the second reaches it.

        That is so for a filter that overwrites its oldest input.
        """
        inside = (set(each.loops) - {self.loop, *self.fixed} for each in (self.first, self.second))
        ahead, behind = ((step - width).constant for width in widths)
        is_one_way = behind is not None and behind >= 0 and (ahead is None or ahead < 0)
        return is_one_way and not set.intersection(*inside)

    def is_at_the_edge(self, distance: Polynomial, inner: list[list[vloop.LoopBase]]) -> bool:
        """Whether one is a sliding window, and the other stays ahead at an end of that window.

        That is so for a filter that first puts its newest input after the older ones.
        """
        if bool(inner[0]) == bool(inner[1]):
            return False
        own, stride = Bounds(self.bounds.nest), self.first.strides[self.loop]
        low, high = own.reach(self.first, inner[0])
        other_low, other_high = (distance + end for end in own.reach(self.second, inner[1]))
        widths, step = (high - other_low, other_high - low), magnitude(stride)
        ahead, behind = widths if step == stride else widths[::-1]
        if (step - behind).constant is None and _is_rounded(step - behind):
            own.at_most(behind, step)
            behind = step
        if not self.stays_ahead((ahead, behind), step):
            return False
        self.bounds.assumptions |= own.assumptions
        return True

    def is_diagonal(self, rows: Polynomial, offset: Polynomial, pitch: Polynomial) -> bool:
        """Whether the later iteration reaches their element in a later trip of the inner loop."""
        first, second, inner = self.first, self.second, self.first.loops[-1]
        along, down = first.strides[self.loop].constant, first.strides.get(inner)
        if first.loops != second.loops or len(first.loops) != len(self.fixed) + 2:
            return False
        if not along or down is None or down != second.strides.get(inner):
            return False
        columns, rest = divmod(offset.factor_of(), along)
        direction = {pitch: 1, pitch * -1: -1}.get(down, 0)
        fits = rest == 0 and max(first.size, second.size) <= abs(along)
        return fits and columns * (rows.constant or 0) * direction > 0


def _leading(polynomial: Polynomial) -> tuple[Monomial, int]:
    return max(polynomial.terms, key=lambda term: len(term[0]))


def _is_longer(stride: Polynomial, step: Polynomial) -> bool:
    """A guess, which the conditions bear out."""
    (monomial, factor), (step_monomial, step_factor) = _leading(stride), _leading(step)
    if monomial == step_monomial:
        return abs(factor) > abs(step_factor)
    return len(monomial) > len(step_monomial)


def _is_scaled_from(scaled: Monomial, size: Monomial) -> bool:
    """Whether one value is made of the other by shifts, masks and products."""

    def sources(value: SSAValue) -> Sequence[SSAValue]:
        op = producer(value, o.Mul, o.LShr, o.AShr, o.And, o.UDiv, o.SDiv, o.ZExt, o.SExt)
        return op.inputs[:1] if op else ()

    values = [atom.value for atom in scaled if atom.value]
    return len(values) == len(size) == 1 and size[0].value in closure(values, sources)


def _is_rounded(room: Polynomial) -> bool:
    """Another guess: it is about a size less the same size rounded down, as for pairs of taps."""
    terms = sorted(room.keeping(bool).terms, key=lambda term: term[1])
    return len(terms) == 2 and _is_scaled_from(terms[0][0], terms[1][0])


def _is_part_of(distance: Polynomial, step: Polynomial) -> bool:
    """Another guess: it is half of a row, or the like, as between the wings of a butterfly."""
    if distance.constant is not None:
        return False
    (monomial, factor), (step_monomial, step_factor) = _leading(distance), _leading(step)
    if monomial == step_monomial:
        return abs(factor) < abs(step_factor)
    return _is_scaled_from(monomial, step_monomial)


def _counts_columns(distance: Polynomial, step: Polynomial) -> bool:
    """Another guess: its unknowns count elements, of which one step passes a whole row."""
    row, terms = step.constant or 0, distance.keeping(bool).terms
    return all(len(monomial) == 1 and abs(factor) * _LEAST_ROW <= row for monomial, factor in terms)


def divide(dividend: Polynomial, divisor: Polynomial) -> tuple[Polynomial, Polynomial]:
    """A quotient, and the rest. A constant rest is as near to zero as can be."""
    monomial, factor = _leading(divisor)
    quotient = dividend * 0
    for degree in reversed(range(max((len(m) for m, _ in dividend.terms), default=0) + 1)):
        for own, own_factor in (dividend - quotient * divisor).terms:
            if len(own) == degree and Counter(monomial) <= Counter(own):
                others = tuple(sorted((Counter(own) - Counter(monomial)).elements()))
                times = (2 * own_factor + factor) // (2 * factor)
                quotient += Polynomial.of([(others, times)], dividend.kind)
    return quotient, dividend - quotient * divisor
