"""Ops in terms of simpler ones, for scalars and vectors alike."""

from __future__ import annotations

import math

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, i1, i32, kind_of, scalable
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.expanding.fixed_point import FIXED_POINT_EXPANSIONS
from vdialects.transforms.rewriting.folding import identity_of
from vdialects.transforms.rewriting.patterns import Rules, x, y, z

EXPANSIONS = rule = Rules(FIXED_POINT_EXPANSIONS)

rule(o.SRem(x, y), o.Sub(x, o.Mul(o.SDiv(x, y), y)))
rule(o.URem(x, y), o.Sub(x, o.Mul(o.UDiv(x, y), y)))
rule(
    o.SMax(x, 0),
    lambda x, kind: o.And(x, o.Not(o.AShr(x, kind.bits - 1))),
    when=lambda kind: kind is not i1,
)
for opcode, less, gives_first in (
    (o.SMin, o.SLt, True),
    (o.SMax, o.SLt, False),
    (o.UMin, o.ULt, True),
    (o.UMax, o.ULt, False),
):
    rule(opcode(x, y), o.Select(less(x, y), *((x, y) if gives_first else (y, x))))
rule(o.Abs(x), o.SMax(x, o.Neg(x)), when=lambda kind: kind.is_vector)


@rule.on(o.Abs(x))
def _magnitude(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    sign = b(o.AShr(x, kind.bits - 1))
    return o.Sub(o.Xor(x, sign), sign)


@rule.on(o.SMulHigh(x, y), o.UMulHigh(x, y))
def _upper_half(b: Builder, op: Primitive, kind: Kind) -> Expression:
    bits = max(2 * kind.bits, 32)
    wide = (b.resize(value, bits, signed=op.opcode is o.SMulHigh) for value in op.inputs)
    return o.Trunc(b(o.LShr(o.Mul(*wide), kind.bits)))


@rule.on(o.Ctpop(x))
def _count_ones(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    bytewise = kind.unsigned(-1) // 0xFF
    pairs = b(o.Sub(x, o.And(o.LShr(x, 1), 0x55 * bytewise)))
    nibbles = b(o.Add(o.And(pairs, 0x33 * bytewise), o.And(o.LShr(pairs, 2), 0x33 * bytewise)))
    return o.LShr(
        o.Mul(o.And(o.Add(nibbles, o.LShr(nibbles, 4)), 0x0F * bytewise), bytewise), kind.bits - 8
    )


@rule.on(o.Ctlz(x))
def _count_leading_zeros(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    for step in range(kind.bits.bit_length() - 1):
        x = b(o.Or(x, o.LShr(x, 1 << step)))
    return o.Ctpop(o.Not(x))


rule(o.Cttz(x), o.Ctpop(o.And(o.Not(x), o.Add(x, -1))))

# Masks as data.
rule(o.ZExt(x), o.Select(x, 1, 0))
rule(o.SExt(x), o.Select(x, -1, 0))
rule(o.Trunc(x), o.Ne(o.And(x, 1), 0))
rule(o.Select(x, y, z, kind=i1), o.Or(o.And(x, y), o.And(o.Not(x), z)))
rule(
    o.Splat(x),
    lambda b, x, kind: o.Ne(b(o.Splat(b.resize(x, 8, signed=False)), kind.with_bits(8)), 0),
)
rule(
    o.Extract(x, y),
    lambda b, x, y, kind: o.Trunc(b(o.Extract(b.resize(x, 8, signed=False), y), kind.with_bits(8))),
)


@rule.on(o.SlideIn(x, y))
def _slide_bytes(b: Builder, op: Primitive) -> Expression:
    b.mask = None  # An active lane may take one that is not.
    return o.Trunc(b(o.SlideIn(*(b.resize(v, 8, signed=False) for v in op.inputs))))


@rule.on(o.Select(x, y, z))
def _select_by_bits(b: Builder, x: SSAValue, y: SSAValue, z: SSAValue, kind: Kind) -> Expression:
    bits = kind.as_integer
    taken, other = (b(o.Bitcast(value), bits) if kind.is_float else value for value in (y, z))
    # The input that is not chosen may be poison, and cancels out.
    changes = o.And(o.Xor(taken, other, flags={"freezes"}), b(o.SExt(x), bits))
    chosen = b(o.Xor(other, changes, flags={"freezes"}))
    return o.Bitcast(chosen) if kind.is_float else chosen


@rule.on(o.CopySign(x, y))
def _copy_sign(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    magnitude, sign = (b(o.Bitcast(value), kind.as_integer) for value in (x, y))
    top = 1 << kind.bits - 1
    return o.Bitcast(b(o.Or(o.And(magnitude, top - 1), o.And(sign, top))))


for opcode, ignoring in ((o.Minimum, o.MinNum), (o.Maximum, o.MaxNum)):
    rule(opcode(x, y), o.Select(o.And(o.FEq(x, x), o.FEq(y, y)), ignoring(x, y), o.FAdd(x, y)))


@rule.on(o.RoundEven(x))
def _round_to_even(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    """From this power of two on, floats are whole numbers, so adding it rounds the fraction off."""
    whole, size = 2.0 ** (23 if kind.bits == 32 else 52), b(o.FAbs(x))
    return o.Select(o.FLt(size, whole), o.CopySign(o.FSub(o.FAdd(size, whole), whole), x), x)


@rule.on(o.Rint(x))
def _round_in_any_mode(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    """The same, but with the sign, which decides where a directed mode goes."""
    whole = 2.0 ** (23 if kind.bits == 32 else 52)
    shift = b(o.CopySign(whole, x))
    return o.Select(o.FLt(o.FAbs(x), whole), o.CopySign(o.FSub(o.FAdd(x, shift), shift), x), x)


@rule.on(o.Floor(x), o.Ceil(x))
def _round_one_way(b: Builder, op: Primitive, x: SSAValue) -> Expression:
    nearest = b(o.RoundEven(x))
    overshot, back = (o.FLt(x, nearest), -1.0) if op.opcode is o.Floor else (o.FLt(nearest, x), 1.0)
    return o.CopySign(o.Select(overshot, o.FAdd(nearest, back), nearest), x)


rule(o.FTrunc(x), o.CopySign(o.Floor(o.FAbs(x)), x))


@rule.on(o.Round(x))
def _round_half_away(b: Builder, x: SSAValue) -> Expression:
    size = b(o.FAbs(x))
    below = b(o.Floor(size))
    return o.CopySign(o.Select(o.FLe(0.5, o.FSub(size, below)), o.FAdd(below, 1.0), below), x)


def starts_from_identity(op: Primitive) -> bool:
    return constant_of(op.inputs[0]) == identity_of(o.COMBINERS[op.opcode], op.kind)


@rule.on(
    o.REDUCTIONS[o.Minimum](x, y),
    o.REDUCTIONS[o.Maximum](x, y),
    when=lambda op: starts_from_identity(op),
)
def _reduce_and_test_for_nan(b: Builder, op: Primitive, x: SSAValue, y: SSAValue) -> Expression:
    ignoring = o.REDUCTIONS[o.MinNum if o.COMBINERS[op.opcode] is o.Minimum else o.MaxNum]
    is_nan = b(o.Not(o.FEq(y, y)))
    has_nan = b(o.AnyLane(b(o.And(op.mask, is_nan, mask=None)) if op.mask else is_nan), i1)
    return o.Select(has_nan, math.nan, b(ignoring(x, y, mask=op.mask)))


@rule.on(*(reduction(x, y) for reduction in o.REDUCTIONS.values()))
def _start_apart(b: Builder, op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    combiner = o.COMBINERS[op.opcode]
    lanes = op.opcode(b.pattern(identity_of(combiner, kind), kind), y, **options_of(op))
    return combiner(x, b(lanes))


@rule.on(o.LaneMask(x, y))
def _mask_from_zero(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    x, y = (b.resize(bound, max(kind_of(bound).bits, 32), signed=False) for bound in (x, y))
    return o.LaneMask(
        0, b(o.UMin(o.Sub(o.UMax(y, x), x), b.lane_count(kind.vector_lanes, kind_of(x))))
    )


@rule.on(o.BreakBefore(x), o.BreakAfter(x))
def _lanes_until(b: Builder, op: Primitive, x: SSAValue, kind: Kind) -> Expression:
    first = b(o.FirstLane(b(o.And(op.mask, x, mask=None)) if op.mask else x), i32)
    count = b(o.UMin(first, b.lane_count(kind.vector_lanes, i32)))
    return o.LaneMask(0, b(o.Add(count, int(op.opcode is o.BreakAfter))))


# Without first-faulting loads, one stops as early as it may: after any lane that may fault.
@rule.on(o.LoadFirstFaulting(x))
def _load_first_lane(b: Builder, op: Primitive, x: SSAValue, kind: Kind) -> Expression:
    if "ahead" in op.flags:
        return 0
    active = op.mask or b(-1, kind.condition)
    first = b(o.And(active, o.BreakAfter(active, mask=None), mask=None))
    return o.Load(x, **options_of(op, mask=first, passthrough=b(0, kind), flags={"ahead"}))


@rule.on(o.LoadedCount(x))
def _past_first_lane(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    load = producer(x)
    if load is not None and "ahead" in load.flags:
        return 0
    if load is None or load.mask is None:
        return 1
    last = b(o.Add(b.lane_count(load.kind.vector_lanes, kind), -1))
    return o.Add(o.UMin(b(o.FirstLane(load.mask), kind), last), 1)


@rule.on(*(opcode() for opcode in (*o.LOADS, *o.STORES)), when=lambda op: "bits" in op.properties)
def _resize_apart(b: Builder, op: Primitive, kind: Kind) -> Expression:
    bits = op.number("bits")
    plain = options_of(op, bits=None, kind=kind.with_bits(bits), flags=op.flags - {"signed"})
    if op.results:
        return b.resize(b(op.opcode(*op.inputs, **plain)), kind.bits, signed="signed" in op.flags)
    return op.opcode(b.resize(op.inputs[0], bits, signed=False), *op.inputs[1:], **plain)


_NARROW_STRIDE = 1 << 20
"""Times the lanes of any vector with 32-bit elements, this still fits 32 bits."""


@rule.on(o.StridedLoad(), o.StridedStore())
def _index_each_lane(b: Builder, op: Primitive, kind: Kind) -> Expression:
    *rest, stride = op.inputs
    known = constant_of(stride)
    if known is not None and abs(known) < _NARROW_STRIDE:
        stride = b(known, kind_of(stride).with_bits(32))
    offsets = kind_of(stride).with_lanes(kind.lanes)
    indices = b(
        o.Mul(b(o.Step(mask=None), offsets), b(o.Splat(stride, mask=None), offsets), mask=None)
    )
    return (o.Gather if op.results else o.Scatter)(*rest, indices, **options_of(op, scale=1))


rule(
    o.ChooseCount(x),
    lambda b, op, x, kind: o.UMin(x, b.lane_count(scalable(op.number("lanes")), kind)),
)


@rule.on(o.Reverse(x))
def _index_backwards(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    indices = kind.as_integer
    last = o.Add(b.lane_count(kind.vector_lanes, indices.element), -1)
    return o.Permute(x, b(o.Sub(b(o.Splat(b(last)), indices), b(o.Step(), indices))))


_LONGEST_VSCALE = 16
"""SVE's; a target whose vectors can be longer has an instruction for `expand`."""


@rule.on(o.Expand(x, y))
def _index_by_rank(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    """Counts the picked lanes up to each by adding the counts moved up by 1, 2, 4 and so on."""
    indices, lanes = kind.as_integer, kind.vector_lanes
    counts = b(o.ZExt(y), indices)
    for step in range((lanes.at(_LONGEST_VSCALE) - 1).bit_length()):
        # An index below zero wraps to one past the last lane, which gives 0.
        counts = b(o.Add(counts, o.Permute(counts, b(o.Add(b(o.Step(), indices), -(1 << step))))))
    return o.Permute(x, b(o.Add(counts, -1)))


def is_backward(op: Primitive) -> bool:
    """Whether a strided access takes consecutive elements from the last to the first."""
    return constant_of(op.inputs[-1]) == -op.memory_bytes and op.passthrough is None


def reverse_access(b: Builder, op: Primitive) -> Expression:
    """The same as a consecutive access from its lowest address, with the lanes reversed."""
    back = o.Mul(b.lane_count(op.kind.vector_lanes, kind_of(op.address)), -op.memory_bytes)
    lowest = b(o.Add(op.address, o.Add(back, op.memory_bytes), mask=None))
    options = options_of(op, mask=op.mask and b(o.Reverse(op.mask)))
    if op.results:
        return o.Reverse(b(o.Load(lowest, **options)))
    return o.Store(b(o.Reverse(op.inputs[0])), lowest, **options)
