"""An op on vectors as two ops on their halves, whose results a `concat` joins."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.fields import record_size
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.dialects.opcodes import Opcode, Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.products import matrix_map
from vdialects.dialects.sizes import Size
from vdialects.transforms.expanding.counts import advanced, size_of, value_of
from vdialects.transforms.expanding.field_ops import without_records

SPLITS = (o.SplitLow, o.SplitHigh)
_MADE_AGAIN = (o.Splat, o.Undef, o.Step, o.LaneMask)


def half_kind(kind: Kind) -> Kind:
    return kind.with_lanes(kind.vector_lanes.half)


def has_cheap_halves(value: SSAValue) -> bool:
    """Whether its halves need no shuffle."""
    op = producer(value)
    if op is not None and op.opcode in (o.And, o.Or, o.Xor) and op.kind.is_mask:
        return any(has_cheap_halves(each) and constant_of(each) is None for each in op.inputs)
    return op is not None and op.opcode in (o.Concat, *_MADE_AGAIN)


def half(b: Builder, value: SSAValue, high: bool) -> SSAValue:
    op, kind = producer(value), half_kind(kind_of(value))
    if op is None or not has_cheap_halves(value):
        return b(SPLITS[high](value), kind)
    if op.opcode is o.Concat:
        return op.inputs[high]
    return b(_part(b, op, high, mask=None), kind)


def halves(b: Builder, value: SSAValue) -> tuple[SSAValue, SSAValue]:
    return half(b, value, False), half(b, value, True)


def concat(b: Builder, low: Expression, high: Expression, kind: Kind) -> SSAValue:
    return b(o.Concat(b(low, half_kind(kind)), b(high, half_kind(kind))), kind)


def resized(b: Builder, value: SSAValue, kind: Kind) -> SSAValue:
    """Its first lanes, in a vector that is longer or shorter by a power of two."""
    assert kind_of(value).vector_lanes.scalable == kind.vector_lanes.scalable
    while (own := kind_of(value)) is not kind:
        if own.minimum_bits > kind.minimum_bits:
            value = half(b, value, False)
        else:
            value = concat(b, value, o.Undef(), own.with_lanes(own.vector_lanes.times(2)))
    return value


def can_halve(op: Primitive) -> bool:
    if op.opcode is o.Splice:
        return _splice_start(op) is not None
    if op.opcode in o.MATRIX_OPS:
        return op.kind.vector_lanes.minimum % (2 * matrix_map(op).tile) == 0
    return op.opcode not in (o.Permute, o.Compress, o.Expand, o.LoadMask, o.StoreMask)


def halve(b: Builder, op: Primitive) -> Expression:
    """A legalizer action."""
    b.mask = None
    if special := _ACROSS_LANES.get(op.opcode):
        return special(b, op)
    if not op.results:
        b.op(_part(b, op, False))
        return _part(b, op, True)
    low = b(_part(b, op, False))
    return concat(b, low, _part(b, op, True), op.kind)


def _half_options(b: Builder, op: Primitive, high: bool, **changes: Any) -> dict[str, Any]:
    options = options_of(op, **{"kind": half_kind(op.kind), **changes})
    if op.opcode.signature.lanewise and op.effect is o.Effect.NONE and op.passthrough is None:
        options["mask"] = None  # Its halves would cost more than they save.
    masking = {name: options[name] for name in ("mask", "passthrough") if options[name]}
    return options | {name: half(b, value, high) for name, value in masking.items()}


def _part(b: Builder, op: Primitive, high: bool, **changes: Any) -> Term:
    """For an op whose lanes are independent."""
    inputs = [half(b, v, high) if kind_of(v).is_vector else v for v in op.inputs]
    kind, options = half_kind(op.kind), _half_options(b, op, high, **changes)
    skipped = kind.vector_lanes.size
    if high and op.opcode is o.Step:
        distance = b.resize(value_of(b, skipped), kind.bits, signed=False)
        return o.Add(b(o.Step(), kind), b(o.Splat(distance), kind), **options)
    if high and op.opcode is o.LaneMask:
        inputs = _bounds_after(b, inputs, skipped)
    elif high and op.opcode in (o.StridedLoad, o.StridedStore):
        distance = o.Mul(inputs[-1], value_of(b, skipped, kind_of(op.address)))
        inputs[op.address_position] = b(o.Add(op.address, distance))
    elif high and op.opcode in (o.Load, o.Store, o.LoadField, *o.STORE_FIELDS.values()):
        fields = op.number("fields", max(op.address_position, 1))
        inputs[op.address_position] = advanced(b, op.address, skipped * (fields * op.memory_bytes))
    return op.opcode(*inputs, **options)


def _bounds_after(b: Builder, bounds: Sequence[SSAValue], skipped: Size) -> list[SSAValue]:
    """Moving the end down cannot wrap, and stays out of the loop that the first bound counts."""
    first, end = (b.resize(v, max(kind_of(v).bits, 32), signed=False) for v in bounds)
    if (limit := size_of(bounds[1])) is not None and not (limit.scalable or skipped.scalable):
        return [first, b(max(limit.fixed - skipped.fixed, 0), kind_of(end))]
    distance = value_of(b, skipped, kind_of(end))
    if (known := constant_of(first)) is not None and 0 <= known < 1 << 30 and skipped.scalable:
        return [b(o.Add(distance, first)), end]
    return [first, b(o.Sub(o.UMax(end, distance), distance))]


Halving = Callable[[Builder, Primitive], Expression]
_ACROSS_LANES: dict[Opcode, Halving] = {}


def _halving(*opcodes: Opcode) -> Callable[[Halving], Halving]:
    def register(function: Halving) -> Halving:
        _ACROSS_LANES.update(dict.fromkeys(opcodes, function))
        return function

    return register


@_halving(*o.COMBINERS)
def _reduce(b: Builder, op: Primitive) -> Expression:
    (total, vector), combiner = op.inputs, o.COMBINERS[op.opcode]
    if op.mask is None and (combiner is not o.FAdd or "reassoc" in op.flags):
        return op.opcode(total, b(combiner(*halves(b, vector), flags=op.flags)), flags=op.flags)
    for high in (False, True):
        mask = op.mask and half(b, op.mask, high)
        total = b(op.opcode(total, half(b, vector, high), mask=mask, flags=op.flags))
    return total


@_halving(*o.DOTS)
def _dot(b: Builder, op: Primitive) -> Expression:
    total, *factors = op.inputs
    is_as_wide = op.kind.is_vector and op.kind.minimum_bits >= kind_of(factors[0]).minimum_bits
    if is_as_wide:
        low = b(_part(b, op, False))
        return concat(b, low, _part(b, op, True), op.kind)
    for high in (False, True):
        mask = op.mask and half(b, op.mask, high)
        parts = (half(b, factor, high) for factor in factors)
        total = b(op.opcode(total, *parts, mask=mask, flags=op.flags))
    return total


@_halving(*o.FIELD_OPS)
def _in_records(b: Builder, op: Primitive) -> Expression:
    if op.kind.vector_lanes.half.minimum % record_size(op) == 0:
        return concat(b, b(_part(b, op, False)), _part(b, op, True), op.kind)
    result = b(without_records(b, op), op.kind)
    return result if op.passthrough is None else o.Select(op.mask, result, op.passthrough)


@_halving(o.AnyLane)
def _any(b: Builder, op: Primitive) -> Expression:
    if producer(op.inputs[0], o.LaneMask):
        return o.AnyLane(half(b, op.inputs[0], False))
    return o.AnyLane(b(o.Or(*halves(b, op.inputs[0]))))


@_halving(o.CountLanes)
def _count(b: Builder, op: Primitive) -> Expression:
    return o.Add(*(b(o.CountLanes(part), op.kind) for part in halves(b, op.inputs[0])))


@_halving(o.FirstLane)
def _first_lane(b: Builder, op: Primitive) -> Expression:
    count = value_of(b, kind_of(op.inputs[0]).vector_lanes.half.size, op.kind)
    low, high = halves(b, op.inputs[0])
    later = b(o.Add(o.UMin(b(o.FirstLane(high), op.kind), count), count))
    return o.Select(b(o.AnyLane(low), i1), b(o.FirstLane(low), op.kind), later)


@_halving(o.Extract)
def _extract(b: Builder, op: Primitive) -> Expression:
    vector, lane = op.inputs
    count, known = kind_of(vector).vector_lanes.half.size, size_of(lane)
    lane = b.resize(lane, max(kind_of(lane).bits, 32), signed=False)
    if known is not None and known.known_below(count):
        return o.Extract(half(b, vector, False), lane)
    if known is not None and count.known_at_most(known):
        return o.Extract(half(b, vector, True), value_of(b, known - count, kind_of(lane)))
    (low, high), middle = halves(b, vector), value_of(b, count, kind_of(lane))
    choices = (o.Extract(low, lane), o.Extract(high, b(o.Sub(lane, middle))))
    return o.Select(b(o.ULt(lane, middle), i1), *(b(each, op.kind) for each in choices))


@_halving(o.SlideIn)
def _slide_in(b: Builder, op: Primitive) -> Expression:
    low, high = halves(b, op.inputs[0])
    last = value_of(b, kind_of(low).vector_lanes.size - Size(1))
    crossing = b(o.Extract(low, last), op.kind.element)
    first = b(o.SlideIn(low, op.inputs[1], **_half_options(b, op, False)))
    return concat(b, first, o.SlideIn(high, crossing, **_half_options(b, op, True)), op.kind)


@_halving(o.Reverse)
def _reverse(b: Builder, op: Primitive) -> Expression:
    low, high = halves(b, op.inputs[0])
    return concat(b, o.Reverse(high), o.Reverse(low), op.kind)


@_halving(o.ZipLow, o.ZipHigh)
def _zip(b: Builder, op: Primitive) -> Expression:
    parts = [half(b, value, op.opcode is o.ZipHigh) for value in op.inputs]
    return concat(b, o.ZipLow(*parts), o.ZipHigh(*parts), op.kind)


@_halving(o.UnzipEven, o.UnzipOdd)
def _unzip(b: Builder, op: Primitive) -> Expression:
    low, high = (op.opcode(*halves(b, value)) for value in op.inputs)
    return concat(b, low, high, op.kind)


def _splice_start(op: Primitive) -> tuple[int, Size] | None:
    """The half of its first input in which it is known to start, and the lane in that."""
    count, known = op.kind.vector_lanes.half.size, size_of(op.inputs[2])
    if known is not None and known.known_at_most(count):
        return 0, known
    return (1, known - count) if known is not None and count.known_at_most(known) else None


@_halving(o.Splice)
def _splice(b: Builder, op: Primitive) -> Expression:
    start = _splice_start(op)
    assert start is not None
    parts = [*halves(b, op.inputs[0]), *halves(b, op.inputs[1])][start[0] :]
    offset = value_of(b, start[1])
    return concat(b, o.Splice(*parts[:2], offset), o.Splice(*parts[1:3], offset), op.kind)
