"""The cycles of a plan, as a function of the trip counts of its loops."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from xdsl.ir import Operation

from vdialects.dialects import vloop
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import accesses_of, is_innermost, loop_around
from vdialects.transforms.analysis.nest import children_of, known_trips
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.loops.reshape.origins import Trips, origin_of
from vdialects.transforms.machine.estimate import Estimate, Shape
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.target.timing import LINE_BYTES, Core
from vdialects.transforms.vectorize.schedule import Part, Parts, runs_once

Cost = Callable[[Trips], float]

SHORT_TRIPS, LONG_TRIPS = (6, 23, 57), 1000
"""A loop of unknown length is taken to matter as much when it is short as when it is long."""
_LONG_ROW = 200
"""A loop inside another is seldom longer."""
_ROW_BYTES = 128
_CACHE_BYTES = 64 << 10
"""The most that the first cache of any core holds."""
CACHED_ROWS = 32
"""How many rows a loop can walk down before the caches and the prefetcher lose track."""


def total(costs: Sequence[Cost]) -> Cost:
    return lambda trips: sum(cost(trips) for cost in costs)


class Timed(NamedTuple):
    part: Part
    timing: Estimate
    inner: Cost = total(())
    """That of the loops inside one trip."""


@dataclass(frozen=True)
class TimedParts:
    each: tuple[Timed, ...]

    @property
    def parts(self) -> Parts:
        return tuple(timed.part for timed in self.each)

    @property
    def core(self) -> Core:
        return self.each[0].timing.core

    def cycles(self, count: int, trips: Trips | None = None, is_known: bool = False) -> float:
        """For `count` iterations. `trips` are those of the loops inside."""
        cycles, previous, left, core = 0.0, None, count, self.core
        # A constant count is shared out among the parts by the compiler.
        dispatch = 0 if is_known and self.each[0].part.lanes else core.dispatch_cycles
        for part, timing, inner in self.each:
            window, per_trip = part.window.at(core.vscale), timing.per_trip + inner(trips or {})
            rounds = left // window if part.unroll else -(-left // window)
            if part.overlaps and left < count:
                return cycles + per_trip
            if part.lanes is None and left == 0:
                return cycles + dispatch
            left = max(left - rounds * window, 0)
            # Loops of the same lanes share the start and the end of their accumulators.
            shares = previous is not None and previous.lanes is part.lanes
            skipped = rounds == 0 and part.unroll is not None
            once = timing.once / (1 + shares)
            if not core.in_order and runs_once(part, previous):
                # The core starts it while the part before still drains.
                once = min(once, (timing.instructions - timing.in_loop) / core.issue_width)
            cycles += rounds * per_trip + (0 if skipped else once)
            cycles += dispatch if part.unroll else 0
            previous = part
        return cycles

    def score(self, count: int | None, long: int = LONG_TRIPS) -> float:
        return score_of(partial(self.cycles, is_known=count is not None), count, long)

    def priced_score(self, loop: vloop.LoopBase) -> float:
        """More instructions must pay for themselves."""
        long = _LONG_ROW if isinstance(loop_around(loop), vloop.ForOp) else LONG_TRIPS
        price = (1 + self.core.price_of_size) ** math.log2(self.instructions)
        return self.score(known_trips(loop), long) * price

    def cost(self, loop: vloop.LoopBase) -> Cost:
        origin, losses = origin_of(loop), cache_losses(loop, self.core)
        cycles = partial(self.cycles, is_known=bool(origin.known))
        return lambda trips: cycles(origin.trips(trips), trips) + losses(trips)

    @property
    def per_element(self) -> float:
        part, timing, inner = self.each[0]
        # A single step has no loop, and so no time for a trip.
        return ((timing.per_trip or timing.once) + inner({})) / part.window.at(self.core.vscale)

    @property
    def instructions(self) -> int:
        return sum(timed.timing.instructions for timed in self.each)


def score_of(cycles: Callable[[int], float], count: int | None, long: int = LONG_TRIPS) -> float:
    if count is not None:
        return cycles(count)
    return math.sqrt(sum(map(cycles, SHORT_TRIPS)) * cycles(long))


def shape_of(loop: vloop.LoopBase) -> Shape:
    return tuple(map(shape_of, children_of(loop)))


def _repeated(loop: vloop.LoopBase, per_trip: float, inner: Cost) -> Cost:
    origin = origin_of(loop)
    return lambda trips: origin.trips(trips) * (per_trip + inner(trips))


def inner_cost(
    loop: vloop.LoopBase, timing: Estimate, per_trip: Callable[[vloop.LoopBase, Estimate], float]
) -> Cost:
    """That of the loops inside a timed one. `per_trip` adds what the back end cannot see."""
    costs: list[Cost] = []
    for child, own in zip(children_of(loop), timing.inner):
        costs.append(_repeated(child, per_trip(child, own), inner_cost(child, own, per_trip)))
        costs.append(cache_losses(child, timing.core))
    return total(costs)


def is_a_row(stride: Polynomial | None) -> bool:
    return stride is not None and (stride.constant is None or abs(stride.constant) > _ROW_BYTES)


def cache_losses(loop: vloop.LoopBase, core: Core) -> Cost:
    """What an innermost loop loses by walking down columns, or along more than the cache holds."""
    origin, columns, rows = origin_of(loop), set[object](), set[tuple[object, int]]()
    if isinstance(loop, vloop.ForOp) and is_innermost(loop):
        for access in accesses_of(loop, Polynomials()):
            if is_a_row(stride := access.strides.get(loop)) and access.start:
                columns.add((access.base, stride))
            elif access.stride:
                rows.add((access.base, min(abs(access.stride), LINE_BYTES)))
    cycles = len(columns) * core.row_cycles
    streamed = (known_trips(loop) or 0) * sum(step for _, step in rows)
    refills = streamed // LINE_BYTES * core.row_cycles if streamed > _CACHE_BYTES else 0
    return lambda trips: max(origin.trips(trips) - CACHED_ROWS, 0) * cycles + refills


def cost_of(
    parent: Operation, core: Core, planned: Callable[[vloop.LoopBase], Cost | None]
) -> Cost:
    """That of a loop, or of a function's loops. `planned` knows those that have a plan."""
    if isinstance(parent, vloop.LoopBase) and (cost := planned(parent)):
        return cost
    inner = total([cost_of(child, core, planned) for child in children_of(parent)])
    if not isinstance(parent, vloop.LoopBase):
        return inner
    own = sum(isinstance(op, Primitive) and loop_around(op) is parent for op in nested_ops(parent))
    # In order, such code waits about as long as it works.
    return _repeated(parent, 1 + own * (1 + core.in_order) / core.issue_width, inner)
