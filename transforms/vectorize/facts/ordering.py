"""Puts the ops of a flat body in an order in which all lanes can do each at once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush

from xdsl.ir import Block, BlockArgument, Operation, SSAValue

from vdialects.dialects import vloop
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.dependences import Backward, Dependences
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.analysis.refusal import Reason, Refusal, names_of
from vdialects.transforms.rewriting.editing import inputs_of, move_before
from vdialects.transforms.vectorize.body import Guards
from vdialects.transforms.vectorize.carried.carried import Carried
from vdialects.transforms.vectorize.records import Record

_SWAPS_TRIED = 16

Node = Operation | BlockArgument
"""An op, or the making of a carried value's vector."""
Edges = Sequence[tuple[Operation, Operation]]
Sources = Mapping[BlockArgument, SSAValue]


def put_in_order(
    found: Dependences, guards: Guards, carried: Sequence[Carried], records: list[Record]
) -> list[Backward]:
    """A record's accesses end up together. Gives the backward dependences that are left."""
    loop = found.nest.root
    ordered = [(a.op, b.op) for a, b in found.ordered if a.op.parent and b.op.parent]
    for inner in loops_in(loop):
        if own := [record for record in records if record.leader.parent is inner.body]:
            graph = _Graph(inner.body, guards, {}, ordered, own)
            if not graph.sort(_around_exits(inner)):
                raise Refusal(Reason.FIELDS_APART, own[0].leader)
            graph.apply()
    sources = {loop.carried[each.position]: each.source for each in carried if each.source}
    graph, backward = _Graph(loop.body, guards, sources, ordered, records), found.backward
    if graph.sort([_swap(each) for each in backward if each.may_swap]):
        backward = [each for each in backward if not each.may_swap]
    elif graph.sort(()):
        # Each swap that fits splits a node of the statements' cycle; the shortest matter most.
        for each in sorted(backward, key=lambda each: each.distance)[:_SWAPS_TRIED]:
            if each.may_swap and graph.sort([_swap(each)]):
                backward = [other for other in backward if other is not each]
    elif records:
        raise Refusal(Reason.FIELDS_APART, records[0].leader)
    else:
        stuck = next(value for value in sources if value not in graph.order)
        name, maker = names_of([stuck], "a carried value"), sources[stuck].owner
        if isinstance(maker, Operation):
            raise Refusal(Reason.FEEDBACK, maker, value=name)
        raise Refusal(Reason.ROTATION, loop, value=name)
    graph.apply()
    return backward


def _swap(backward: Backward) -> tuple[Operation, Operation]:
    return backward.later.op, backward.earlier.op


def _around_exits(loop: vloop.LoopBase) -> Edges:
    """Nothing passes an exit."""
    ops = ops_of(loop.body)[:-1]
    exits = [(position, op) for position, op in enumerate(ops) if isinstance(op, vloop.ExitOp)]
    before = [(op, exit) for position, exit in exits for op in ops[:position]]
    return before + [(exit, op) for position, exit in exits for op in ops[position + 1 :]]


class _Graph:
    def __init__(
        self, block: Block, guards: Guards, sources: Sources, order: Edges, records: list[Record]
    ) -> None:
        self.block = block
        self.fields: dict[Operation, Sequence[Operation]] = {e.leader: e.ops for e in records}
        needs: dict[Node, Sequence[SSAValue]] = {value: [each] for value, each in sources.items()}
        for op in ops_of(block)[:-1]:
            needs[op] = [*inputs_of(op), *([guards[op]] if op in guards else [])]
        self.leaders: dict[object, Node] = {node: node for node in needs}
        self.leaders |= {op: r.leader for r in records for op in r.ops if op in needs}
        self.nodes = [node for node in needs if self.leaders[node] is node]
        self.order: list[Node] = []
        outermost = (tuple(map(block.find_ancestor_op_in_block, pair)) for pair in order)
        self.edges = [*self._between_nodes((a, b) for a, b in outermost if a is not b)]
        for node, values in needs.items():
            makers = (v if isinstance(v, BlockArgument) else v.owner for v in values)
            self.edges += self._between_nodes((maker, node) for maker in makers)

    def _between_nodes(self, pairs: Iterable[tuple[object, object]]) -> Iterator[tuple[Node, Node]]:
        own = self.leaders
        return ((own[a], own[b]) for a, b in pairs if a in own and b in own)

    def sort(self, more: Edges) -> bool:
        """Whether these edges close no cycle. If so, they stay."""
        edges = [*self.edges, *self._between_nodes(more)]
        order = _sorted(self.nodes, edges)
        if (is_whole := len(order) == len(self.nodes)) or not more:
            self.order, self.edges = order, edges
        return is_whole

    def apply(self) -> None:
        ops = (node for node in self.order if isinstance(node, Operation))
        wanted = [field for op in ops for field in self.fields.get(op, [op])]
        *present, end = ops_of(self.block)
        for op in wanted if wanted != present else ():
            move_before(op, end)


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
