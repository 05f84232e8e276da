"""The choice at run time between two versions of a nest, by the trip counts of two of its loops."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from statistics import geometric_mean

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.analysis.accesses import is_invariant
from vdialects.transforms.vectorize.nests.costs import Cost
from vdialects.transforms.vectorize.nests.nest import Nest, is_plain, name_of
from vdialects.transforms.vectorize.nests.origins import Trips

_LIMITS = (4, 8, 16, 32, 128, 512)
"""One between each two trip counts at which plans are compared."""
_PRICE_OF_A_TEST, _PRICE_OF_A_COPY = 0.02, 0.06
"""How much faster a nest must typically get for each."""


@dataclass(frozen=True)
class Test:
    loop: vloop.ForOp
    number: int
    limit: int
    is_long: bool
    """It holds from the limit on, or else below it."""

    def holds(self, trips: Trips) -> bool:
        return (trips[self.number] >= self.limit) == self.is_long

    def build(self, b: Builder) -> SSAValue:
        end = self.loop.end
        return b(o.ULe(self.limit, end) if self.is_long else o.ULt(end, self.limit))

    def __str__(self) -> str:
        how_often = f"{'at least' if self.is_long else 'fewer than'} {self.limit} times"
        return f"{name_of(self.loop)} runs {how_often}"


@dataclass(frozen=True)
class Dispatch:
    """When to take the new version: if all the tests hold, or if `either` does."""

    tests: tuple[Test, ...] = ()
    either: bool = False

    def holds(self, trips: Trips) -> bool:
        return (any if self.either else all)(test.holds(trips) for test in self.tests)

    def build(self, b: Builder) -> list[SSAValue]:
        results = [test.build(b) for test in self.tests]
        return [b(o.Or(*results))] if self.either else results

    def __str__(self) -> str:
        return (" or " if self.either else " and ").join(map(str, self.tests))


def _tests(nest: Nest, loop: vloop.LoopBase, directions: Sequence[bool]) -> list[Test]:
    if not isinstance(loop, vloop.ForOp) or not is_plain(loop):
        return []
    if constant_of(loop.end) is not None or not is_invariant(loop.end, nest.root):
        return []
    return [Test(loop, nest.loops.index(loop), *each) for each in product(_LIMITS, directions)]


def _dispatches(nest: Nest, vector: vloop.LoopBase, other: vloop.LoopBase) -> Iterator[Dispatch]:
    first, second = _tests(nest, vector, [True]), _tests(nest, other, [False, True])
    yield Dispatch()
    yield from (Dispatch((test,)) for test in (*first, *second))
    for pair in product(first, second):
        yield from (Dispatch(pair), Dispatch(pair, either=True))


def best_dispatch(
    nest: Nest,
    axes: tuple[vloop.LoopBase, vloop.LoopBase],
    cases: Sequence[Trips],
    new: Cost,
    old: Cost,
    keeps_old: bool,
) -> tuple[float, Dispatch]:
    """Also gives the typical time under it, as a part of the old one."""
    ratios = [(trips, (1 + new(trips)) / (1 + old(trips))) for trips in cases]

    def time(dispatch: Dispatch) -> float:
        price = _PRICE_OF_A_TEST * len(dispatch.tests)
        price += _PRICE_OF_A_COPY if dispatch.tests and not keeps_old else 0
        taken = [ratio if dispatch.holds(trips) else 1 for trips, ratio in ratios]
        return geometric_mean(taken) * (1 + price)

    best = min(_dispatches(nest, *axes), key=time)
    return time(best), best
