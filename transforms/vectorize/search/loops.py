"""Replaces single loops with their plans, and says what became of each."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress

from xdsl.ir import Operation

from vdialects.diagnostics import CompileError, remark
from vdialects.dialects import vloop
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.analysis.nest import is_plain, known_trips, loops_in
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.distribution import distribute
from vdialects.transforms.loops.simplify.forwarding import forward_stores, forwardings
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.vectorize.exits.placing import put_counted
from vdialects.transforms.vectorize.facts.facts import Approach
from vdialects.transforms.vectorize.plan import Plan
from vdialects.transforms.vectorize.schedule import Schedule, take_schedule
from vdialects.transforms.vectorize.search import remarks
from vdialects.transforms.vectorize.search.layouts import steady_cost
from vdialects.transforms.vectorize.search.planner import ANY, Planner

Judge = Callable[[vloop.LoopBase, Plan], None]


def is_settled(loop: vloop.LoopBase) -> bool:
    return surgery.SCALAR in loop.attributes or has_vectors(loop)


def has_vectors(loop: vloop.LoopBase) -> bool:
    is_vector_loop = isinstance(loop, vloop.VectorLoopOp)
    return is_vector_loop or any(op.dialect_name() == "svec" for op in nested_ops(loop))


def innermost_loops(function: Operation) -> list[vloop.LoopBase]:
    return [loop for loop in loops_in(function) if is_innermost(loop) and not is_settled(loop)]


@contextmanager
def forcing(loop: vloop.LoopBase, wish: Schedule) -> Iterator[None]:
    """What would be a refusal is an error."""
    try:
        if max([wish.loop, *(n for step in wish.steps for n in step.loops)]) > len(loops_in(loop)):
            problem = f"its loops have the numbers 0 to {len(loops_in(loop))}"
            raise Refusal(Reason.BAD_SCHEDULE, loop, problem=problem)
        yield
    except Refusal as refusal:
        raise CompileError(f"the schedule '{wish}' is not possible: {refusal}", loop) from None


def replace_innermost(function: Operation, planner: Planner) -> None:
    for loop in innermost_loops(function):
        with planner.scope():
            wish = take_schedule(loop)
            if isinstance(loop, vloop.LoopOp) or (isinstance(loop, vloop.ForOp) and loop.exits):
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


def _replace_counted(loop: vloop.ForOp, planner: Planner, may_split: bool = True) -> None:
    plan = None
    try:
        planner.require_gain(loop, plan := planner.vectors(loop))
    except Refusal as refusal:
        if not (may_split and _split(loop, planner)):
            keep_scalar(loop, planner, refusal, plan)
    else:
        remarks.vectorized(loop, plan, planner.target)
        plan.emit()


def keep_scalar(
    loop: vloop.ForOp, planner: Planner, refusal: Refusal, loser: Plan | None = None
) -> None:
    remarks.refused(loop, refusal, planner.target, loser)
    if pairs := forwardings(loop):
        surgery.guard(loop)
        forward_stores(loop, pairs)
    if planner.for_speed and planner.target.core.scalar_unrolling:
        planner.scalars(loop, unroll=True).emit()


def _split(loop: vloop.ForOp, planner: Planner) -> bool:
    """Distributes a loop of which a part can be vectorized, and plans each piece."""

    def plan_of(piece: vloop.ForOp) -> Plan | None:
        with suppress(Refusal):
            return planner.vectors(piece)

    def has_plan(piece: vloop.ForOp) -> bool:
        """One timed loop often shows it, where a search would time several."""
        with suppress(Refusal):
            if steady_cost(planner.search(piece, Approach(planner.target.vectors), unroll=False)):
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


def replace_general(
    loop: vloop.LoopOp | vloop.ForOp, planner: Planner, wish: Schedule | None, require_gain: Judge
) -> vloop.ForOp | None:
    """For a loop with exits. If they all turn out to be limits, gives the loop that counts."""
    general = surgery.as_general(loop) if isinstance(loop, vloop.ForOp) else loop
    try:
        with forcing(general, wish) if wish else nullcontext():
            run = planner.run_of(general, general.carried)
            if not run.stops and run.limit is None:
                raise Refusal(Reason.NEVER_ENDS, general)
            if not run.stops:
                own = run if run.needs_one_iteration else planner.run_of(general, general.inits)
                return put_counted(general, own)
            if wish and (wish.steps or wish.loop or wish.layout not in (None, "interleaved")):
                problem = "for a loop with exits, it can only name the lanes"
                raise Refusal(Reason.BAD_SCHEDULE, general, problem=problem)
            plan = planner.up_to_exit(general, run, wish or ANY)
        if not wish:
            (planner.require_gain if run.members else require_gain)(general, plan)
    except Refusal as refusal:
        if is_innermost(general):
            remarks.refused(general, refusal, planner.target)
    else:
        remarks.vectorized(general, plan, planner.target)
        plan.emit()
    return None
