"""The shapes of a nest that are worth timing, and what makes each of them legal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from vdialects.dialects import vloop
from vdialects.dialects.kinds import i32, kind_of
from vdialects.transforms.loops.simplify.inductions import step_of
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize.nests.conditions import Condition
from vdialects.transforms.vectorize.nests.costs import CACHED_ROWS, is_a_row
from vdialects.transforms.vectorize.nests.independence import independence
from vdialects.transforms.vectorize.nests.nest import Nest, Place, is_plain
from vdialects.transforms.vectorize.nests.outer_plans import registers_for
from vdialects.transforms.vectorize.nests.uniformity import Uniformity
from vdialects.transforms.vectorize.refusal import Refusal
from vdialects.transforms.vectorize.timed_parts import known_trips

_ROWS, _LARGE_BODY = 4, 48
"""A block has this many rows, or half as many if one of them takes more ops than that."""
_FEW_TRIPS, _STRIP = 8, 4


@dataclass(frozen=True)
class Recipe:
    """Its loops are those of the source."""

    vector: vloop.LoopBase
    sunk: tuple[vloop.LoopBase, ...] = ()
    """They move inside all the others."""
    strip: int = 0
    """If not zero, they do so for only this many iterations at a time."""
    jammed: vloop.LoopBase | None = None
    rows: int = 1

    def order(self, nest: Nest) -> list[vloop.LoopBase]:
        return [*(loop for loop in nest.spine if loop not in self.sunk), *self.sunk]

    def conditions(self, nest: Nest) -> list[Condition]:
        """Raises a `Refusal` if a dependence forbids it."""
        order, found = self.order(nest), list[Condition]()
        for loop in nest.spine:
            # An interchange is legal if, of each two loops that trade places, one is independent.
            passed = [e for e in nest.path(loop)[:-1] if e in self.sunk and loop not in self.sunk]
            is_passed = passed and self.vector not in self.sunk
            has_lanes = loop is self.vector and (loop is not order[-1] or loop in self.sunk)
            if is_passed or has_lanes or loop is self.jammed:
                free = independence(nest, loop, passed[0] if is_passed else loop)
                if not free.is_total and (is_passed or self.jammed):
                    raise Refusal("an iteration needs what an earlier one wrote")
                found += free.conditions
        return found


def _work(nest: Nest) -> list[Place]:
    return nest.places_in(nest.spine[-1]) or nest.places


def scattered(nest: Nest, loop: vloop.LoopBase) -> float:
    """How many of the busiest accesses would be neither one scalar nor one plain vector."""
    if not isinstance(loop, vloop.ForOp) or not is_plain(loop):
        return float("inf")
    uniformity, count = Uniformity(loop), 0.0
    for place in _work(nest):
        parts = nest.polynomials.of(place.op.address).split_on(loop.index)
        is_affine = parts and not uniformity.any_varies(parts[0].values)
        if not (parts and is_affine and parts[1].constant in (0, place.size, -place.size)):
            count += 1.5 if place.writes else 1
    return count


def recipes(nest: Nest, in_strips: bool) -> Iterator[Recipe]:
    """For each loop that could do better as the vector loop than the innermost one does now.

    The loops whose lanes are the closest together in memory come first.
    """
    *outer, innermost = nest.spine
    stores = [place for place in nest.places_in(innermost) if place.writes]
    summed = tuple(e for e in outer if stores and all(e not in store.strides for store in stores))
    counts = {loop: scattered(nest, loop) for loop in nest.spine}
    stays_put = any(innermost not in store.strides for store in stores)
    is_easy = not (counts[innermost] or innermost.carried or stays_put or _is_short(innermost))
    for loop in sorted(reversed(nest.spine), key=lambda each: (_is_short(each), counts[each])):
        if not is_plain(loop) or loop in summed or (is_easy and counts[loop]):
            continue
        # The lanes of a search along a row do better than a row in each lane.
        if counts[loop] and _is_a_search(innermost):
            continue
        if summed and not stays_put:
            is_far = in_strips and loop is innermost and _walks_far(nest, summed)
            yield Recipe(loop, summed, _STRIP if is_far else 0)
        if loop is not innermost:
            yield Recipe(loop)
        if loop is not innermost and counts[loop] < counts[innermost]:
            yield Recipe(loop, (loop,))


def _walks_far(nest: Nest, loops: tuple[vloop.LoopBase, ...]) -> bool:
    """Whether one loop, if moved inside, would go down long columns where the nest streams rows."""
    loop, *others = loops
    trips = known_trips(loop) if isinstance(loop, vloop.ForOp) else None
    has_rows = any(is_a_row(place.strides.get(loop)) for place in _work(nest))
    return has_rows and not others and (trips is None or trips > CACHED_ROWS)


def _is_a_search(loop: vloop.LoopBase) -> bool:
    steps = (step_of(loop, value, kind_of(value).as_integer) for value in loop.carried)
    return bool(loop.exits) and all(steps)


def _is_short(loop: vloop.LoopBase) -> bool:
    trips = known_trips(loop) if isinstance(loop, vloop.ForOp) else None
    return trips is not None and trips < _FEW_TRIPS


def blocked(nest: Nest, recipe: Recipe, target: Target) -> Iterator[Recipe]:
    """The same with several rows at a time, where those share loads or fill each other's waits."""
    *outer, innermost = recipe.order(nest)
    work = nest.places_in(recipe.sunk[0]) if recipe.sunk else _work(nest)
    loads = [place for place in work if not place.writes and place.start]
    rows = _ROWS if sum(1 for _ in nested_ops(nest.spine[-1])) <= _LARGE_BODY else _ROWS // 2
    if recipe.strip:
        # Each row has a factor in a register for each iteration of the strip.
        kind = i32.with_lanes(target.vectors.lanes[0])
        rows = min(
            rows, target.convention.capacity[registers_for(kind, target).file] // (2 * recipe.strip)
        )
    for loop in reversed(outer):
        if loop is recipe.vector or loop in recipe.sunk or not is_plain(loop) or loop.carried:
            continue
        moving = (load for load in loads if {innermost, recipe.vector} <= load.strides.keys())
        shared = sum(_is_shared(load, loop, loads) for load in moving)
        waits = innermost is recipe.vector and innermost.carried
        assert isinstance(loop, vloop.ForOp)
        if waits or (shared and 4 * shared >= len(loads)):
            yield replace(recipe, jammed=loop, rows=min(rows, known_trips(loop) or rows))


def _is_shared(load: Place, loop: vloop.LoopBase, loads: list[Place]) -> bool:
    """Whether the iteration of `loop` before this one loads the same."""
    assert load.start is not None
    before = load.start + load.strides.get(loop, 0)
    return any(other.start == before and other.strides == load.strides for other in loads)
