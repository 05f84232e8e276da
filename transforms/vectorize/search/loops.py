"""Replaces single loops with their plans, and says what became of each."""

from __future__ import annotations

from contextlib import suppress

from xdsl.ir import Operation

from vdialects.diagnostics import remark
from vdialects.dialects import vloop
from vdialects.transforms.analysis.accesses import is_access, is_innermost, loop_around
from vdialects.transforms.analysis.nest import is_plain, known_trips, loops_in
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.distribution import distribute
from vdialects.transforms.loops.reshape.pieces import split_range
from vdialects.transforms.loops.reshape.promotion import promote_behind_checks, write_through
from vdialects.transforms.loops.reshape.unroll import is_small, unroll_fully
from vdialects.transforms.loops.simplify.forwarding import forward_stores, forwardings
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.vectorize.cache_lines import iterations_until_aligned
from vdialects.transforms.vectorize.facts.facts import Approach
from vdialects.transforms.vectorize.plan import Plan
from vdialects.transforms.vectorize.schedule import Part, Schedule, forcing, take_schedule
from vdialects.transforms.vectorize.search import remarks
from vdialects.transforms.vectorize.search.planner import Planner

_FEW_TRIPS = 4
"""Fewer are quicker as scalar code than under a mask."""


def is_settled(loop: vloop.LoopBase) -> bool:
    return surgery.SCALAR in loop.attributes or has_vectors(loop)


def has_vectors(loop: vloop.LoopBase) -> bool:
    is_vector_loop = isinstance(loop, vloop.VectorLoopOp)
    return is_vector_loop or any(op.dialect_name() == "svec" for op in nested_ops(loop))


def innermost_loops(function: Operation) -> list[vloop.LoopBase]:
    return [loop for loop in loops_in(function) if is_innermost(loop) and not is_settled(loop)]


def replace_innermost(function: Operation, planner: Planner) -> None:
    for loop in innermost_loops(function):
        with planner.scope():
            wish = take_schedule(loop)
            if isinstance(loop, vloop.LoopOp) or (isinstance(loop, vloop.ForOp) and loop.exits):
                from vdialects.transforms.vectorize.search.exits import replace_general

                loop = replace_general(loop, planner, wish, planner.require_gain)
            if loop and is_plain(loop):
                _force(loop, planner, wish) if wish else _replace_counted(loop, planner)


def _force(loop: vloop.ForOp, planner: Planner, wish: Schedule) -> None:
    with forcing(loop, wish):
        if wish.steps:
            raise Refusal(Reason.BAD_SCHEDULE, loop, problem="it has no loop inside to reshape")
        if (plan := planner.forced(loop, wish)).has_vectors:
            remarks.vectorized(loop, plan, planner.target)
        plan.emit()


def _replace_counted(
    loop: vloop.ForOp, planner: Planner, may_split: bool = True, may_align: bool = True
) -> None:
    plan = None
    try:
        planner.require_gain(loop, plan := planner.vectors(loop))
    except Refusal as refusal:
        if not (may_split and _split(loop, planner)):
            keep_scalar(loop, planner, refusal, plan)
    else:
        if not (may_align and planner.minds_lines and _align(loop, planner, plan)):
            remarks.vectorized(loop, plan, planner.target)
            plan.emit()


def _align(loop: vloop.ForOp, planner: Planner, plan: Plan) -> bool:
    """Runs the iterations before the edge of a cache line apart, and plans the rest anew."""
    lanes = plan.schedule.parts[0].lanes
    if lanes is None or (count := iterations_until_aligned(loop, lanes.minimum)) is None:
        return False
    remark(loop, "first iterations run apart, so that vectors are aligned")
    head, rest = split_range(loop, count)
    surgery.keep_scalar(head)
    if (known_trips(head) or _FEW_TRIPS) >= _FEW_TRIPS:
        with suppress(Refusal):
            planner.vectors(head, Schedule(parts=(Part(lanes),))).emit()
    _replace_counted(rest, planner, may_split=False, may_align=False)
    return True


def keep_scalar(
    loop: vloop.ForOp, planner: Planner, refusal: Refusal, loser: Plan | None = None
) -> None:
    tell = remarks.refusing(loop, refusal, planner.target, loser)
    checks = promote_behind_checks(loop, planner.target.core) if planner.for_speed else 0
    write_through(loop)
    if pairs := forwardings(loop):
        surgery.guard(loop)
        forward_stores(loop, pairs)
    if planner.for_speed and not checks and is_small(loop):
        tell(None)
        _do_without_loop(loop, planner)
        return
    unrolls = planner.for_speed and planner.target.core.scalar_unrolling
    tell(plan := planner.scalars(loop, unroll=True) if unrolls else None)
    if checks:
        remark(loop, f"fixed addresses kept in registers, behind {checks} run-time checks")
    if plan is not None:
        plan.emit()


def _do_without_loop(loop: vloop.ForOp, planner: Planner) -> None:
    """A table pays for its room only inside another loop."""
    if loop_around(loop) and not any(map(is_access, nested_ops(loop))):
        from vdialects.transforms.loops.reshape.crc_tables import look_up_crc

        if look_up_crc(loop, planner.target.pointer):
            return
    unroll_fully(loop)


def _split(loop: vloop.ForOp, planner: Planner) -> bool:
    """Distributes a loop of which a part can be vectorized, and plans each piece."""

    def plan_of(piece: vloop.ForOp) -> Plan | None:
        with suppress(Refusal):
            return planner.vectors(piece)

    def has_plan(piece: vloop.ForOp) -> bool:
        """One timed loop often shows it, where a search would time several."""
        with suppress(Refusal):
            search = planner.search(piece, Approach(planner.target.vectors))
            if any(search.lower(Part(lanes, 1)) for lanes in search.trial.full[:1]):
                return True
        return plan_of(piece) is not None

    def cost(piece: vloop.ForOp, plan: Plan | None) -> float:
        return (plan or planner.scalars(piece)).timed.score(known_trips(piece))

    if not (planner.for_speed or planner.always):
        return False
    if (split := distribute(loop, planner.scratch, has_plan)) is None:
        return False
    pieces = list(split.pieces)
    if not planner.always and sum(cost(e, plan_of(e)) for e in pieces) >= cost(loop, None):
        return False
    remark(loop, f"loop distributed into {len(pieces)} loops")
    split.apply(loop)
    for piece in pieces:
        _replace_counted(piece, planner, may_split=False)
    return True
