"""Turns an interleaved vector loop into a compound or a partial one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, fixed, i1, kind_of, scalable
from vdialects.dialects.numbers import int_attr
from vdialects.dialects.primitive import producer
from vdialects.transforms.analysis.slp.nodes import Apply, Fetch, Final, Leaf, Node, Passed, Picked
from vdialects.transforms.expanding.field_ops import unzipped
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.simplify.control import keep_only, needed_by
from vdialects.transforms.rewriting import editing
from vdialects.transforms.rewriting.editing import effect_of, inputs_of, nested_ops, writes
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.target.vectors import Vectors
from vdialects.transforms.vectorize.carried.reduction import Reduction
from vdialects.transforms.vectorize.folding.fold_tail import FIELDS
from vdialects.transforms.vectorize.slp.building import NodeBuilder
from vdialects.transforms.vectorize.slp.pieces import Pieces
from vdialects.transforms.vectorize.slp.plan_graph import PlanGraph, ReductionRoot


@dataclass(frozen=True)
class Packing:
    """How a plan keeps fields together. The lanes of its parts count records."""

    name: str
    vectors: Vectors
    reductions: Mapping[int, Reduction]
    blends: bool
    longest_swizzle: int
    groups: tuple[tuple[int, ...], ...]
    """The positions of the reductions that share accumulators."""
    fields: int
    """A compound value of this many fields is one vector. If 1, it has a piece for each field."""
    fewest_lanes: int

    def lanes(self, choices: Iterable[Lanes]) -> list[Lanes]:
        """The records that vectors of each of these lanes hold, where they are long enough."""
        enough = (each for each in choices if each.minimum >= self.fewest_lanes)
        return [(scalable if e.scalable else fixed)(e.minimum // self.fields) for e in enough]

    def start_accumulators(self, b: Builder, values: Sequence[SSAValue]) -> list[SSAValue]:
        """From splats for single fields. The first positions of a group get its pieces."""
        packed = list(values)
        for group in self.groups:
            splats = [producer(values[position], o.Splat) for position in group]
            pieces = Pieces(kind_of(values[group[0]]).vector_lanes.times(self.fields), self.vectors)
            scalars = [splat and splat.inputs[0] for splat in splats]
            if self.reductions[group[0]].identity is not None:
                scalars = scalars[:1] * len(group)
            for piece, position in enumerate(group):
                packed[position] = pieces.repeated(b, scalars, piece)
        return packed

    def separate_accumulators(
        self, b: Builder, scalars: Sequence[SSAValue], values: Sequence[SSAValue]
    ) -> list[SSAValue]:
        """Gives each reduction a vector in which the lanes of the other fields do not count."""
        separate = list(values)
        for group in self.groups:
            kind, reduction = kind_of(values[group[0]]), self.reductions[group[0]]
            pieces, parts = Pieces(kind.vector_lanes, self.vectors), [values[at] for at in group]
            if self.fields > 1:
                used = parts[: 2 if reduction.combiner in (o.FAdd, o.Add) else 1]
                parts = [reduction.merge(b, used)]
            for position in group:
                identity, picks = reduction.identity, [each == position for each in group]
                idle = b(o.Splat(scalars[position]) if identity is None else identity, kind)
                masks = (pieces.mask(b, picks, piece) for piece in range(len(parts)))
                own = [b(o.Select(mask, part, idle)) for mask, part in zip(masks, parts)]
                separate[position] = reduction.merge(b, own)
        return separate

    def apply(self, loop: vloop.VectorLoopOp, inits: Sequence[SSAValue]) -> None:
        plan = PlanGraph(loop, self.reductions, self.blends, self.longest_swizzle)
        is_as_tried = tuple(root.positions for root in plan.reductions) == self.groups
        if not is_as_tried or (self.fields > 1 and not plan.is_compound):
            raise Unsupported("its fields do not pack at these lanes", loop)
        loop.operands = [loop.start, loop.end, *inits]
        _Rewrite(plan, self).run()
        if self.fields > 1:
            loop.attributes[FIELDS] = int_attr(self.fields)


class _Rewrite(NodeBuilder):
    """Each node goes right after the last of its members. What is then unused is erased."""

    def __init__(self, plan: PlanGraph, packing: Packing) -> None:
        super().__init__(plan.loop.lanes.times(packing.fields))
        self.plan, self.loop, self.packing = plan, plan.loop, packing
        self.pieces = Pieces(self.lanes, packing.vectors)
        self.ops = list(nested_ops(self.loop))
        self.rank = {op: rank for rank, op in enumerate(self.ops)}
        self._after: dict[Node, int] = {}
        self._active: dict[tuple[int, int], SSAValue] = {}

    def run(self) -> None:
        loop, following = self.loop, list(self.loop.terminator.values)
        for position in (position for root in self.plan.reductions for position in root.positions):
            editing.retype(loop.carried[position], loop.inits[position].type)
            editing.retype(loop.results[position], loop.inits[position].type)
            following[position] = loop.carried[position]
        for root in self.plan.stores:
            last = root.stores[-1]
            self.require_before(last, root.data, root.mask)
            for piece in self.pieces_of(root.data):
                data, b = self.vector(root.data, piece), Builder.before(last)
                mask = root.mask and self.vector(root.mask, piece)
                b.op(o.Store(data, self.address(b, root.lowest, 0, piece), mask=mask))
        for root in self.plan.reductions:
            for position, (total, piece) in zip(root.positions, self.totals(root)):
                kept = o.Select(self.active(root.total, piece), total, loop.carried[position])
                following[position] = Builder.before(loop.terminator)(kept)
        loop.terminator.operands = following
        self.unzip_for_others()
        for store in (store for root in self.plan.stores for store in root.stores):
            editing.erase(store)
        if self.plan.inner:
            roots = [*filter(writes, nested_ops(loop)), *loop.terminator.values]
            keep_only(loop, needed_by(roots, {loop, *inputs_of(loop)}))
        editing.erase_dead(loop.body.ops)

    def build(self, b: Builder, node: Node, piece: int, sources: list[SSAValue]) -> SSAValue:
        if isinstance(node, Passed):
            return surgery.add_carried(node.loop, sources[0])
        if isinstance(node, Final):
            position = node.passed.loop.carried.index(sources[0])
            node.passed.loop.terminator.operands[position] = sources[1]
            return node.passed.loop.results[position]
        return super().build(b, node, piece, sources)

    def totals(self, root: ReductionRoot) -> list[tuple[SSAValue, int]]:
        """What each accumulator becomes, and its piece."""
        node = root.total
        if self.packing.fields == 1 or not (isinstance(node, Apply) and node.opcode is o.CMla):
            return [(self.vector(node, piece), piece) for piece in self.pieces_of(node)]
        # The second half of a complex product takes the spare accumulator, and so need not wait.
        first, second, total = (self.vector(operand, 0) for operand in node.operands)
        spare, b = self.loop.carried[root.positions[1]], self.builder_for(node, 0)
        rest = b(o.CMla(first, second, spare, flags=node.flags, rotation=node.rotation))
        return [(total, 0), (rest, 0)]

    def unzip_for_others(self) -> None:
        """Later users of a single field take it from the compound, and do not compute it again."""
        built = set(self.plan.nodes)
        for value, (node, field) in self.plan.graph.homes.items():
            size, is_data = len(node.members), node.kind is not i1
            if node in built and is_data and self.packing.fields == size.bit_count() == 1:
                pieces, after = [self.vector(node, n) for n in range(size)], self.after(node)
                single = unzipped(Builder.before(self.ops[after + 1]), pieces, field)
                for use in list(value.uses):
                    if self.rank.get(use.operation, -1) > after:
                        use.operation.operands[use.index] = single

    def pieces_of(self, node: Node) -> range:
        return range(len(node.members) // self.packing.fields)

    def after(self, node: Node) -> int:
        if node not in self._after:
            own = map(self.made_at, node.values)
            self._after[node] = max((-1, *own, *map(self.after, node.sources)))
        return self._after[node]

    def made_at(self, value: SSAValue) -> int:
        """The rank of the op after which it exists."""
        op = value.owner if isinstance(value.owner, Operation) else value.owner.parent_op()
        if op and op is value.owner and op.regions:
            op = op.regions[-1].block.last_op
        return self.rank.get(op, -1) if op else -1

    def require_before(self, op: Operation, *nodes: Node | None) -> None:
        if any(node and self.after(node) >= self.rank[op] for node in nodes):
            raise Unsupported("its fields are not all at hand in time", op)

    def active(self, node: Node, piece: int) -> SSAValue:
        size = len(node.members)
        if (size, piece) not in self._active:
            b, count = Builder.before(self.ops[0]), self.loop.count
            first = b.lane_count(self.lanes.times(piece), kind_of(count)) if piece else 0
            mask = o.LaneMask(first, b(o.Mul(count, size)))
            self._active[size, piece] = b(mask, i1.with_lanes(self.lanes))
        return self._active[size, piece]

    def builder_for(self, node: Node, piece: int) -> Builder:
        if isinstance(node, Fetch):
            later = self.ops[self.rank[node.load] :]
            store = next(op for op in later if effect_of(op) in (o.Effect.WRITES, o.Effect.UNKNOWN))
            self.require_before(store, node)
        active, b = self.active(node, piece), Builder.before(self.ops[self.after(node) + 1])
        b.mask, b.location = active, self.ops[self.after(node)].location
        return b

    def mask(self, b: Builder, picks: Picked, piece: int) -> SSAValue:
        return self.pieces.mask(b, picks, piece)

    def leaf(self, b: Builder, node: Leaf, piece: int) -> SSAValue:
        if set(node.values) == {self.loop.active}:
            return self.active(node, piece)
        for root in self.plan.reductions:
            if self.plan.holds_accumulators(node, root.positions) and node.values:
                return self.loop.carried[root.positions[piece]]
        kind = node.kind.with_lanes(self.loop.lanes)
        constants = {n: b(n, kind) for n in node.members if isinstance(n, int)}
        fields = [constants[each] if isinstance(each, int) else each for each in node.members]
        splats = [producer(field, o.Splat) for field in fields]
        if all(splat or not field for splat, field in zip(splats, fields)):
            return self.pieces.repeated(b, [splat and splat.inputs[0] for splat in splats], piece)
        return self.pieces.zipped(b, [field or node.values[0] for field in fields], piece)
