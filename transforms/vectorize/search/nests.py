"""Weighs the versions of each nest against the nest as written, and puts the best in its place."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from xdsl.ir import Operation

from vdialects.diagnostics import remark
from vdialects.dialects import vloop
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.analysis.assumptions import Apart
from vdialects.transforms.analysis.dependences import Dependences
from vdialects.transforms.analysis.nest import Nest, children_of, is_plain, loops_in
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.loops.reshape.distribution import distribute
from vdialects.transforms.loops.reshape.origins import ORIGIN, mark_origins
from vdialects.transforms.loops.surgery import SCALAR, as_general
from vdialects.transforms.rewriting.editing import nested_ops
from vdialects.transforms.vectorize.cost.cost import Cost, cost_of
from vdialects.transforms.vectorize.facts.facts import check_ops
from vdialects.transforms.vectorize.plan import Plan
from vdialects.transforms.vectorize.reshaping import Jam, Pack
from vdialects.transforms.vectorize.schedule import Schedule, forcing, take_schedule
from vdialects.transforms.vectorize.search import remarks
from vdialects.transforms.vectorize.search.buffers import buffered, may_use_dots
from vdialects.transforms.vectorize.search.dispatch import best_dispatch, scenarios, typical
from vdialects.transforms.vectorize.search.loops import is_settled
from vdialects.transforms.vectorize.search.planner import Planner
from vdialects.transforms.vectorize.search.shapes import blocked, order_of, scattered, shapes, tiled
from vdialects.transforms.vectorize.search.versions import Plans, Version

_MOST_LOOPS, _MOST_OPS = 8, 600
_LEAST_GAIN = 0.05
"""How much faster a version must typically be than the nest as written."""
_PRICE_OF_BLOCKS = 0.15
"""And how much more one with blocks of vectors, which take about three times the code."""
_CLEAR_GAIN = 0.7
"""At this part of the time, no blocking of the nest as written is tried."""
_CHECK_OPS = 6
"""What an innermost loop spends on one overlap check of its own."""


def replace_nests(function: Operation, planner: Planner) -> None:
    """Leaves the innermost loops that it does not plan as they are."""
    pending = children_of(function)
    while pending:
        if not is_innermost(loop := pending.pop(0)):
            wish = None if SCALAR in loop.attributes else take_schedule(loop)
            with planner.scope():
                pending[:0] = _replace(loop, planner, wish)
    for loop in loops_in(function):
        loop.attributes.pop(ORIGIN, None)


def _replace(loop: vloop.LoopBase, planner: Planner, wish: Schedule | None) -> list[vloop.LoopBase]:
    """Gives the loops to go on with."""
    if not (wish or _is_a_nest(loop)) or not isinstance(loop, vloop.ForOp | vloop.LoopOp):
        return children_of(loop)
    if not wish and _is_affine_only_inside(loop):
        return children_of(loop)
    if not wish and planner.for_speed and (pieces := _split(loop, planner)):
        return pieces
    if not is_plain(loop):
        from vdialects.transforms.vectorize.search.exits import replace_general

        general = as_general(loop) if isinstance(loop, vloop.ForOp) else loop
        counted = replace_general(general, planner, wish, _Search(general, planner).require_gain)
        if counted is not None:
            return _replace(counted, planner, wish)
        return [] if is_settled(general) else children_of(general)
    search = _Search(loop, planner)
    if wish:
        with forcing(loop, wish):
            check_ops(loop)
            version = Version(search.nest, wish, planner, {}, is_forced=True)
            search.weighed = [best := search.weigh(version, is_wished=True)]
    elif (best := search.best()) is None:
        if (refusal := search.refusals.get(loop)) and not search.is_vectorized_inside:
            remark(loop, f"outer loop not vectorized: {refusal}")
        return children_of(loop) if search.refusals else []
    search.put(best)
    if best.otherwise and (copy := best.version.fallback):
        with planner.scope():
            search = _Search(copy, planner)
            if other := search.attempt(best.otherwise):
                search.weighed = [other]
                search.put(other)
    return []


def _split(loop: vloop.LoopBase, planner: Planner) -> list[vloop.LoopBase]:
    """Inner loops that store down columns want another plan than those beside them."""

    def has_columns(piece: vloop.ForOp) -> bool:
        stores = (each for each in Nest(piece).accesses if each.writes and each.is_nested)
        return any(piece in e.strides and e.strides[piece].constant == e.size for e in stores)

    def takes_lanes(piece: vloop.ForOp) -> bool:
        with suppress(Refusal):
            Dependences(Nest(piece)).reorder(piece, piece, freely=False)
            return has_columns(piece)
        return False

    count = len(children_of(loop))
    if not (is_plain(loop) and count > 1 and has_columns(loop)):
        return []
    split = distribute(loop, planner.scratch, takes_lanes)
    if not split or split.assumptions or sum(len(children_of(e)) for e in split.pieces) > count:
        return []
    split.apply(loop)
    return [*split.pieces]


def _is_affine_only_inside(loop: vloop.LoopBase) -> bool:
    """As where it clips the window of a nest. That nest can then be checked and planned alone."""

    def is_affine(root: vloop.LoopBase) -> bool:
        return is_plain(root) and all(access.start for access in Nest(root).accesses)

    deep = [each for each in loops_in(loop) if not all(map(is_innermost, children_of(each)))]
    return bool(deep) and not is_affine(loop) and any(map(is_affine, deep))


def _is_a_nest(loop: vloop.LoopBase) -> bool:
    """A loop around several nests leaves each to be planned alone."""
    loops = [loop, *loops_in(loop)]
    if len(loops) > _MOST_LOOPS or sum(1 for _ in nested_ops(loop)) > _MOST_OPS:
        return False
    if any(SCALAR in each.attributes or vloop.SCHEDULE in each.attributes for each in loops):
        return False
    with suppress(Refusal):
        check_ops(loop)
        return all(sum(not is_innermost(c) for c in children_of(each)) <= 1 for each in loops)
    return False


class _Choice(NamedTuple):
    version: Version
    plan: Plan
    time: float
    """As a part of what the nest takes as it stands."""
    otherwise: Schedule | None = None
    """For the trip counts that the plan leaves, if they do not run as written."""


class _Search:
    def __init__(self, root: vloop.LoopBase, planner: Planner) -> None:
        self.nest, self.planner = Nest(root), planner
        self.refusals: dict[vloop.LoopBase, Refusal] = {}
        self.plans, self.weighed = Plans(), list[_Choice]()
        mark_origins(self.nest.loops)

    @cached_property
    def checks_per_row(self) -> int:
        """Two pointers that move alike are the same distance apart in every row."""
        nest, found = self.nest, Dependences(self.nest)
        accesses = nest.accesses_in(nest.spine[-1]) if is_plain(nest.root) else []
        with suppress(Refusal):
            if any(each.strides != accesses[0].strides for each in accesses):
                found.separate()
                return sum(isinstance(each, Apart) for each in found.assumptions)
        return 0

    @cached_property
    def has_dots(self) -> bool:
        return is_plain(self.nest.root) and may_use_dots(self.nest, self.planner.target.vectors)

    @cached_property
    def cost(self) -> Cost:
        """That of the nest as it stands."""
        core = self.planner.target.core

        def planned(loop: vloop.LoopBase) -> Cost | None:
            if not is_innermost(loop):
                return None
            plan = self.alone(loop)
            checks = plan.has_vectors * self.checks_per_row * _CHECK_OPS / core.issue_width
            return lambda trips: plan.cost(trips) + checks

        return cost_of(self.nest.root, core, planned)

    def alone(self, loop: vloop.LoopBase) -> Plan:
        """What an innermost loop would get. It is only good for its cost."""
        if (key := (self.nest.loops.index(loop), frozenset[int]())) not in self.plans:
            with self.planner.scope():
                self.plans[key] = self.planner.best(loop)
        return self.plans[key]

    @property
    def is_vectorized_inside(self) -> bool:
        return self.alone(self.nest.spine[-1]).has_vectors

    def is_forced(self, plan: Plan) -> bool:
        return self.planner.always and plan.has_vectors and not self.is_vectorized_inside

    def require_gain(self, loop: vloop.LoopBase, plan: Plan) -> None:
        cases = scenarios((loop, self.nest.spine[-1]))
        new, old = typical(plan.cost, cases), typical(self.cost, cases)
        if new >= old * (1 - _LEAST_GAIN) and not self.is_forced(plan):
            raise Refusal(Reason.SCALAR_IS_CHEAPER, loop, scalar=old, vector=new)

    def put(self, choice: _Choice) -> None:
        written = replace(self.alone(self.nest.spine[-1]), cost=self.cost)
        rivals = [(choice if e.version is choice.version else e).plan for e in self.weighed]
        has_other = choice.otherwise is not None
        remarks.nest_planned(self.nest, choice.plan, choice.time, written, rivals, has_other)
        choice.plan.emit()

    def axes(self, version: Version) -> tuple[vloop.LoopBase, vloop.LoopBase]:
        vector, order = version.vector, order_of(self.nest, version.schedule)
        return vector, next(each for each in reversed(order) if each is not vector)

    def weigh(self, version: Version, is_wished: bool = False) -> _Choice:
        plan, axes = version.plan(), self.axes(version)
        if is_wished or not self.planner.for_speed or self.is_forced(plan):
            new, old = (typical(cost, scenarios(axes)) for cost in (plan.cost, self.cost))
            return _Choice(version, plan, new / old)
        keeps_old = bool(version.assumptions)
        time, tests = best_dispatch(self.nest, axes, plan.cost, self.cost, keeps_old)
        return _Choice(version, version.plan(tests) if tests.tests else plan, time)

    def attempt(self, schedule: Schedule, unjammed: Plans | None = None) -> _Choice | None:
        try:
            return self.weigh(Version(self.nest, schedule, self.planner, unjammed or {}, False))
        except Refusal as refusal:
            if unjammed is None:
                self.refusals.setdefault(self.nest.loops[schedule.loop], refusal)
            return None

    def choices(self) -> Iterator[_Choice]:
        """Those for the first loop that can have the lanes, and for the innermost one."""
        nest, planner, found = self.nest, self.planner, list[_Choice]()
        along_rows = scattered(nest, nest.spine[-1])
        for schedule in shapes(nest, planner.for_speed and planner.target.core.row_cycles > 0):
            if found and schedule.loop != found[0].plan.schedule.loop:
                break
            # A row in each lane is no match for dot products along the rows.
            if self.has_dots and scattered(nest, nest.loops[schedule.loop]) > along_rows == 0:
                continue
            found += filter(None, [self.attempt(schedule)])
        yield from found
        if not planner.for_speed:
            return
        starts = [(each.version.schedule, each.version.plans) for each in found]
        # The innermost loop in its present place may still catch up.
        if not any(map(self.is_clearly_ahead, found)):
            if with_buffers := self.with_buffers():
                yield with_buffers
            if not (with_buffers and with_buffers.time < _CLEAR_GAIN):
                plain = Schedule(loop=nest.loops.index(nest.spine[-1]))
                hoisted = self.attempt(plain) if self.checks_per_row else None
                yield from filter(None, [hoisted])
                starts.append((plain, hoisted.version.plans if hoisted else self.plans))
        yield from filter(None, (self.in_blocks(*start) for start in starts))
        blocks = tiled(nest, planner.target)
        yield from filter(None, (self.attempt(e, self.plans) for e in blocks if self.has_dots))

    def is_clearly_ahead(self, choice: _Choice) -> bool:
        """Never of dot products, which fill more lanes than their sums do."""
        is_dense = not scattered(self.nest, choice.version.vector)
        return choice.time < _CLEAR_GAIN and is_dense and not self.has_dots

    def in_blocks(self, schedule: Schedule, plans: Plans) -> _Choice | None:
        attempts = (
            self.attempt(e, plans) for e in blocked(self.nest, schedule, self.planner.target)
        )
        return next(filter(None, attempts), None)

    def with_buffers(self) -> _Choice | None:
        for schedule in buffered(self.nest, self.planner.target.vectors):
            packs = any(isinstance(step, Pack) for step in schedule.steps)
            plans = Plans() if packs else self.plans
            if self.nest.spine[-1].carried:
                schedule = next(blocked(self.nest, schedule, self.planner.target), schedule)
            if found := self.attempt(schedule, plans):
                return found
        return None

    def before(self, first: _Choice, second: _Choice) -> _Choice:
        """The first for the trip counts that suit it, as few taps do, and else the second."""
        version, costs = first.version, (first.plan.cost, second.plan.cost)
        time, tests = best_dispatch(self.nest, self.axes(version), *costs, keeps_old=False)
        if not tests.tests or time > 1 - _PRICE_OF_BLOCKS:
            return second
        return _Choice(version, version.plan(tests), time * second.time, second.version.schedule)

    def best(self) -> _Choice | None:
        def time(choice: _Choice) -> float:
            is_jammed = any(isinstance(step, Jam) for step in choice.plan.schedule.steps)
            return choice.time * (1 + _PRICE_OF_BLOCKS * (is_jammed and choice.plan.has_vectors))

        choices = self.weighed = list(self.choices())
        forced = [choice for choice in choices if self.is_forced(choice.plan)]
        gaining = [choice for choice in choices if time(choice) < 1 - _LEAST_GAIN]
        if not self.planner.for_speed and choices and self.is_vectorized_inside:
            gaining = [choice for choice in gaining if not choice.plan.assumptions]
        if self.planner.always and choices and self.is_vectorized_inside:
            gaining = [choice for choice in gaining if choice.plan.has_vectors]
        best = min(forced or gaining, key=time, default=None)
        # A dispatch by trip counts leaves the others to the nest as written, or to a rival.
        if best and not forced and any(each.is_a_choice for each in best.plan.assumptions):
            rivals = (each for each in gaining if each.version.vector is not best.version.vector)
            if rival := min(rivals, key=time, default=None):
                return min(best, self.before(best, rival), key=lambda each: each.time)
        return best
