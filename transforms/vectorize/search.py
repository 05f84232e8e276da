"""Lists the plans for a loop that are worth timing."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from xdsl.ir import Block

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import has_unknown_effects
from vdialects.transforms.machine.estimate import Estimate
from vdialects.transforms.machine.legality import Unsupported
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize.costs import TimedPlan, time_part
from vdialects.transforms.vectorize.legality import Candidate
from vdialects.transforms.vectorize.plans import Part, build_scalar_plan, build_vector_plan
from vdialects.transforms.vectorize.reductions import start_accumulators
from vdialects.transforms.vectorize.refusal import Refusal
from vdialects.transforms.vectorize.separate_tails import Timed, tails_after
from vdialects.transforms.vectorize.widening import widen

_UNROLLED_INSTRUCTIONS = 96
"""Beyond this a loop's own overhead no longer matters."""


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
    vscale = target.core.vscale

    def timed(part: Part) -> tuple[Part, Estimate]:
        build = lambda b: build_vector_plan(b, candidate, (part,))  # noqa: E731
        return part, time_part(build, candidate.loop, target)

    def is_allowed(part: Part) -> bool:
        if (part.unroll or 1) > 1 and not candidate.may_unroll:
            return False
        return part.window.at(vscale) <= (candidate.max_window or part.window.at(vscale))

    folded: list[tuple[Part, Estimate]] = []
    reason = f"a dependence allows only {candidate.max_window} iterations at a time"
    reason = reason if candidate.max_window else "the target has no vectors of its widest type"
    trial = _try_widening(candidate, target)
    full, partial = _lane_choices(trial.widest, target)
    if target.vectors.prefers_whole:
        choices = [lanes for lanes in (*full[::-1], *partial) if is_allowed(Part(lanes))]
        for position, lanes in enumerate(choices):
            try:
                whole = timed(Part(lanes, 1))
                tails: list[tuple[Timed, ...]] = [(timed(Part(lanes)),)] if trial.can_mask else []
            except Unsupported as lack:
                reason = lack.message
                continue
            if tails and not unroll:
                return [TimedPlan(tails[0], vscale)]
            factors = _unroll_factors(whole[1], target.core.vector_unrolling) if unroll else []
            factors = [factor for factor in factors if is_allowed(Part(lanes, factor))]
            heads = [(whole,), *((timed(Part(lanes, factor)), whole) for factor in factors[-1:])]
            if not (tails and target.vectors.masks_are_cheap):
                scalar = next(scalar_plans(loop, target, unroll=False)).parts[0]
                narrower = choices[position + 1 :] if unroll else ()
                tails += tails_after(whole, narrower, scalar, candidate, timed)
            return [TimedPlan((*head, *tail), vscale) for head in heads for tail in tails]
        raise Refusal(reason)
    for lanes in (*full, *partial):
        if folded and (lanes in partial or folded[-1][1].spills):
            break
        try:
            if is_allowed(Part(lanes)):
                folded.append(timed(Part(lanes)))
        except Unsupported as lack:
            reason = lack.message
    if not folded:
        raise Refusal(reason)
    plans = [TimedPlan((tail,), vscale) for tail in folded]
    reduces = bool(candidate.accumulators)
    for part, timing in folded if unroll else ():
        for factor in _unroll_factors(timing, target.core.vector_unrolling):
            with suppress(Unsupported):
                if is_allowed(Part(part.lanes, factor)):
                    whole = timed(Part(part.lanes, factor))
                    ends = (tail for tail in folded if _may_follow(tail[0], whole[0], reduces))
                    plans += (TimedPlan((whole, tail), vscale) for tail in ends)
    return plans


def _may_follow(tail: Part, whole: Part, reduces: bool) -> bool:
    if reduces:
        return tail.lanes is whole.lanes
    return tail.window.minimum <= whole.window.minimum


class _Trial(NamedTuple):
    """What a widening at the fewest lanes shows."""

    widest: int
    can_mask: bool
    """Whether the target has each of the consecutive accesses under a mask."""


def _try_widening(candidate: Candidate, target: Target) -> _Trial:
    block = Block()
    b, lanes = Builder(block), target.vectors.lanes[0]
    inits = start_accumulators(b, candidate, candidate.loop.inits, lanes)
    trial = widen(b, candidate, lanes, candidate.loop.start, inits)
    ops = [op for op in nested_ops(trial) if isinstance(op, Primitive) and op.kind.is_vector]
    widest = max((op.kind.bits for op in ops if op.opcode not in (o.SDot, o.UDot)), default=8)
    can_mask = all(target.legality.is_legal(op) for op in ops if op.opcode in (o.Load, o.Store))
    block.drop_all_references()
    return _Trial(widest, can_mask)


def _lane_choices(widest: int, target: Target) -> tuple[list[Lanes], list[Lanes]]:
    """The lanes that fill registers, from few to many; then the others, from many to few."""
    vectors = target.vectors
    fitting = [each for each in vectors.lanes if each.minimum * widest <= vectors.group_bits]
    full = [each for each in fitting if each.minimum * widest >= vectors.register_bits]
    return full, [each for each in reversed(fitting) if each not in full]
