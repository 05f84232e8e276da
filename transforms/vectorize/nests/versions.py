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
from vdialects.transforms.loops.simplify import Simplify
from vdialects.transforms.loops.surgery import SCALAR
from vdialects.transforms.rewriting.editing import replace
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize.costs import TimedPlan
from vdialects.transforms.vectorize.nests import costs
from vdialects.transforms.vectorize.nests.costs import Cost
from vdialects.transforms.vectorize.nests.interchange import Band
from vdialects.transforms.vectorize.nests.jam import unroll_and_jam
from vdialects.transforms.vectorize.nests.nest import Nest, is_plain, loop_around, loops_in
from vdialects.transforms.vectorize.nests.origins import forget_origins, origin_of
from vdialects.transforms.vectorize.nests.outer_plans import build_outer_plan, outer_plans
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


class Prices(dict[int, Priced]):
    """The plans of a nest's loops, by the number of the source's loop."""

    def add_innermost(self, loop: vloop.LoopBase, vectorizer: Vectorizer) -> Priced:
        timed, origin = vectorizer.price(loop), origin_of(loop)
        losses = costs.cache_losses(loop, vectorizer.target.core)
        priced = Priced(timed.plan, lambda t: timed.cycles(origin.trips(t)) + losses(t))
        return self.setdefault(origin.number, priced)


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
        self._outer: dict[vloop.ForOp, Plan] = {}
        self.cost = costs.cost_of(self.outline.function, vectorizer.target.core, self._plan)
        if self.number not in self.prices:
            raise Refusal("it has no work to do")

    @property
    def priced(self) -> Priced:
        return self.prices[self.number]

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
            Band(list(copies.values())).reorder([copies[e] for e in recipe.order(nest)[first:]])
        simplify()
        if recipe.jammed:
            unroll_and_jam(self._copy_of(recipe.jammed), recipe.rows)
            simplify()

    def _plan(self, loop: vloop.LoopBase) -> Cost | None:
        number = origin_of(loop).number
        is_outer = number == self.number and not is_innermost(loop)
        if not (is_outer or is_innermost(loop)):
            return None
        if self._unblocked and number in self._unblocked and _is_in_rest(loop):
            priced = self._unblocked[number]
            self._outer |= {loop: priced.plan} if is_outer else {}  # pyright: ignore
            return priced.cost
        if not is_outer:
            return self.prices.add_innermost(loop, self.vectorizer).cost
        assert isinstance(loop, vloop.ForOp) and is_plain(loop)
        best = min(
            outer_plans(loop, self.vectorizer.target, self.vectorizer.for_speed),
            key=lambda e: (
                costs.typical(e.cycles, self.cases) * (1 + _PRICE_OF_A_PART) ** len(e.plan)
            ),
        )
        self._outer[loop], self.prices[number] = best.plan, Priced(best.plan, best.cycles)
        return best.cycles

    def build(self, b: Builder) -> Sequence[SSAValue]:
        """Can be done once."""
        function = self.outline.function
        for loop, plan in self._outer.items():
            source, inside = prepared(loop, self.vectorizer.target.vectors), Builder.before(loop)
            replace(loop, build_outer_plan(inside, loop, source, plan))
        with collect_remarks():
            self.vectorizer.run(function)
        forget_origins(loops_in(function))
        for loop in loops_in(function):
            loop.attributes[SCALAR] = UnitAttr()
        return self.outline.inline(b)


def _is_in_rest(loop: vloop.LoopBase | None) -> bool:
    while loop is not None and not origin_of(loop).is_rest:
        loop = loop_around(loop)
    return loop is not None
