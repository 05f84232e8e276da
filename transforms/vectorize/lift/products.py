"""Finds the upper bits of products, so that the whole product never needs lanes."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import (
    Range,
    fits,
    is_nonnegative,
    never_wraps,
    signed_limits,
    signed_range,
)
from vdialects.transforms.rewriting.editing import users
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.vectorize.lift.context import Lifting
from vdialects.transforms.vectorize.lift.operands import narrow_types, narrowly, same_number

PRODUCTS = rule = Rules()
_LOW_BITS_ONLY = (o.Add, o.Sub, o.And, o.Or, o.Xor)
_NARROWING_USERS = (o.SMin, o.SMax, o.AShr, o.AShrRound, o.SExt)


def _without_doubling(value: SSAValue) -> tuple[SSAValue, int]:
    """It as the number that it is an exact multiple of, and the power of two between them."""
    value = same_number(value)
    op = producer(value, o.Mul, o.Shl)
    number = constant_of(op.inputs[1]) if op and never_wraps(op, signed=True) else None
    if op is None or number is None or not 0 < number < (64 if op.opcode is o.Shl else 1 << 63):
        return value, 0
    if op.opcode is o.Mul and number.bit_count() != 1:
        return value, 0
    return same_number(op.inputs[0]), number if op.opcode is o.Shl else number.bit_length() - 1


def signed_factors(value: SSAValue) -> tuple[tuple[SSAValue, ...], int] | None:
    """Those of an exact product, and the narrowest signed width that holds both."""
    product = producer(same_number(value), o.Mul)
    types = narrow_types(*product.inputs) if product else ()
    bits = next((bits for bits, signed in types if signed), None)
    return (product.inputs, bits) if product and bits else None


class Scaled(NamedTuple):
    """A product of signed numbers of `bits`, shifted right."""

    factors: tuple[SSAValue, ...]
    bits: int
    shift: int
    rounds: bool

    def roomy(self, count: int) -> int | None:
        """Which factor can be shifted left, so that the product is to be shifted by `count`."""
        room = self.bits - (count - self.shift)
        return next((at for at in (1, 0) if fits(self.factors[at], room, signed=True)), None)

    @property
    def is_fixed_point(self) -> bool:
        return self.shift < self.bits and self.roomy(self.bits - 1) is not None

    @property
    def may_overflow(self) -> bool:
        first, second = map(signed_range, self.factors)
        highest = max(a * b for a in first for b in second)
        return highest + (self.rounds << self.shift - 1) >> self.shift >= 1 << self.bits - 1

    def build(self, b: Builder, opcode: o.Opcode, count: int) -> SSAValue:
        """By an op that shifts the product by `count`."""
        factors = [b.resize(each, self.bits, signed=True) for each in self.factors]
        if count > self.shift and (at := self.roomy(count)) is not None:
            factors[at] = b(o.Shl(factors[at], count - self.shift, flags={"nsw"}))
        return b(opcode(*factors))

    def fixed_point(self, b: Builder, *, clamps: bool) -> SSAValue:
        opcode = o.SMulFixedRound if self.rounds else o.SMulFixed
        return self.build(b, opcode if clamps else o.WRAPPING[opcode], self.bits - 1)


def scaled_product(value: SSAValue) -> Scaled | None:
    """None also if the product itself is as narrow as its factors."""
    shift = producer(value, o.AShr, o.AShrRound, o.LShr)
    count = constant_of(shift.inputs[1]) if shift else None
    if shift is None or count is None or not 0 < count < shift.kind.bits:
        return None
    if shift.opcode is o.LShr and not is_nonnegative(shift.inputs[0]):
        return None
    whole = same_number(shift.inputs[0])
    halved, power = _without_doubling(whole)
    whole, count = (halved, count - power) if producer(halved, o.Mul) else (whole, count)
    if (product := producer(whole, o.Mul)) is None or not never_wraps(product, signed=True):
        return None
    plain = [_without_doubling(each) for each in product.inputs]
    bits = next((n for n in (8, 16, 32) if all(fits(e, n, signed=True) for e, _ in plain)), 64)
    plain = [(e, 0) if fits(e, bits, signed=True) else own for e, own in zip(product.inputs, plain)]
    factors, count = tuple(each for each, _ in plain), count - sum(power for _, power in plain)
    is_narrow = fits(whole, bits, signed=True) or fits(whole, bits, signed=False)
    if count <= 0 or bits >= product.kind.bits or is_narrow:
        return None
    # A product of words is worth splitting even if something else reads it too.
    if bits < 32 and not whole.has_one_use():
        return None
    return Scaled(factors, bits, count, shift.opcode is o.AShrRound)


@rule.on(*(shift(o.Mul(x, y, once=True), c) for shift in (o.LShr, o.AShr)))
def _unsigned_upper_half(
    b: Builder, op: Primitive, x: SSAValue, y: SSAValue, c: int, kind: Kind
) -> Expression | None:
    bits, signed = next(narrow_types(x, y), (0, True))
    has_sign = op.opcode is o.AShr and not is_nonnegative(op.inputs[0])
    if signed or has_sign or not bits <= c < 2 * bits or (bits == 8 and c > bits):
        return None
    upper = narrowly(b, o.UMulHigh, bits, kind.with_bits(bits), x, y)
    return o.ZExt(b(o.LShr(upper, c - bits)))


@rule.on(o.AShr(x, c), o.LShr(x, c), o.AShrRound(x, c))
def _upper_bits(b: Builder, op: Primitive, kind: Kind, lifting: Lifting) -> Expression | None:
    """For a result that is as narrow as the factors."""
    if (found := scaled_product(op.result)) is None:
        return None
    _, bits, count, rounds = found
    if bits == 8 and (count, rounds) != (8, False):
        return None  # Few targets multiply bytes well.
    if bits < count < 2 * bits:
        upper = found.build(b, o.SMulHigh, bits)
        result = b((o.AShrRound if rounds else o.AShr)(upper, count - bits))
    elif count == bits or (count < bits and not rounds and found.roomy(bits) is not None):
        result = found.build(b, o.SMulHighRound if rounds else o.SMulHigh, bits)
    elif not (found.is_fixed_point and _pays(bits, lifting)):
        return None
    elif not found.may_overflow or _bets_on_room(op, found, lifting):
        result = found.fixed_point(b, clamps=True)
    else:
        return None
    return b.resize(result, kind.bits, signed=True)


def _pays(bits: int, lifting: Lifting) -> bool:
    """Without an instruction for it, a product of halfwords is quicker in words."""
    return bits == 32 or any(lifting.has(e, bits) for e in (o.SMulFixed, o.SMulFixedRoundWrap))


def _bets_on_room(op: Primitive, found: Scaled, lifting: Lifting) -> bool:
    """For a term of a sum that is clamped or halved, which could then stay as narrow."""
    total = op.result.get_user_of_unique_use()
    if not (isinstance(total, Primitive) and total.opcode in (o.Add, o.Sub)):
        return False
    if not all(getattr(each, "opcode", None) in _NARROWING_USERS for each in users(total.result)):
        return False
    # It overflows only if each factor is the lowest that it can be.
    ranges = ((each, signed_range(each)) for each in found.factors)
    return any(lifting.assume(each, Range(low + 1, high)) for each, (low, high) in ranges)


def _truncates_product(value: SSAValue, bits: int, depth: int = 3) -> bool:
    """Whether its low bits need only those of a fixed-point product."""
    if found := scaled_product(value):
        is_short = found.bits == bits > 8 and found.shift < bits
        return is_short and (bits == 32 or found.is_fixed_point)
    op = producer(value, *_LOW_BITS_ONLY) if depth and value.has_one_use() else None
    return op is not None and any(_truncates_product(each, bits, depth - 1) for each in op.inputs)


@rule.on(o.Trunc(x), when=lambda x, kind: _truncates_product(x, kind.bits))
def _low_bits(b: Builder, x: SSAValue, kind: Kind, lifting: Lifting) -> Expression | None:
    if not _pays(kind.bits, lifting):
        return None
    if op := producer(x, *_LOW_BITS_ONLY):
        return op.opcode(*(b.resize(each, kind.bits, signed=True) for each in op.inputs))
    found = scaled_product(x)
    assert found is not None
    if found.is_fixed_point:
        return found.fixed_point(b, clamps=False)
    if lifting.vectors.has_groups:
        return None  # It widens and narrows in one instruction each.
    high, low = (found.build(b, opcode, 0) for opcode in (o.SMulHigh, o.Mul))
    rest = (o.LShrRound if found.rounds else o.LShr)(low, found.shift)
    return o.Add(o.Shl(high, kind.bits - found.shift), rest)


def _compared(test: SSAValue) -> frozenset[SSAValue | int]:
    """The values or constants that it says are equal."""
    op = producer(test, o.Eq)
    return frozenset(constant_of(each) or same_number(each) for each in (op.inputs if op else ()))


for clamping, wrapping in o.WRAPPING.items():

    @rule.on(o.Select(z, c, wrapping(x, y)))
    def _overflow_apart(
        z: SSAValue, c: int, x: SSAValue, y: SSAValue, kind: Kind, opcode: o.Opcode = clamping
    ) -> Expression | None:
        """The source tests whether both factors are the lowest number."""
        (lowest, highest), both = signed_limits(kind.bits), producer(z, o.And)
        equal = {*map(_compared, both.inputs)} if both else set()
        first, second = same_number(x), same_number(y)
        links = {frozenset(pair) for pair in ((first, second), (first, lowest), (second, lowest))}
        return opcode(x, y) if c == highest and len(equal) == 2 and equal <= links else None


BETS = rule = Rules()
"""For the products that are left when the rules above are done."""

for clamping, wrapping in o.WRAPPING.items():

    @rule.on(wrapping(x, y))
    def _factor_is_not_lowest(
        op: Primitive, x: SSAValue, y: SSAValue, lifting: Lifting, opcode: o.Opcode = clamping
    ) -> Expression | None:
        lowest, highest = signed_limits(bits := kind_of(x).bits)
        gains = lifting.has(opcode, bits) and not lifting.has(op.opcode, bits)
        return opcode(x, y) if gains and lifting.assume(y, Range(lowest + 1, highest)) else None
