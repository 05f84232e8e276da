"""Finds the cheapest plan in which a given loop has the lanes, whatever is inside it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf
from typing import TypeVar

from xdsl.ir import Block

from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.transforms.analysis.accesses import Access, is_innermost, loop_around
from vdialects.transforms.analysis.assumptions import Assumption
from vdialects.transforms.analysis.nest import Nest, is_plain, known_trips
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.loops.simplify.counting import most_passes
from vdialects.transforms.loops.simplify.forwarding import forwardings
from vdialects.transforms.rewriting import editing
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.cost.cost import LONG_TRIPS, TimedParts, score_of
from vdialects.transforms.vectorize.facts.facts import Approach, analyze
from vdialects.transforms.vectorize.plan import Plan
from vdialects.transforms.vectorize.records import has_records
from vdialects.transforms.vectorize.schedule import SCALAR_CODE, TRANSPOSED, Part, Parts, Schedule
from vdialects.transforms.vectorize.search import parts
from vdialects.transforms.vectorize.search.candidates import candidates, check_parts
from vdialects.transforms.vectorize.search.parts import PartSearch, scalar_bound, scalar_ways
from vdialects.transforms.vectorize.steps.emit import emit, may_be_limited
from vdialects.transforms.vectorize.steps.form import Form
from vdialects.transforms.vectorize.steps.tails import build_scalar_parts
from vdialects.transforms.vectorize.transposes import lanes_for_rows, zips_quickly

T = TypeVar("T")
ANY = Schedule()
_COSTLY_CHECKS = 12
"""With fewer instructions than this, a test of the trip count saves too little."""
_SHORT, _FEW_ROWS = 8, 16


@dataclass
class Planner:
    """Its methods raise a `Refusal`. A plan lasts until the end of the `scope` it was made in."""

    target: Target
    for_speed: bool
    always: bool
    shows_steps: bool = False
    _scratch: list[Block] = field(default_factory=list[Block], init=False)

    @property
    def minds_lines(self) -> bool:
        return self.for_speed and self.target.fills_cache_lines

    def scratch(self) -> Block:
        self._scratch.append(Block())
        return self._scratch[-1]

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Private copies use the function's values, so they must not outlive the decision."""
        first = len(self._scratch)
        try:
            yield
        finally:
            while len(self._scratch) > first:
                self._scratch.pop().drop_all_references()

    def search(self, loop: vloop.ForOp, approach: Approach) -> PartSearch:
        facts = analyze(loop, self.scratch(), approach, self.target.legality, self.for_speed)
        form = Form(facts, self.target, self.scratch)
        return PartSearch(loop, form, self.for_speed)

    def _approaches(self, loop: vloop.ForOp) -> list[Approach]:
        vectors = self.target.vectors
        plain = replace(vectors, dots=(), record_sizes=(), spreads_loads=False)
        slides = self.minds_lines and is_innermost(loop)
        approaches = [Approach(each, slides=slides) for each in dict.fromkeys((vectors, plain))]
        if is_innermost(loop) and forwardings(loop):
            # A vector load of what two stores have just written stalls a core that reorders.
            place = len(approaches) if self.target.core.in_order else 0
            approaches.insert(place, Approach(plain, forwards=True, slides=slides))
        return approaches

    def first(
        self, loop: vloop.ForOp, approaches: list[Approach], attempt: Callable[[PartSearch], T]
    ) -> T:
        """The first approach that gives a plan. If none does, the plainest one says why."""
        refusals: list[Refusal] = []
        for approach in approaches:
            try:
                return attempt(self.search(loop, approach))
            except Refusal as refusal:
                refusals += [] if approach.forwards else [refusal]
                if refusal.reason in _FINAL:
                    break
        raise refusals[-1] if refusals else Refusal(Reason.NO_WORK, loop)

    def vectors(self, loop: vloop.ForOp, wish: Schedule = ANY, widest: float = inf) -> Plan:
        """For a loop that counts from 0 by 1, and has no exits.

        Plans that take more than `widest` iterations at a time are a last resort.
        """
        accesses = Nest(loop).accesses
        if wish.layout == TRANSPOSED:
            return self._transposed(loop, accesses, wish)
        plans: list[Plan] = []
        if self.for_speed and not (wish.layout or wish.parts) and zips_quickly(self.target):
            with suppress(Refusal):
                plans.append(self._transposed(loop, accesses, wish))
        # Wider vectors, with a gather for each column, can only pay for many rows.
        if plans and (known_trips(loop) or inf) <= _FEW_ROWS:
            return plans[0]
        with suppress(Refusal) if plans else nullcontext():
            plans.append(self._in_any_layout(loop, accesses, wish, widest))
        return min(plans, key=lambda plan: plan.timed.priced_score(loop))

    def _transposed(self, loop: vloop.ForOp, accesses: list[Access], wish: Schedule) -> Plan:
        if (lanes := lanes_for_rows(loop, accesses, self.target.vectors.record_sizes)) is None:
            raise Refusal(Reason.BAD_SCHEDULE, loop, problem="it has no short rows to transpose")
        search = self.search(loop, Approach(replace(self.target.vectors, dots=()), rows=lanes))
        plan = self._cheapest(search, wish.parts, inf)
        named = replace(plan.schedule, layout=TRANSPOSED)
        return replace(plan, schedule=named, layouts="rows transposed in registers")

    def _in_any_layout(
        self, loop: vloop.ForOp, accesses: list[Access], wish: Schedule, widest: float
    ) -> Plan:
        approaches, search_of = self._approaches(loop), partial(self.search, loop)
        if wish.layout != "interleaved" and (wish.layout or has_records(accesses)):
            from vdialects.transforms.vectorize.search.layouts import choose_layout

            with nullcontext() if wish.layout else suppress(Refusal):
                if found := choose_layout(loop, search_of, approaches, wish.layout):
                    plan = self._cheapest(found[0], wish.parts, widest)
                    named = replace(plan.schedule, layout=plan.schedule.layout or "interleaved")
                    return replace(plan, schedule=named, layouts=found[1])
        plan = self.first(loop, approaches, lambda each: self._cheapest(each, wish.parts, widest))
        layout = plan.schedule.layout or wish.layout
        return replace(plan, schedule=replace(plan.schedule, layout=layout))

    def _cheapest(self, search: PartSearch, forced: Parts, widest: float) -> Plan:
        loop, form = search.loop, search.form
        if forced:
            check_parts(search, forced)
        listed = [forced] if forced else candidates(search)
        best, rivals = search.cheapest(
            [e for e in listed if e[0].window.minimum <= widest] or listed
        )

        def put() -> None:
            if self.shows_steps:
                from vdialects.transforms.vectorize.steps.showing import show_steps

                show_steps(form, best.parts)
            masked = [p.lanes for each in rivals for p in each.parts if p.lanes and not p.unroll]
            fewest = min(masked, key=lambda lanes: lanes.minimum, default=None)
            is_possible = may_be_limited(form.facts) and fewest and search.lower(Part(fewest))
            least = 0 if forced else self._least_trips(loop, best, form.facts.assumptions)
            emit(loop, form, best.parts, fewest if self.for_speed and is_possible else None, least)

        schedule = Schedule(layout=form.packing and form.packing.name, parts=best.parts)
        assumed, repeat = form.facts.assumptions, partial(self._repeat, search, best.parts)
        return Plan(schedule, best, best.cost(loop), put, assumed, rivals, repeat=repeat)

    def _check_cycles(self, assumed: Sequence[Assumption]) -> float:
        return sum(each.instructions for each in assumed) / self.target.core.issue_width

    def _least_trips(
        self, loop: vloop.ForOp, timed: TimedParts, assumed: Sequence[Assumption]
    ) -> int:
        """From where on a plan pays for its checks. A loop inside another is often that short."""
        is_asked = self.for_speed and not self.always and known_trips(loop) is None
        if not (is_asked and is_innermost(loop) and isinstance(loop_around(loop), vloop.LoopBase)):
            return 0
        if sum(each.instructions for each in assumed) < _COSTLY_CHECKS:
            return 0
        (scalar,), checks = scalar_ways(loop, self.target, False), self._check_cycles(assumed)
        paying = (n for n in range(1, _SHORT) if timed.cycles(n) + checks < scalar.cycles(n))
        return next(paying, _SHORT)

    def scalar_start(self, loop: vloop.LoopOp, timed: TimedParts) -> int:
        """A search inside another loop often ends at once. So it stays scalar for as long as one
        step of its vector code would take, and at worst takes twice its least time."""
        if not self.for_speed or self.always or not isinstance(loop_around(loop), vloop.LoopBase):
            return 0
        (scalar,) = scalar_ways(loop, self.target, False)
        return min(round(timed.cycles(1) / scalar.per_element), _SHORT)

    def _repeat(self, model: PartSearch, parts: Parts, loop: vloop.ForOp) -> bool:
        if model.form.packing or self.shows_steps:
            return False
        try:
            check_parts(search := self.search(loop, model.facts.approach), parts)
        except Refusal:
            return False
        if may_be_limited(search.facts) or search.trial.outline != model.trial.outline:
            return False
        emit(loop, search.form, parts, None)
        return True

    def scalars(self, loop: vloop.LoopBase, unroll: bool = False) -> Plan:
        rivals = scalar_ways(loop, self.target, unroll)
        return self._scalar_plan(loop, min(rivals, key=lambda each: each.priced_score(loop)))

    def _scalar_plan(self, loop: vloop.LoopBase, timed: TimedParts) -> Plan:
        def put() -> None:
            assert isinstance(loop, vloop.ForOp)
            editing.replace(loop, build_scalar_parts(Builder.before(loop), loop, timed.parts))

        return Plan(Schedule(parts=timed.parts), timed, timed.cost(loop), put)

    def forced(self, loop: vloop.ForOp, wish: Schedule, widest: float = inf) -> Plan:
        if wish.parts not in ((SCALAR_CODE,), *((Part(None, n), SCALAR_CODE) for n in (2, 4, 8))):
            return self.vectors(loop, wish, widest)
        timed = tuple(parts.time_scalar(loop, self.target, part) for part in wish.parts)
        return self._scalar_plan(loop, TimedParts(timed))

    def most_trips(self, loop: vloop.LoopBase) -> int | None:
        """A high limit says little about when a loop with exits leaves."""
        if not isinstance(loop, vloop.LoopOp):
            return known_trips(loop)
        most = most_passes(loop)
        return most if most is not None and most < LONG_TRIPS else None

    def _faster_scalars(self, loop: vloop.LoopBase, plan: Plan) -> Iterator[TimedParts]:
        """The ways to run it as scalar code that beat a plan. Bounds spare most of the timing."""
        trips = self.most_trips(loop)
        checks, core = self._check_cycles(plan.assumptions), self.target.core
        score = score_of(lambda n: plan.timed.cycles(n, is_known=bool(trips)) + checks, trips)

        def wins(way: TimedParts) -> bool:
            return way.score(trips) < score

        if not self.always and TimedParts((scalar_bound(loop, core),)).score(trips) <= score:
            yield from filter(wins, scalar_ways(loop, self.target, self.for_speed, wins))

    def require_gain(self, loop: vloop.LoopBase, plan: Plan) -> None:
        """Over the loop as scalar code."""
        if faster := list(self._faster_scalars(loop, plan)):
            trips = self.most_trips(loop)
            scalar = min(faster, key=lambda each: each.score(trips))
            costs = {"scalar": scalar.per_element, "vector": plan.timed.per_element}
            raise Refusal(Reason.SCALAR_IS_CHEAPER, loop, **costs)

    def best(self, loop: vloop.LoopBase) -> Plan:
        """For an innermost loop. One with exits is taken to stay scalar."""
        if is_plain(loop):
            with suppress(Refusal):
                if not any(self._faster_scalars(loop, plan := self.vectors(loop))):
                    return plan
        return self.scalars(loop)


_FINAL = (Reason.CALL, Reason.NO_VECTOR_FORM, Reason.ONCE_EACH, Reason.HAS_VECTORS)
"""No other approach would get past these."""
