"""What the vectorizer decided and weighed. The details are made only for `vdc explain`."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from vdialects.diagnostics import LoopDecision, PlanCost, PlanPart, remark, wants_details
from vdialects.dialects import vloop
from vdialects.dialects.kinds import fixed
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.analysis.nest import Nest, known_trips
from vdialects.transforms.analysis.refusal import Refusal, name_of
from vdialects.transforms.loops.reshape.origins import origin_of
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.cost.cost import LONG_TRIPS, SHORT_TRIPS, TimedParts
from vdialects.transforms.vectorize.plan import Plan
from vdialects.transforms.vectorize.schedule import Part, Parts, Schedule, split_at_overlap
from vdialects.transforms.vectorize.search.parts import scalar_ways

_NEST_LENGTHS = (5, 23, 200)
"""The trip counts at which a nest's cycles are shown."""


def _words(part: Part) -> str:
    if part.lanes is None:
        return f"scalar code unrolled {part.unroll} times" if part.unroll else "scalar code"
    if part.overlaps:
        return f"the {part} lanes, overlapping"
    return f"{part} lanes" if part.unroll or part.at_most else f"{part} lanes with the tail folded"


def _describe(parts: Parts) -> str:
    long, rest = (", then ".join(map(_words, each)) for each in split_at_overlap(parts))
    return f"{long}; {rest} for fewer" if long else rest


def _parts(timed: TimedParts) -> tuple[PlanPart, ...]:
    def row(part: Part, per_trip: float | None) -> PlanPart:
        lanes = part.lanes or fixed(1)
        return PlanPart(lanes.minimum, lanes.scalable, part.unroll, part.overlaps, per_trip)

    return tuple(row(part, None if t.inner else t.per_trip) for part, t, _ in timed.each)


def _rows(
    loop: vloop.LoopBase, plan: Plan | None, target: Target, winner: Plan | None
) -> tuple[PlanCost, ...]:
    """Without a `winner`, the loop stays as it is."""
    trips, rivals = known_trips(loop), list(plan.rivals if plan else ())
    lengths = (*SHORT_TRIPS, LONG_TRIPS) if trips is None else (trips,)
    with suppress(Unsupported):
        rivals[:0] = scalar_ways(loop, target, False) if is_innermost(loop) else []
    if winner is not None and winner is not plan and len(winner.timed.each) > 1:
        rivals.insert(1, winner.timed)

    def row(timed: TimedParts) -> PlanCost:
        has_vectors = timed.parts[0].lanes is not None
        own = replace(plan.schedule if plan and has_vectors else Schedule(), parts=timed.parts)
        chosen = timed.parts == winner.timed.parts if winner else not has_vectors
        cycles = tuple((n, timed.cycles(n, is_known=trips is not None)) for n in lengths)
        figures = timed.per_element, cycles, timed.instructions
        return PlanCost(_name(loop, timed.parts), _parts(timed), *figures, chosen, str(own))

    return tuple(map(row, rivals))


def _name(loop: vloop.LoopBase, parts: Parts) -> str:
    leaves = isinstance(loop, vloop.LoopOp) and parts[0].lanes
    return f"{parts[0].lanes} lanes up to the exit" if leaves else _describe(parts)


def vectorized(loop: vloop.LoopBase, plan: Plan, target: Target) -> None:
    """Call this before the plan replaces the loop."""
    checks = f", behind {n} run-time checks" if (n := len(plan.assumptions)) else ""
    cost = f"{plan.timed.per_element:.2f} cycles an element, modelled"
    cost += f"; {plan.layouts}" if plan.layouts else ""
    decision, what = None, "outer loop" if plan.timed.each[0].timing.inner else "loop"
    if wants_details():
        rows = _rows(loop, plan, target, plan)
        decision = LoopDecision(True, rows, plan.checks, trips=known_trips(loop))
    remark(loop, f"{what} vectorized: {_name(loop, plan.timed.parts)}{checks} ({cost})", decision)


def refusing(
    loop: vloop.LoopBase, refusal: Refusal, target: Target, loser: Plan | None = None
) -> Callable[[Plan | None], None]:
    """Words the refusal while its ops are there. The remark waits for the scalar plan, if any."""
    message = f"loop not vectorized: {refusal}"
    if not wants_details():
        return lambda _: remark(loop, message)
    why = refusal.cause, refusal.advice, known_trips(loop), refusal.reason.name.lower()

    def tell(scalar: Plan | None) -> None:
        rows = _rows(loop, loser, target, scalar) if isinstance(loop, vloop.ForOp) else ()
        remark(loop, message, LoopDecision(False, rows, (), *why))

    return tell


def refused(
    loop: vloop.LoopBase, refusal: Refusal, target: Target, loser: Plan | None = None
) -> None:
    refusing(loop, refusal, target, loser)(None)


def _notes(nest: Nest, plan: Plan, has_other: bool = False) -> str:
    schedule, vector = plan.schedule, nest.loops[plan.schedule.loop]
    notes = [_describe(schedule.parts), *(step.describe(nest, vector) for step in schedule.steps)]
    choices = [f"if {each}" for each in plan.assumptions if each.is_a_choice]
    if count := len(plan.assumptions) - len(choices):
        notes.append(f"behind {count} run-time checks before the nest")
    otherwise = "else by the next plan" if has_other else "else as written"
    return ", ".join([*notes, *choices, *([otherwise] if plan.assumptions else [])])


def nest_planned(
    nest: Nest, plan: Plan, time: float, written: Plan, rivals: Sequence[Plan], has_other: bool
) -> None:
    """`time` is a part of what the nest takes as `written`, with a plan for its innermost loop."""

    def row(text: str, own: Plan, schedule: Schedule) -> PlanCost:
        cases = [dict.fromkeys(range(len(nest.loops)), n) for n in _NEST_LENGTHS]
        cycles = tuple((trips[0], own.cost(trips)) for trips in cases)
        each = cycles[-1][1] / math.prod(origin_of(loop).trips(cases[-1]) for loop in nest.spine)
        return PlanCost(text, _parts(own.timed), each, cycles, None, own is plan, str(schedule))

    vector, decision = nest.loops[plan.schedule.loop], None
    if wants_details() and plan.has_vectors:
        alone = replace(written.schedule, loop=nest.loops.index(nest.spine[-1]))
        rows = [row(f"the innermost loop alone: {_describe(alone.parts)}", written, alone)]
        for own in rivals:
            notes = _notes(nest, own, has_other and own is plan)
            text = f"across {name_of(nest.loops[own.schedule.loop])}, {notes}"
            rows.append(row(text, own, own.schedule))
        decision = LoopDecision(True, tuple(rows), plan.checks)
    what = "loop" if is_innermost(vector) else "outer loop"
    verb = "vectorized" if plan.has_vectors else "not vectorized, but reshaped"
    gain = f"{1 / time:.1f} times as fast as with the innermost loop alone, modelled"
    gain += f"; {plan.layouts}" if plan.layouts else ""
    remark(vector, f"{what} {verb}: {_notes(nest, plan, has_other)} ({gain})", decision)
