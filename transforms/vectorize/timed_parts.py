"""Builds and times the single loops of which plans are made."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from xdsl.ir import SSAValue

from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of
from vdialects.transforms.analysis.accesses import has_unknown_effects
from vdialects.transforms.machine.estimate import Estimate
from vdialects.transforms.machine.legality import Unsupported
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize.costs import TimedPlan, score_of, time_part
from vdialects.transforms.vectorize.legality import Candidate
from vdialects.transforms.vectorize.plans import Part, build_scalar_plan, build_vector_plan
from vdialects.transforms.vectorize.separate_tails import Timed
from vdialects.transforms.vectorize.trial import lane_choices, try_widening

_UNROLLED_INSTRUCTIONS = 96
"""Beyond this a loop's own overhead no longer matters."""
_LARGE_BODY = 400
"""With this many vector ops a second copy of the loop, for its tail, costs more than it saves."""
FORWARDING_STALL = 10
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


class PartTimer:
    """For one loop. `reason` says why the last part that failed did."""

    def __init__(
        self, loop: vloop.ForOp, candidate: Candidate, target: Target, unroll: bool
    ) -> None:
        self.loop, self.candidate, self.target = loop, candidate, target
        self.trial, self.trips = try_widening(candidate, target), known_trips(loop)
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

    def alone(self, part: Timed) -> TimedPlan:
        return TimedPlan((part,), self.target.core.vscale)

    def spread(self, part: Timed) -> float:
        each = self.alone(part).per_element
        whole = score_of(lambda trips: part[1].once + each * trips, self.trips)
        return whole / max(score_of(float, self.trips), 1)


def stalled(timed: Timed, cycles: int) -> Timed:
    return timed[0], replace(timed[1], per_trip=timed[1].per_trip + cycles)


def known_trips(loop: vloop.ForOp) -> int | None:
    end = constant_of(loop.end)
    return None if end is None else kind_of(loop.end).unsigned(end)
