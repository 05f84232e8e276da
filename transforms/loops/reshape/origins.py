"""Builds the loops of a reshaped copy, each tied to the loop whose iterations it runs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

from xdsl.dialects.builtin import ArrayAttr
from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.numbers import int_attr, number_of
from vdialects.transforms.analysis.nest import known_trips
from vdialects.transforms.loops.surgery import Values

ORIGIN = "vd.origin"
"""On a loop, while its nest is being planned."""
_USUAL_TRIPS = 23

Trips = Mapping[int, int]
"""The trip counts of some loops of the source, by their numbers."""
Trip = Callable[[Values, Values], Values]
"""Builds the iterations with some indices, from the carried values. Gives the next ones."""


class Origin(NamedTuple):
    number: int
    known: int
    """The source's trip count, or 0 if that is no constant."""
    factor: int = 1
    """It does this many iterations in each trip, or else what a loop that does so leaves."""
    is_rest: int = False
    is_aside: int = False
    """It does some work that was split off from those iterations."""

    def trips(self, trips: Trips) -> int:
        return divmod(self.known or trips.get(self.number, _USUAL_TRIPS), self.factor)[self.is_rest]

    def mark(self, loop: Operation) -> None:
        loop.attributes[ORIGIN] = ArrayAttr(int_attr(int(field)) for field in self)


def mark_origins(loops: Iterable[vloop.LoopBase]) -> None:
    for number, loop in enumerate(loops):
        Origin(number, known_trips(loop) or 0).mark(loop)


def origin_of(loop: vloop.LoopBase) -> Origin:
    """A loop that is planned alone is its own source."""
    if ORIGIN not in loop.attributes:
        return Origin(0, known_trips(loop) or 0)
    return Origin(*map(number_of, loop.attributes[ORIGIN]))  # pyright: ignore


def repeat_like(
    b: Builder, like: vloop.ForOp, trips: SSAValue, inits: Values, body: Trip, **origin: int
) -> Values:
    """A new loop for some iterations of another. `origin` says which, if not all."""
    loop = b.place(vloop.ForOp(like.start, trips, like.step, inits))
    loop.location = like.location
    origin_of(like)._replace(**origin).mark(loop)
    with b.inside(loop.body):
        b.insert(vloop.YieldOp(*body([loop.index], loop.carried)))
    return loop.results


def in_strips(b: Builder, loop: vloop.ForOp, size: int, body: Trip) -> Values:
    """A loop that does several iterations in each trip, and one for those that it leaves."""

    def strip(index: Values, carried: Values) -> Values:
        first = b(o.Mul(index[0], size))
        return body([b(o.Add(first, copy)) for copy in range(size)], carried)

    def single(index: Values, carried: Values) -> Values:
        return body([b(o.Add(o.Mul(count, size), index[0]))], carried)

    count, left = b(o.UDiv(loop.end, size)), b(o.URem(loop.end, size))
    values = repeat_like(b, loop, count, loop.inits, strip, factor=size)
    return repeat_like(b, loop, left, values, single, factor=size, is_rest=True)
