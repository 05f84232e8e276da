"""The shapes of a nest that are worth timing: which loop has the lanes, and after which steps."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from vdialects.dialects import vloop
from vdialects.dialects.kinds import i32, kind_of
from vdialects.transforms.analysis.accesses import Access
from vdialects.transforms.analysis.nest import Nest, is_plain, known_trips
from vdialects.transforms.analysis.uniformity import Uniformity
from vdialects.transforms.loops.simplify.inductions import step_of
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.target.scalar_sums import fit_in_scalars
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.cache_lines import most_stencil_rows
from vdialects.transforms.vectorize.cost.cost import CACHED_ROWS, is_a_row
from vdialects.transforms.vectorize.reshaping import Jam, Loops, Sink, Strip
from vdialects.transforms.vectorize.schedule import Schedule

_ROWS, _LARGE_BODY = 4, 48
"""A block has this many rows, or half as many if one of them takes more ops than that."""
_FEW_TRIPS, _STRIP = 8, 4


def order_of(nest: Nest, schedule: Schedule) -> Loops:
    order: Loops = nest.spine
    for step in schedule.steps:
        order = step.reordered(nest, order)
    return order


def _work(nest: Nest) -> list[Access]:
    return nest.accesses_in(nest.spine[-1]) or nest.accesses


def scattered(nest: Nest, loop: vloop.LoopBase) -> float:
    """How many of the busiest accesses would be neither one scalar nor one plain vector."""
    if not is_plain(loop):
        return float("inf")
    uniformity, count = Uniformity(loop), 0.0
    for access in _work(nest):
        linear = uniformity.linear(nest.polynomials.of(access.op.address))
        if not (linear and linear.stride.constant in (0, access.size, -access.size)):
            count += 1.5 if access.writes else 1
    return count


def shapes(nest: Nest, in_strips: bool) -> Iterator[Schedule]:
    """For each loop that could do better with the lanes than the innermost one does now.

    The loops whose lanes are the closest together in memory come first.
    """
    *outer, innermost = nest.spine
    stores = [access for access in nest.accesses_in(innermost) if access.writes]
    summed = [each for each in outer if stores and _keeps_state(nest, each, stores)]
    counts = {loop: scattered(nest, loop) for loop in nest.spine}
    stays_put = any(innermost not in store.strides for store in stores)
    is_short = {loop: (known_trips(loop) or _FEW_TRIPS) < _FEW_TRIPS for loop in nest.spine}
    is_easy = not (counts[innermost] or innermost.carried or stays_put or is_short[innermost])
    for loop in sorted(reversed(nest.spine), key=lambda each: (is_short[each], counts[each])):
        if not is_plain(loop) or loop in summed or (is_easy and counts[loop]):
            continue
        # The lanes of a search along a row do better than a row in each lane.
        if counts[loop] and _is_a_search(innermost):
            continue
        number, sunk = nest.loops.index(loop), tuple(map(nest.loops.index, summed))
        if summed and not stays_put:
            is_far = in_strips and loop is innermost and _walks_far(nest, summed)
            yield Schedule((Strip(sunk, _STRIP) if is_far else Sink(sunk),), number)
        if loop is not innermost:
            yield Schedule((), number)
        if loop is not innermost and counts[loop] < counts[innermost]:
            yield Schedule((Sink((number,)),), number)


def _keeps_state(nest: Nest, loop: vloop.LoopBase, stores: list[Access]) -> bool:
    """Whether each iteration stores to the same places, but for the output of a filter bank."""
    moving = [each for each in stores if loop in each.strides]
    read = {each.base for each in nest.accesses if not each.writes}
    return len(moving) < len(stores) and not any(each.base in read for each in moving)


def _walks_far(nest: Nest, loops: Loops) -> bool:
    """Whether one loop, if moved inside, would go down long columns where the nest streams rows."""
    loop, *others = loops
    has_rows = any(is_a_row(access.strides.get(loop)) for access in _work(nest))
    return has_rows and not others and (known_trips(loop) or CACHED_ROWS + 1) > CACHED_ROWS


def _is_a_search(loop: vloop.LoopBase) -> bool:
    steps = (step_of(loop, value, kind_of(value).as_integer) for value in loop.carried)
    return bool(loop.exits) and all(steps)


def _rows_in_registers(
    innermost: vloop.LoopBase, loop: vloop.LoopBase, loads: list[Access], target: Target
) -> int:
    """Where sums are scalars, they compete with the pointers for a few registers."""
    sums = [kind_of(value) for value in innermost.carried if kind_of(value).is_integer]
    if not (sums and target.vectors.sums_into_scalars):
        return _ROWS
    pitches = [load.strides.get(loop) for load in loads if innermost in load.strides]
    own = sum(pitch is not None and pitch.constant is None for pitch in pitches)
    shared, counts = len(pitches) - own, range(_ROWS, 0, -1)
    return next((n for n in counts if fit_in_scalars(sums * n, shared + own * n, target)), 1)


def blocked(nest: Nest, schedule: Schedule, target: Target) -> Iterator[Schedule]:
    """The same with several rows at a time, where those share loads or fill each other's waits."""
    (*outer, innermost), vector = order_of(nest, schedule), nest.loops[schedule.loop]
    sinks = [step for step in schedule.steps if isinstance(step, Sink)]
    sunk = [loop for step in sinks for loop in step.named(nest)]
    work = nest.accesses_in(sunk[0]) if sunk else _work(nest)
    loads = [access for access in work if not access.writes and access.start]
    rows = _ROWS if sum(1 for _ in nested_ops(nest.spine[-1])) <= _LARGE_BODY else _ROWS // 2
    for strip in (step.factor for step in sinks if step.factor):
        # Each row has a factor in a register for each iteration of the strip.
        _, capacity = target.registers_for(i32.with_lanes(target.vectors.lanes[0]))
        rows = min(rows, capacity // (2 * strip))
    for loop in reversed(outer):
        if loop is vector or loop in sunk or not is_plain(loop) or loop.carried:
            continue
        moving = (load for load in loads if {innermost, vector} <= load.strides.keys())
        shared = [load for load in moving if _is_shared(load, loop, loads)]
        waits = innermost is vector and innermost.carried
        factor = min(rows, known_trips(loop) or rows)
        if innermost is vector:
            factor = min(factor, _rows_in_registers(innermost, loop, loads, target))
        if target.fills_cache_lines and any(loop in load.strides for load in shared):
            factor = min(factor, most_stencil_rows(loads))
        if factor > 1 and (waits or (shared and 4 * len(shared) >= len(loads))):
            jam = Jam((nest.loops.index(loop),), factor)
            yield replace(schedule, steps=(*schedule.steps, jam))


def tiled(nest: Nest, target: Target) -> Iterator[Schedule]:
    """Blocks of rows and of columns, for a product that the target has matrix instructions for."""
    widths = {shape.input_bits for shape in target.vectors.dots if shape.is_matrix}
    *sides, innermost = nest.spine[-3:]
    if not (widths and len(sides) == 2 and all(map(is_plain, nest.spine)) and innermost.carried):
        return
    accesses = nest.accesses_in(innermost)
    moves = {tuple(side in each.strides for side in sides) for each in accesses}
    is_product = moves == {(True, False), (False, True)} and not scattered(nest, innermost)
    is_large = all((known_trips(side) or _ROWS) >= _ROWS for side in sides)
    if is_product and is_large and all(each.op.kind.bits in widths for each in accesses):
        jam = Jam(tuple(map(nest.loops.index, sides)), _ROWS)
        yield Schedule((jam,), nest.loops.index(innermost))


def _is_shared(load: Access, loop: vloop.LoopBase, loads: list[Access]) -> bool:
    """Whether the iteration of `loop` before this one loads the same."""
    assert load.start is not None
    before = load.start + load.strides.get(loop, 0)
    return any(other.start == before and other.strides == load.strides for other in loads)
