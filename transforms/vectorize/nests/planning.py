"""Finds the nests of a function, and puts the best version of each in its place."""

from __future__ import annotations

import math

from xdsl.dialects.func import FuncOp

from vdialects.diagnostics import LoopDecision, PlanCost, remark, wants_details
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import has_unknown_effects, is_innermost
from vdialects.transforms.analysis.overlap import all_of
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.editing import move_before, nested_ops, replace
from vdialects.transforms.vectorize.decisions import part_of
from vdialects.transforms.vectorize.nests import costs
from vdialects.transforms.vectorize.nests.costs import Cost
from vdialects.transforms.vectorize.nests.fission import split_nest
from vdialects.transforms.vectorize.nests.nest import Nest, children_of, is_plain, loops_in, name_of
from vdialects.transforms.vectorize.nests.origins import Origin, forget_origins
from vdialects.transforms.vectorize.nests.search import Choice, Search
from vdialects.transforms.vectorize.nests.versions import (
    Vectorizer,
)
from vdialects.transforms.vectorize.plans import Plan, describe

_MOST_LOOPS, _MOST_OPS = 8, 600
_LENGTHS = (5, 23, 200)
"""The trip counts at which `vdc explain` shows a plan's cycles."""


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
    search = Search(nest, vectorizer)
    best, refusal = search.best(), search.refusals.get(root)
    if best is None and refusal and not search.is_vectorized_inside:
        remark(root, f"outer loop not vectorized: {refusal}")
    plans = _plan_costs(search, best) if best and wants_details() else ()
    forget_origins(nest.loops)
    if best is not None:
        _report(best, plans)
        _emit(nest, best)
    return best is not None or not search.refusals


def _plan_costs(search: Search, best: Choice) -> tuple[PlanCost, ...]:
    """With every loop of unknown length at the same trip count."""
    nest = search.nest

    def row(description: str, plan: Plan, cost: Cost, chosen: bool) -> PlanCost:
        cycles = tuple((n, cost(costs.all_at(nest.loops, n))) for n in _LENGTHS)
        longest = costs.all_at(nest.loops, _LENGTHS[-1])
        iterations = math.prod(longest[nest.loops.index(loop)] for loop in nest.spine)
        parts = tuple(part_of(part, None) for part in plan)
        return PlanCost(
            description, parts, cycles[-1][1] / max(iterations, 1), cycles, None, chosen
        )

    inner = search.price(nest.spine[-1]).plan
    rows = [row(f"the innermost loop alone: {describe(inner)}", inner, search.cost, False)]
    for choice in search.weighed:
        version = choice.version
        text = f"across {name_of(version.recipe.vector)}, {', '.join(_notes(choice))}"
        rows.append(row(text, version.priced.plan, version.cost, choice is best))
    return tuple(rows)


def _notes(choice: Choice) -> list[str]:
    recipe, priced = choice.version.recipe, choice.version.priced
    notes = [describe(priced.plan)]
    if recipe.sunk == (recipe.vector,):
        notes.append("moved innermost")
    elif recipe.strip:
        notes.append(
            f"with {recipe.strip} iterations of {name_of(recipe.sunk[0])} unrolled inside it"
        )
    elif recipe.sunk:
        names = " and ".join(dict.fromkeys(map(name_of, recipe.sunk)))
        notes.append(f"with {names} moved inside it")
    if recipe.jammed:
        notes.append(f"for {recipe.rows} iterations of {name_of(recipe.jammed)} at a time")
    if choice.conditions:
        notes.append(f"behind {len(choice.conditions)} run-time checks before the nest")
    if choice.dispatch.tests:
        notes.append(f"if {choice.dispatch}")
    if choice.conditions or choice.dispatch.tests:
        notes.append("else as written")
    return notes


def _report(choice: Choice, plans: tuple[PlanCost, ...]) -> None:
    recipe, priced, notes = choice.version.recipe, choice.version.priced, _notes(choice)
    what = "loop" if is_innermost(recipe.vector) else "outer loop"
    verb = "vectorized" if priced.has_vectors else "not vectorized, but reshaped"
    gain = f"{1 / choice.time:.1f} times as fast as with the innermost loop alone, modelled"
    tests = filter(None, map(str, (*choice.conditions, choice.dispatch)))
    decision = LoopDecision(True, plans, checks=tuple(dict.fromkeys(tests)))
    message = f"{what} {verb}: {', '.join(notes)} ({gain})"
    remark(recipe.vector, message, decision if priced.has_vectors else None)


def _emit(nest: Nest, choice: Choice) -> None:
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
