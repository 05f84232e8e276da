"""What the vectorizer weighed, for `vdc explain`. Nothing is made unless details are wanted."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from vdialects.diagnostics import LoopDecision, PlanCost, PlanPart, wants_details
from vdialects.dialects import vloop
from vdialects.dialects.kinds import fixed, kind_of
from vdialects.transforms.analysis.accesses import is_canonical, is_innermost
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.machine.legality import Unsupported
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize import checks as c
from vdialects.transforms.vectorize.advice import advice_for
from vdialects.transforms.vectorize.costs import TimedPlan
from vdialects.transforms.vectorize.plans import Part, describe
from vdialects.transforms.vectorize.refusal import Refusal
from vdialects.transforms.vectorize.timed_parts import known_trips, scalar_plans

_LENGTHS = (6, 23, 57, 1000)
"""Those that a plan is scored on."""


def vectorized(
    loop: vloop.ForOp,
    target: Target,
    choices: Sequence[TimedPlan],
    best: TimedPlan,
    checks: Sequence[c.Check],
    description: str | None = None,
) -> LoopDecision | None:
    """Call this before the plan replaces the loop. `description` renames the best plan."""
    if not wants_details():
        return None
    plans = [_cost(each, loop, each is best) for each in (*_scalar(loop, target), *choices)]
    plans = [
        replace(it, description=description) if description and it.chosen else it for it in plans
    ]
    conditions = tuple(dict.fromkeys(map(_condition, checks)))
    return LoopDecision(True, tuple(plans), conditions, trips=known_trips(loop))


def refused(
    loop: vloop.LoopBase, target: Target, refusal: Refusal, choices: Sequence[TimedPlan] = ()
) -> LoopDecision | None:
    """`choices` are the vector plans that lost to scalar code."""
    if not wants_details():
        return None
    cause, _, advice = str(refusal).partition("; ")
    plans, trips = list[PlanCost](), None
    if isinstance(loop, vloop.ForOp) and is_canonical(loop):
        plans += (_cost(each, loop, True) for each in _scalar(loop, target))
        plans += (_cost(each, loop, False) for each in choices)
        trips = known_trips(loop)
    advice = advice or refusal.advice or advice_for(cause)
    return LoopDecision(False, tuple(plans), (), cause, advice, trips)


def _scalar(loop: vloop.ForOp, target: Target) -> list[TimedPlan]:
    with suppress(Unsupported):
        if is_innermost(loop):
            return list(scalar_plans(loop, target, unroll=False))
    return []


def part_of(part: Part, cycles_per_trip: float | None) -> PlanPart:
    lanes = part.lanes or fixed(1)
    return PlanPart(lanes.minimum, lanes.scalable, part.unroll, part.overlaps, cycles_per_trip)


def _cost(timed: TimedPlan, loop: vloop.ForOp, chosen: bool) -> PlanCost:
    parts = (part_of(part, timing.per_trip) for part, timing in timed.parts)
    lengths = _LENGTHS if (trips := known_trips(loop)) is None else (trips,)
    cycles = tuple((n, timed.cycles(n)) for n in lengths)
    description = describe(timed.plan)
    return PlanCost(
        description, tuple(parts), timed.per_element, cycles, timed.instructions, chosen
    )


def _condition(check: c.Check) -> str:
    match check:
        case c.FarEnough(distance=distance):
            return f"the accesses at {_names(distance)} are far enough apart for one trip"
        case c.Apart(first=first, second=second):
            unless = ", or go to the same records" * check.may_coincide
            return f"the accesses at {_names(first.base, second.base)} do not overlap{unless}"
        case c.WindowWithin(distance=distance):
            return f"one trip takes at most {distance} iterations"
        case c.WideStride(stride=stride, size=size):
            return f"a stride of {_names(stride)} is at least {size} bytes"
        case c.Entered():
            return "the loop runs at least once"
        case c.TripsBelow(limit=limit):
            return f"the loop runs fewer than {limit} times"
    return (type(check).__doc__ or type(check).__name__).partition("\n")[0]


def _names(*polynomials: Polynomial) -> str:
    """The pointers in them, or else the numbers."""
    values = [value for polynomial in polynomials for value in polynomial.values]
    pointers = [value for value in values if kind_of(value).is_pointer]
    names = dict.fromkeys(f"'{it.name_hint}'" for it in pointers or values if it.name_hint)
    if not names:
        return "computed values"
    return " and ".join(names) if pointers else f"values made from {' and '.join(names)}"
