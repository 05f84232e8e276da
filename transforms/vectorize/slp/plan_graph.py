"""The SLP graph of an interleaved vector loop. Its roots are groups of stores and of reductions."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from xdsl.ir import Block, Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.slices import closure, dependents
from vdialects.transforms.analysis.slp.graph import Graph, family_of
from vdialects.transforms.analysis.slp.nodes import Fetch, Leaf, Node, Passed, reachable
from vdialects.transforms.analysis.slp.scope import Place, Scope, locate, places_of
from vdialects.transforms.rewriting.editing import effect_of, nested_ops, users, writes
from vdialects.transforms.rewriting.numbering import Numbering
from vdialects.transforms.vectorize.carried.reduction import Reduction
from vdialects.transforms.vectorize.records import GROUP_SIZES

_STORE_FIELDS = tuple(o.STORE_FIELDS.values())


@dataclass(frozen=True)
class StoreRoot:
    stores: tuple[Primitive, ...]
    """In the order of the body, with no other access between them."""
    lowest: Primitive
    data: Node
    mask: Node | None


@dataclass(frozen=True)
class ReductionRoot:
    positions: tuple[int, ...]
    """Those of the carried values, field by field."""
    total: Node


class PlanGraph:
    def __init__(
        self, loop: vloop.VectorLoopOp, sums: Mapping[int, Reduction], blends: bool, swizzle: int
    ) -> None:
        """`sums` are the carried values that are plain reductions, by position."""
        _merge_repeats(loop)
        self.loop, self._polynomials = loop, Polynomials()
        self.ops = dict.fromkeys(_open_ops(loop.body))
        self.inner = [op for op in self.ops if isinstance(op, vloop.ForOp) and not op.exits]
        places = places_of(_record_loads(self.ops), self._polynomials)
        scope = Scope(self._packs, places, _are_splats, blends, swizzle, loops=self.inner)
        self.graph = Graph(scope)
        self.stores = list(filter(None, map(self._store_root, self._store_groups())))
        groups = self._reduction_groups(sums, places)
        self.reductions = list(filter(None, map(self._reduction_root, groups)))

    def _packs(self, op: Primitive) -> bool:
        return op in self.ops and op.kind.is_vector and op.opcode.signature.lanewise

    @cached_property
    def nodes(self) -> list[Node]:
        stored = (node for root in self.stores for node in (root.data, root.mask) if node)
        return reachable((*stored, *(root.total for root in self.reductions)))

    @property
    def is_compound(self) -> bool:
        """Whether the loop would need no vector of a single field."""
        packed = {store for root in self.stores for store in root.stores}
        ops = nested_ops(self.loop)
        effects = (op for op in ops if op.regions or writes(op))
        passed = {value for node in self.nodes if isinstance(node, Passed) for value in node.values}
        vectors = (v for loop in self.inner for v in loop.carried if kind_of(v).is_vector)
        return (
            all(op in packed or op in self.inner for op in effects)
            and passed.issuperset(vectors)
            and sum(len(root.positions) for root in self.reductions) == len(self.loop.carried)
            and not any(map(self._is_zipped, self.nodes))
        )

    def _is_zipped(self, node: Node) -> bool:
        def is_given(value: SSAValue) -> bool:
            return bool(producer(value, o.Splat)) or value is self.loop.active

        if not isinstance(node, Leaf) or all(map(is_given, node.values)):
            return False
        return not any(self.holds_accumulators(node, root.positions) for root in self.reductions)

    def holds_accumulators(self, leaf: Node, positions: tuple[int, ...]) -> bool:
        pairs = zip(leaf.members, (self.loop.carried[position] for position in positions))
        return len(positions) == len(leaf.members) and all(m in (None, own) for m, own in pairs)

    def _store_groups(self) -> Iterator[dict[int, Primitive]]:
        """Each by the elements that its stores start at."""
        group, shared = dict[int, Primitive](), None
        for op in self.ops:
            if not isinstance(op, Primitive):
                shared = None
                continue
            if op.opcode not in o.ACCESSES:
                continue
            line, offset = locate(op, self._polynomials)
            size = None if op.results else _record_size(op)
            joins = op.opcode is o.StridedStore and (line, size) == shared and offset not in group
            if not (joins and size and max(offset, *group) - min(offset, *group) < size):
                yield from [group] if group else ()
                group = {}
            shared = (line, size) if size and op.opcode is o.StridedStore else None
            group |= {offset: op} if size else {}
        yield from [group] if group else ()

    def _store_root(self, group: dict[int, Primitive]) -> StoreRoot | None:
        lowest = group[min(group)]
        size, is_one_access = _record_size(lowest) or 0, lowest.opcode in _STORE_FIELDS
        stores = [lowest if is_one_access else group.get(min(group) + at) for at in range(size)]
        data = (op and op.inputs[field if is_one_access else 0] for field, op in enumerate(stores))
        node = self.graph.node(tuple(data))
        # Where nothing is loaded as records, only stores that would go one by one can gain.
        if not any(isinstance(each, Fetch) for each in reachable([node])):
            is_fill = isinstance(node, Leaf) and _are_splats(*node.values)
            if not is_fill and (is_one_access or 2 * len(group) < size):
                return None
        masks = tuple(op and op.mask for op in stores)
        mask = self.graph.mask(masks, tuple(op is not None for op in stores))
        return StoreRoot(tuple(group.values()), lowest, node, mask)

    def _total(self, position: int) -> SSAValue | None:
        """What the active lanes of an accumulator become."""
        kept = producer(self.loop.terminator.values[position], o.Select)
        return kept.inputs[1] if kept and kept.inputs[0] is self.loop.active else None

    def _reduction_groups(
        self, sums: Mapping[int, Reduction], places: Mapping[SSAValue, Place]
    ) -> Iterator[tuple[int, ...]]:
        """Like reductions, as many as the records that they read have fields, in that order."""
        streams = list(dict.fromkeys(place.stream for place in places.values()))
        sorts: dict[tuple[int, Hashable], list[tuple[int, int, int]]] = {}
        for position, each in sums.items():
            values = closure(filter(None, [self._total(position)]), self._inputs)
            read = [places[value] for value in values if value in places]
            if len(sizes := {place.stream.record_size or 0 for place in read}) == 1:
                ops = frozenset(family_of(op) for op in map(self.graph.op_of, values) if op)
                sort = sizes.pop(), (each.combiner, kind_of(self.loop.carried[position]), ops)
                stream = min(streams.index(place.stream) for place in read)
                offsets = sum(place.offset for place in read)
                sorts.setdefault(sort, []).append((stream, offsets, position))
        for (size, _), members in sorts.items():
            positions = tuple(position for *_, position in sorted(members))
            for first in range(0, len(positions) - size + 1, size):
                group = positions[first : first + size]
                # Both parts of a complex sum read both fields.
                yield min(group, group[::-1], key=self._weight) if size == 2 else group

    def _inputs(self, value: SSAValue) -> Iterable[SSAValue]:
        return op.inputs if (op := self.graph.op_of(value)) else ()

    def _weight(self, positions: tuple[int, ...]) -> int:
        return len(reachable([Graph(self.graph.scope).node(tuple(map(self._total, positions)))]))

    def _reduction_root(self, positions: tuple[int, ...]) -> ReductionRoot | None:
        total = self.graph.node(tuple(map(self._total, positions)))
        nodes = reachable([total])
        partial = dependents((self.loop.carried[at] for at in positions), self.loop.body.ops)
        # No vector of a single field may depend on the accumulators, which will be compound.
        leaves = (n for n in nodes if isinstance(n, Leaf) and not partial.isdisjoint(n.values))
        is_whole = all(self.holds_accumulators(leaf, positions) for leaf in leaves)
        is_flat = all(user.parent is self.loop.body for value in partial for user in users(value))
        fetches = any(isinstance(node, Fetch) for node in nodes)
        return ReductionRoot(positions, total) if is_whole and is_flat and fetches else None


def _merge_repeats(loop: vloop.VectorLoopOp) -> None:
    """A field that the source loads again after a store is now loaded twice in a row."""
    computations, loads = Numbering(), Numbering()
    for op in ops_of(loop.body):
        if (effect := effect_of(op)) in (o.Effect.NONE, o.Effect.TRAPS):
            computations.merge(op)
        elif isinstance(op, Primitive) and op.opcode in (o.LoadField, o.StridedLoad):
            loads.merge(op)
        elif effect is not o.Effect.READS:
            loads = Numbering()


def _are_splats(*values: SSAValue) -> bool:
    return all(producer(value, o.Splat) for value in values)


def _record_size(op: Primitive) -> int | None:
    if op.opcode is o.LoadField or op.opcode in _STORE_FIELDS:
        return op.number("fields", op.address_position)
    if op.opcode not in (o.StridedLoad, o.StridedStore) or op.flags or "bits" in op.properties:
        return None
    size, rest = divmod(constant_of(op.inputs[-1]) or 0, op.memory_bytes)
    return size if size in GROUP_SIZES and not rest else None


def _open_ops(block: Block) -> Iterator[Operation]:
    """Its ops, and those of the inner loops that run all their trips in all lanes."""
    for op in block.ops:
        yield op
        if isinstance(op, vloop.ForOp) and not op.exits:
            yield from _open_ops(op.body)


def _record_loads(ops: Iterable[Operation]) -> Iterator[tuple[Primitive, Hashable, int]]:
    last_store = None
    for op in ops:
        if effect_of(op) in (o.Effect.WRITES, o.Effect.UNKNOWN):
            last_store = op
        elif isinstance(op, Primitive) and op.passthrough is None and (size := _record_size(op)):
            yield op, (last_store, op.mask), size
