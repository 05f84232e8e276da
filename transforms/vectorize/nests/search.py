"""Weighs the versions of a nest against the nest as written."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from vdialects.dialects import vloop
from vdialects.transforms.analysis.accesses import is_innermost
from vdialects.transforms.vectorize.legality import INDEPENDENT
from vdialects.transforms.vectorize.nests import costs
from vdialects.transforms.vectorize.nests.conditions import Condition, Disjoint, separation
from vdialects.transforms.vectorize.nests.costs import Cost
from vdialects.transforms.vectorize.nests.dispatch import Dispatch, best_dispatch
from vdialects.transforms.vectorize.nests.independence import independence
from vdialects.transforms.vectorize.nests.nest import Nest
from vdialects.transforms.vectorize.nests.recipes import Recipe, blocked, recipes, scattered
from vdialects.transforms.vectorize.nests.versions import (
    Priced,
    Prices,
    Vectorizer,
    Version,
    price_innermost,
)
from vdialects.transforms.vectorize.refusal import Refusal

_LEAST_GAIN = 0.05
"""How much faster a version must typically be than the nest as written."""
_PRICE_OF_BLOCKS = 0.15
"""And how much more one with blocks of vectors, which take about three times the code."""
_CLEAR_GAIN = 0.7
"""At this part of the time, no blocking of the nest as written is tried."""
_CHECK_OPS = 6
"""What an innermost loop spends on one overlap check of its own."""


@dataclass(frozen=True)
class Choice:
    version: Version
    conditions: list[Condition]
    dispatch: Dispatch
    time: float
    """As a part of what the nest takes as it stands."""


class Search:
    """The loops of the nest must have their origins."""

    def __init__(self, nest: Nest, vectorizer: Vectorizer) -> None:
        self.nest, self.vectorizer = nest, vectorizer
        self.refusals: dict[vloop.LoopBase, Refusal] = {}
        self.prices, self.weighed = Prices(), list[Choice]()
        self.separation: list[Condition] | Refusal
        try:
            self.separation = separation(nest)
        except Refusal as refusal:
            self.separation = self.refusals[nest.spine[1]] = refusal

    @cached_property
    def checks_per_row(self) -> int:
        """Two pointers that move alike are the same distance apart in every row."""
        if isinstance(self.separation, Refusal):
            return 0
        places = self.nest.places_in(self.nest.spine[-1])
        move_alike = all(place.strides == places[0].strides for place in places)
        return 0 if move_alike else sum(isinstance(each, Disjoint) for each in self.separation)

    @cached_property
    def cost(self) -> Cost:
        """That of the nest as it stands."""
        core = self.vectorizer.target.core

        def planned(loop: vloop.LoopBase) -> Cost | None:
            if not is_innermost(loop):
                return None
            priced = self.price(loop)
            checks = priced.has_vectors * self.checks_per_row * _CHECK_OPS / core.issue_width
            return lambda trips: priced.cost(trips) + checks

        return costs.cost_of(self.nest.root, core, planned)

    def price(self, loop: vloop.LoopBase) -> Priced:
        key = (self.nest.loops.index(loop), frozenset[int]())
        if key not in self.prices:
            self.prices[key] = price_innermost(loop, self.vectorizer)
        return self.prices[key]

    @property
    def is_vectorized_inside(self) -> bool:
        return self.price(self.nest.spine[-1]).has_vectors

    def attempt(self, recipe: Recipe, unblocked: Prices | None = None) -> Choice | None:
        try:
            conditions, separate = self.conditions(recipe)
            version = Version(self.nest, recipe, self.vectorizer, unblocked, separate)
        except Refusal as refusal:
            if not recipe.jammed:
                self.refusals.setdefault(recipe.vector, refusal)
            return None
        time, dispatch = best_dispatch(
            self.nest, version.axes, version.cases, version.cost, self.cost, bool(conditions)
        )
        if not self.vectorizer.for_speed or self.is_forced(version):
            new, old = (costs.typical(cost, version.cases) for cost in (version.cost, self.cost))
            time, dispatch = new / old, Dispatch()
        return Choice(version, conditions, dispatch, time)

    def conditions(self, recipe: Recipe) -> tuple[list[Condition], bool]:
        """Also whether they keep the pointers apart."""
        try:
            if isinstance(self.separation, Refusal):
                raise self.separation
            return list(dict.fromkeys((*self.separation, *recipe.conditions(self.nest)))), True
        except Refusal:
            if recipe == Recipe(recipe.vector) and INDEPENDENT in recipe.vector.attributes:
                promised = independence(self.nest, recipe.vector, recipe.vector, trusted=True)
                return list(promised.conditions), False
            raise

    def is_forced(self, version: Version) -> bool:
        return (
            self.vectorizer.always and version.priced.has_vectors and not self.is_vectorized_inside
        )

    def settles_it(self, choice: Choice) -> bool:
        """Whether the innermost loop in its present place cannot catch up."""
        vector = choice.version.recipe.vector
        return choice.time < _CLEAR_GAIN and not scattered(self.nest, vector)

    def choices(self) -> Iterator[Choice]:
        """Those for the first loop that can be the vector loop, and for the innermost one."""
        target, found = self.vectorizer.target, list[Choice]()
        in_strips = self.vectorizer.for_speed and target.core.row_cycles > 0
        for recipe in recipes(self.nest, in_strips):
            if found and recipe.vector is not found[0].version.recipe.vector:
                break
            found += filter(None, [self.attempt(recipe)])
        yield from found
        if not self.vectorizer.for_speed:
            return
        plain = Recipe(self.nest.spine[-1])
        starts = [(each.version.recipe, each.version.prices) for each in found]
        if not any(map(self.settles_it, found)):
            if self.checks_per_row and (hoisted := self.attempt(plain)):
                yield hoisted
                starts.append((plain, hoisted.version.prices))
            else:
                starts.append((plain, self.prices))
        for recipe, prices in starts:
            attempts = (self.attempt(each, prices) for each in blocked(self.nest, recipe, target))
            yield from islice(filter(None, attempts), 1)

    def best(self) -> Choice | None:
        def time(choice: Choice) -> float:
            has_blocks = choice.version.recipe.jammed and choice.version.priced.has_vectors
            return choice.time * (1 + _PRICE_OF_BLOCKS * bool(has_blocks))

        choices = self.weighed = list(self.choices())
        forced = [choice for choice in choices if self.is_forced(choice.version)]
        gaining = [choice for choice in choices if time(choice) < 1 - _LEAST_GAIN]
        if not self.vectorizer.for_speed and choices and self.is_vectorized_inside:
            gaining = [choice for choice in gaining if not choice.conditions]
        if self.vectorizer.always and choices and self.is_vectorized_inside:
            gaining = [choice for choice in gaining if choice.version.priced.has_vectors]
        return min(forced or gaining, key=time, default=None)
