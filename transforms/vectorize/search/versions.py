"""A copy of a nest that has been reshaped by a schedule's steps, with a plan for each loop."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from math import inf

from xdsl.dialects.builtin import UnitAttr
from xdsl.dialects.func import ReturnOp
from xdsl.ir import Block

from vdialects.diagnostics import collect_remarks
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.quick_ops import clone
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.analysis.assumptions import Assumption
from vdialects.transforms.analysis.dependences import Dependences
from vdialects.transforms.analysis.nest import Nest, children_of, is_plain, loops_in
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.reshape.origins import origin_of
from vdialects.transforms.loops.reshape.outline import Outline
from vdialects.transforms.loops.reshape.versioning import assume_all
from vdialects.transforms.loops.simplify.simplify import Simplify
from vdialects.transforms.rewriting import editing
from vdialects.transforms.vectorize.cost.cost import Cost, cost_of
from vdialects.transforms.vectorize.facts.facts import PROVEN
from vdialects.transforms.vectorize.plan import Plan
from vdialects.transforms.vectorize.reshaping import Jam, Sink, check_steps
from vdialects.transforms.vectorize.schedule import Schedule
from vdialects.transforms.vectorize.search.loops import replace_innermost
from vdialects.transforms.vectorize.search.planner import Planner

Plans = dict[tuple[int, frozenset[int]], Plan]
"""By the number of a loop of the source, and those of the loops whose last iterations it is in."""
_ARITHMETIC_DEPTH = 10


class Version:
    """`unjammed` is that of the same schedule without its jam, which serves the last few rows."""

    def __init__(
        self, nest: Nest, schedule: Schedule, planner: Planner, unjammed: Plans, is_forced: bool
    ) -> None:
        self.nest, self.schedule, self.planner = nest, schedule, planner
        self.vector, self._unjammed = nest.loops[schedule.loop], unjammed
        self._is_forced, is_separate, copy = is_forced, self._require(), clone(nest.root, {})
        block = Block([copy, ReturnOp(*copy.results)])
        self.outline = Outline(block, lambda _: is_separate, _ARITHMETIC_DEPTH)
        for step in schedule.steps:
            step.apply(nest, self._copy_of)
            Simplify().run(self.outline.function, planner.target)
        if not schedule.steps:
            Simplify().run(self.outline.function, planner.target)
        self.plans = Plans()
        self.fallback: vloop.LoopBase | None = None
        """Once it is in place, the copy of the nest that runs where its assumptions fail."""
        self._chosen: list[tuple[vloop.LoopBase, Plan, bool]] = []
        self.cost = cost_of(self.outline.function, planner.target.core, self._plan)
        if (schedule.loop, frozenset()) not in self.plans:
            raise Refusal(Reason.NO_WORK, self.vector)

    def _require(self) -> bool:
        """Finds its assumptions, and tells whether they keep the pointers apart."""
        nest, steps, found = self.nest, self.schedule.steps, Dependences(self.nest)
        self.assumptions: Sequence[Assumption] = ()
        sinks = any(isinstance(step, Sink) for step in steps)
        self._is_proven = sinks or (bool(steps) and not is_innermost(self.vector))
        try:
            found.separate()
        except Refusal:
            if steps:
                raise
            return False
        check_steps(nest, steps, self.vector)
        for step in steps:
            step.require(found, self.vector)
        if self._is_proven:
            found.reorder(self.vector, self.vector, freely=bool(self._jammed))
            # Nothing will look at the dependences between the rows of a block again.
            for number in self._jammed:
                found.reorder(nest.loops[number], nest.loops[number])
        self.assumptions = list(found.assumptions)
        return True

    @property
    def _jammed(self) -> set[int]:
        return {n for step in self.schedule.steps if isinstance(step, Jam) for n in step.loops}

    def _copy_of(self, loop: vloop.LoopBase) -> vloop.ForOp:
        for copy in loops_in(self.outline.function):
            if is_plain(copy) and origin_of(copy) == origin_of(loop):
                return copy
        raise Refusal(Reason.NOT_RECTANGULAR, loop)

    def _plan(self, loop: vloop.LoopBase) -> Cost | None:
        number, wish = origin_of(loop).number, self.schedule
        around = (origin_of(e) for e in loops_in(self.outline.function) if e.is_ancestor(loop))
        rests = frozenset(origin.number for origin in around if origin.is_rest)
        has_lanes = number == wish.loop
        if origin_of(loop).is_aside:
            return self._plan_aside(loop) if is_innermost(loop) else None
        if not (has_lanes or is_innermost(loop)):
            return None
        if has_lanes and self._is_proven:
            loop.attributes[PROVEN] = UnitAttr()
        key = (number, rests - self._jammed)
        if is_borrowed := bool(self._jammed) and self._jammed <= rests and key in self._unjammed:
            plan = self._unjammed[key]
        elif is_innermost(loop) and not (has_lanes and self._is_forced):
            plan = self.planner.best(loop)
        elif is_plain(loop):
            # Several rows need more registers, so no more vectors fit than did for one.
            single = self._unjammed.get(key)
            widest = single.schedule.parts[0].window.minimum if single else inf
            plan = self.planner.forced(loop, wish, widest)
        else:
            raise Refusal(Reason.NOT_RECTANGULAR, loop)
        self.plans.setdefault(key, plan)
        if plan.has_vectors or (self._is_forced and has_lanes):
            self._chosen.append((loop, plan, is_borrowed))
        return plan.cost

    def _plan_aside(self, loop: vloop.LoopBase) -> Cost:
        """What was split off from its own iterations gains nothing unless it takes lanes."""
        if is_stage := not is_innermost(self.nest.loops[origin_of(loop).number]):
            loop.attributes[PROVEN] = UnitAttr()  # A split needs iterations that run side by side.
        plan = self.planner.best(loop)
        if plan.has_vectors:
            self._chosen.append((loop, plan, False))
        elif is_stage and not self._is_forced:
            raise Refusal(Reason.NO_WORK, loop)
        return plan.cost

    def plan(self, *more: Assumption) -> Plan:
        own, assumed = self.plans[self.schedule.loop, frozenset()], [*more, *self.assumptions]
        schedule = replace(own.schedule, steps=self.schedule.steps, loop=self.schedule.loop)
        listed, emit = [*assumed, *own.assumptions], lambda: self._emit(assumed)
        return replace(own, schedule=schedule, cost=self.cost, emit=emit, assumptions=listed)

    def _emit(self, assumed: Sequence[Assumption]) -> None:
        function, root = self.outline.function, self.nest.root
        with nullcontext() if self.planner.shows_steps else collect_remarks():
            # A plan names values from before its loop, so those must still be in place.
            for loop, plan, is_borrowed in reversed(self._chosen):
                if not is_borrowed:
                    plan.emit()
                elif isinstance(loop, vloop.ForOp) and not plan.repeat(loop):
                    with suppress(Refusal):
                        self.planner.vectors(loop, plan.schedule).emit()
            replace_innermost(function, self.planner)
        for loop in children_of(function):
            surgery.keep_scalar(loop)
        for loop in loops_in(function):
            loop.attributes.pop(PROVEN, None)
        if assumed:
            self.fallback = assume_all(root, assumed)
        editing.replace(root, self.outline.inline(Builder.before(root)))
