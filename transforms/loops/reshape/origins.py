"""Ties each loop of a reshaped copy to the loop of the source whose iterations it runs."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from xdsl.dialects.builtin import ArrayAttr, IntAttr
from xdsl.ir import Operation

from vdialects.dialects import vloop
from vdialects.transforms.analysis.nest import known_trips

ORIGIN = "vd.origin"
"""On a loop, while its nest is being planned."""
_USUAL_TRIPS = 23

Trips = Mapping[int, int]
"""The trip counts of some loops of the source, by their numbers."""


class Origin(NamedTuple):
    number: int
    known: int
    """The source's trip count, or 0 if that is no constant."""
    factor: int = 1
    """It does this many iterations in each trip, or else what a loop that does so leaves."""
    is_rest: int = False

    def trips(self, trips: Trips) -> int:
        return divmod(self.known or trips.get(self.number, _USUAL_TRIPS), self.factor)[self.is_rest]

    def mark(self, loop: Operation) -> None:
        loop.attributes[ORIGIN] = ArrayAttr(IntAttr(int(field)) for field in self)


def mark_origins(loops: Iterable[vloop.LoopBase]) -> None:
    for number, loop in enumerate(loops):
        Origin(number, known_trips(loop) or 0).mark(loop)


def origin_of(loop: vloop.LoopBase) -> Origin:
    """A loop that is planned alone is its own source."""
    if ORIGIN not in loop.attributes:
        return Origin(0, known_trips(loop) or 0)
    return Origin(*(field.data for field in loop.attributes[ORIGIN]))  # pyright: ignore


def forget_origins(loops: Iterable[Operation]) -> None:
    for loop in loops:
        loop.attributes.pop(ORIGIN, None)
