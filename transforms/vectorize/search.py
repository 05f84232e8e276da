"""Lists the plans for a loop that are worth timing."""

from __future__ import annotations

from vdialects.dialects import vloop
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize.costs import TimedPlan
from vdialects.transforms.vectorize.legality import Candidate
from vdialects.transforms.vectorize.plans import Part
from vdialects.transforms.vectorize.refusal import Refusal
from vdialects.transforms.vectorize.separate_tails import Timed
from vdialects.transforms.vectorize.timed_parts import (
    FORWARDING_STALL,
    PartTimer,
    stalled,
)
from vdialects.transforms.vectorize.whole_first import whole_first


def vector_plans(
    loop: vloop.ForOp, candidate: Candidate, target: Target, unroll: bool
) -> list[TimedPlan]:
    """At least one plan, or a `Refusal`."""
    timer = PartTimer(loop, candidate, target, unroll)
    plans = whole_first(timer) if target.vectors.prefers_whole else _folded_first(timer)
    plans += _limited(timer, plans)
    if not plans:
        raise Refusal(timer.reason)
    return [TimedPlan(parts, target.core.vscale) for parts in plans]


def steady_cost(
    loop: vloop.ForOp, candidate: Candidate, target: Target, unroll: bool
) -> float | None:
    """Cycles an iteration with their share of the set-up, from one loop rather than every plan."""
    timer, packing = PartTimer(loop, candidate, target, unroll), candidate.packing
    fields, factors = packing.fields if packing else 1, list[int | None]()
    has_groups = target.vectors.group_bits > target.vectors.register_bits
    if has_groups or not (unroll or target.vectors.prefers_whole):
        # Register groups take the place of unrolling. Masks would burden a value in pieces.
        factors = [1 if packing and fields == 1 and unroll else None]
    else:
        # Fewer records fit a compound vector. Unrolling spreads the loop's overhead as thin again.
        most = max(target.core.vector_unrolling) if unroll and candidate.may_unroll else 1
        factors += (n for n in (4, 2, 1) if n <= most and (n <= fields or candidate.accumulators))
    cheapest = None
    for lanes in (*timer.full[:2][::-1], *timer.partial):
        for factor in factors:
            if timed := timer.attempt(Part(lanes, factor)):
                cost = timer.spread(timed)
                cheapest = min(cheapest or cost, cost)
                if not timed[1].spills:
                    return cheapest
        if cheapest and lanes not in timer.full[1:]:
            break
    return cheapest


def _folded_first(timer: PartTimer) -> list[tuple[Timed, ...]]:
    """One loop that does it all, or that finishes after a loop of whole vectors."""
    folded: list[Timed] = []
    for lanes in (*timer.full, *timer.partial):
        is_partial = lanes in timer.partial
        if folded and not (
            _is_bloated(timer, folded[-1]) if is_partial else _keeps_gaining(timer, folded)
        ):
            continue
        folded += filter(None, [timer.attempt(Part(lanes))])
    plans: list[tuple[Timed, ...]] = [(tail,) for tail in folded]
    promising = sorted(folded, key=lambda tail: timer.alone(tail).score(timer.trips))[:2]
    for whole in (whole for single in promising for whole in timer.unrolled(single)):
        reduces = bool(timer.candidate.accumulators)
        plans += ((whole, tail) for tail in folded if _may_follow(tail[0], whole[0], reduces))
    return plans


def _is_bloated(timer: PartTimer, part: Timed) -> bool:
    """Whether the target lacks much at these lanes, so that fewer may do better."""
    return part[1].in_loop > 3 * timer.trial.ops + 6


def _keeps_gaining(timer: PartTimer, folded: list[Timed]) -> bool:
    """Whether the last doubling of the lanes paid, so that another may."""
    scores = [timer.alone(part).score(timer.trips) for part in folded[-2:]]
    return not folded[-1][1].spills and scores[-1] <= scores[0]


def _limited(timer: PartTimer, others: list[tuple[Timed, ...]]) -> list[tuple[Timed, ...]]:
    """A vector that a dependence does not let the loop fill, if no plan goes as far as that."""
    limit, core = timer.candidate.max_window, timer.target.core
    if limit is None or any(2 * plan[0][0].window.at(core.vscale) > limit for plan in others):
        return []
    roomy = [
        lanes for lanes in (*timer.partial[::-1], *timer.full) if lanes.at(core.vscale) > limit
    ]
    found = next(filter(None, (timer.attempt(Part(lanes, at_most=limit)) for lanes in roomy)), None)
    if found is None:
        return []
    stall = 0 if core.in_order else FORWARDING_STALL
    return [(stalled(found, stall),)]


def _may_follow(tail: Part, whole: Part, reduces: bool) -> bool:
    if reduces:
        return tail.lanes is whole.lanes
    return tail.window.minimum <= whole.window.minimum
