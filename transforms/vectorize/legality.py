"""Decides whether a loop can be vectorized, and prepares a private copy of it for widening."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from typing import TYPE_CHECKING

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import Access, accesses_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import unsigned_range
from vdialects.transforms.loops.simplify.forwarding import forward_stores, forwardings
from vdialects.transforms.loops.simplify.hoisting import cells_of, keep_in_register
from vdialects.transforms.rewriting.editing import effect_of, nested_ops
from vdialects.transforms.targets.target import DotShape, Vectors
from vdialects.transforms.vectorize.carried import (
    Carried,
    Recurrence,
    Reduction,
    RunningTotal,
    classify,
)
from vdialects.transforms.vectorize.checks import Check, Entered, TripsBelow
from vdialects.transforms.vectorize.choices import Choice, find_choices
from vdialects.transforms.vectorize.counters import add_in_one_step
from vdialects.transforms.vectorize.cursors import Cursor, find_cursor, with_cursor_bounds
from vdialects.transforms.vectorize.dependences import (
    Backward,
    Dependences,
    find_dependences,
    trips_if_entered,
    within_its_table,
)
from vdialects.transforms.vectorize.if_conversion import Guards, flatten
from vdialects.transforms.vectorize.preparation import (
    prepare,
    split_chosen_addresses,
)
from vdialects.transforms.vectorize.records import Record, find_records
from vdialects.transforms.vectorize.refusal import Refusal, at

if TYPE_CHECKING:
    from vdialects.transforms.vectorize.slp.packing import Packing

INDEPENDENT = "vd.independent"
"""On a loop: its author promises that accesses which may overlap do not hinder vectorization."""
SAFE_LANES = "vd.safe_lanes"
"""On a loop: that promise holds for this many iterations at a time."""

_SWAPS_TRIED = 16

Node = Operation | BlockArgument
"""An op, or the making of a recurrence's vector."""


@dataclass
class Candidate:
    """A loop that can be widened. `block` holds it, between the loads and stores of its cells."""

    block: Block
    loop: vloop.ForOp
    order: list[Node]
    guards: Guards
    accesses: dict[Operation, Access]
    carried: list[Carried]
    checks: list[Check]
    max_window: int | None
    """The most iterations that may run at once, if that is limited."""
    polynomials: Polynomials
    records: dict[Operation, Record]
    """By their leaders. Their other accesses are not in `order`."""
    approach: Approach
    packing: Packing | None = None
    """What turns its interleaved loops into compound or partial ones."""
    layout: str | None = None
    """For a remark: which of those it is, and what each would cost."""

    @property
    def accumulators(self) -> dict[int, Reduction | Choice]:
        """The carried values that are vectors in the loop, by position."""
        return {
            position: kind
            for position, kind in enumerate(self.carried)
            if isinstance(kind, Reduction)
            or (isinstance(kind, Choice) and position not in kind.indices)
        }

    @property
    def may_unroll(self) -> bool:
        """The parts of a choice could not be merged, and a running total has a loop of its own."""
        return not any(isinstance(kind, Choice | RunningTotal) for kind in self.carried)


@dataclass(frozen=True)
class Approach:
    """What to try for a loop."""

    vectors: Vectors
    likely_vscale: int
    forwards: bool = False
    """A value that one iteration stores and the next loads becomes a carried value."""
    groups: bool = False
    """The accesses to each record stay together, so that its fields can be packed."""


def analyze(original: vloop.ForOp, block: Block, approach: Approach) -> Candidate:
    """Works on a copy in `block`, which the caller must dispose of, also after a `Refusal`."""
    _check_ops(original)
    block.add_op(loop := original.clone())
    forward_stores(loop, forwardings(loop) if approach.forwards else [])
    split_chosen_addresses(loop)
    polynomials = Polynomials()
    accesses = with_cursor_bounds(loop, accesses_of(loop, polynomials), polynomials)
    accesses = [within_its_table(access, loop, polynomials) for access in accesses]
    cells = cells_of(accesses)
    trusted = INDEPENDENT in loop.attributes or SAFE_LANES in loop.attributes
    dependences = find_dependences(accesses, cells, trusted, trips_if_entered(loop, polynomials))
    for cell in cells:
        keep_in_register(loop, cell)
    checks = [*dependences.checks, *([Entered()] if cells or approach.forwards else [])]
    dots = prepare(loop, approach.vectors)
    cursors = [find_cursor(loop, value) for value in loop.carried]
    guards = flatten(loop.body)
    for position in (position for position, cursor in enumerate(cursors) if cursor is None):
        add_in_one_step(loop, position)
    carried = _classify_all(loop, set(guards.values()), dots, cursors)
    for choice in dict.fromkeys(kind for kind in carried if isinstance(kind, Choice)):
        limit = kind_of(loop.carried[choice.when]).unsigned(-1)
        checks += [TripsBelow(limit)] if unsigned_range(loop.end).high > limit else []
    polynomials = Polynomials()
    accesses = accesses_of(loop, polynomials)
    records = find_records(accesses, guards, approach.vectors.record_sizes, approach.groups)
    order, limits = _order(loop, guards, carried, dependences, records)
    if adjacent := next((backward for backward in limits if backward.distance == 1), None):
        raise Refusal(str(adjacent))
    promised = loop.attributes.get(SAFE_LANES)
    windows = [promised.value.data] if isinstance(promised, IntegerAttr) else []
    return Candidate(
        block,
        loop,
        order,
        guards,
        {access.op: access for access in accesses},
        carried,
        list(dict.fromkeys(checks)),
        min([*windows, *(backward.distance for backward in limits)], default=None),
        polynomials,
        {record.leader: record for record in records},
        approach,
    )


def _classify_all(
    loop: vloop.ForOp,
    guards: set[SSAValue],
    dots: dict[int, DotShape],
    cursors: list[Cursor | None],
) -> list[Carried]:
    carried: dict[int, Carried] = {}
    for position, (value, cursor) in enumerate(zip(loop.carried, cursors)):
        kind = cursor or classify(loop, value, guards, dots.get(position))
        if isinstance(kind, str):
            maker = loop.terminator.operands[position].owner
            by = f" by {at(maker)}" if isinstance(maker, Operation) else ""
            raise Refusal(f"{_name(value)} must be combined in order{by}; {kind}")
        carried[position] = kind
    # A minimum or maximum whose comparison also decides other values is not a reduction.
    undecided = [
        position
        for position, kind in carried.items()
        if isinstance(kind, Recurrence | RunningTotal)
    ]
    for choice in find_choices(loop, undecided, guards):
        carried |= dict.fromkeys((*choice.members, *choice.indices, choice.when), choice)
    return list(carried.values())


def _check_ops(loop: vloop.ForOp) -> None:
    for op in nested_ops(loop):
        if isinstance(op, vloop.IfOp | vloop.YieldOp):
            continue
        if isinstance(op, vloop.ExitOp):
            raise Refusal(f"it may leave early, by {at(op)}")
        if not isinstance(op, Primitive):
            raise Refusal(f"{at(op)} has no vector form")
        if effect_of(op) is o.Effect.UNKNOWN or op.opcode is o.Alloca or "bits" in op.properties:
            raise Refusal(f"{at(op)} must happen once for each iteration")
        if any(kind_of(value).is_vector for value in (*op.operands, *op.results)):
            raise Refusal("it works on vectors already")
        if not (op.opcode.signature.lanewise or op.opcode in (o.Load, o.Store) or not op.operands):
            raise Refusal(f"{at(op)} has no vector form")
    if any(kind_of(value).is_vector for value in loop.carried):
        raise Refusal("it works on vectors already")


def _name(value: SSAValue) -> str:
    return f"'{value.name_hint}'" if value.name_hint else "a carried value"


def _order(
    loop: vloop.ForOp,
    guards: Guards,
    carried: list[Carried],
    dependences: Dependences,
    records: list[Record],
) -> tuple[list[Node], list[Backward]]:
    """An order for the vector body, and the backward dependences that are left in it."""
    sources: dict[Node, list[SSAValue]] = {
        value: [kind.addend if isinstance(kind, RunningTotal) else following]
        for value, following, kind in zip(loop.carried, loop.terminator.operands, carried)
        if isinstance(kind, Recurrence | RunningTotal)
    }
    recurrences = list(sources)
    for op in ops_of(loop.body)[:-1]:
        sources[op] = [*op.operands, *([guards[op]] if op in guards else [])]
    leaders: dict[object, Node] = {op: each.leader for each in records for _, op in each.fields}
    nodes = [node for node in sources if leaders.get(node, node) is node]

    def attempt(*constraints: Iterable[tuple[object, object]]) -> list[Node]:
        pairs = (pair for each in constraints for pair in each if all(n in sources for n in pair))
        return _sorted(nodes, [(leaders.get(a, a), leaders.get(b, b)) for a, b in pairs])  # pyright: ignore[reportArgumentType]

    edges: list[tuple[object, object]] = [(a.op, b.op) for a, b in dependences.ordered]
    for node, values in sources.items():
        edges += ((v if isinstance(v, BlockArgument) else v.owner, node) for v in values)
    backward = dependences.backward
    stuck = [each for each in backward if not each.may_swap]
    swaps = [(each.later.op, each.earlier.op) for each in backward if each.may_swap]
    if len(order := attempt(edges, swaps)) == len(nodes):
        return order, stuck
    if len(order := attempt(edges)) == len(nodes):
        # Each swap that fits splits a node of the statements' cycle; the shortest matter most.
        for each in sorted(backward, key=lambda each: each.distance)[:_SWAPS_TRIED]:
            swap = (each.later.op, each.earlier.op)
            if each.may_swap and len(better := attempt(edges, [swap])) == len(nodes):
                order, edges, backward = (
                    better,
                    [*edges, swap],
                    [b for b in backward if b is not each],
                )
        return order, backward
    if records:
        raise Refusal("the fields of a record must be accessed one by one")
    culprit = next(value for value in recurrences if value not in order)
    assert isinstance(culprit, BlockArgument)
    maker = producer(sources[culprit][0])
    made = f", made by {at(maker)}" if maker else ""
    raise Refusal(f"each iteration needs {_name(culprit)} from the one before{made}")


def _sorted(nodes: list[Node], edges: list[tuple[Node, Node]]) -> list[Node]:
    """The nodes outside of cycles, as near to their given order as the edges allow."""
    rank = {node: index for index, node in enumerate(nodes)}
    waiting, followers = [0] * len(nodes), [list[int]() for _ in nodes]
    for first, second in edges:
        followers[rank[first]].append(rank[second])
        waiting[rank[second]] += 1
    ready = [index for index, count in enumerate(waiting) if count == 0]
    heapify(ready)
    order: list[Node] = []
    while ready:
        order.append(nodes[index := heappop(ready)])
        for follower in followers[index]:
            waiting[follower] -= 1
            if waiting[follower] == 0:
                heappush(ready, follower)
    return order
