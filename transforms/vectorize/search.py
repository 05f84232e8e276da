"""Lists the plans for a loop that are worth timing."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.analysis.accesses import has_unknown_effects
from vdialects.transforms.analysis.aliasing import root_of
from vdialects.transforms.analysis.known_lanes import known_lanes
from vdialects.transforms.machine.estimate import Estimate
from vdialects.transforms.machine.legality import Unsupported
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize.costs import TimedPlan, score_of, time_part
from vdialects.transforms.vectorize.legality import Candidate
from vdialects.transforms.vectorize.plans import Part, build_scalar_plan, build_vector_plan
from vdialects.transforms.vectorize.reductions import start_accumulators
from vdialects.transforms.vectorize.refusal import Refusal
from vdialects.transforms.vectorize.separate_tails import Timed, tails_after
from vdialects.transforms.vectorize.widening import widen

_UNROLLED_INSTRUCTIONS = 96
"""Beyond this a loop's own overhead no longer matters."""
_LARGE_BODY = 400
"""With this many vector ops a second copy of the loop, for its tail, costs more than it saves."""
_FORWARDING_STALL = 10
"""The cycles that a load waits for a masked store just before it, on an out-of-order core."""


def _unroll_factors(timing: Estimate, factors: tuple[int, ...]) -> list[int]:
    if timing.spills:
        return []
    return [factor for factor in factors if factor * timing.in_loop <= _UNROLLED_INSTRUCTIONS]


def scalar_plans(loop: vloop.ForOp, target: Target, unroll: bool) -> Iterator[TimedPlan]:
    def timed(part: Part) -> tuple[Part, Estimate]:
        return part, time_part(lambda b: build_scalar_plan(b, loop, (part,)), loop, target)

    plain = timed(Part(None))
    yield TimedPlan((plain,), 1)
    straight = not any(op.regions or isinstance(op, vloop.ExitOp) for op in loop.body.ops)
    if unroll and straight and not has_unknown_effects(loop):
        for factor in _unroll_factors(plain[1], target.core.scalar_unrolling):
            yield TimedPlan((timed(Part(None, factor)), plain), 1)


def vector_plans(
    loop: vloop.ForOp, candidate: Candidate, target: Target, unroll: bool
) -> list[TimedPlan]:
    """At least one plan, or a `Refusal`."""
    search = _Search(loop, candidate, target, unroll)
    plans = search.whole_first() if target.vectors.prefers_whole else search.folded_first()
    plans += search.limited(plans)
    if not plans:
        raise Refusal(search.reason)
    return [TimedPlan(parts, target.core.vscale) for parts in plans]


def steady_cost(
    loop: vloop.ForOp, candidate: Candidate, target: Target, unroll: bool
) -> float | None:
    """Cycles an iteration with their share of the set-up, from one loop rather than every plan."""
    search, packing = _Search(loop, candidate, target, unroll), candidate.packing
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
    for lanes in (*search.full[:2][::-1], *search.partial):
        for factor in factors:
            if timed := search.attempt(Part(lanes, factor)):
                cost = search.spread(timed)
                cheapest = min(cheapest or cost, cost)
                if not timed[1].spills:
                    return cheapest
        if cheapest and lanes not in search.full[1:]:
            break
    return cheapest


class _Search:
    def __init__(
        self, loop: vloop.ForOp, candidate: Candidate, target: Target, unroll: bool
    ) -> None:
        self.loop, self.candidate, self.target = loop, candidate, target
        self.trial, self.trips = _try_widening(candidate, target), known_trips(loop)
        self.unroll = unroll and self.trial.ops < _LARGE_BODY
        self.full, self.partial = lane_choices(self.trial.widest, target)
        if packing := candidate.packing:
            # Of the register groups, those pay that hold a few registers of each compound value.
            likely = packing.lanes(self.full[1:3] if packing.fields > 1 else self.full[:2])
            self.full = likely or packing.lanes(self.full)
            self.partial = packing.lanes(self.partial)
        elif self.full and target.vectors.group_bits == target.vectors.register_bits:
            # Narrow records fill their registers only if the widest values take several.
            wider = lane_choices(max(self.trial.narrowest_field, self.trial.widest // 2), target)[0]
            self.full += (lanes for lanes in wider if lanes not in self.full)
        self.reason = f"the target has no vectors of {self.trial.widest}-bit elements"

    def timed(self, part: Part) -> Timed:
        def build(b: Builder) -> Sequence[SSAValue]:
            return build_vector_plan(b, self.candidate, (part,))

        return part, time_part(build, self.candidate.loop, self.target)

    def attempt(self, part: Part) -> Timed | None:
        """None if the part is not allowed, or the target has no code for it."""
        limit, window = self.candidate.max_window, part.window.at(self.target.core.vscale)
        if limit is not None and window > limit:
            self.reason = f"a dependence allows only {limit} iterations at a time"
            return None
        try:
            return self.timed(part)
        except Unsupported as lack:
            self.reason = lack.message
            return None

    def unrolled(self, single: Timed) -> list[Timed]:
        """Whole vectors, as few at a time as keep a unit busy, or as many as fit the registers."""
        part, core, packing = single[0], self.target.core, self.candidate.packing
        factors = _unroll_factors(single[1], core.vector_unrolling)
        if packing and packing.fields == 1 and part.unroll is None:
            factors = factors or [1]  # Each piece has a mask of its own, which whole vectors spare.
        found: list[Timed] = []
        for factor in factors[:: -1 if core.in_order else 1] if self.unroll else ():
            whole = Part(part.lanes, factor)
            fills = self.trips is None or 2 * whole.window.at(core.vscale) <= self.trips
            is_allowed = fills and (factor == 1 or self.candidate.may_unroll)
            if is_allowed and (timed := self.attempt(whole)) and not timed[1].spills:
                found.append(timed)
                if core.in_order or timed[1].is_saturated:
                    break
        return found

    def folded_first(self) -> list[tuple[Timed, ...]]:
        """One loop that does it all, or that finishes after a loop of whole vectors."""
        folded: list[Timed] = []
        for lanes in (*self.full, *self.partial):
            is_partial = lanes in self.partial
            if folded and not (
                self.is_bloated(folded[-1]) if is_partial else self.keeps_gaining(folded)
            ):
                continue
            folded += filter(None, [self.attempt(Part(lanes))])
        plans: list[tuple[Timed, ...]] = [(tail,) for tail in folded]
        promising = sorted(folded, key=lambda tail: self.alone(tail).score(self.trips))[:2]
        for whole in (whole for single in promising for whole in self.unrolled(single)):
            reduces = bool(self.candidate.accumulators)
            plans += ((whole, tail) for tail in folded if _may_follow(tail[0], whole[0], reduces))
        return plans

    def limited(self, others: list[tuple[Timed, ...]]) -> list[tuple[Timed, ...]]:
        """A vector that a dependence does not let the loop fill, if no plan goes as far as that."""
        limit, core = self.candidate.max_window, self.target.core
        if limit is None or any(2 * plan[0][0].window.at(core.vscale) > limit for plan in others):
            return []
        roomy = [
            lanes for lanes in (*self.partial[::-1], *self.full) if lanes.at(core.vscale) > limit
        ]
        found = next(
            filter(None, (self.attempt(Part(lanes, at_most=limit)) for lanes in roomy)), None
        )
        if found is None:
            return []
        stall = 0 if core.in_order else _FORWARDING_STALL
        return [(_stalled(found, stall),)]

    def at_once(self) -> Timed | None:
        """One masked vector for a constant count, which would need a masked tail in any case."""
        trips = self.trips
        if not (trips and self.target.vectors.masks_are_cheap and self.trial.can_mask):
            return None
        roomy = (each for each in (*self.partial, *self.full) if trips < each.minimum < 2 * trips)
        return next((self.attempt(Part(lanes)) for lanes in roomy), None)

    def alone(self, part: Timed) -> TimedPlan:
        return TimedPlan((part,), self.target.core.vscale)

    def spread(self, part: Timed) -> float:
        each = self.alone(part).per_element
        whole = score_of(lambda trips: part[1].once + each * trips, self.trips)
        return whole / max(score_of(float, self.trips), 1)

    def is_bloated(self, part: Timed) -> bool:
        """Whether the target lacks much at these lanes, so that fewer may do better."""
        return part[1].in_loop > 3 * self.trial.ops + 6

    def keeps_gaining(self, folded: list[Timed]) -> bool:
        """Whether the last doubling of the lanes paid, so that another may."""
        scores = [self.alone(part).score(self.trips) for part in folded[-2:]]
        return not folded[-1][1].spills and scores[-1] <= scores[0]

    def whole_first(self) -> list[tuple[Timed, ...]]:
        """Whole vectors of the most lanes that the loop can fill, then each way to do the rest."""
        if single := self.at_once():
            return [(single,)]
        choices = [*self.full[::-1], *self.partial]
        filled = [lanes for lanes in choices if lanes.minimum <= (self.trips or lanes.minimum)]
        choices = filled or choices
        for position, lanes in enumerate(choices):
            masked = self.attempt(Part(lanes)) if self.trial.can_mask else None
            if masked and not self.unroll:
                return [(masked,)]
            if (whole := self.attempt(Part(lanes, 1))) is None:
                continue
            stalls = masked is not None and self.rereads_tail()
            if masked and stalls:
                masked = _stalled(masked, 2 * _FORWARDING_STALL)
            tails: list[tuple[Timed, ...]] = [(masked,)] if masked else []
            unrolled = self.unrolled(whole)
            longer = filter(None, (*unrolled, self.packed(lanes) if position == 0 else None))
            heads = [(whole,), *((each, whole) for each in longer)]
            is_cheap = masked is not None and self.target.vectors.masks_are_cheap
            if stalls or not is_cheap:
                scalar = next(scalar_plans(self.loop, self.target, unroll=False)).parts[0]
                narrower = choices[position + 1 :] if self.unroll else ()
                tails += tails_after(whole, narrower, scalar, self.candidate, self.timed)
            plans = [(*head, *tail) for head in heads for tail in tails]
            return plans + [(each, masked) for each in unrolled if masked and is_cheap]
        return []

    def packed(self, lanes: Lanes) -> Timed | None:
        """As many lanes as fill a register with what it stores, if that is narrower."""
        factor = min(self.target.vectors.register_bits // (lanes.minimum * self.trial.stored), 4)
        more = lanes.times(max(factor, 1))
        is_plain = not (self.candidate.carried or self.candidate.packing)
        if factor < 2 or not (is_plain and self.unroll) or (self.trips or math.inf) < more.minimum:
            return None
        return self.attempt(Part(more, 1))

    def rereads_tail(self) -> bool:
        """A loop that works in place is often run again, and its loads wait for a masked store."""
        accesses = self.candidate.accesses.values()
        stored = {root_of(each.op.address) for each in accesses if each.writes}
        return any(root_of(each.op.address) in stored for each in accesses if not each.writes)


def _stalled(timed: Timed, cycles: int) -> Timed:
    return timed[0], replace(timed[1], per_trip=timed[1].per_trip + cycles)


def known_trips(loop: vloop.ForOp) -> int | None:
    end = constant_of(loop.end)
    return None if end is None else kind_of(loop.end).unsigned(end)


def _may_follow(tail: Part, whole: Part, reduces: bool) -> bool:
    if reduces:
        return tail.lanes is whole.lanes
    return tail.window.minimum <= whole.window.minimum


class _Trial(NamedTuple):
    """What a widening at the fewest lanes shows."""

    widest: int
    can_mask: bool
    """Whether the target has each of the consecutive accesses under a mask."""
    narrowest_field: int
    stored: int
    """The bits of the narrowest elements that it stores side by side."""
    ops: int


def _try_widening(candidate: Candidate, target: Target) -> _Trial:
    block = Block()
    choices, packing = target.vectors.lanes, candidate.packing
    b, lanes = Builder(block), (packing.lanes(choices) if packing else choices)[0]
    inits = start_accumulators(b, candidate, candidate.loop.inits, lanes)
    try:
        trial = widen(b, candidate, lanes, candidate.loop.start, inits)
    except Unsupported as lack:
        block.drop_all_references()
        raise Refusal(lack.message, "give its fields the same operations") from None
    ops = [op for op in nested_ops(trial) if isinstance(op, Primitive) and op.kind.is_vector]
    # The constants that pick fields are made as narrow as the lanes of each plan need.
    data = (op for op in ops if not (packing and op.results and known_lanes(op.result)))
    widest = max((op.kind.bits for op in data if op.opcode not in (o.SDot, o.UDot)), default=8)
    can_mask = all(target.legality.is_legal(op) for op in ops if op.opcode in (o.Load, o.Store))
    fields = [op.kind.bits for op in ops if op.opcode in (o.LoadField, *o.STORE_FIELDS.values())]
    stored = min((op.kind.bits for op in ops if op.opcode is o.Store), default=widest)
    block.drop_all_references()
    return _Trial(widest, can_mask, min(fields, default=widest), stored, len(ops))


def lane_choices(widest: int, target: Target) -> tuple[list[Lanes], list[Lanes]]:
    """The lanes that fill registers, from few to many; then the others, from many to few."""
    vectors = target.vectors
    fitting = [each for each in vectors.lanes if each.minimum * widest <= vectors.group_bits]
    full = [each for each in fitting if each.minimum * widest >= vectors.register_bits]
    return full, [each for each in reversed(fitting) if each not in full]
