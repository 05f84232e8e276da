"""Packs like statements outside of loops, from runs of stores to consecutive elements."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from xdsl.ir import Block, Operation, SSAValue

from vdialects.diagnostics import remark
from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.fields import RECORD_SIZES
from vdialects.dialects.kinds import Kind, fixed, i8, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.quick_ops import operands_of
from vdialects.transforms.analysis.accesses import is_access, is_innermost
from vdialects.transforms.analysis.aliasing import may_overlap
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.slices import closure
from vdialects.transforms.analysis.slp.graph import Graph
from vdialects.transforms.analysis.slp.nodes import Bundle, Leaf, Node, Picked, reachable
from vdialects.transforms.analysis.slp.scope import Scope, locate, places_of
from vdialects.transforms.expanding.field_ops import blend
from vdialects.transforms.loops.surgery import clone_op
from vdialects.transforms.rewriting.editing import effect_of, erase, erase_dead, users, writes
from vdialects.transforms.target.legality import Unsupported
from vdialects.transforms.target.target import Target
from vdialects.transforms.vectorize.cost.timing import time_part
from vdialects.transforms.vectorize.slp.building import NodeBuilder, picked_lanes

_LONGEST_STRETCH = 600
_LEAST_GAIN = 3
"""A run that saves fewer ops is not worth timing."""
_CLEAR_LOSS, _MOST_OF = 1.2, 0.7
"""Where a run is this much slower as a vector, so is a half that needs this part of its ops."""


def pack_statements(function: Operation, target: Target, always: bool, for_size: bool) -> None:
    packer, blocks = _StraightLine(target, always, for_size), [function.regions[0].block]
    for block in blocks:
        holders = (e for e in block.ops if not (isinstance(e, vloop.LoopBase) and is_innermost(e)))
        blocks += (region.block for op in holders for region in op.regions)
    for block in (each for each in blocks if sum(map(writes, each.ops)) > 1):
        for stretch in _stretches(block):
            for run in _runs(stretch):
                stretch = packer.pack(run, stretch)


@dataclass
class _StraightLine:
    target: Target
    always: bool
    for_size: bool
    timings_left: int = 32
    """Bounds the time spent on one function."""

    def pack(
        self, stores: list[Primitive], stretch: list[Primitive], lost: _Run | None = None
    ) -> list[Primitive]:
        """The run as one vector, or else its two parts. Gives what the stretch then holds.

        `lost` is a longer run with these stores, which was clearly slower as a vector.
        """
        if len(stores) < 2 or self.timings_left <= 0:
            return stretch
        vectors = self.target.vectors
        bits = vectors.group_bits * (vectors.least_vscale if vectors.are_scalable else 1)
        if len(stores) * stores[0].kind.bits <= bits:
            run = _Run(stores, stretch)
            if lost and len(run.needed) >= _MOST_OF * len(lost.needed):
                lost = run
            elif (ratio := self._time_ratio(run)) is not None and ratio < 1:
                remark(run.last, f"statements vectorized: {len(stores)} lanes")
                return run.apply()
            else:
                lost = run if ratio is not None and ratio > _CLEAR_LOSS else None
        half = 1 << (len(stores) - 1).bit_length() - 1
        return self.pack(stores[half:], self.pack(stores[:half], stretch, lost), lost)

    def _time_ratio(self, run: _Run) -> float | None:
        """Of the vector to the scalars. None if it cannot be one, or is not worth timing."""
        if run.gain < _LEAST_GAIN or not run.may_move():
            return None
        self.timings_left -= 1
        try:
            cost = self._cost(run, packed=True)
        except Unsupported:
            return None
        return 0 if self.always else cost / self._cost(run, packed=False)

    def _cost(self, run: _Run, packed: bool) -> float:
        """The code around it can hide some of its latency, but none of its instructions."""
        timing = time_part(lambda b: run.build_copy(b, packed), run.last, self.target)
        if self.for_size:
            return timing.instructions
        return timing.once + timing.instructions / 2


def _stretches(block: Block) -> list[list[Primitive]]:
    """Ops that all run if the first does, and whose effects are known."""
    found: list[list[Primitive]] = [[]]
    for op in block.ops:
        if not isinstance(op, Primitive) or effect_of(op) is o.Effect.UNKNOWN:
            found.append([])
        elif len(found[-1]) == _LONGEST_STRETCH:
            found.append([op])
        else:
            found[-1].append(op)
    return found


def _is_plain(op: Primitive, opcode: o.Opcode) -> bool:
    is_scalar = op.opcode is opcode and not op.kind.is_vector and not op.kind.is_pointer
    return is_scalar and not op.flags and "bits" not in op.properties


def _runs(stretch: list[Primitive]) -> Iterator[list[Primitive]]:
    """Stores to consecutive elements. One that writes an element again starts afresh."""
    polynomials, lines = Polynomials(), dict[Hashable, list[dict[int, Primitive]]]()
    for op in (op for op in stretch if _is_plain(op, o.Store)):
        line, offset = locate(op, polynomials)
        rounds = lines.setdefault(line, [{}])
        rounds += [{}] if offset in rounds[-1] else []
        rounds[-1][offset] = op
    for stores in (stores for rounds in lines.values() for stores in rounds):
        for first in (offset for offset in sorted(stores) if offset - 1 not in stores):
            run: list[Primitive] = []
            while first + len(run) in stores:
                run.append(stores[first + len(run)])
            yield run


class _Run:
    """All of its vector ops go where its last store is."""

    def __init__(self, stores: list[Primitive], stretch: list[Primitive]) -> None:
        self.stores, self.stretch, self.polynomials = stores, stretch, Polynomials()
        self.last = max(stores, key=stretch.index)
        self.before = stretch[: stretch.index(self.last) + 1]
        before = {op: [*filter(None, map(producer, operands_of(op)))] for op in self.before}
        self.needed = before.keys() & closure(stores, lambda op: before.get(op, ()))

    @cached_property
    def root(self) -> Node:
        loads = (op for op in self.before if op in self.needed and _is_plain(op, o.Load))
        places = places_of(((op, None, None) for op in loads), self.polynomials)
        scope = Scope(self._packs, places, _are_constants, True, max(RECORD_SIZES), splats=True)
        return Graph(scope).node(tuple(store.inputs[0] for store in self.stores))

    def _packs(self, op: Primitive) -> bool:
        kinds = [kind_of(value) for value in (*op.inputs, *op.results)]
        is_data = not any(kind.is_vector or kind.is_pointer for kind in kinds)
        return op in self.needed and op.opcode.signature.lanewise and is_data

    @property
    def gain(self) -> int:
        """Roughly how many fewer ops there would be."""

        def saved(node: Node) -> int:
            distinct = len(set(node.members) - {None})
            return -distinct if isinstance(node, Leaf) else distinct - 1

        return len(self.stores) - 1 + sum(map(saved, reachable([self.root])))

    def may_move(self) -> bool:
        """Whether its loads, and then its stores, can pass the accesses up to the last store."""
        accesses = [op for op in self.before if is_access(op)]
        for position, moved in enumerate(accesses):
            for other in accesses[position + 1 :] if moved in self.needed else ():
                matters = other not in self.stores and not (moved.results and other.results)
                if matters and may_overlap(moved, other, self.polynomials):
                    return False
        return True

    def _build(self, b: Builder) -> None:
        data = _Vectors(b, len(self.stores)).vector(self.root, 0)
        b.op(o.Store(data, self.stores[0].address))

    def build_copy(self, b: Builder, packed: bool) -> Sequence[SSAValue]:
        """For timing. Gives the scalars that other code needs in any case."""
        mapping: dict[SSAValue, SSAValue] = {}
        own = [op for op in self.before if op in self.needed]
        for op in (op for op in own if not (packed and op in self.stores)):
            clone_op(b, op, mapping)
        first = len(b.created)
        if packed:
            self._build(b)
        for op in b.created[first:]:
            op.operands = [mapping.get(value, value) for value in op.operands]
        values = (op.result for op in own if op.results and op.operands and not op.kind.is_pointer)
        return [mapping[value] for value in values if not self.needed.issuperset(users(value))]

    def apply(self) -> list[Primitive]:
        self._build(b := Builder.before(self.last))
        made = [op for op in b.created if isinstance(op, Primitive)]
        stretch = [*self.before, *made, *self.stretch[len(self.before) :]]
        for store in self.stores:
            erase(store)
        erase_dead(self.before)
        return [op for op in stretch if op.parent is not None]


def _are_constants(*values: SSAValue) -> bool:
    return all(constant_of(value) is not None for value in values)


class _Vectors(NodeBuilder):
    """A compound value is one fixed vector, which the legalizer fits to the target."""

    def __init__(self, b: Builder, lanes: int) -> None:
        super().__init__(fixed(lanes))
        self.b = b

    def builder_for(self, node: Node, piece: int) -> Builder:
        return self.b

    def mask(self, b: Builder, picks: Picked, piece: int) -> SSAValue:
        numbers = tuple(map(int, picks))
        return picked_lanes(b, picks, self.lanes) or b(o.Ne(self._gathered(numbers, i8), 0))

    def leaf(self, b: Builder, node: Leaf, piece: int) -> SSAValue:
        return self._gathered(node.members, node.kind)

    def _gathered(self, members: Bundle, element: Kind) -> SSAValue:
        b, kind = self.b, element.with_lanes(self.lanes)
        scalars = [each for each in members if each is not None]
        if len(set(scalars)) == 1 or (len(members) in RECORD_SIZES and len(set(scalars)) == 2):
            return blend(b, members, lambda scalar: b(o.Splat(scalar), kind))
        vector = b(o.Undef(), kind)
        for member in reversed(members):
            vector = b(o.SlideIn(vector, b(scalars[0] if member is None else member, element)))
        return vector
