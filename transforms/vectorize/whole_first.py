"""Plans for a target on which masks cost more than whole vectors."""

from __future__ import annotations

import math

from vdialects.dialects.kinds import Lanes
from vdialects.transforms.analysis.aliasing import root_of
from vdialects.transforms.vectorize.plans import Part
from vdialects.transforms.vectorize.separate_tails import Timed, tails_after
from vdialects.transforms.vectorize.timed_parts import (
    FORWARDING_STALL,
    PartTimer,
    scalar_plans,
    stalled,
)


def whole_first(timer: PartTimer) -> list[tuple[Timed, ...]]:
    """Whole vectors of the most lanes that the loop can fill, then each way to do the rest."""
    if single := _at_once(timer):
        return [(single,)]
    choices = [*timer.full[::-1], *timer.partial]
    filled = [lanes for lanes in choices if lanes.minimum <= (timer.trips or lanes.minimum)]
    choices = filled or choices
    for position, lanes in enumerate(choices):
        masked = timer.attempt(Part(lanes)) if timer.trial.can_mask else None
        if masked and not timer.unroll:
            return [(masked,)]
        if (whole := timer.attempt(Part(lanes, 1))) is None:
            continue
        stalls = masked is not None and _rereads_tail(timer)
        if masked and stalls:
            masked = stalled(masked, 2 * FORWARDING_STALL)
        tails: list[tuple[Timed, ...]] = [(masked,)] if masked else []
        unrolled = timer.unrolled(whole)
        longer = filter(None, (*unrolled, _packed(timer, lanes) if position == 0 else None))
        heads = [(whole,), *((each, whole) for each in longer)]
        is_cheap = masked is not None and timer.target.vectors.masks_are_cheap
        if stalls or not is_cheap:
            scalar = next(scalar_plans(timer.loop, timer.target, unroll=False)).parts[0]
            narrower = choices[position + 1 :] if timer.unroll else ()
            tails += tails_after(whole, narrower, scalar, timer.candidate, timer.timed)
        plans = [(*head, *tail) for head in heads for tail in tails]
        return plans + [(each, masked) for each in unrolled if masked and is_cheap]
    return []


def _at_once(timer: PartTimer) -> Timed | None:
    """One masked vector for a constant count, which would need a masked tail in any case."""
    trips = timer.trips
    if not (trips and timer.target.vectors.masks_are_cheap and timer.trial.can_mask):
        return None
    roomy = (each for each in (*timer.partial, *timer.full) if trips < each.minimum < 2 * trips)
    return next((timer.attempt(Part(lanes)) for lanes in roomy), None)


def _packed(timer: PartTimer, lanes: Lanes) -> Timed | None:
    """As many lanes as fill a register with what it stores, if that is narrower."""
    factor = min(timer.target.vectors.register_bits // (lanes.minimum * timer.trial.stored), 4)
    more = lanes.times(max(factor, 1))
    is_plain = not (timer.candidate.carried or timer.candidate.packing)
    if factor < 2 or not (is_plain and timer.unroll) or (timer.trips or math.inf) < more.minimum:
        return None
    return timer.attempt(Part(more, 1))


def _rereads_tail(timer: PartTimer) -> bool:
    """A loop that works in place is often run again, and its loads wait for a masked store."""
    accesses = timer.candidate.accesses.values()
    stored = {root_of(each.op.address) for each in accesses if each.writes}
    return any(root_of(each.op.address) in stored for each in accesses if not each.writes)
