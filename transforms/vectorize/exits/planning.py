"""Chooses the vector code for a general loop, and puts it at the head of that loop's body."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace as replace_fields

from xdsl.dialects.builtin import ModuleOp, UnitAttr
from xdsl.ir import Block, Operation, SSAValue

from vdialects.diagnostics import remark
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import is_innermost, is_invariant
from vdialects.transforms.analysis.ranges import unsigned_range
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.simplify.counting import passes_of
from vdialects.transforms.machine.legality import Unsupported
from vdialects.transforms.rewriting.editing import effect_of, nested_ops
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize import decisions
from vdialects.transforms.vectorize.costs import TimedPlan, time_part
from vdialects.transforms.vectorize.exits.probes import plan_probe
from vdialects.transforms.vectorize.exits.runs import Run, as_general, run_of
from vdialects.transforms.vectorize.exits.skipping import Skip
from vdialects.transforms.vectorize.exits.trips import Template
from vdialects.transforms.vectorize.legality import Approach, analyze
from vdialects.transforms.vectorize.plans import Part
from vdialects.transforms.vectorize.refusal import Refusal, at
from vdialects.transforms.vectorize.trial import lane_choices

_LONG = 1000
"""A limit above this says little about when the loop leaves."""
_DOTS = (o.SDot, o.UDot)

Progress = tuple[SSAValue, Sequence[SSAValue]]
"""How many iterations are done, and the run's carried values after those."""


def vectorize_with_exits(
    loop: vloop.LoopOp | vloop.ForOp,
    target: Target,
    always: bool,
    plan_counted: Callable[[vloop.ForOp], None],
) -> None:
    """`plan_counted` gets the iterations of a loop whose exits all turn out to be limits."""
    if isinstance(loop, vloop.ForOp) and not is_innermost(loop):
        return
    general = as_general(loop) if isinstance(loop, vloop.ForOp) else loop
    search = _Search(general, target)
    try:
        _require_known_effects(general)
        run = search.run_from(general.carried)
        if run.stops:
            skip, timed = search.best(run, always)
            count = len(skip.probe.checks)
            checks = f", behind {count} run-time checks" if count else ""
            cost = f"{timed.per_element:.2f} cycles an element, modelled"
            plan = f"{skip.lanes} lanes up to the exit"
            decision = decisions.vectorized(
                run.loop, target, [timed], timed, skip.probe.checks, plan
            )
            remark(
                general,
                f"loop vectorized: {plan}{checks} ({cost})",
                decision and replace_fields(decision, trips=None),
            )
            _put_skip(general, skip)
        elif run.limit is None:
            raise Refusal("it never ends")
        elif run.needs_one_iteration:
            _put_at_head(general, run, lambda b: _count_all(b, general, run), waits=True)
            plan_counted(run.loop)
        else:
            plan_counted(_put_in_front(general, search.run_from(general.inits)))
    except Refusal as refusal:
        if is_innermost(general):
            remark(
                general,
                f"loop not vectorized: {refusal}",
                decisions.refused(general, target, refusal),
            )
    finally:
        for block in search.scratch:
            block.drop_all_references()


def _require_known_effects(loop: vloop.LoopOp) -> None:
    for op in nested_ops(loop):
        if isinstance(op, vloop.CallOp):
            raise Refusal(f"{at(op)} has no vector form")
        if isinstance(op, Primitive) and effect_of(op) is o.Effect.UNKNOWN:
            raise Refusal(f"{at(op)} must happen once for each iteration")


class _Search:
    def __init__(self, loop: vloop.LoopOp, target: Target) -> None:
        self.loop, self.target = loop, target
        self.scratch: list[Block] = []
        self.counts_lanes = not target.vectors.tail.counts_up

    def block(self) -> Block:
        self.scratch.append(Block())
        return self.scratch[-1]

    def run_from(self, starts: Sequence[SSAValue]) -> Run:
        run = run_of(self.loop, starts, self.block(), self.target.pointer.as_integer)
        if run.members:
            self.block().add_op(run.members.loop)
        return run

    def best(self, run: Run, always: bool) -> tuple[Skip, TimedPlan]:
        """The lanes grow for as long as that pays."""
        _read_cells_first(run.loop)
        loop, target, trips = self.loop, self.target, self._most_trips()
        best: tuple[float, Skip, TimedPlan] | None = None
        reason = "the target has no vectors of its elements"
        for skip, fills in self._skips(run):
            if best and not fills:
                break
            try:
                timing = time_part(lambda b, skip=skip: _results(b, skip), loop, target)
            except Unsupported as lack:
                reason = lack.message
                continue
            timed = TimedPlan(((Part(skip.lanes), timing),), target.core.vscale)
            if best and best[0] <= timed.score(trips):
                break
            best = timed.score(trips), skip, timed
        if best is None:
            raise Refusal(reason)
        if not always:
            timing = time_part(lambda b: b.place(loop.clone()).results, loop, target)
            scalar = TimedPlan(((Part(None), timing),), 1)
            if scalar.score(trips) < best[0]:
                raise Refusal(
                    f"scalar code is cheaper ({scalar.per_element:.2f} cycles an element against "
                    f"{best[2].per_element:.2f} and a longer set-up, modelled)"
                )
        return best[1:]

    def _most_trips(self) -> int | None:
        b = Builder(self.block())
        limits = filter(None, (passes_of(b, self.loop, exit) for exit in self.loop.exits))
        most = min((unsigned_range(limit).high for limit in limits), default=_LONG)
        return most if most < _LONG else None

    def _skips(self, run: Run) -> Iterator[tuple[Skip, bool]]:
        """Each with whether its lanes fill the registers."""
        target, module = self.target, self.loop.get_toplevel_object()
        assert isinstance(module, ModuleOp)
        vectors = replace_fields(target.vectors, record_sizes=())
        candidate = analyze(run.loop, self.block(), Approach(vectors, target.core.vscale))
        probe = plan_probe(run, candidate, vectors, module, self.counts_lanes)

        def skip(lanes: Lanes) -> Skip:
            template = Template(candidate, probe, run.members, lanes, self.block())
            finishes = self.counts_lanes or all(
                target.legality.is_legal(op)
                for op in _primitives(template.work)
                if op.opcode in (o.Load, o.Store) and not template.reads_whole(op)
            )
            return Skip(run, candidate, probe, template, self.counts_lanes, finishes)

        trial = Template(candidate, probe, run.members, vectors.lanes[0], self.block())
        ops = _primitives([*trial.probe, *trial.work])
        widths = (op.kind.bits for op in ops if op.kind.is_vector and op.opcode not in _DOTS)
        full, partial = lane_choices(max([8, *widths]), target)
        for lanes in (*full, *partial):
            if lanes.at(target.core.vscale) <= (candidate.max_window or _LONG):
                yield skip(lanes), lanes in full


def _primitives(ops: Sequence[Operation]) -> list[Primitive]:
    return [op for op in ops if isinstance(op, Primitive)]


def _results(b: Builder, skip: Skip) -> list[SSAValue]:
    done, values = skip.build(b)
    return [done, *values[: skip.run.stops.start]]


def _read_cells_first(loop: vloop.ForOp) -> None:
    """A cell that is kept in a register is written back even after a run of no iterations."""
    b = Builder(loop.body, loop.body.first_op)
    for op in _primitives(ops_of(loop.body)):
        if op.opcode is o.Store and is_invariant(op.address, loop):
            b(o.Load(op.address), op.kind)


def _move_set_up(b: Builder, run: Run) -> None:
    for op in ops_of(run.block)[:-1]:
        op.detach()
        b.place(op)


def _count_all(b: Builder, general: vloop.LoopOp, run: Run) -> Progress:
    run.loop.detach()
    b.place(run.loop).attributes |= general.attributes
    run.loop.attributes.pop(surgery.SCALAR, None)
    return run.loop.end, run.loop.results


def _put_in_front(general: vloop.LoopOp, run: Run) -> vloop.ForOp:
    b = Builder.before(general)
    _move_set_up(b, run)
    general.operands = run.state(b, general.inits, *_count_all(b, general, run))
    general.attributes[surgery.SCALAR] = UnitAttr()
    return run.loop


def _put_skip(general: vloop.LoopOp, skip: Skip) -> None:
    has_cells = skip.candidate.block.first_op is not skip.candidate.block.last_op
    looks_back = any(reading.page_of for reading in skip.probe.readings.values())
    waits = skip.run.needs_one_iteration or has_cells or looks_back
    _put_at_head(general, skip.run, skip.build, waits, skip.lanes if skip.may_stall else None)


def _put_at_head(
    general: vloop.LoopOp,
    run: Run,
    advance: Callable[[Builder], Progress],
    waits: bool,
    rest: Lanes | None = None,
) -> None:
    """The scalar code does one iteration first if it `waits`, and `rest` after an empty run."""
    starts, kind = general.carried, kind_of(run.loop.index)
    uses = [
        (use, position)
        for position, value in enumerate(starts)
        for use in value.uses
        if general.is_ancestor(use.operation)
    ]
    for loop in (general, *surgery.loops_inside_out(general)):
        loop.attributes[surgery.SCALAR] = UnitAttr()
    b = Builder(general.body, general.body.first_op)
    b.location = general.location

    def advanced() -> list[SSAValue]:
        _move_set_up(b, run)
        done, values = advance(b)
        pause = b(o.Select(o.Eq(done, 0), b.lane_count(rest, kind), 0) if rest else 0, kind)
        return [*run.state(b, starts, done, values), pause]

    if waits or rest:
        pause = surgery.add_carried(general, Builder.before(general)(int(waits), kind))
        state = surgery.build_if(
            b, b(o.Eq(pause, 0)), advanced, lambda: [*starts, b(o.Add(pause, -1))], general.carried
        ).results
        surgery.set_next(general, pause, state[-1])
    else:
        state = advanced()
    for use, position in uses:
        use.operation.operands[use.index] = state[position]
