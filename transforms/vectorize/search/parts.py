"""Prices the single loops of which plans are made, and finds the cheapest plan among some.

A loop that has been lowered gives a bound for its unrolled forms and its tails. Only those parts
are lowered that would win at that bound.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.quick_ops import clone, ops_of
from vdialects.transforms.analysis.accesses import has_unknown_effects, is_access
from vdialects.transforms.analysis.aliasing import root_of
from vdialects.transforms.analysis.nest import is_plain, known_trips
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.analysis.slices import dependents
from vdialects.transforms.loops.simplify.sums import adds_to_outer_sum
from vdialects.transforms.loops.surgery import Values
from vdialects.transforms.machine.estimate import Estimate
from vdialects.transforms.rewriting.editing import nested_ops, primitives_in
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.target.target import Target
from vdialects.transforms.target.timing import Core
from vdialects.transforms.vectorize.carried.cursor import Cursor
from vdialects.transforms.vectorize.carried.recurrence import Recurrence
from vdialects.transforms.vectorize.carried.reduction import Reduction
from vdialects.transforms.vectorize.cost.cost import Timed, TimedParts, inner_cost, shape_of
from vdialects.transforms.vectorize.cost.timing import Build, time_part
from vdialects.transforms.vectorize.lift.normal_forms import normalize_clamps
from vdialects.transforms.vectorize.schedule import SCALAR_CODE, Part, Parts
from vdialects.transforms.vectorize.search.trial import Trial
from vdialects.transforms.vectorize.steps.form import Form
from vdialects.transforms.vectorize.steps.tails import build_scalar_parts, build_vector_parts

UNROLLED_INSTRUCTIONS = 96
"""Beyond this a loop's own overhead no longer matters."""
_LARGE_BODY = 400
"""With this many vector ops a second copy of the loop, for its tail, costs more than it saves."""
_FORWARDING_STALL = 10
"""The cycles that a load waits for a masked store just before it, on an out-of-order core."""
_SLOW_CURSOR = 16
"""What one loses in a trip to slow stores that overlap, on an out-of-order core."""
_WAITING = 1.5
"""How many more trips the slowest lane of a divergent loop takes than the average one."""
_WHOLE_SHARE = 0.5
"""Of a masked loop's work, what is left at least where whole vectors need less."""
_FEW_SPILLS = 4
_RUNS = 3
"""How many runs of a short loop an out-of-order core has under way."""


def time_scalar(loop: vloop.LoopBase, target: Target, part: Part = SCALAR_CODE) -> Timed:
    def build(b: Builder) -> Values:
        if isinstance(loop, vloop.ForOp):
            results = build_scalar_parts(b, loop, (part,))
        else:
            results = b.place(clone(loop, {})).results
        for copy in (op for op in ops_of(b.block) if op.regions):
            normalize_clamps(nested_ops(copy))
        return results

    inside = shape_of(loop) if isinstance(loop, vloop.ForOp) else ()
    timing = time_part(build, loop, target, inside)
    return Timed(part, timing, inner_cost(loop, timing, lambda _, own: own.per_trip))


def scalar_ways(
    loop: vloop.LoopBase,
    target: Target,
    unroll: bool,
    matters: Callable[[TimedParts], bool] = lambda _: True,
) -> Iterator[TimedParts]:
    """An unrolled one is timed only if it `matters` at the least that it can take."""
    yield TimedParts((plain := time_scalar(loop, target),))
    # Where accesses have no masks, loops with conditions often stay scalar.
    allowed = vloop.IfOp if target.vectors.masked_lane_cycles else ()
    holders = (op for op in nested_ops(loop) if op.regions)
    is_simple = is_plain(loop) and all(isinstance(op, allowed) for op in holders)
    unroll &= is_simple and not (has_unknown_effects(loop) or plain.timing.spills)
    most = UNROLLED_INSTRUCTIONS // max(plain.timing.in_loop, 1) if unroll else 0
    for factor in (each for each in target.core.scalar_unrolling if each <= most):
        least = Timed(part := Part(None, factor), plain.timing.unrolled(factor, _WHOLE_SHARE))
        if matters(TimedParts((least, plain))):
            yield TimedParts((time_scalar(loop, target, part), plain))


def scalar_bound(loop: vloop.LoopBase, core: Core) -> Timed:
    """An access or three other ops take an issue slot at least."""
    ops = (op for op in loop.body.ops if getattr(op, "opcode", None) not in (o.PtrAdd, o.Mul))
    slots = 2 + sum(1 if is_access(op) else 1 / 3 for op in ops)
    return Timed(SCALAR_CODE, Estimate(core, slots / core.issue_width, int(slots), int(slots), 0))


class PartSearch:
    """For one form of one loop. `refusal` says why the last part that failed did."""

    def __init__(self, loop: vloop.ForOp, form: Form, unroll: bool) -> None:
        self.loop, self.form, self.facts, self.target = loop, form, form.facts, form.target
        self.trial, self.trips, self.core = Trial(form), known_trips(loop), form.target.core
        self.unroll = unroll and len(self.trial.ops) < _LARGE_BODY
        self.lowered: dict[Part, Timed | None] = {}
        lack = f"the target has no vectors of {self.trial.widest}-bit elements"
        self.refusal = Refusal(Reason.TARGET_LACKS, loop, lack=lack)

    def allows(self, part: Part) -> bool:
        limit = self.facts.max_window
        if limit is not None and part.window.at(self.core.vscale) > limit:
            self.refusal = Refusal(Reason.SHORT_DISTANCE, self.loop, most=limit)
            return False
        return True

    def lower(self, part: Part, build: Build | None = None) -> Timed | None:
        """None if the part is not allowed, or the target has no code for it."""
        if part not in self.lowered and self.allows(part):
            try:
                self.lowered[part] = self._time(part, build)
            except Unsupported as lack:
                self.refusal = Refusal(Reason.TARGET_LACKS, self.loop, lack=lack.message)
                self.lowered[part] = None
        return self.lowered.get(part)

    def _time(self, part: Part, build: Build | None) -> Timed:
        if part.lanes is None:
            return time_scalar(self.loop, self.target, part)
        build = build or (lambda b: build_vector_parts(b, self.form, (part,)))
        loop = self.facts.loop
        return self._priced(part, time_part(build, loop, self.target, shape_of(loop)))

    def _priced(self, part: Part, timing: Estimate) -> Timed:
        """Adds what the back end cannot see."""
        # A row for each lane strains the caches as a walk down a column does.
        rows = self.trial.row_streams * (part.unroll or 1) * self.core.row_cycles

        def per_trip(inner: vloop.LoopBase, own: Estimate) -> float:
            waiting = _WAITING if self.facts.uniformity.diverges(inner) else 1
            return (own.per_trip + (0 if own.inner else rows)) * waiting

        cursors = sum(isinstance(each, Cursor) for each in self.facts.carried) * (part.unroll or 1)
        is_quick = self.target.vectors.permutes and self.target.vectors.masks_are_cheap
        more = 0 if is_quick or self.core.in_order else cursors * _SLOW_CURSOR
        masked_lanes = self.trial.conditional * part.window.minimum
        more += masked_lanes * self.target.vectors.masked_lane_cycles
        if part.at_most and not self.core.in_order:
            more += _FORWARDING_STALL
        elif part.unroll is None and self.stalls:
            more += 2 * _FORWARDING_STALL
        timing = replace(timing, per_trip=timing.per_trip + more)
        outside = (timing.instructions - timing.in_loop) / self.core.issue_width
        if self._leaves_vectors:
            timing = replace(timing, once=min(timing.once, outside))
        elif self._runs_overlap:
            timing = replace(timing, once=min(timing.once, max(outside, timing.once / _RUNS)))
        return Timed(part, timing, inner_cost(self.facts.loop, timing, per_trip))

    @cached_property
    def _leaves_vectors(self) -> bool:
        """Then no run waits for its sums, and an out-of-order core starts the next one early."""
        vectors = self.target.vectors
        has_tail = vectors.prefers_whole and self.trips is None
        is_inner = not (self.core.in_order or has_tail or self.facts.has_inner_loops)
        results, kinds = self.loop.results, self.facts.carried
        has_sums = bool(results) and all(isinstance(each, Reduction) for each in kinds)
        return is_inner and has_sums and all(adds_to_outer_sum(each, vectors) for each in results)

    @cached_property
    def _runs_overlap(self) -> bool:
        """Whether the loop around it can start its next run before this one's sums are ready."""
        loop, outer = self.loop, self.loop.parent_op()
        if self.core.in_order or self.facts.has_inner_loops or not loop.results:
            return False
        if not isinstance(outer, vloop.ForOp) or outer.exits:
            return False
        waiting = dependents(loop.results, ops_of(outer.body))
        stored = {root_of(op.address) for op in primitives_in(outer, o.Store)}
        is_read_back = any(root_of(op.address) in stored for op in primitives_in(loop, o.Load))
        return not is_read_back and waiting.isdisjoint(outer.terminator.values)

    @property
    def stalls(self) -> bool:
        """A loop that works in place is often run again, and its loads wait for a masked store."""
        if not (self.unroll and self.target.vectors.prefers_whole):
            return False
        accesses = self.facts.accesses.values()
        stored = {root_of(each.op.address) for each in accesses if each.writes}
        return any(root_of(each.op.address) in stored for each in accesses if not each.writes)

    def _bound(self, part: Part) -> Timed | None:
        """Its timing if it has one, or else the least that it can take."""
        if part.overlaps:
            whole = self._bound(Part(part.lanes, 1))
            return whole and whole._replace(part=part)
        timed = filter(None, self.lowered.values())
        singles = [each for each in timed if each.part.lanes and (each.part.unroll or 1) == 1]
        if part in self.lowered or not singles or part.at_most or not self.allows(part):
            return self.lower(part)
        if part.lanes is None:
            has_loops = self.facts.has_inner_loops
            return self.lower(part) if has_loops else scalar_bound(self.loop, self.core)
        like = next((each for each in singles if each.part.lanes is part.lanes), singles[0])
        if like.part.lanes is not None and part.lanes.minimum > like.part.lanes.minimum:
            return self.lower(part)
        gains = part.unroll and not like.part.unroll and self._gains_when_whole
        share = _WHOLE_SHARE if gains else 1
        least = like.timing.unrolled(part.unroll or 1, share)
        if part.lanes.scalable and like.part.lanes is part.lanes and part.unroll == 1 and not gains:
            # Scalable code is predicated in any case, so the loops inside stay as they are.
            least = replace(least, inner=like.timing.inner)
        return self._priced(part, least)

    @property
    def _gains_when_whole(self) -> bool:
        """Whether whole vectors need less work on the data."""
        slides = any(isinstance(each, Recurrence) for each in self.facts.carried)
        return self.form.packing is not None or (slides and not self.facts.has_inner_loops)

    def _fits(self, timed: Timed) -> bool:
        """Out of order, a block of inner loops that nearly fits the registers may do best."""
        spare = _FEW_SPILLS if self.facts.has_inner_loops and not self.core.in_order else 0
        return (timed.part.unroll or 1) == 1 or timed.timing.spills <= spare

    def cheapest(self, candidates: Sequence[Parts]) -> tuple[TimedParts, list[TimedParts]]:
        """The winner, and all that are possible as far as is known. Raises a `Refusal`."""
        while True:
            known = {part: self._bound(part) for part in dict.fromkeys(sum(candidates, ()))}
            usable = {p: t for p, t in known.items() if t and (self._fits(t) or not candidates[1:])}
            rivals = [
                TimedParts(tuple(usable[part] for part in parts))
                for parts in candidates
                if all(part in usable and not self._is_needless(part) for part in parts)
            ]
            if not rivals:
                raise self.refusal
            best = min(rivals, key=lambda each: each.priced_score(self.loop))
            own = (replace(part, overlaps=False) for part in best.parts)
            if (part := next((each for each in own if each not in self.lowered), None)) is None:
                return best, rivals
            # Out of order, fewer vectors at a time often keep a unit busy already.
            half = _half(part)
            is_first = not self.core.in_order and half in known and half not in self.lowered
            self.lower(half if half and is_first else part)

    def _is_needless(self, part: Part) -> bool:
        fewer = self.lowered.get(_half(part) or part)
        return part not in self.lowered and fewer is not None and fewer.timing.is_saturated


def _half(part: Part) -> Part | None:
    return Part(part.lanes, part.unroll // 2) if part.unroll and part.unroll > 2 else None
