"""Lists the ways to share out a loop's iterations that are worth weighing."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

from vdialects.dialects import opcodes as o
from vdialects.dialects.kinds import Lanes, integer
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.vectorize.cache_lines import must_straddle
from vdialects.transforms.vectorize.cost.cost import Timed, TimedParts
from vdialects.transforms.vectorize.facts.facts import Facts
from vdialects.transforms.vectorize.schedule import SCALAR_CODE, Part, Parts, split_at_overlap
from vdialects.transforms.vectorize.search.parts import UNROLLED_INSTRUCTIONS, PartSearch

_FEWEST_LANES = 4
"""Below this, scalar code does as well."""
_SPARE_VECTORS = 2
"""Beside the accumulators: an operand and a product."""


def candidates(search: PartSearch) -> list[Parts]:
    if rows := search.facts.approach.rows:
        return [(Part(rows, 1), SCALAR_CODE)]
    found = (_whole_first if search.target.vectors.prefers_whole else _masked_first)(search)
    return found + _limited(search, found)


def _masked_first(search: PartSearch) -> list[Parts]:
    """One loop that does it all, or that finishes after a loop of whole vectors."""

    def score(timed: Timed) -> float:
        return TimedParts((timed,)).score(search.trips)

    trial, masked, goes_on = search.trial, list[Timed](), True
    # The loops inside share a trip's set-up, so that a single register gains nothing over two.
    skipped = search.facts.has_inner_loops and search.target.vectors.has_groups and trial.full[1:]
    for lanes in (*trial.full[bool(skipped) :], *trial.partial):
        if masked and lanes in trial.partial:
            # Where the target lacks much at these lanes, fewer may do better.
            goes_on = masked[-1].timing.in_loop > 3 * len(trial.ops) + 6
        elif masked:
            gains = score(masked[-1]) <= score(masked[-2:][0])
            goes_on = gains and not masked[-1].timing.spills and trial.most_vectors > 1
        masked += filter(None, [search.lower(Part(lanes))] if goes_on else ())
    found: list[Parts] = [(tail.part,) for tail in masked]
    wholes = [whole for one in sorted(masked, key=score)[:2] for whole in _unrolled(search, one)]
    if skipped and search.unroll and trial.most_vectors > 1:
        wholes = [Part(lanes, 1) for lanes in trial.full[1:] if _blocks(search, lanes, 1)][-1:]
        wholes = [e for e in wholes if _is_filled(search, e, 1)]
    for whole in wholes:
        # Accumulators pass on only to a loop of the same lanes.
        alike = search.form.has_accumulators and not search.facts.has_inner_loops
        tails = (each.part for each in masked if each.part.window.minimum <= whole.window.minimum)
        found += ((whole, tail) for tail in tails if tail.lanes is whole.lanes or not alike)
    return found


def _unrolled(search: PartSearch, single: Timed) -> Iterator[Part]:
    (part, timing, _), facts, packing = single, search.facts, search.form.packing
    assert part.lanes is not None
    if facts.has_inner_loops:
        factors = _blocks(search, part.lanes, max(each.in_loop for each in (*timing.inner, timing)))
    else:
        most = 0 if timing.spills else UNROLLED_INSTRUCTIONS // max(timing.in_loop, 1)
        factors = [n for n in search.core.vector_unrolling if n <= most]
        if packing and packing.fields == 1 and part.unroll is None:
            factors = factors or [1]  # Each piece has a mask of its own, which whole vectors spare.
        factors = [n for n in factors if n == 1 or not any(e.holds_up for e in facts.carried)]
    for whole in (Part(part.lanes, factor) for factor in factors if search.unroll):
        is_filled = _is_filled(search, whole, 1 if facts.has_inner_loops else 2)
        yield from [whole] if is_filled and search.allows(whole) and whole != part else ()


def _is_filled(search: PartSearch, part: Part, times: int) -> bool:
    return times * part.window.at(search.core.vscale) <= (search.trips or math.inf)


def _blocks(search: PartSearch, lanes: Lanes, size: int) -> list[int]:
    """Each vector of a block is a chain of its own through the inner loops, while they fit."""
    target, varying = search.target, search.facts.uniformity.varying
    width, capacity = target.registers_for(integer(search.trial.widest).with_lanes(lanes))
    carried = max(len(varying.intersection(each.carried)) for each in search.facts.nest.loops[1:])
    factors = (1,) if target.vectors.has_groups else (1, 2, 4)
    fitting = (n for n in factors if (n * carried + _SPARE_VECTORS) * width <= capacity)
    most = min(search.trial.most_vectors, max(2 * UNROLLED_INSTRUCTIONS // size, 1))
    return [n for n in fitting if n <= most]


def _whole_first(search: PartSearch) -> list[Parts]:
    """Whole vectors of the most lanes that the loop can fill, then each way to do the rest."""
    trial, trips, is_cheap = search.trial, search.trips, search.target.vectors.masks_are_cheap
    choices = [*trial.full[::-1], *trial.partial]
    straddles = search.target.fills_cache_lines and search.unroll and bool(trial.partial)
    if straddles := straddles and must_straddle(search.facts.accesses.values(), len(trial.ops)):
        choices = trial.partial
    # One masked vector serves a constant count, which would need a masked tail in any case.
    roomy = [Part(each) for each in choices[::-1] if trips and trips < each.minimum < 2 * trips]
    if roomy and is_cheap and trial.can_mask and search.lower(roomy[0]):
        return [(roomy[0],)]
    choices = [lanes for lanes in choices if lanes.minimum <= (trips or lanes.minimum)] or choices
    # A mask that inner loops only load under is made once for all their trips.
    is_cheap |= search.facts.has_inner_loops and o.Store not in trial.inside
    for position, lanes in enumerate(choices):
        is_exact = trips is not None and trips % lanes.minimum == 0
        masked = [(Part(lanes),)] if trial.can_mask and not (is_exact and search.unroll) else []
        if masked and (is_cheap or not search.unroll):
            masked = masked if search.lower(Part(lanes)) else []
        if masked and not search.unroll:
            return [*masked]
        single = search.lower(Part(lanes) if masked and is_cheap else Part(lanes, 1))
        if single is None:
            continue
        whole, tails = Part(lanes, 1), list[Parts](masked)
        unrolled = [each for each in _unrolled(search, single) if each != whole]
        longer = [*unrolled, *(_packed(search, lanes) if position == 0 and not straddles else ())]
        if is_exact and not masked:
            tails = [(SCALAR_CODE,)]
        elif search.stalls or not (masked and is_cheap):
            tails += _unmasked(search, lanes, choices[position + 1 :] if search.unroll else ())
        heads = [(whole,), *((each, whole) for each in longer)]
        found = [(*head, *tail) for head in heads for tail in tails]
        short = [(each, *tail) for each in unrolled for tail in masked if is_cheap]
        return found + short + (masked if search.facts.has_inner_loops else [])
    return []


def _packed(search: PartSearch, lanes: Lanes) -> list[Part]:
    """As many lanes as fill a register with what it stores, if that is narrower."""
    stored = lanes.minimum * search.trial.narrowest(o.Store)
    factor = min(search.target.vectors.register_bits // stored, 4)
    is_plain = not (search.facts.carried or search.form.packing) and search.unroll
    fills = factor > 1 and _is_filled(search, Part(lanes), factor)
    return [Part(lanes.times(factor), 1)] if is_plain and fills else []


def _unmasked(search: PartSearch, lanes: Lanes, narrower: Sequence[Lanes]) -> Iterator[Parts]:
    """The ways without a mask to finish what a loop of single whole vectors leaves."""
    yield (SCALAR_CODE,)
    # A known count needs no test before a step.
    fewest = _FEWEST_LANES if search.trips is None else 2
    steps = [Part(each, 1) for each in narrower[:2] if each.minimum >= fewest]
    if any(each.holds_up for each in search.facts.carried):
        steps = []
    stepping = [(*steps[: last + 1], SCALAR_CODE) for last in range(len(steps))]
    if search.unroll and _may_repeat(search.facts):
        for rest in [(SCALAR_CODE,), *(() if search.facts.assumptions else stepping)]:
            yield Part(lanes, 1, overlaps=True), *rest
    yield from stepping


def _may_repeat(facts: Facts) -> bool:
    """Whether doing the last iterations again changes nothing: nothing reads what it writes."""
    pairs = permutations(facts.accesses.values(), 2)
    return (
        not (facts.carried or facts.has_cells)
        and all(access.start for access in facts.accesses.values())
        and all(in_different_objects(a.op, b.op) for a, b in pairs if a.writes and not b.writes)
    )


def _limited(search: PartSearch, others: list[Parts]) -> list[Parts]:
    """A vector that a dependence does not let the loop fill, if no plan goes as far as that."""
    limit, vscale = search.facts.max_window, search.core.vscale
    if limit is None or any(2 * parts[0].window.at(vscale) > limit for parts in others):
        return []
    choices = (*search.trial.partial[::-1], *search.trial.full)
    roomy = (Part(lanes, at_most=limit) for lanes in choices if lanes.at(vscale) > limit)
    return next(([(part,)] for part in roomy if search.lower(part)), [])


def check_parts(search: PartSearch, parts: Parts) -> None:
    """For those that a user forces. Raises a `Refusal`."""
    if problem := next(_problems(search, parts), None):
        raise Refusal(Reason.BAD_SCHEDULE, search.loop, problem=problem)


def _problems(search: PartSearch, parts: Parts) -> Iterator[str]:
    known = search.form.lanes(search.target.vectors.lanes)
    if parts[-1].unroll or not all(part.unroll for part in parts[:-1]):
        yield "the last part, and no other, must take all that is left, as 8, [4] and scalar do"
    for part in parts:
        if part.lanes not in known and part != SCALAR_CODE:
            yield f"the part '{part}' needs one of the lanes {', '.join(map(str, known))}"
        if part.unroll not in (None, 1, 2, 4, 8):
            yield "a part takes 1, 2, 4 or 8 vectors at a time"
        if part.lanes and not part.unroll and search.facts.approach.rows:
            yield "transposed rows take whole vectors, and then scalar code"
        if part.at_most and len(parts) > 1:
            yield f"the part '{part}' must be the only one"
    long, rest = split_at_overlap(parts)
    if len(long) == 1 or any(part.overlaps for part in rest):
        yield "one overlapping vector may follow the whole ones"
    if long and rest[1:] and (search.facts.assumptions or rest[0].lanes is long[-1].lanes):
        yield "only fewer lanes can follow an overlapping vector, in a loop without checks"
    for first, second in pairwise(parts):
        if second.window.minimum > first.window.minimum:
            yield f"'{second}' cannot follow '{first}', which takes fewer iterations at a time"
        if second.lanes is None and first.window.scalable:
            yield "scalable vectors end with a masked part, not with scalar code"
        if second.overlaps and (first != Part(second.lanes, 1) or parts[-1:] != (SCALAR_CODE,)):
            yield f"'{second}' stands between '1 x {second.lanes}' and 'scalar'"
        if second.overlaps and not _may_repeat(search.facts):
            yield "its last iterations cannot be done twice"
