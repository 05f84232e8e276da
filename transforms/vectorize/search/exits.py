"""Replaces a loop that has exits with its plan."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext, suppress
from dataclasses import replace
from functools import partial
from math import inf

from xdsl.dialects.builtin import ModuleOp

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.loops.surgery import Values, as_general
from vdialects.transforms.vectorize.cost.cost import TimedParts
from vdialects.transforms.vectorize.exits.placing import put_counted, put_skip
from vdialects.transforms.vectorize.exits.probes import plan_probe
from vdialects.transforms.vectorize.exits.runs import Run, run_of
from vdialects.transforms.vectorize.exits.skipping import Skip
from vdialects.transforms.vectorize.exits.trips import Template
from vdialects.transforms.vectorize.facts.facts import Approach, check_ops
from vdialects.transforms.vectorize.plan import Plan
from vdialects.transforms.vectorize.schedule import Part, Parts, Schedule, forcing
from vdialects.transforms.vectorize.search import remarks
from vdialects.transforms.vectorize.search.candidates import check_parts
from vdialects.transforms.vectorize.search.parts import PartSearch
from vdialects.transforms.vectorize.search.planner import Planner
from vdialects.transforms.vectorize.steps.showing import show, show_steps

Judge = Callable[[vloop.LoopBase, Plan], None]


def replace_general(
    loop: vloop.LoopOp | vloop.ForOp, planner: Planner, wish: Schedule | None, require_gain: Judge
) -> vloop.ForOp | None:
    """For a loop with exits. If they all turn out to be limits, gives the loop that counts."""
    general = as_general(loop) if isinstance(loop, vloop.ForOp) else loop
    try:
        with forcing(general, wish) if wish else nullcontext():
            run = _run_of(planner, general, general.carried)
            if not run.stops and run.limit is None:
                raise Refusal(Reason.NEVER_ENDS, general)
            if not run.stops:
                own = run if run.needs_one_iteration else _run_of(planner, general, general.inits)
                return put_counted(general, own)
            if wish and (wish.steps or wish.loop or wish.layout not in (None, "interleaved")):
                problem = "for a loop with exits, it can only name the lanes"
                raise Refusal(Reason.BAD_SCHEDULE, general, problem=problem)
            plan = _up_to_exit(planner, general, run, wish.parts if wish else ())
        if not wish:
            (planner.require_gain if run.members else require_gain)(general, plan)
    except Refusal as refusal:
        if is_innermost(general):
            remarks.refused(general, refusal, planner.target)
    else:
        remarks.vectorized(general, plan, planner.target)
        plan.emit()
    return None


def best_with_exits(loop: vloop.LoopBase, planner: Planner) -> Plan:
    """Only good for its cost. Arrays that must be aligned alike are taken not to be."""
    with suppress(Refusal):
        if isinstance(loop, vloop.LoopOp) and (run := _run_of(planner, loop, loop.carried)).stops:
            planner.require_gain(loop, plan := _up_to_exit(planner, loop, run, (), most_aligned=1))
            return plan
    return planner.scalars(loop)


def _run_of(planner: Planner, loop: vloop.LoopOp, starts: Values) -> Run:
    check_ops(loop)
    run = run_of(loop, starts, planner.scratch(), planner.target.pointer.as_integer)
    if run.members:
        planner.scratch().add_op(run.members.loop)
    return run


def _up_to_exit(
    planner: Planner, loop: vloop.LoopOp, run: Run, forced: Parts, most_aligned: float = inf
) -> Plan:
    vectors, trips = planner.target.vectors, planner.most_trips(loop)
    approaches = [Approach(each) for each in (vectors, replace(vectors, record_sizes=()))]
    skip, timed = planner.first(run.loop, approaches, partial(_cheapest, loop, run, trips, forced))
    is_seldom = skip.probe.seldom_runs(skip.lanes) or len(skip.probe.aligned) > most_aligned
    if is_seldom and not (planner.always or forced):
        raise Refusal(Reason.EXIT_STRIDE, next(iter(skip.probe.readings)))

    def put() -> None:
        if planner.shows_steps:
            show_steps(skip.form, timed.parts, last=False)
        put_skip(loop, skip, 0 if forced else planner.scalar_start(loop, timed))
        if planner.shows_steps:
            show("exits", loop, loop)

    schedule = Schedule(parts=timed.parts)
    return Plan(schedule, timed, timed.cost(loop), put, skip.probe.assumptions, [timed])


def _cheapest(
    loop: vloop.LoopOp, run: Run, trips: int | None, forced: Parts, search: PartSearch
) -> tuple[Skip, TimedParts]:
    """The lanes grow for as long as that pays."""
    form, target, module = search.form, search.target, loop.get_toplevel_object()
    assert isinstance(module, ModuleOp)
    counts_lanes = not target.vectors.tail.counts_up
    probe = plan_probe(run, form.facts, module, counts_lanes)

    choices = [*search.trial.full, *search.trial.partial]
    if forced:
        check_parts(search, forced)
        if forced != (Part(lanes := forced[0].lanes),) or lanes is None:
            problem = "a loop with exits has one masked part, such as 8 or [4]"
            raise Refusal(Reason.BAD_SCHEDULE, loop, problem=problem)
        choices = [lanes]
    best: tuple[Skip, TimedParts] | None = None
    for lanes in choices:
        if best and lanes not in search.trial.full:
            break
        template = Template(form.at(lanes), probe, run.members)
        ops = (op for outer in template.work for op in outer.walk() if isinstance(op, Primitive))
        plain = (op for op in ops if op.opcode in (o.Load, o.Store) and op.kind.is_vector)
        masks = all(target.legality.is_legal(op) for op in plain if not template.reads_whole(op))
        skip = Skip(run, form, probe, template, counts_lanes, counts_lanes or masks)
        if timed := search.lower(Part(lanes), skip.build):
            if best and best[1].score(trips) <= TimedParts((timed,)).score(trips):
                break
            best = skip, TimedParts((timed,))
    if best is None:
        raise search.refusal
    return best
