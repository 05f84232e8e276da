"""Chooses the lanes for a run that has stops."""

from __future__ import annotations

from xdsl.dialects.builtin import ModuleOp

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.nest import known_trips
from vdialects.transforms.analysis.ranges import unsigned_range
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.loops.simplify.counting import passes_of
from vdialects.transforms.loops.surgery import Values
from vdialects.transforms.vectorize.cost.cost import LONG_TRIPS, TimedParts
from vdialects.transforms.vectorize.exits.probes import plan_probe
from vdialects.transforms.vectorize.exits.runs import Run
from vdialects.transforms.vectorize.exits.skipping import Skip
from vdialects.transforms.vectorize.exits.trips import Template
from vdialects.transforms.vectorize.schedule import Part, Parts
from vdialects.transforms.vectorize.search.candidates import check_parts
from vdialects.transforms.vectorize.search.parts import PartSearch


def most_trips(loop: vloop.LoopBase, b: Builder) -> int | None:
    """A high limit says little about when the loop leaves. `b` builds in a scratch block."""
    if not isinstance(loop, vloop.LoopOp):
        return known_trips(loop)
    limits = filter(None, (passes_of(b, loop, exit) for exit in loop.exits))
    most = min((unsigned_range(limit).high for limit in limits), default=LONG_TRIPS)
    return most if most < LONG_TRIPS else None


def cheapest_skip(
    loop: vloop.LoopOp, run: Run, forced: Parts, search: PartSearch
) -> tuple[Skip, TimedParts]:
    """The lanes grow for as long as that pays."""
    form, target, module = search.form, search.target, loop.get_toplevel_object()
    assert isinstance(module, ModuleOp)
    counts_lanes = not target.vectors.tail.counts_up
    trips = most_trips(loop, Builder(form.scratch()))
    probe = plan_probe(run, form.facts, module, counts_lanes)

    def skip_of(lanes: Lanes) -> Skip:
        template = Template(form.at(lanes), probe, run.members)
        ops = (op for outer in template.work for op in outer.walk() if isinstance(op, Primitive))
        plain = (op for op in ops if op.opcode in (o.Load, o.Store) and op.kind.is_vector)
        masks = all(target.legality.is_legal(op) for op in plain if not template.reads_whole(op))
        return Skip(run, form, probe, template, counts_lanes, counts_lanes or masks)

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
        skip = skip_of(lanes)

        def build(b: Builder, skip: Skip = skip) -> Values:
            done, values = skip.build(b)
            return [done, *values[: run.stops.start]]

        if timed := search.lower(Part(lanes), build):
            if best and best[1].score(trips) <= TimedParts((timed,)).score(trips):
                break
            best = skip, TimedParts((timed,))
    if best is None:
        raise search.refusal
    return best
