"""Gives each vector a number of lanes that halving can bring down to a register's.

That number is a power of two, scalable where the target's registers are. The vector keeps its own
lanes at the front, and those after them are poison.
"""

from __future__ import annotations

from collections.abc import Collection

from xdsl.dialects.func import FuncOp
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, Lanes, fixed, i8, i32, kind_of, low_level, scalable
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.primitive import Primitive, producer
from vdialects.dialects.products import matrix_map
from vdialects.dialects.sizes import Size
from vdialects.transforms.expanding.counts import (
    at_most,
    first_lanes,
    names_a_lane,
    size_of,
    value_of,
)
from vdialects.transforms.expanding.halves import concat, half, halves, resized
from vdialects.transforms.expanding.products import sum_products
from vdialects.transforms.machine.vector_types.shuffles import reinterpret_within, scratch
from vdialects.transforms.rewriting.driver import rewrite
from vdialects.transforms.rewriting.editing import nested_ops, retype, values_in
from vdialects.transforms.target.target import Target


def container_of(lanes: Lanes, target: Target) -> Lanes:
    vectors = target.vectors
    needed = lanes.minimum
    if vectors.are_scalable and not lanes.scalable:
        needed = -(-needed // vectors.least_vscale)
    container = (scalable if vectors.are_scalable else fixed)(1 << (needed - 1).bit_length())
    least = vectors.lanes[0].minimum
    while container.minimum < least and not target.legality.holds(i8.with_lanes(container)):
        container = container.times(2)
    return container


def _containers(lanes: Collection[Lanes], target: Target) -> dict[Lanes, Lanes]:
    return {old: new for old in lanes if (new := container_of(old, target)) is not old}


def pad(function: FuncOp, chosen: Collection[Lanes], target: Target) -> None:
    """Pads every value that has one of these lanes, and lowers the ops on subvectors."""
    containers = _containers(chosen, target)

    def is_affected(op: Primitive) -> bool:
        lanes = [kind_of(value).lanes for value in (*op.inputs, *op.results)] if containers else ()
        return op.opcode in o.SUBVECTORS or not containers.keys().isdisjoint(lanes)

    def affected() -> list[Primitive]:
        return [op for op in nested_ops(function) if isinstance(op, Primitive) and is_affected(op)]

    for op in affected():
        if not _survives_padding(op, containers):
            made = (new.kind for new in rewrite(op, sum_products) if new.kind.is_vector)
            containers |= _containers({kind.vector_lanes for kind in made}, target)
    own = {op: [*map(kind_of, (*op.inputs, *op.results))] for op in affected()}
    for value in values_in(function):
        if (kind := kind_of(value)).lanes in containers:
            retype(value, low_level(kind.with_lanes(containers[kind.vector_lanes])))
    for op, kinds in own.items():
        rewrite(op, lambda b, op, kinds=kinds: _Padded(b, op, kinds, target).lower())


def _survives_padding(op: Primitive, containers: dict[Lanes, Lanes]) -> bool:
    """A dot product may put any product in its sum's padding. A matrix op must keep its depth."""
    if op.opcode not in o.MATRIX_OPS:
        return not (op.opcode in o.DOTS and op.kind.is_vector)
    lanes = [kind_of(value).vector_lanes for value in op.inputs]
    sums, left, right = (containers.get(each, each) for each in lanes)
    own = matrix_map(op)
    return LaneMap.between(sums, left, right, own.rows, own.columns) == own


class _Padded:
    """An op whose values have their containers already. `kinds` are those that they had."""

    def __init__(self, b: Builder, op: Primitive, kinds: list[Kind], target: Target) -> None:
        b.mask = None
        self.b, self.op, self.target, self.vectors = b, op, target, target.vectors
        self.counts = [self.pinned(kind.vector_lanes.size) for kind in kinds if kind.is_vector]
        self.count = self.counts[0]

    def pinned(self, size: Size) -> Size:
        vscale = self.vectors.known_vscale
        return size if vscale is None else Size(size.at(vscale))

    def room(self, kind: Kind) -> Size:
        return self.pinned(kind.vector_lanes.size)

    def holds(self, smaller: Size, larger: Size) -> bool:
        return smaller.known_at_most(larger, self.vectors.least_vscale)

    def lower(self) -> Expression | None:
        b, op, inputs, kind, count = self.b, self.op, self.op.inputs, self.op.kind, self.count
        match op.opcode:
            case o.ExtractVector:
                return self.extract(inputs[0], self.lane(inputs[1]), self.counts[1], kind)
            case o.SplitLow | o.SplitHigh:
                part = self.counts[1]
                return self.extract(inputs[0], part * (op.opcode is o.SplitHigh), part, kind)
            case o.InsertVector:
                return self.insert(inputs[0], inputs[1], self.lane(inputs[2]), self.counts[1])
            case o.Concat:
                return self.insert(resized(self.b, inputs[0], kind), inputs[1], count, count)
            case o.Reinterpret:
                bits = max(kind.minimum_bits, kind_of(inputs[0]).minimum_bits)
                return reinterpret_within(b, op, bits)
            case o.Reverse:
                return self.down(b(o.Reverse(inputs[0])), self.room(kind) - count)
            case o.Splice:
                skipped = at_most(b, inputs[2], count)
                start = b(o.Add(skipped, value_of(b, self.room(kind) - count)))
                return o.Splice(self.at_top(inputs[0]), inputs[1], start)
            case o.ZipHigh if count != self.room(kind):
                return o.Splice(b(o.ZipLow(*inputs)), b(o.ZipHigh(*inputs)), value_of(b, count))
            case o.UnzipEven | o.UnzipOdd if spare := self.room(kind) - count:
                front = b(o.Splice(self.at_top(inputs[0]), inputs[1], value_of(b, spare)))
                return op.opcode(front, self.down(inputs[1], spare))
            case o.Permute:
                picked = b(o.Permute(*inputs, mask=self.only_own(op.mask, kind)))
                inside = names_a_lane(b, inputs[1], count)
                return o.Select(inside, picked, 0, mask=op.mask, passthrough=op.passthrough)
            case o.LoadedCount:
                return o.UMin(b(o.LoadedCount(*inputs), kind), value_of(b, count, kind))
            case o.AnyLane | o.CountLanes | o.FirstLane | o.Compress | o.Expand:
                return op.opcode(*inputs[:-1], self.only_own(inputs[-1], kind_of(inputs[-1])))
            case o.LoadMask | o.StoreMask:
                return self.mask_access()
            case _:
                return self.masked()

    def only_own(self, mask: SSAValue | None, kind: Kind) -> SSAValue | None:
        if self.count == self.room(kind):
            return mask
        count = value_of(self.b, self.count, self.target.convention.word)
        own = first_lanes(self.b, count, kind.vector_lanes)
        return own if mask is None else self.b(o.And(own, mask))

    def masked(self) -> Expression | None:
        """A scalable register may be far longer than the vector, so a mask can save time."""
        op, place = self.op, self.op.opcode.signature.masked_like
        if place is None:
            return None
        is_local = op.opcode.signature.lanewise or op.opcode in o.FIELD_OPS
        saves_time = self.vectors.are_scalable and is_local and op.mask is None
        heeds_padding = place >= 0 or op.opcode in (o.BreakBefore, o.BreakAfter)
        if op.effect is o.Effect.NONE and not heeds_padding and not saves_time:
            return None
        kind = kind_of((*op.inputs, *op.results)[place])
        return op.opcode(*op.inputs, **options_of(op, mask=self.only_own(op.mask, kind)))

    def mask_access(self) -> Expression:
        """Only its own bytes go between the memory and a place that has room for the padding."""
        b, op, word = self.b, self.op, kind_of(self.op.address)
        place = scratch(b, op.kind, word)
        source, sink = (op.address, place) if op.results else (place, op.address)
        if not op.results:
            b.op(o.StoreMask(self.only_own(op.inputs[0], op.kind), place))
        data = i8.with_lanes(fixed(-(-int(self.count) // 8)))
        copy = o.Store(b(o.Load(source), data), sink)
        if not op.results:
            return copy
        b.op(copy)
        return o.LoadMask(place)

    def lane(self, number: SSAValue) -> Size | SSAValue:
        known = size_of(number)
        return number if known is None or known.fixed >> 30 > 0 else self.pinned(known)

    def down(self, value: SSAValue, distance: Size | SSAValue) -> SSAValue:
        if isinstance(distance, Size) and not distance:
            return value
        offset = value_of(self.b, distance) if isinstance(distance, Size) else distance
        return self.b(o.Splice(value, self.b(o.Undef(), kind_of(value)), offset))

    def at_top(self, value: SSAValue) -> SSAValue:
        """With its own lanes at the end of its container."""
        b = self.b
        if self.count == self.room(kind_of(value)):
            return value
        return b(o.Splice(b(o.Undef(), kind_of(value)), value, value_of(b, self.count)))

    def in_one_half(
        self, whole: Kind, part: Kind, first: Size | SSAValue, count: Size
    ) -> tuple[bool, Size] | None:
        """The half that is known to hold some lanes (True for the high one), and where in it."""
        if not isinstance(first, Size) or whole.minimum_bits <= part.minimum_bits:
            return None
        middle = self.pinned(whole.vector_lanes.half.size)
        if self.holds(first + count, middle):
            return False, first
        return (True, first - middle) if self.holds(middle, first) else None

    def extract(self, whole: SSAValue, first: Size | SSAValue, count: Size, kind: Kind) -> SSAValue:
        if found := self.in_one_half(kind_of(whole), kind, first, count):
            return self.extract(half(self.b, whole, found[0]), found[1], count, kind)
        return resized(self.b, self.down(whole, first), kind)

    def insert(
        self, whole: SSAValue, part: SSAValue, first: Size | SSAValue, count: Size
    ) -> SSAValue:
        b, kind = self.b, kind_of(whole)
        if found := self.in_one_half(kind, kind_of(part), first, count):
            parts = list(halves(b, whole))
            parts[found[0]] = self.insert(parts[found[0]], part, found[1], count)
            return concat(b, parts[0], parts[1], kind)
        room, moved = self.room(kind), resized(self.b, part, kind)
        at_front = isinstance(first, Size) and not first
        start = at_most(b, value_of(b, first) if isinstance(first, Size) else first, room)
        if not at_front:
            moved = b(o.Splice(b(o.Undef(), kind), moved, b(o.Sub(value_of(b, room), start))))
        if producer(whole, o.Undef) or (at_front and self.holds(room, count)):
            return moved
        end = b(o.Add(start, value_of(b, count)), i32)
        before, through = (first_lanes(b, bound, kind.vector_lanes) for bound in (start, end))
        return b(o.Select(b(o.Xor(before, through)), moved, whole))
