"""What a nest's plan assumes about sizes and addresses. Each is tested once, before the nest."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import reduce
from itertools import combinations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.vectorize.nests.nest import Nest, Place
from vdialects.transforms.vectorize.refusal import Refusal, at

_MAX_PAIRS = 24


@dataclass(frozen=True)
class AtMost:
    """As signed numbers."""

    low: Polynomial
    high: Polynomial

    def holds(self, b: Builder) -> SSAValue:
        return b(o.SLe(self.low.build(b), self.high.build(b)))

    def __str__(self) -> str:
        return "each row fits its pitch, and no stride is negative"


@dataclass(frozen=True)
class Small:
    """Not negative, and so small that a few products of such numbers do not wrap."""

    number: Polynomial

    @property
    def limit(self) -> int:
        return 1 << self.number.kind.bits // 2 - 2

    def holds(self, b: Builder) -> SSAValue:
        return b(o.ULt(self.number.build(b), self.limit))

    def __str__(self) -> str:
        return f"strides and trip counts are below {self.limit}"


@dataclass(frozen=True)
class Footprint:
    """The bytes from the least of `lows` up to the greatest of `highs`, counted from `base`."""

    base: Polynomial
    lows: tuple[Polynomial, ...]
    highs: tuple[Polynomial, ...]

    def build(self, b: Builder) -> tuple[SSAValue, SSAValue]:
        """Its first address and its length."""
        low = reduce(lambda x, y: b(o.SMin(x, y)), [each.build(b) for each in self.lows])
        high = reduce(lambda x, y: b(o.SMax(x, y)), [each.build(b) for each in self.highs])
        return b(o.Add(self.base.build(b), low)), b(o.Sub(high, low))


@dataclass(frozen=True)
class Disjoint:
    first: Footprint
    second: Footprint

    def holds(self, b: Builder) -> SSAValue:
        (one, length), (other, other_length) = self.first.build(b), self.second.build(b)
        return b(o.And(o.ULe(length, o.Sub(other, one)), o.ULe(other_length, o.Sub(one, other))))

    def __str__(self) -> str:
        pointers = (value for each in (self.first, self.second) for value in each.base.values)
        names = (f"'{value.name_hint}'" if value.name_hint else "a pointer" for value in pointers)
        return f"the ranges of {' and '.join(names)} do not overlap"


Condition = AtMost | Small | Disjoint


def magnitude(stride: Polynomial) -> Polynomial:
    """Itself or its negative, whichever is likely to be positive."""
    return stride * -1 if max(stride.terms, key=lambda term: len(term[0]))[1] < 0 else stride


class Assumptions:
    """Gathers conditions, and drops those that are sure to hold."""

    def __init__(self, nest: Nest) -> None:
        self.nest = nest
        self.conditions: dict[Condition, None] = {}

    def at_most(self, low: Polynomial, high: Polynomial) -> bool:
        """False if that cannot be."""
        if (room := (high - low).constant) is None:
            self.conditions[AtMost(low, high)] = None
        return room is None or room >= 0

    def small(self, number: Polynomial) -> None:
        if number.constant is None or not 0 <= number.constant < Small(number).limit:
            self.conditions[Small(number)] = None

    def reach(self, place: Place, loops: Iterable[vloop.LoopBase]) -> tuple[Polynomial, Polynomial]:
        """The bytes that it touches as these loops run, counted from where it starts."""
        low = high = Polynomial((), self.nest.kind)
        for loop in loops:
            stride, trips = place.strides[loop], self.nest.most_trips(loop)
            if trips is None:
                raise Refusal(f"the range of {at(place.op)} is not known before the nest")
            size = magnitude(stride)
            if size.constant is None:
                self.at_most(size * 0, size)
            if not place.is_dense and (size * trips).constant is None:
                # Nothing says that the corners of its range are in memory.
                self.small(size)
                self.small(trips)
            if size == stride:
                high += stride * (trips - 1)
            else:
                low += stride * (trips - 1)
        return low, high + place.size

    def footprint(self, places: list[Place]) -> Footprint:
        base = self.nest.polynomials.of(places[0].base)
        lows, highs = list[Polynomial](), list[Polynomial]()
        for place in places:
            if place.start is None:
                raise Refusal(f"{at(place.op)} may overlap another access, and is not affine")
            low, high = self.reach(place, place.strides)
            lows.append(place.start - base + low)
            highs.append(place.start - base + high)
        return Footprint(base, _extremes(lows, -1), _extremes(highs, 1))


def _extremes(bounds: list[Polynomial], direction: int) -> tuple[Polynomial, ...]:
    """Of those that differ by a constant, the one that is furthest in `direction`."""
    ordered = sorted(bounds, key=lambda bound: direction * bound.factor_of())
    return tuple({bound.keeping(bool): bound for bound in ordered}.values())


def separation(nest: Nest) -> list[Condition]:
    """Under these, what is written through one pointer is not touched through another."""
    by_base: dict[SSAValue, list[Place]] = {}
    for place in nest.places:
        by_base.setdefault(place.base, []).append(place)
    pairs = [
        (first, second)
        for first, second in combinations(by_base.values(), 2)
        if any(place.writes for place in (*first, *second))
        and not in_different_objects(first[0].op, second[0].op)
    ]
    if len(pairs) > _MAX_PAIRS:
        raise Refusal(f"it needs more than {_MAX_PAIRS} overlap checks")
    assumed = Assumptions(nest)
    apart = [Disjoint(*map(assumed.footprint, pair)) for pair in pairs]
    return [*assumed.conditions, *apart]
