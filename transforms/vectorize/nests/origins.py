"""Ties each loop of a reshaped copy to the loop of the source whose iterations it runs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from xdsl.dialects.builtin import ArrayAttr, IntAttr
from xdsl.ir import Operation

ORIGIN = "vd.origin"
"""On a loop, while its nest is being planned."""

Trips = Sequence[int]
"""A trip count for each loop of the source."""


class Origin(NamedTuple):
    number: int
    factor: int = 1
    """It does this many iterations in each trip, or else what a loop that does so leaves."""
    is_rest: int = False

    def trips(self, trips: Trips) -> int:
        return divmod(trips[self.number], self.factor)[self.is_rest]

    def mark(self, loop: Operation) -> None:
        loop.attributes[ORIGIN] = ArrayAttr(IntAttr(int(field)) for field in self)


def origin_of(loop: Operation) -> Origin:
    return Origin(*(field.data for field in loop.attributes[ORIGIN]))  # pyright: ignore


def forget_origins(loops: Iterable[Operation]) -> None:
    for loop in loops:
        loop.attributes.pop(ORIGIN, None)
