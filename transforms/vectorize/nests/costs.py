"""What a nest costs, as a function of the trip counts of its loops."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from statistics import geometric_mean

from xdsl.ir import Operation

from vdialects.dialects import vloop
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import accesses_of, is_innermost
from vdialects.transforms.analysis.polynomial import Polynomial, Polynomials
from vdialects.transforms.machine.timing import Core
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.vectorize.nests.nest import base_of, children_of, is_plain, loop_around
from vdialects.transforms.vectorize.nests.origins import Trips, origin_of
from vdialects.transforms.vectorize.timed_parts import known_trips

Cost = Callable[[Trips], float]

SAMPLES = (2, 5, 11, 23, 57, 200, 1000)
"""The trip counts at which plans are compared, for the two loops that matter most."""
_USUAL_TRIPS = 23
"""For the other loops."""
_ROW_BYTES = 128
CACHED_ROWS = 32
"""How many rows a loop can walk down before the caches and the prefetcher lose track."""


def scenarios(loops: Sequence[vloop.LoopBase], varied: Iterable[int]) -> list[Trips]:
    known = [known_trips(e) if isinstance(e, vloop.ForOp) and is_plain(e) else None for e in loops]
    numbers = set(varied)
    choices = (
        (trips,) if trips is not None else SAMPLES if number in numbers else (_USUAL_TRIPS,)
        for number, trips in enumerate(known)
    )
    return list(itertools.product(*choices))


def all_at(loops: Sequence[vloop.LoopBase], usual: int) -> Trips:
    known = (known_trips(e) if isinstance(e, vloop.ForOp) and is_plain(e) else None for e in loops)
    return tuple(usual if trips is None else trips for trips in known)


def typical(cost: Cost, cases: Sequence[Trips]) -> float:
    return geometric_mean([1 + cost(trips) for trips in cases])


def repeated(loop: vloop.LoopBase, per_trip: float, inner: Sequence[Cost]) -> Cost:
    origin = origin_of(loop)
    return lambda trips: origin.trips(trips) * (per_trip + sum(cost(trips) for cost in inner))


def is_a_row(stride: Polynomial | None) -> bool:
    return stride is not None and (stride.constant is None or abs(stride.constant) > _ROW_BYTES)


def cache_losses(loop: vloop.LoopBase, core: Core) -> Cost:
    """What an innermost loop loses by walking down columns."""
    origin, columns = origin_of(loop), set[object]()
    if isinstance(loop, vloop.ForOp) and is_innermost(loop):
        for access in accesses_of(loop, Polynomials()):
            if access.affine and is_a_row(access.affine.stride):
                columns.add((base_of(access.op.address), access.affine.stride))
    cycles = len(columns) * core.row_cycles
    return lambda trips: max(origin.trips(trips) - CACHED_ROWS, 0) * cycles


def cost_of(
    parent: Operation, core: Core, planned: Callable[[vloop.LoopBase], Cost | None]
) -> Cost:
    """That of a loop, or of a function's loops. `planned` knows those that have a plan."""
    loop = parent if isinstance(parent, vloop.LoopBase) else None
    if loop and (cost := planned(loop)):
        return cost
    inner = [cost_of(child, core, planned) for child in children_of(loop, parent)]
    if loop is None:
        return lambda trips: sum(cost(trips) for cost in inner)
    own = sum(isinstance(op, Primitive) and loop_around(op) is loop for op in nested_ops(loop))
    return repeated(loop, 1 + own / core.issue_width, inner)
