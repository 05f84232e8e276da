"""Shuffles in terms of other ops: comparisons, permutations, or a place in the frame."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.expanding.counts import advanced, at_most, first_lanes, names_a_lane
from vdialects.transforms.expanding.halves import concat, half_kind, halves, resized


def _as_bytes(b: Builder, mask: SSAValue) -> SSAValue:
    if joined := producer(mask, o.Concat):
        return b(
            o.Concat(*(_as_bytes(b, part) for part in joined.inputs)), joined.kind.with_bits(8)
        )
    return b.resize(mask, 8, signed=False)


def mask_as_data(b: Builder, op: Primitive) -> Expression:
    """Shuffles the lanes of a mask as bytes. An active lane may take one that is not."""
    b.mask = None
    moved = 1 if op.opcode in (o.Compress, o.Expand) else len(op.inputs)
    inputs = [
        _as_bytes(b, value) if place < moved and kind_of(value).is_mask else value
        for place, value in enumerate(op.inputs)
    ]
    return o.Ne(b(op.opcode(*inputs, **options_of(op, kind=op.kind.with_bits(8)))), 0)


def insert_by_select(b: Builder, op: Primitive) -> Expression:
    (vector, scalar, lane), lanes = op.inputs, op.kind.vector_lanes
    lane, numbers = at_most(b, lane, lanes.size), op.kind.as_integer
    if numbers.bits >= 32 or (not lanes.scalable and lanes.minimum < 1 << numbers.bits - 1):
        wanted = b(o.Splat(b.resize(lane, numbers.bits, signed=False)), numbers)
        chosen = b(o.Eq(b(o.Step(), numbers), wanted))
    else:
        chosen = b(o.Xor(first_lanes(b, lane, lanes), first_lanes(b, b(o.Add(lane, 1)), lanes)))
    return o.Select(chosen, b(o.Splat(scalar), op.kind), vector)


def by_permutations(b: Builder, op: Primitive) -> Expression:
    """A zip, unzip or splice of at most 64 lanes, as a permutation of each input."""
    count, numbers = op.kind.vector_lanes.minimum, op.kind.as_integer
    steps = b(o.Step(), numbers)
    if op.opcode in (o.ZipLow, o.ZipHigh):
        places = b(o.Add(steps, count * (op.opcode is o.ZipHigh)))
        is_first, places = b(o.Eq(o.And(places, 1), 0)), b(o.LShr(places, 1))
    else:
        if op.opcode is o.Splice:
            offset = b(o.Splat(b.resize(op.inputs[2], numbers.bits, signed=False)), numbers)
            places = b(o.Add(steps, offset))
        else:
            places = b(o.Add(o.Shl(steps, 1), int(op.opcode is o.UnzipOdd)))
        is_first = b(o.SLt(places, count))
    indices = b(o.And(places, count - 1))
    return o.Select(is_first, *(b(o.Permute(value, indices)) for value in op.inputs[:2]))


def reinterpret_within(b: Builder, op: Primitive, bits: int) -> Expression:
    """At the front of vectors of this size, such as those that fill a register."""
    source, result = (
        kind.with_lanes(kind.vector_lanes.times(bits // kind.minimum_bits))
        for kind in (kind_of(op.inputs[0]), op.kind)
    )
    return resized(b, b(o.Reinterpret(resized(b, op.inputs[0], source)), result), op.kind)


def scratch(b: Builder, kind: Kind, word: Kind, count: int = 1) -> SSAValue:
    """A place in the frame for `count` such vectors."""
    flags = {"scalable"} if kind.vector_lanes.scalable else ()
    size = count * kind.vector_lanes.minimum * kind.element_bytes
    return b(o.Alloca(size=size, align=8, flags=flags), word)


def in_scratch(b: Builder, vectors: Sequence[SSAValue], word: Kind) -> SSAValue:
    """Stores vectors of one kind one after the other, and gives the address."""
    kind = kind_of(vectors[0])
    base = scratch(b, kind, word, len(vectors))
    for place, vector in enumerate(vectors):
        b.op(o.Store(vector, advanced(b, base, kind.byte_size * place), object=o.SCRATCH))
    return base


def through_memory(b: Builder, op: Primitive, word: Kind) -> Expression:
    """Works for any length. `word` is the kind of an address."""
    if op.kind.is_mask:
        return mask_as_data(b, op)
    b.mask, kind, own = None, op.kind, {"object": o.SCRATCH}
    size, count = kind.element_bytes, kind.vector_lanes.size
    if op.opcode in (o.ZipLow, o.ZipHigh):
        base = scratch(b, kind, word, 2)
        b.op(o.STORE_FIELDS[2](*op.inputs, base, **own))
        return o.Load(advanced(b, base, kind.byte_size * (op.opcode is o.ZipHigh)), **own)
    if op.opcode is o.Compress:
        return _compress(b, op, word)
    base = in_scratch(b, op.inputs[: 1 if op.opcode in (o.Permute, o.Expand) else 2], word)
    match op.opcode:
        case o.UnzipEven | o.UnzipOdd:
            return o.LoadField(base, field=int(op.opcode is o.UnzipOdd), fields=2, **own)
        case o.Splice:
            skipped = o.Mul(at_most(b, op.inputs[2], count, word), size)
            return o.Load(b(o.Add(base, skipped)), **own)
        case o.Reverse:
            last = b(o.Add(advanced(b, base, kind.byte_size), -size))
            return o.StridedLoad(last, b(-size, word), **own)
        case o.Expand:
            low, high = halves(b, op.inputs[1])
            rest = b(o.Add(base, o.Mul(b(o.CountLanes(low), word), size)))
            first, second = (b(o.Load(at, **own), half_kind(kind)) for at in (base, rest))
            return concat(b, o.Expand(first, low), o.Expand(second, high), kind)
        case o.Permute:
            inside = names_a_lane(b, op.inputs[1], count)
            mask = b(o.And(op.mask, inside)) if op.mask else inside
            options = {"scale": size, "flags": {"unsigned_index"}, "passthrough": b(0, kind)}
            return o.Gather(base, op.inputs[1], mask=mask, **options, **own)
        case _:
            return o.Load(advanced(b, base, kind.byte_size * (op.opcode is o.SplitHigh)), **own)


def _compress(b: Builder, op: Primitive, word: Kind) -> Expression:
    """Each part goes right after the lanes that those before it picked."""
    (vector, picks), lanes = op.inputs, op.kind.vector_lanes
    end = base = scratch(b, op.kind, word)
    if lanes.scalable or lanes.minimum > 16:
        parts = [
            (b(o.Compress(part, mask)), b(o.CountLanes(mask), word))
            for part, mask in zip(halves(b, vector), halves(b, picks))
        ]
    else:
        parts = [
            (b(o.Extract(vector, at), op.kind.element), b.resize(picked, word.bits, signed=False))
            for at in (b(lane, word) for lane in range(lanes.minimum))
            for picked in [b(o.Extract(picks, at), kind_of(picks).element)]
        ]
    for part, count in parts:
        b.op(o.Store(part, end, object=o.SCRATCH))
        end = b(o.Add(end, o.Mul(count, op.kind.element_bytes)))
    return o.Load(base, object=o.SCRATCH)
