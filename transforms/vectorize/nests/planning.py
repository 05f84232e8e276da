"""Chooses between a nest as it stands, with plans for its innermost loops, and its versions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from xdsl.dialects.func import FuncOp

from vdialects.diagnostics import LoopDecision, location_of, remark, wants_details
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import has_unknown_effects, is_innermost
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.editing import move_before, nested_ops, replace
from vdialects.transforms.vectorize.legality import INDEPENDENT
from vdialects.transforms.vectorize.nests import costs
from vdialects.transforms.vectorize.nests.conditions import Condition, Disjoint, separation
from vdialects.transforms.vectorize.nests.costs import Cost
from vdialects.transforms.vectorize.nests.dispatch import Dispatch, best_dispatch
from vdialects.transforms.vectorize.nests.fission import split_nest
from vdialects.transforms.vectorize.nests.independence import independence
from vdialects.transforms.vectorize.nests.nest import Nest, children_of, is_plain, loops_in
from vdialects.transforms.vectorize.nests.origins import Origin, forget_origins
from vdialects.transforms.vectorize.nests.recipes import Recipe, blocked, recipes, scattered
from vdialects.transforms.vectorize.nests.versions import (
    Priced,
    Prices,
    Vectorizer,
    Version,
    price_innermost,
)
from vdialects.transforms.vectorize.plans import describe
from vdialects.transforms.vectorize.refusal import Refusal

_LEAST_GAIN = 0.05
"""How much faster a version must typically be than a simpler one."""
_PRICE_OF_BLOCKS = 0.15
"""And one with blocks of rows, which takes about three times the code."""
_CLEAR_GAIN = 0.7
_MOST_LOOPS, _MOST_OPS = 8, 600
_CHECK_OPS = 6
"""What an innermost loop spends on one overlap check of its own."""


def plan_nests(function: FuncOp, vectorizer: Vectorizer) -> None:
    """Leaves the innermost loops that it does not plan as they are."""
    pending = children_of(None, function)
    while pending:
        loop = pending.pop(0)
        if is_innermost(loop):
            continue
        if isinstance(loop, vloop.ForOp) and _is_a_nest(loop):
            nest = Nest(loop, vectorizer.target.pointer.as_integer)
            if pieces := vectorizer.for_speed and split_nest(nest):
                pending[:0] = pieces
                continue
            if _plan(nest, vectorizer):
                continue
        pending[:0] = children_of(loop, loop)


def _is_a_nest(loop: vloop.ForOp) -> bool:
    """A loop around several nests leaves each to be planned alone."""
    ops, loops = list(nested_ops(loop)), [loop, *loops_in(loop)]
    is_small = len(ops) <= _MOST_OPS and len(loops) <= _MOST_LOOPS
    if not (is_plain(loop) and is_small) or has_unknown_effects(loop):
        return False
    values = (value for op in ops for value in (*op.operands, *op.results))
    return (
        all(isinstance(each, vloop.ForOp | vloop.LoopOp) for each in loops)
        and not any(surgery.SCALAR in each.attributes for each in loops)
        and not any(kind_of(value).is_vector for value in values)
        and all(sum(not is_innermost(c) for c in children_of(e, e)) <= 1 for e in loops)
    )


def _plan(nest: Nest, vectorizer: Vectorizer) -> bool:
    """False if a nest further in may have a plan that this one lacks."""
    root = nest.root
    for number, loop in enumerate(nest.loops):
        Origin(number).mark(loop)
    search = _Search(nest, vectorizer)
    best, refusal = search.best(), search.refusals.get(root)
    if best is None and refusal and not search.is_vectorized_inside:
        remark(root, f"outer loop not vectorized: {refusal}")
    forget_origins(nest.loops)
    if best is not None:
        _report(best)
        _emit(nest, best)
    return best is not None or not search.refusals


@dataclass(frozen=True)
class _Choice:
    version: Version
    conditions: list[Condition]
    dispatch: Dispatch
    time: float
    """As a part of what the nest takes as it stands."""


class _Search:
    def __init__(self, nest: Nest, vectorizer: Vectorizer) -> None:
        self.nest, self.vectorizer = nest, vectorizer
        self.refusals: dict[vloop.LoopBase, Refusal] = {}
        self.prices = Prices()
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

    def attempt(self, recipe: Recipe, unblocked: Prices | None = None) -> _Choice | None:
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
            time = costs.typical(version.cost, version.cases) / costs.typical(
                self.cost, version.cases
            )
            dispatch = Dispatch()
        return _Choice(version, conditions, dispatch, time)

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

    def settles_it(self, choice: _Choice) -> bool:
        """Whether the innermost loop in its present place cannot catch up."""
        vector = choice.version.recipe.vector
        return choice.time < _CLEAR_GAIN and not scattered(self.nest, vector)

    def choices(self) -> Iterator[_Choice]:
        """Those for the first loop that can be the vector loop, and for the innermost one."""
        found: list[_Choice] = []
        for recipe in recipes(self.nest, self.vectorizer.target):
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
            attempts = (
                self.attempt(each, prices)
                for each in blocked(self.nest, recipe, self.vectorizer.target)
            )
            with suppress(StopIteration):
                yield next(filter(None, attempts))

    def best(self) -> _Choice | None:
        def time(choice: _Choice) -> float:
            return choice.time * (1 + _PRICE_OF_BLOCKS * bool(choice.version.recipe.jammed))

        choices = list(self.choices())
        forced = [choice for choice in choices if self.is_forced(choice.version)]
        gaining = [choice for choice in choices if time(choice) < 1 - _LEAST_GAIN]
        if self.vectorizer.always and choices and self.is_vectorized_inside:
            gaining = [choice for choice in gaining if choice.version.priced.has_vectors]
        return min(forced or gaining, key=time, default=None)


def _name(loop: vloop.LoopBase) -> str:
    where = location_of(loop)
    return f"the loop at line {where.line}" if where else "another loop"


def _report(choice: _Choice) -> None:
    recipe, priced = choice.version.recipe, choice.version.priced
    notes = [describe(priced.plan)]
    if recipe.sunk == (recipe.vector,):
        notes.append("moved innermost")
    elif recipe.strip:
        notes.append(
            f"with {recipe.strip} iterations of {_name(recipe.sunk[0])} unrolled inside it"
        )
    elif recipe.sunk:
        notes.append(f"with {' and '.join(dict.fromkeys(map(_name, recipe.sunk)))} moved inside it")
    if recipe.jammed:
        notes.append(f"for {recipe.rows} iterations of {_name(recipe.jammed)} at a time")
    if choice.conditions:
        notes.append(f"behind {len(choice.conditions)} run-time checks before the nest")
    if choice.dispatch.tests:
        notes.append(f"if {choice.dispatch}")
    if choice.conditions or choice.dispatch.tests:
        notes.append("else as written")
    what = "loop" if is_innermost(recipe.vector) else "outer loop"
    verb = "vectorized" if priced.has_vectors else "not vectorized, but reshaped"
    gain = f"{1 / choice.time:.1f} times as fast as with the innermost loop alone, modelled"
    decision = LoopDecision(priced.has_vectors, (), ()) if wants_details() else None
    remark(recipe.vector, f"{what} {verb}: {', '.join(notes)} ({gain})", decision)


def _emit(nest: Nest, choice: _Choice) -> None:
    root, b = nest.root, Builder.before(nest.root)
    tests = [*choice.dispatch.build(b), *(condition.holds(b) for condition in choice.conditions)]
    if not tests:
        replace(root, choice.version.build(b))
        return
    both = surgery.build_if(
        b, all_of(b, tests), lambda: choice.version.build(b), lambda: (), root.results
    )
    for old, new in zip(root.results, both.results):
        old.replace_all_uses_with(new)
    end = vloop.yield_of(both.arms[1])
    move_before(root, end)
    end.operands = root.results
