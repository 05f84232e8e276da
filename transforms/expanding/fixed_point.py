"""The fixed-point ops in simpler ones: a rule for each, and then actions that suit some targets."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import SSAValue

from vdialects.dialects import fields
from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import fits, signed_limits, signed_range, unsigned_range
from vdialects.transforms.rewriting.patterns import Rules, x, y

FIXED_POINT_EXPANSIONS = rule = Rules()


def _derived(b: Builder, value: SSAValue, make: Callable[[SSAValue], Expression]) -> SSAValue:
    """What is made of a splat is a splat too, since many instructions take a scalar."""
    if splat := producer(value, o.Splat):
        return b(o.Splat(b(make(splat.inputs[0]), splat.kind.element), mask=None), splat.kind)
    return b(make(value), kind_of(value))


# Sums, distances and means.
rule(o.UAddSat(x, y), o.Add(x, o.UMin(y, o.Not(x))))
rule(o.USubSat(x, y), o.Sub(o.UMax(x, y), y))
for distance, larger, smaller in ((o.SAbd, o.SMax, o.SMin), (o.UAbd, o.UMax, o.UMin)):
    rule(distance(x, y), o.Sub(larger(x, y), smaller(x, y)))
for down, up, shift in ((o.SAvg, o.SAvgUp, o.AShr), (o.UAvg, o.UAvgUp, o.LShr)):
    rule(down(x, y), o.Add(o.And(x, y), shift(o.Xor(x, y), 1)))
    rule(up(x, y), o.Sub(o.Or(x, y), shift(o.Xor(x, y), 1)))
rule(o.SSubHalf(x, y), o.Sub(o.AShr(o.Xor(x, y), 1), o.And(y, o.Not(x))))


@rule.on(o.SAddSat(x, y), o.SSubSat(x, y))
def _clamp_second(op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    """Limits `y` to what leaves room. Neither limit can itself overflow."""
    lowest, highest = signed_limits(kind.bits)
    if op.opcode is o.SAddSat:
        return o.Add(
            x, o.SMin(o.SMax(y, o.Sub(lowest, o.SMin(x, 0))), o.Sub(highest, o.SMax(x, 0)))
        )
    return o.Sub(x, o.SMin(o.SMax(y, o.Sub(o.SMax(x, -1), highest)), o.Sub(o.SMin(x, -1), lowest)))


# Products.
def may_overflow(product: Primitive) -> bool:
    """Only the square of the lowest value is too large for a fixed-point product."""
    lowest = signed_limits(product.kind.bits).low
    return all(signed_range(factor).low == lowest for factor in product.inputs)


@rule.on(
    o.SMulFixed(x, y), o.SMulFixedWrap(x, y), o.SMulFixedRound(x, y), o.SMulFixedRoundWrap(x, y)
)
def _from_both_halves(
    b: Builder, op: Primitive, x: SSAValue, y: SSAValue, kind: Kind
) -> Expression:
    rounds = op.opcode in (o.SMulFixedRound, o.SMulFixedRoundWrap)
    for factor, other in ((y, x), (x, y)):
        if fits(factor, kind.bits - 1, signed=True):
            doubled = _derived(b, factor, lambda value: o.Shl(value, 1))
            return (o.SMulHighRound if rounds else o.SMulHigh)(other, doubled)
    high, low = b(o.SMulHigh(x, y)), b(o.Mul(x, y))
    rest = b((o.LShrRound if rounds else o.LShr)(low, kind.bits - 1))
    if op.opcode in o.WRAPPING and may_overflow(op):
        return o.SAddSat(high, o.Add(high, rest))
    return o.Add(rest, o.Shl(high, 1))


rule(
    o.SMulHighRound(x, y),
    lambda x, y, kind: o.Add(o.SMulHigh(x, y), o.LShr(o.Mul(x, y), kind.bits - 1)),
)


def by_clamping(b: Builder, op: Primitive) -> Expression:
    """A product that wraps, for a target whose instruction clamps."""
    (x, y), lowest = op.inputs, signed_limits(op.kind.bits).low
    clamping = next(each for each, wrapping in o.WRAPPING.items() if wrapping is op.opcode)
    product = b(clamping(x, y))
    return o.Select(o.Eq(o.SMax(x, y), lowest), x, product) if may_overflow(op) else product


def by_wrapping(b: Builder, op: Primitive) -> Expression:
    """The other way round. Only an overflow gives the lowest value."""
    product = b(o.WRAPPING[op.opcode](*op.inputs))
    if not may_overflow(op):
        return product
    return o.Xor(product, b(o.SExt(o.Eq(product, signed_limits(op.kind.bits).low)), op.kind))


for (subtracts, rounds), opcode in o.PAIRED_PRODUCTS.items():

    @rule.on(opcode())
    def _in_twice_the_width(
        b: Builder, op: Primitive, kind: Kind, subtracts: bool = subtracts, rounds: bool = rounds
    ) -> Expression:
        wide = [b.resize(factor, 2 * kind.bits, signed=True) for factor in op.inputs]
        total = b((o.Sub if subtracts else o.SAddSat)(o.Mul(*wide[:2]), o.Mul(*wide[2:])))
        return o.SNarrowSat(b((o.AShrRound if rounds else o.AShr)(total, kind.bits - 1)))


def complex_by_pairs(b: Builder, op: Primitive) -> Expression:
    """`cmul_fixed`. Both parts are computed in every lane."""
    b.mask, (x, y), rounds = None, op.inputs, bool(op.number("rounds"))
    other_x, other_y = (b(fields.swizzle(value, fields.SWAPPED)) for value in (x, y))
    conjugates = bool(op.number("conjugates"))
    real = b(o.PAIRED_PRODUCTS[not conjugates, rounds](x, y, other_x, other_y))
    imaginary = b(o.PAIRED_PRODUCTS[conjugates, rounds](x, other_y, other_x, y))
    return o.Select(b(fields.field_mask(fields.FIRST), op.kind.condition), real, imaginary)


# Shifts.
def _half(b: Builder, count: SSAValue) -> SSAValue:
    """Of the unit that a shift drops; 0 for a shift by 0."""
    if (known := constant_of(count)) is not None:
        return b(1 << known % kind_of(count).bits >> 1, kind_of(count))
    return _derived(b, count, lambda each: o.LShr(o.Shl(1, each), 1))


@rule.on(o.AShrRound(x, y), o.LShrRound(x, y))
def _round_up(b: Builder, op: Primitive, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    is_signed, count = op.opcode is o.AShrRound, constant_of(y)
    shift, range_of = (o.AShr, signed_range) if is_signed else (o.LShr, unsigned_range)
    largest_half = 1 << min(unsigned_range(y).high, kind.bits - 1) >> 1
    if "fits" in op.flags or range_of(x).high + largest_half < 1 << kind.bits - is_signed:
        return shift(o.Add(x, _half(b, y)), y)
    if count is not None and count > 1:
        return shift(o.Add(shift(x, count - 1), 1), 1)
    if count == 1:
        return o.Sub(x, shift(x, 1))
    return o.Add(shift(x, y), o.And(o.LShr(o.Add(x, x), y), 1))


@rule.on(o.AShrRoundAway(x, y))
def _round_magnitude(b: Builder, x: SSAValue, y: SSAValue) -> Expression:
    is_negative, magnitude = b(o.SLt(x, 0)), b(o.LShr(o.Add(o.Abs(x), _half(b, y)), y))
    return o.Select(is_negative, o.Neg(magnitude), magnitude)


def away_by_nudging(b: Builder, op: Primitive, product: o.Opcode | None = None) -> Expression:
    """For a target that rounds halves up: a negative value loses one first, unless the count is 0.

    A high `product` with 1 or 0 tests both at once, where that factor can be a scalar.
    """
    (x, count), last = op.inputs, op.kind.bits - 1
    if signed_range(count).low > 0:
        nudge = o.AShr(x, last)
    elif product and producer(count, o.Splat):
        nudge = product(x, _derived(b, count, lambda each: o.LShr(o.Add(each, 63), 6)))
    else:
        nudge = o.AShr(o.And(x, _derived(b, count, o.Neg)), last)
    return o.AShrRound(o.SAddSat(x, nudge), count)


def round_by_product(b: Builder, op: Primitive) -> Expression:
    """`ashr_round` by a constant above 0, for a target that only rounds products."""
    count = constant_of(op.inputs[1])
    assert count
    return o.SMulFixedRoundWrap(op.inputs[0], 1 << op.kind.bits - 1 - count)


@rule.on(o.SShlSat(x, y))
def _shift_and_test(b: Builder, x: SSAValue, y: SSAValue, kind: Kind) -> Expression:
    shifted, limit = b(o.Shl(x, y)), o.Xor(o.AShr(x, kind.bits - 1), signed_limits(kind.bits).high)
    return o.Select(o.Eq(o.AShr(shifted, y), x), shifted, limit)


rule(o.UShlSat(x, y), o.Select(o.ULt(o.LShr(-1, y), x), -1, o.Shl(x, y)))


# Narrowing.
@rule.on(o.SNarrowSat(x), o.SUNarrowSat(x))
def _clamp_and_truncate(b: Builder, op: Primitive, x: SSAValue, kind: Kind) -> Expression:
    low, high = signed_limits(kind.bits) if op.opcode is o.SNarrowSat else (0, kind.unsigned(-1))
    return o.Trunc(b(o.SMin(o.SMax(x, low), high)))


rule(o.UNarrowSat(x), lambda b, x, kind: o.Trunc(b(o.UMin(x, kind.unsigned(-1)))))


def narrows_by_more_than_half(op: Primitive) -> bool:
    return kind_of(op.inputs[0]).bits > 2 * op.kind.bits


def first_narrowing(opcode: o.Opcode) -> o.Opcode:
    """What comes before it, where it takes several steps."""
    return o.SNarrowSat if opcode is o.SUNarrowSat else opcode


def narrow_by_halves(b: Builder, op: Primitive) -> Expression:
    wide = kind_of(op.inputs[0])
    return op.opcode(b(first_narrowing(op.opcode)(*op.inputs), wide.with_bits(wide.bits // 2)))


def narrow_as_unsigned(b: Builder, op: Primitive) -> Expression:
    """`sunarrow_sat`."""
    return o.UNarrowSat(b(o.SMax(op.inputs[0], 0)))
