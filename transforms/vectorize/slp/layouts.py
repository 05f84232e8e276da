"""Chooses between the interleaved, the compound and the partial layout of a loop's records."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from xdsl.ir import Block

from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.fields import RECORD_SIZES
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.targets.target import Target
from vdialects.transforms.vectorize.carried import Reduction
from vdialects.transforms.vectorize.legality import Approach, Candidate
from vdialects.transforms.vectorize.reductions import start_accumulators
from vdialects.transforms.vectorize.refusal import Refusal
from vdialects.transforms.vectorize.search import steady_cost
from vdialects.transforms.vectorize.slp.nodes import Apply, Node, Swizzled
from vdialects.transforms.vectorize.slp.packing import Packing, graph_of
from vdialects.transforms.vectorize.slp.plan_graph import PlanGraph
from vdialects.transforms.vectorize.widening import widen

_LAYOUTS = ("compound", "partial", "interleaved")


def cheapest_layout(
    loop: vloop.ForOp,
    analyzed: Callable[[Approach], Candidate],
    approaches: Sequence[Approach],
    target: Target,
    unroll: bool,
) -> Candidate | None:
    """None if the fields cannot be kept together. `approaches` are those that take them apart."""
    grouping = replace(approaches[0], vectors=replace(target.vectors, dots=()), groups=True)
    try:
        grouped = analyzed(grouping)
    except Refusal:
        return None
    costed: dict[str, tuple[float, Candidate]] = {}
    for packing in _packings(grouped, target):
        with suppress(Refusal):
            if cost := steady_cost(
                loop, packed := replace(grouped, packing=packing), target, unroll
            ):
                costed[packing.name] = cost, packed
    if not costed:
        return None
    for approach in approaches:
        with suppress(Refusal):
            if cost := steady_cost(loop, candidate := analyzed(approach), target, unroll):
                costed["interleaved"] = cost, candidate
                break
    name = min(costed, key=lambda name: costed[name][0])
    costs = (f"{n} {costed[n][0]:.2f}" if n in costed else f"{n} none" for n in _LAYOUTS)
    return replace(costed[name][1], layout=f"{name} layout: {', '.join(costs)}")


def _packings(candidate: Candidate, target: Target) -> Iterator[Packing]:
    """What one interleaved loop shows about the layouts that are worth timing."""
    vectors, block = target.vectors, Block()
    b, lanes = Builder(block), vectors.lanes[0]
    inits = start_accumulators(b, candidate, candidate.loop.inits, lanes)
    loop = widen(b, candidate, lanes, candidate.loop.start, inits)
    ops = (op for op in loop.body.ops if isinstance(op, Primitive) and op.kind.is_vector)
    widest = max((op.kind.bits for op in ops), default=8)
    most_lanes = min(vectors.group_bits // widest, vectors.lanes[-1].minimum)
    reductions = {
        position: kind
        for position, kind in enumerate(candidate.carried)
        if isinstance(kind, Reduction)
    }

    def packing(name: str, plan: PlanGraph) -> Packing:
        sizes = {len(node.members) for node in plan.nodes}
        fits = plan.is_compound and len(sizes) == 1 and max(sizes) <= most_lanes
        fields = max(sizes) if fits and max(sizes) in RECORD_SIZES else 1
        groups = tuple(root.positions for root in plan.reductions)
        fewest = max(fields, *map(_lanes_needed, plan.nodes))
        blends = plan.graph.scope.blends
        return Packing(name, vectors, reductions, blends, most_lanes, groups, fields, fewest)

    graphs = (graph_of(loop, reductions, blends, most_lanes) for blends in (False, True))
    # A node costs an op for each field, so a graph that outgrows the loop cannot win.
    plans = [plan for plan in graphs if 0 < len(plan.nodes) <= 2 * len(loop.body.ops)]
    for name in ("compound", "partial"):
        if found := next((p for p in plans if p.is_compound == (name == "compound")), None):
            yield packing(name, found)
    block.drop_all_references()


def _lanes_needed(node: Node) -> int:
    if isinstance(node, Swizzled):
        return len(node.order)
    return 2 if isinstance(node, Apply) and node.rotation is not None else 1
