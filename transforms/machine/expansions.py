"""Ops in terms of simpler ones, for scalars and vectors alike."""

from __future__ import annotations

import math

from xdsl.ir import SSAValue

from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, i1, kind_of, scalable
from vdialects.dialects.opcodes import (
    COMBINERS,
    LOADS,
    REDUCTIONS,
    STORES,
    Abs,
    Add,
    And,
    AnyLane,
    AShr,
    Bitcast,
    Ceil,
    ChooseCount,
    CopySign,
    Ctlz,
    Ctpop,
    Cttz,
    Extract,
    FAbs,
    FAdd,
    FEq,
    FLe,
    Floor,
    FLt,
    FSub,
    FTrunc,
    Gather,
    LaneMask,
    Load,
    LShr,
    Maximum,
    MaxNum,
    Minimum,
    MinNum,
    Mul,
    Ne,
    Neg,
    Not,
    Opcode,
    Or,
    Permute,
    Reverse,
    Round,
    RoundEven,
    SAbd,
    SAddSat,
    SAvg,
    SAvgUp,
    Scatter,
    SDiv,
    Select,
    SExt,
    SlideIn,
    SLt,
    SMax,
    SMin,
    SMulFixed,
    SMulHigh,
    Splat,
    SRem,
    SSubSat,
    Step,
    Store,
    StridedLoad,
    StridedStore,
    Sub,
    Trunc,
    UAbd,
    UAddSat,
    UAvg,
    UAvgUp,
    UDiv,
    ULt,
    UMax,
    UMin,
    UMulHigh,
    URem,
    USubSat,
    Xor,
    ZExt,
)
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.rewriting.patterns import Rules, x, y, z

EXPANSIONS = rule = Rules()

rule(SRem(x, y), Sub(x, Mul(SDiv(x, y), y)))
rule(URem(x, y), Sub(x, Mul(UDiv(x, y), y)))
rule(
    SMax(x, 0),
    lambda x, kind: And(x, Not(AShr(x, kind.bits - 1))),
    when=lambda kind: kind is not i1,
)
for opcode, less, gives_first in (
    (SMin, SLt, True),
    (SMax, SLt, False),
    (UMin, ULt, True),
    (UMax, ULt, False),
):
    rule(opcode(x, y), Select(less(x, y), *((x, y) if gives_first else (y, x))))
rule(Abs(x), SMax(x, Neg(x)), when=lambda kind: kind.is_vector)


@rule.on(Abs(x))
def _magnitude(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    sign = b(AShr(x, kind.bits - 1))
    return Sub(Xor(x, sign), sign)


@rule.on(SMulHigh(x, y), UMulHigh(x, y))
def _upper_half(b: Builder, op: Primitive, kind: Kind) -> Expression:
    bits = max(2 * kind.bits, 32)
    wide = (b.resize(value, bits, signed=op.opcode is SMulHigh) for value in op.inputs)
    return Trunc(b(LShr(Mul(*wide), kind.bits)))


rule(UAddSat(x, y), Add(x, UMin(y, Not(x))))
rule(USubSat(x, y), Sub(UMax(x, y), y))
for distance, larger, smaller in ((SAbd, SMax, SMin), (UAbd, UMax, UMin)):
    rule(distance(x, y), Sub(larger(x, y), smaller(x, y)))
for down, up, shift in ((SAvg, SAvgUp, AShr), (UAvg, UAvgUp, LShr)):
    rule(down(x, y), Add(And(x, y), shift(Xor(x, y), 1)))
    rule(up(x, y), Sub(Or(x, y), shift(Xor(x, y), 1)))


@rule.on(SAddSat(x, y), SSubSat(x, y))
def _clamp_second(b: Builder, op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    """Limits `y` to what leaves room. Neither limit can itself overflow."""
    highest = (1 << kind.bits - 1) - 1
    if op.opcode is SAddSat:
        return Add(x, SMin(SMax(y, Sub(~highest, SMin(x, 0))), Sub(highest, SMax(x, 0))))
    return Sub(x, SMin(SMax(y, Sub(SMax(x, -1), highest)), Sub(SMin(x, -1), ~highest)))


@rule.on(SMulFixed(x, y))
def _from_both_halves(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    high = b(SMulHigh(x, y))
    return Or(SAddSat(high, high), LShr(Mul(x, y), kind.bits - 1))


@rule.on(Ctpop(x))
def _count_ones(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    bytewise = kind.unsigned(-1) // 0xFF
    pairs = b(Sub(x, And(LShr(x, 1), 0x55 * bytewise)))
    nibbles = b(Add(And(pairs, 0x33 * bytewise), And(LShr(pairs, 2), 0x33 * bytewise)))
    return LShr(Mul(And(Add(nibbles, LShr(nibbles, 4)), 0x0F * bytewise), bytewise), kind.bits - 8)


@rule.on(Ctlz(x))
def _count_leading_zeros(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    for step in range(kind.bits.bit_length() - 1):
        x = b(Or(x, LShr(x, 1 << step)))
    return Ctpop(Not(x))


rule(Cttz(x), Ctpop(And(Not(x), Add(x, -1))))

# Masks as data.
rule(ZExt(x), Select(x, 1, 0))
rule(SExt(x), Select(x, -1, 0))
rule(Trunc(x), Ne(And(x, 1), 0))
rule(Select(x, y, z, kind=i1), Or(And(x, y), And(Not(x), z)))
rule(Splat(x), lambda b, x, kind: Ne(b(Splat(b.resize(x, 8, signed=False)), kind.with_bits(8)), 0))
rule(
    Extract(x, y),
    lambda b, x, y, kind: Trunc(b(Extract(b.resize(x, 8, signed=False), y), kind.with_bits(8))),
)
rule(
    SlideIn(x, y),
    lambda b, op: Trunc(b(SlideIn(*(b.resize(v, 8, signed=False) for v in op.inputs)))),
)


@rule.on(Select(x, y, z))
def _select_by_bits(b: Builder, x: SSAValue, y: SSAValue, z: SSAValue, kind: Kind) -> Expression:
    bits = kind.as_integer
    taken, other = (b(Bitcast(value), bits) if kind.is_float else value for value in (y, z))
    chosen = b(Xor(other, And(Xor(taken, other), b(SExt(x), bits))))
    return Bitcast(chosen) if kind.is_float else chosen


@rule.on(CopySign(x, y))
def _copy_sign(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    magnitude, sign = (b(Bitcast(value), kind.as_integer) for value in (x, y))
    top = 1 << kind.bits - 1
    return Bitcast(b(Or(And(magnitude, top - 1), And(sign, top))))


for opcode, ignoring in ((Minimum, MinNum), (Maximum, MaxNum)):
    rule(opcode(x, y), Select(And(FEq(x, x), FEq(y, y)), ignoring(x, y), FAdd(x, y)))


@rule.on(RoundEven(x))
def _round_to_even(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    """From this power of two on, floats are whole numbers, so adding it rounds the fraction off."""
    whole, size = 2.0 ** (23 if kind.bits == 32 else 52), b(FAbs(x))
    return Select(FLt(size, whole), CopySign(FSub(FAdd(size, whole), whole), x), x)


@rule.on(Floor(x), Ceil(x))
def _round_one_way(b: Builder, op: Primitive, x: SSAValue) -> Expression:
    nearest = b(RoundEven(x))
    overshot, back = (FLt(x, nearest), -1.0) if op.opcode is Floor else (FLt(nearest, x), 1.0)
    return CopySign(Select(overshot, FAdd(nearest, back), nearest), x)


rule(FTrunc(x), CopySign(Floor(FAbs(x)), x))


@rule.on(Round(x))
def _round_half_away(b: Builder, x: SSAValue) -> Expression:
    size = b(FAbs(x))
    below = b(Floor(size))
    return CopySign(Select(FLe(0.5, FSub(size, below)), FAdd(below, 1.0), below), x)


def identity_of(combiner: Opcode, kind: Kind) -> int:
    """The bit pattern that `combiner` ignores."""
    lowest = 1 << kind.bits - 1
    numbers = {And: -1, UMin: -1, SMin: lowest - 1, SMax: lowest, FAdd: -0.0}
    numbers |= {MinNum: math.nan, MaxNum: math.nan, Minimum: math.inf, Maximum: -math.inf}
    return kind.encode(numbers.get(combiner, 0))


def starts_from_identity(op: Primitive) -> bool:
    return constant_of(op.inputs[0]) == identity_of(COMBINERS[op.opcode], op.kind)


@rule.on(
    REDUCTIONS[Minimum](x, y), REDUCTIONS[Maximum](x, y), when=lambda op: starts_from_identity(op)
)
def _reduce_and_test_for_nan(b: Builder, op: Primitive, x: SSAValue, y: SSAValue) -> Expression:
    ignoring = REDUCTIONS[MinNum if COMBINERS[op.opcode] is Minimum else MaxNum]
    is_nan = b(Not(FEq(y, y)))
    has_nan = b(AnyLane(b(And(op.mask, is_nan, mask=None)) if op.mask else is_nan), i1)
    return Select(has_nan, math.nan, b(ignoring(x, y, mask=op.mask)))


@rule.on(*(reduction(x, y) for reduction in REDUCTIONS.values()))
def _start_apart(b: Builder, op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    combiner = COMBINERS[op.opcode]
    lanes = op.opcode(b.pattern(identity_of(combiner, kind), kind), y, **options_of(op))
    return combiner(x, b(lanes))


@rule.on(LaneMask(x, y))
def _mask_from_zero(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    return LaneMask(0, b(UMin(Sub(UMax(y, x), x), b.lane_count(kind.vector_lanes, kind_of(x)))))


@rule.on(*(opcode() for opcode in (*LOADS, *STORES)), when=lambda op: "bits" in op.properties)
def _resize_apart(b: Builder, op: Primitive, kind: Kind) -> Expression:
    bits = op.number("bits")
    plain = options_of(op, bits=None, kind=kind.with_bits(bits), flags=op.flags - {"signed"})
    if op.results:
        return b.resize(b(op.opcode(*op.inputs, **plain)), kind.bits, signed="signed" in op.flags)
    return op.opcode(b.resize(op.inputs[0], bits, signed=False), *op.inputs[1:], **plain)


_NARROW_STRIDE = 1 << 20
"""Times the lanes of any vector with 32-bit elements, this still fits 32 bits."""


@rule.on(StridedLoad(), StridedStore())
def _index_each_lane(b: Builder, op: Primitive, kind: Kind) -> Expression:
    *rest, stride = op.inputs
    known = constant_of(stride)
    if known is not None and abs(known) < _NARROW_STRIDE:
        stride = b(known, kind_of(stride).with_bits(32))
    offsets = kind_of(stride).with_lanes(kind.lanes)
    indices = b(Mul(b(Step(mask=None), offsets), b(Splat(stride, mask=None), offsets), mask=None))
    return (Gather if op.results else Scatter)(*rest, indices, **options_of(op, scale=1))


rule(
    ChooseCount(x), lambda b, op, x, kind: UMin(x, b.lane_count(scalable(op.number("lanes")), kind))
)


@rule.on(Reverse(x))
def _index_backwards(b: Builder, x: SSAValue, kind: Kind) -> Expression:
    indices = kind.as_integer
    last = Add(b.lane_count(kind.vector_lanes, indices.element), -1)
    return Permute(x, b(Sub(b(Splat(b(last)), indices), b(Step(), indices))))


def is_backward(op: Primitive) -> bool:
    """Whether a strided access takes consecutive elements from the last to the first."""
    return constant_of(op.inputs[-1]) == -op.memory_bytes and op.passthrough is None


def reverse_access(b: Builder, op: Primitive) -> Expression:
    """The same as a consecutive access from its lowest address, with the lanes reversed."""
    back = Mul(b.lane_count(op.kind.vector_lanes, kind_of(op.address)), -op.memory_bytes)
    lowest = b(Add(op.address, Add(back, op.memory_bytes), mask=None))
    options = options_of(op, mask=op.mask and b(Reverse(op.mask)))
    if op.results:
        return Reverse(b(Load(lowest, **options)))
    return Store(b(Reverse(op.inputs[0])), lowest, **options)
