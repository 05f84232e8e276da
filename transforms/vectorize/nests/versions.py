"""A copy of a nest that has been reshaped by a recipe, with a plan for each of its loops."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.dialects.builtin import UnitAttr
from xdsl.dialects.func import FuncOp
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import collect_remarks
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.loops.simplify.simplify import Simplify
from vdialects.transforms.loops.surgery import SCALAR
from vdialects.transforms.rewriting.editing import replace
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize.costs import TimedPlan
from vdialects.transforms.vectorize.nests import costs
from vdialects.transforms.vectorize.nests.costs import Cost
from vdialects.transforms.vectorize.nests.interchange import Band
from vdialects.transforms.vectorize.nests.jam import unroll_and_jam
from vdialects.transforms.vectorize.nests.nest import Nest, loop_around, loops_in
from vdialects.transforms.vectorize.nests.origins import forget_origins, origin_of
from vdialects.transforms.vectorize.nests.outer_plans import (
    OuterPlan,
    build_outer_plan,
    outer_plans,
)
from vdialects.transforms.vectorize.nests.outline import Outline
from vdialects.transforms.vectorize.nests.preparation import prepared
from vdialects.transforms.vectorize.nests.recipes import Recipe
from vdialects.transforms.vectorize.plans import Plan
from vdialects.transforms.vectorize.refusal import Refusal

_PRICE_OF_A_PART = 0.04
"""A plan with one more loop must be this much faster."""


@dataclass(frozen=True)
class Vectorizer:
    """The options, and the vectorizer of innermost loops."""

    target: Target
    for_speed: bool
    always: bool
    price: Callable[[vloop.LoopBase], TimedPlan]
    """The plan that an innermost loop would get."""
    run: Callable[[FuncOp], None]


class Priced(NamedTuple):
    plan: Plan
    cost: Cost

    @property
    def has_vectors(self) -> bool:
        return self.plan[0].lanes is not None


Prices = dict[tuple[int, frozenset[int]], Priced]
"""By the number of a loop of the source, and those of the loops whose last iterations it is in."""


def price_innermost(loop: vloop.LoopBase, vectorizer: Vectorizer) -> Priced:
    timed, origin = vectorizer.price(loop), origin_of(loop)
    losses = costs.cache_losses(loop, vectorizer.target.core)
    return Priced(timed.plan, lambda trips: timed.cycles(origin.trips(trips)) + losses(trips))


class Version:
    """`unblocked` is that of the same recipe without a jam, whose plans serve the last few rows."""

    def __init__(
        self,
        nest: Nest,
        recipe: Recipe,
        vectorizer: Vectorizer,
        unblocked: Prices | None = None,
        separate: bool = True,
    ) -> None:
        self.recipe, self.vectorizer = recipe, vectorizer
        self.number = origin_of(recipe.vector).number
        other = next(loop for loop in reversed(recipe.order(nest)) if loop is not recipe.vector)
        self.axes = (recipe.vector, other)
        """The loops whose trip counts decide whether it pays."""
        self.cases = costs.scenarios(nest.loops, (origin_of(e).number for e in self.axes))
        self.outline = Outline(nest.root, separate)
        self._reshape(nest)
        self.prices, self._unblocked = Prices(), unblocked
        self._outer: list[tuple[vloop.LoopBase, Plan]] = []
        self.cost = costs.cost_of(self.outline.function, vectorizer.target.core, self._plan)
        if (priced := self.prices.get((self.number, frozenset()))) is None:
            raise Refusal("it has no work to do")
        self.priced = priced

    def _copy_of(self, loop: Operation) -> vloop.ForOp:
        for copy in loops_in(self.outline.function):
            if isinstance(copy, vloop.ForOp) and origin_of(copy) == origin_of(loop):
                return copy
        raise Refusal("it has no work to do")

    def _reshape(self, nest: Nest) -> None:
        def simplify() -> None:
            Simplify().run(self.outline.function, self.vectorizer.target)

        recipe = self.recipe
        if recipe.sunk:
            first = nest.spine.index(recipe.sunk[0])
            copies = {loop: self._copy_of(loop) for loop in nest.spine[first:]}
            order = [copies[loop] for loop in recipe.order(nest)[first:]]
            Band(list(copies.values())).reorder(order, recipe.strip)
        simplify()
        if recipe.jammed:
            unroll_and_jam(self._copy_of(recipe.jammed), recipe.rows)
            simplify()

    def _plan(self, loop: vloop.LoopBase) -> Cost | None:
        """The vector loop of a strip has none inside, but still gets the plans of an outer loop."""
        number, rests = origin_of(loop).number, _rests_around(loop)
        is_outer = number == self.number and (bool(self.recipe.strip) or not is_innermost(loop))
        if not (is_outer or is_innermost(loop)):
            return None
        jammed = {origin_of(self.recipe.jammed).number} if self.recipe.jammed else set[int]()
        key = (number, rests - jammed)
        if self._unblocked and rests & jammed and key in self._unblocked:
            priced = self._unblocked[key]
        else:
            priced = self._plan_outer(loop) if is_outer else price_innermost(loop, self.vectorizer)
            self.prices.setdefault(key, priced)
        if is_outer:
            self._outer.append((loop, priced.plan))
        return priced.cost

    def _plan_outer(self, loop: vloop.LoopBase) -> Priced:
        def time(each: OuterPlan) -> float:
            return costs.typical(each.cycles, self.cases) * (1 + _PRICE_OF_A_PART) ** len(each.plan)

        assert isinstance(loop, vloop.ForOp)
        best = min(outer_plans(loop, self.vectorizer.target, self.vectorizer.for_speed), key=time)
        return Priced(best.plan, best.cycles)

    def build(self, b: Builder) -> Sequence[SSAValue]:
        """Can be done once."""
        function = self.outline.function
        for loop, plan in self._outer:
            assert isinstance(loop, vloop.ForOp)
            source, inside = prepared(loop, self.vectorizer.target.vectors), Builder.before(loop)
            replace(loop, build_outer_plan(inside, loop, source, plan))
        with collect_remarks():
            self.vectorizer.run(function)
        forget_origins(loops_in(function))
        for loop in loops_in(function):
            loop.attributes[SCALAR] = UnitAttr()
        return self.outline.inline(b)


def _rests_around(loop: vloop.LoopBase | None) -> frozenset[int]:
    if loop is None:
        return frozenset()
    origin = origin_of(loop)
    return _rests_around(loop_around(loop)) | ({origin.number} if origin.is_rest else set[int]())
