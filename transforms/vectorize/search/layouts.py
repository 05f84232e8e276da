"""Chooses between the interleaved, the compound and the partial layout of a loop's records."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.fields import RECORD_SIZES
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.analysis.slp.nodes import Apply, Node, Swizzled
from vdialects.transforms.rewriting.editing import vector_ops
from vdialects.transforms.vectorize.carried.reduction import Reduction
from vdialects.transforms.vectorize.cost.cost import TimedParts, score_of
from vdialects.transforms.vectorize.facts.facts import Approach
from vdialects.transforms.vectorize.schedule import RECORD_LAYOUTS, Part
from vdialects.transforms.vectorize.search.parts import PartSearch
from vdialects.transforms.vectorize.slp.packing import Packing
from vdialects.transforms.vectorize.slp.plan_graph import PlanGraph
from vdialects.transforms.vectorize.steps.form import Form

SearchOf = Callable[[Approach], PartSearch]


def _packed_searches(search_of: SearchOf, plain: Approach) -> Iterator[tuple[str, PartSearch]]:
    """One for each layout that keeps fields together and is worth timing."""
    with suppress(Refusal):
        grouped = search_of(replace(plain, vectors=replace(plain.vectors, dots=()), groups=True))
        for packing in _packings(grouped.form):
            with suppress(Refusal):
                form = replace(grouped.form, packing=packing)
                yield packing.name, PartSearch(grouped.loop, form, grouped.unroll)


def choose_layout(
    loop: vloop.ForOp, search_of: SearchOf, approaches: Sequence[Approach], forced: str | None
) -> tuple[PartSearch, str | None] | None:
    """Also what each would cost. None if the fields cannot be kept together."""
    searches = dict(_packed_searches(search_of, approaches[0]))
    if forced in searches:
        return searches[forced], None
    if forced:
        raise Refusal(Reason.BAD_SCHEDULE, loop, problem=f"it has no {forced} layout")
    costs = {name: cost for name, each in searches.items() if (cost := steady_cost(each))}
    for approach in approaches if costs else ():
        with suppress(Refusal):
            if cost := steady_cost(search := search_of(approach)):
                costs["interleaved"], searches["interleaved"] = cost, search
                break
    if not costs:
        return None
    name = min(costs, key=costs.__getitem__)
    listed = (f"{n} {costs[n]:.2f}" if n in costs else f"{n} none" for n in RECORD_LAYOUTS)
    return searches[name], f"{name} layout: {', '.join(listed)}"


def steady_cost(search: PartSearch) -> float | None:
    """Cycles an iteration with their share of the set-up, from one loop rather than every plan."""
    form, trial, vectors, unroll = search.form, search.trial, search.target.vectors, search.unroll
    fields, factors = form.packing.fields if form.packing else 1, list[int | None]()
    if vectors.has_groups or not (unroll or vectors.prefers_whole):
        # Register groups take the place of unrolling. Masks would burden a value in pieces.
        factors = [1 if form.packing and fields == 1 and unroll else None]
    else:
        # Fewer records fit a compound vector. Unrolling spreads the loop's overhead as thin again.
        gains = unroll and not any(each.holds_up for each in form.facts.carried)
        most = max(search.core.vector_unrolling) if gains else 1
        factors += (n for n in (4, 2, 1) if n <= most and (n <= fields or form.has_accumulators))
    cheapest, fits = None, False
    for lanes in (*trial.full[:2][::-1], *trial.partial):
        for timed in filter(None, (search.lower(Part(lanes, factor)) for factor in factors)):
            each, once = TimedParts((timed,)).per_element, timed.timing.once
            whole = score_of(lambda n, each=each, once=once: once + each * n, search.trips)
            cheapest = min(cheapest or whole, whole)
            if fits := not timed.timing.spills:
                break
        if fits or (cheapest and lanes not in trial.full[1:]):
            break
    return cheapest and cheapest / max(score_of(float, search.trips), 1)


def _packings(form: Form) -> Iterator[Packing]:
    """What one interleaved loop shows about the layouts that are worth timing."""
    vectors = form.target.vectors
    loop = form.at(vectors.lanes[0]).loop
    widest = max((op.kind.bits for op in vector_ops(loop)), default=8)
    most_lanes = min(vectors.group_bits // widest, vectors.lanes[-1].minimum)
    reductions = {e.position: e for e in form.facts.carried if isinstance(e, Reduction)}

    def packing(name: str, plan: PlanGraph) -> Packing:
        sizes = {len(node.members) for node in plan.nodes}
        fits = plan.is_compound and len(sizes) == 1 and max(sizes) <= most_lanes
        fields = max(sizes) if fits and max(sizes) in RECORD_SIZES else 1
        groups = tuple(root.positions for root in plan.reductions)
        fewest = max(fields, *map(_lanes_needed, plan.nodes))
        blends = plan.graph.scope.blends
        return Packing(name, vectors, reductions, blends, most_lanes, groups, fields, fewest)

    graphs = (PlanGraph(loop, reductions, blends, most_lanes) for blends in (False, True))
    # A node costs an op for each field, so a graph that outgrows the loop cannot win.
    plans = [plan for plan in graphs if 0 < len(plan.nodes) <= 2 * len(plan.ops)]
    for name in ("compound", "partial"):
        if found := next((p for p in plans if p.is_compound == (name == "compound")), None):
            yield packing(name, found)


def _lanes_needed(node: Node) -> int:
    if isinstance(node, Swizzled):
        return len(node.order)
    return 2 if isinstance(node, Apply) and node.opcode in o.FIELD_OPS else 1
