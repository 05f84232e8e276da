"""Puts the parts of a schedule in place of a loop, behind the tests that they need."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial, reduce

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, kind_of
from vdialects.transforms.analysis import assumptions
from vdialects.transforms.analysis.assumptions import (
    Assumption,
    Entered,
    FarEnough,
    TripsFrom,
    WindowWithin,
)
from vdialects.transforms.loops.surgery import Values, build_if, only_if, scalar_rest
from vdialects.transforms.rewriting.editing import replace
from vdialects.transforms.vectorize.facts.facts import Facts
from vdialects.transforms.vectorize.schedule import Part, Parts, split_at_overlap
from vdialects.transforms.vectorize.steps.form import Form
from vdialects.transforms.vectorize.steps.tails import build_vector_parts

_FEWEST_LANES = 4
"""Where a dependence allows fewer, scalar code is faster."""

Arm = Callable[[], Values]


def emit(loop: vloop.ForOp, form: Form, parts: Parts, masked: Lanes | None, least: int = 0) -> None:
    """Where a dependence proves too short for the parts, some of the `masked` lanes do the work.

    A run of fewer than `least` iterations goes straight to scalar code.
    """
    b, kind, most = Builder.before(loop), kind_of(loop.index), form.facts.max_window
    is_tested = parts[-1].lanes is None and least <= parts[-2].window.minimum
    assumed = [*[TripsFrom(least)] * (least > 1 and not is_tested), *form.facts.assumptions]
    if most is not None and parts[0].window.scalable:
        assumed.append(WindowWithin(most))

    def hold(checks: Iterable[Assumption], window: SSAValue) -> SSAValue:
        return assumptions.all_hold(b, checks, assumptions.Extent(loop.end, window))

    def if_safe(run: Arm, otherwise: Arm, like: Values) -> Values:
        holds = hold(assumed, b.lane_count(parts[0].window, kind)) if assumed else None
        return build_if(b, holds, run, otherwise, like).results if holds else run()

    def vectors(*own: Part, fills: bool = False) -> Values:
        return build_vector_parts(b, form, own, fills)[: len(loop.results)]

    def scalar() -> Values:
        return loop.inits if assumed == [Entered()] else scalar_rest(b, loop, *untouched)

    def fewer_lanes() -> Values:
        if masked is None:
            return scalar()
        limits = [each.limit(b, kind) for each in assumed if isinstance(each, FarEnough)]
        count = reduce(lambda x, y: b(o.UMin(x, y)), limits + ([b(most, kind)] if most else []))
        others = [each for each in assumed if not isinstance(each, FarEnough | WindowWithin)]
        pays = b(o.And(b(o.ULe(_FEWEST_LANES, count)), hold(others, count)))
        limited = partial(vectors, Part(masked, at_most=count))
        return build_if(b, pays, limited, scalar, loop.results).results

    untouched: list[SSAValue] = [loop.start, *loop.inits]
    if parts[-1].lanes is not None:
        return replace(loop, if_safe(lambda: vectors(*parts), fewer_lanes, loop.results))
    long, (*narrower, _) = split_at_overlap(parts)
    if long and not assumed:

        def short_run() -> Values:
            if not narrower:
                return scalar()
            values = build_vector_parts(b, form, tuple(narrower), after=long[-1])
            return scalar_rest(b, loop, b(o.And(loop.end, -narrower[-1].window.minimum)), *values)

        arms = partial(vectors, *long, fills=True), short_run
        fills = b(o.ULe(long[-1].window.minimum, loop.end))
        return replace(loop, build_if(b, fills, *arms, loop.results).results)
    # One scalar copy does both what the vectors leave and what they may not do.
    *wholes, _ = parts
    window, overlaps = wholes[-1].window.minimum, wholes[-1].overlaps
    fills = b(o.ULe(window, loop.end))
    if not assumed:
        # This is also right for a loop that fills no vector, so no branch has to choose it.
        reached = b(o.And(loop.end, -window))
        values = only_if(b, fills, lambda: vectors(*wholes, fills=True), loop.inits)
        return replace(loop, scalar_rest(b, loop, reached, *values))

    def as_far_as_vectors_go() -> Values:
        values = vectors(*wholes, fills=True)
        return loop.end if overlaps else b(o.And(loop.end, -window)), *values

    checked = partial(if_safe, as_far_as_vectors_go, untouched.copy, untouched)
    replace(loop, scalar_rest(b, loop, *only_if(b, fills, checked, untouched)))


def may_be_limited(facts: Facts) -> bool:
    """Two arrays are hardly ever a few elements apart, but two places in one array often are."""
    distances = (each.distance for each in facts.assumptions if isinstance(each, FarEnough))
    in_one = any(not any(kind_of(v).is_pointer for v in each.values) for each in distances)
    return in_one or facts.max_window is not None
