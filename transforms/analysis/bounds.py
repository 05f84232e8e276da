"""The bytes that an access reaches as loops run, and what has to be assumed to know that."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import Access
from vdialects.transforms.analysis.assumptions import Apart, Assumption, Compared
from vdialects.transforms.analysis.nest import Nest
from vdialects.transforms.analysis.overlap import Span, small_limit
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.analysis.ranges import Range, signed_range, unsigned_range
from vdialects.transforms.analysis.refusal import Reason, Refusal

_MANY_BOUNDS, _USUAL_SIZE_BITS = 8, 11


def magnitude(stride: Polynomial) -> Polynomial:
    """Itself or its negative, whichever is likely to be positive."""
    return stride * -1 if max(stride.terms, key=lambda term: len(term[0]))[1] < 0 else stride


def range_of(offset: Polynomial) -> Range | None:
    """From those of its values, if it is a sum of their multiples."""
    low = high = offset.factor_of()
    for ((_, value, extension), *others), factor in offset.keeping(bool).terms:
        if others or value is None or kind_of(value).bits > offset.kind.bits:
            return None
        ends = (unsigned_range if extension == "unsigned" else signed_range)(value)
        low, high = low + min(factor * e for e in ends), high + max(factor * e for e in ends)
    return Range(low, high)


class Bounds:
    """Gathers assumptions, and drops those that are sure to hold."""

    def __init__(self, nest: Nest) -> None:
        self.nest = nest
        self.assumptions: dict[Assumption, None] = {}

    def assume(self, assumption: Assumption) -> None:
        self.assumptions[assumption] = None

    def at_most(self, low: Polynomial, high: Polynomial) -> bool:
        """False if that cannot be, or only where some size is zero or negative."""
        if (room := (high - low).constant) is None:
            meaning = "each row fits its pitch, and no stride is negative"
            self.assume(Compared(o.SLe, low, high, meaning))
            return any(factor > 0 for _, factor in (high - low).terms)
        return room >= 0

    def no_wrap(self, numbers: list[Polynomial]) -> bool:
        """Assumes that their values are so small, and not negative, that they are exact.

        False, with nothing assumed, if that would rule out usual sizes.
        """
        kind, monomials = numbers[0].kind, [m for each in numbers for m, _ in each.terms]
        weight = max(sum(abs(factor) for _, factor in each.terms) for each in numbers)
        bits = max(kind.bits - 2 - weight.bit_length(), 0) // max(1, *map(len, monomials))
        if bits < _USUAL_SIZE_BITS:
            return False
        for atom in sorted({atom for monomial in monomials for atom in monomial}):
            self.small(Polynomial((((atom,), 1),), kind), 1 << bits)
        return True

    def tightened(self, span: Span) -> Span:
        """Of many bounds, most are never the extreme one if all sizes are small."""

        def extremes(ends: tuple[Polynomial, ...], sign: int) -> tuple[Polynomial, ...]:
            def is_passed(end: Polynomial) -> bool:
                leads = ((other - end) * sign for other in ends if other != end)
                return any(all(factor > 0 for _, factor in lead.terms) for lead in leads)

            return tuple(end for end in ends if not is_passed(end))

        ends = [*span.lows, *span.highs]
        if len(ends) < _MANY_BOUNDS:
            return span
        lows, highs = extremes(span.lows, -1), extremes(span.highs, 1)
        if len(ends) - len(lows + highs) <= len({v for end in ends for v in end.values}):
            return span
        return replace(span, lows=lows, highs=highs) if self.no_wrap(ends) else span

    def small(self, number: Polynomial, limit: int | None = None) -> None:
        limit = limit or small_limit(number.kind)
        if number.constant is None or not 0 <= number.constant < limit:
            meaning = f"strides and trip counts are below {limit}"
            self.assume(Compared(o.ULt, number, number * 0 + limit, meaning))

    def reach(
        self, access: Access, loops: Iterable[vloop.LoopBase]
    ) -> tuple[Polynomial, Polynomial]:
        """The bytes that it touches as these loops run, counted from where it starts."""
        assert access.start is not None
        low = high = access.start * 0
        for loop in loops:
            stride, trips = access.strides[loop], self.nest.most_trips(loop, low.kind)
            if trips is None:
                raise Refusal(Reason.UNKNOWN_RANGE, access.op)
            size = magnitude(stride)
            if size.constant is None:
                self.at_most(size * 0, size)
            if (size * trips).constant is None and not self.nest.is_dense(access.op):
                # Nothing says that the corners of its range are in memory.
                self.small(size)
                self.small(trips)
            if size == stride:
                high += stride * (trips - 1)
            else:
                low += stride * (trips - 1)
        return low, high + access.size

    def span(self, access: Access, *, whole: bool = False) -> Span:
        """It moves with the nest's outermost loop, unless it covers the `whole` of that too."""
        if access.start is None or (access.affine and not whole):
            return Span.of(access)
        moving = None if whole else self.nest.root
        base = self.nest.polynomials.of(access.base)
        low, high = self.reach(access, (loop for loop in access.strides if loop is not moving))
        stride = base * 0 if moving is None else access.strides.get(moving, base * 0)
        offset = access.start - base
        return Span(base, stride, (offset + low,), (offset + high,), self.nest.is_dense(access.op))

    def keep_apart(self, first: Span, second: Span, may_coincide: bool = False) -> None:
        """One test serves all the fields of two streams."""
        for known in [each for each in self.assumptions if isinstance(each, Apart)]:
            for one, other in ((first, second), (second, first)):
                if one.stream == known.first.stream != other.stream == known.second.stream:
                    del self.assumptions[known]
                    joined = known.first.joined(one), known.second.joined(other)
                    self.assume(Apart(*joined, may_coincide and known.may_coincide))
                    return
        self.assume(Apart(first, second, may_coincide))
