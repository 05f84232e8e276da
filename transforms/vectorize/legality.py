"""Decides whether a loop can be vectorized, and prepares a private copy of it for widening."""

from __future__ import annotations

from dataclasses import dataclass
from heapq import heapify, heappop, heappush

from xdsl.dialects.builtin import IntegerAttr
from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import Access, accesses_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops.hoisting import cells_of, keep_in_register
from vdialects.transforms.rewriting.editing import effect_of, nested_ops
from vdialects.transforms.vectorize.carried import Carried, Recurrence, classify
from vdialects.transforms.vectorize.checks import Check, Entered
from vdialects.transforms.vectorize.dependences import Backward, Dependences, find_dependences
from vdialects.transforms.vectorize.if_conversion import Guards, flatten
from vdialects.transforms.vectorize.refusal import Refusal, at

INDEPENDENT = "vd.independent"
"""On a loop: its author promises that accesses which may overlap do not hinder vectorization."""
SAFE_LANES = "vd.safe_lanes"
"""On a loop: that promise holds for this many iterations at a time."""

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


def analyze(original: vloop.ForOp, block: Block) -> Candidate:
    """Works on a copy in `block`, which the caller must dispose of, also after a `Refusal`."""
    _check_ops(original)
    loop = original.clone()
    block.add_op(loop)
    accesses = accesses_of(loop, Polynomials())
    cells = cells_of(accesses)
    dependences = find_dependences(accesses, cells, trusted=INDEPENDENT in loop.attributes)
    for cell in cells:
        keep_in_register(loop, cell)
    guards = flatten(loop.body)
    polynomials = Polynomials()
    kinds = [classify(loop, value, set(guards.values())) for value in loop.carried]
    for value, kind in zip(loop.carried, kinds):
        if isinstance(kind, str):
            raise Refusal(f"{_name(value)} must be combined in order; {kind}")
    carried = [kind for kind in kinds if not isinstance(kind, str)]
    order, limits = _order(loop, guards, carried, dependences)
    if adjacent := next((backward for backward in limits if backward.distance == 1), None):
        raise Refusal(str(adjacent))
    promised = loop.attributes.get(SAFE_LANES)
    windows = [promised.value.data] if isinstance(promised, IntegerAttr) else []
    return Candidate(
        block,
        loop,
        order,
        guards,
        {access.op: access for access in accesses_of(loop, polynomials)},
        carried,
        [*dependences.checks, *([Entered()] if cells else [])],
        min([*windows, *(backward.distance for backward in limits)], default=None),
        polynomials,
    )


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
    loop: vloop.ForOp, guards: Guards, carried: list[Carried], dependences: Dependences
) -> tuple[list[Node], list[Backward]]:
    """An order for the vector body, and the backward dependences that are left in it."""
    recurrences = {
        value: following
        for value, following, kind in zip(loop.carried, loop.terminator.operands, carried)
        if isinstance(kind, Recurrence)
    }
    ops = list(loop.body.ops)[:-1]
    sources: dict[Node, list[SSAValue]] = {value: [v] for value, v in recurrences.items()}
    sources |= {op: [*op.operands, *([guards[op]] if op in guards else [])] for op in ops}
    edges: list[tuple[Node, Node]] = []
    for node, values in sources.items():
        makers = (value if isinstance(value, BlockArgument) else value.owner for value in values)
        edges += ((maker, node) for maker in makers if maker in sources)  # pyright: ignore
    edges += ((a.op, b.op) for a, b in dependences.ordered if a.op in sources and b.op in sources)
    backward = dependences.backward
    stuck = [each for each in backward if not each.may_swap]
    swaps = [(each.later.op, each.earlier.op) for each in backward if each.may_swap]
    if len(order := _sorted(list(sources), edges + swaps)) == len(sources):
        return order, stuck
    if len(order := _sorted(list(sources), edges)) == len(sources):
        return order, backward
    culprit = next(value for value in recurrences if value not in order)
    raise Refusal(f"each iteration needs {_name(culprit)} from the one before")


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
