"""The choice at run time between two versions of a nest, by the trip counts of two of its loops."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from itertools import product

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.analysis.assumptions import Assumption, Extent
from vdialects.transforms.analysis.nest import Nest, is_plain, known_trips
from vdialects.transforms.analysis.refusal import name_of
from vdialects.transforms.loops.reshape.origins import Trips, origin_of
from vdialects.transforms.rewriting.editing import is_inside
from vdialects.transforms.vectorize.cost.cost import Cost

_SAMPLES = (2, 5, 11, 23, 57, 200, 1000)
"""The trip counts at which a nest's plans are compared, for the two loops that matter most."""
_LIMITS = (4, 8, 16, 32, 128, 512)
"""One between each two of those."""
_PRICE_OF_A_TEST, _PRICE_OF_A_COPY = 0.02, 0.06
"""How much faster a nest must typically get for each."""
_CLEAR_LOSS = 1.15


@dataclass(frozen=True, eq=False)
class _Test:
    loop: vloop.ForOp
    number: int
    limit: int
    is_long: bool
    """It holds from the limit on, or else below it."""

    def passes(self, trips: Trips) -> bool:
        return (trips[self.number] >= self.limit) == self.is_long

    def __str__(self) -> str:
        how_often = f"{'at least' if self.is_long else 'fewer than'} {self.limit} times"
        return f"{name_of(self.loop)} runs {how_often}"


@dataclass(frozen=True)
class Dispatch(Assumption):
    """When to take the new version: if all the tests hold, or if `either` does."""

    is_a_choice = True

    tests: tuple[_Test, ...]
    either: bool = False

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        ends = ((test.is_long, test.limit, test.loop.end) for test in self.tests)
        passed = [b(o.ULe(n, end) if is_long else o.ULt(end, n)) for is_long, n, end in ends]
        return reduce(lambda one, other: b((o.Or if self.either else o.And)(one, other)), passed)

    def __str__(self) -> str:
        return (" or " if self.either else " and ").join(map(str, self.tests))


def scenarios(loops: Iterable[vloop.LoopBase]) -> list[Trips]:
    numbers = [origin.number for origin in map(origin_of, loops) if not origin.known]
    return [dict(zip(numbers, each)) for each in product(_SAMPLES, repeat=len(numbers))]


def typical(cost: Cost, cases: Sequence[Trips]) -> float:
    return geometric_mean((math.log(1 + cost(trips)) for trips in cases), len(cases))


def _tests(nest: Nest, loop: vloop.LoopBase, directions: Sequence[bool]) -> list[_Test]:
    if not is_plain(loop) or known_trips(loop) is not None or is_inside(loop.end, nest.root):
        return []
    return [_Test(loop, nest.loops.index(loop), *each) for each in product(_LIMITS, directions)]


def _dispatches(nest: Nest, vector: vloop.LoopBase, other: vloop.LoopBase) -> Iterator[Dispatch]:
    first, second = _tests(nest, vector, [True]), _tests(nest, other, [False, True])
    yield Dispatch(())
    yield from (Dispatch((test,)) for test in (*first, *second))
    for pair in product(first, second):
        yield from (Dispatch(pair), Dispatch(pair, either=True))


def best_dispatch(
    nest: Nest, axes: tuple[vloop.LoopBase, vloop.LoopBase], new: Cost, old: Cost, keeps_old: bool
) -> tuple[float, Dispatch]:
    """Also gives the typical time under it, as a part of the old one."""
    cases = scenarios(axes)
    gains = [math.log((1 + new(trips)) / (1 + old(trips))) for trips in cases]

    @cache
    def passing(test: _Test) -> frozenset[int]:
        return frozenset(at for at, trips in enumerate(cases) if test.passes(trips))

    def time(dispatch: Dispatch) -> float:
        price = _PRICE_OF_A_TEST * len(dispatch.tests)
        price += _PRICE_OF_A_COPY if dispatch.tests and not keeps_old else 0
        combine = frozenset[int].union if dispatch.either else frozenset[int].intersection
        taken = combine(*map(passing, dispatch.tests)) if dispatch.tests else range(len(cases))
        return geometric_mean(map(gains.__getitem__, taken), len(cases)) * (1 + price)

    best = min(_dispatches(nest, *axes), key=time)
    is_open = keeps_old and not best.tests and is_innermost(axes[0])
    return time(best), (_unless_tiny(nest, axes[0], new, old) if is_open else best)


def _unless_tiny(nest: Nest, vector: vloop.LoopBase, new: Cost, old: Cost) -> Dispatch:
    """Rows of an element or two are too rare for the samples, but may be all that a call has.

    One such row overlaps the next, so only the trips count, and not the wait for their results.
    """
    for test in _tests(nest, vector, [True])[:1]:
        each = old({test.number: 2}) - old({test.number: 1})
        for trips in range(test.limit - 1, 0, -1):
            if 0 < trips * each * _CLEAR_LOSS < new({test.number: trips}) - new({test.number: 0}):
                return Dispatch((replace(test, limit=trips + 1),))
    return Dispatch(())


def geometric_mean(logarithms: Iterable[float], count: int) -> float:
    """Of `count` numbers. Those whose logarithms are left out are 1."""
    return math.exp(math.fsum(logarithms) / count)
