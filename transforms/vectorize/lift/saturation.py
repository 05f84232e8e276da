"""Finds saturating arithmetic, whether the source clamps a wider result or tests for overflow."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, i32, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import is_invariant
from vdialects.transforms.analysis.ranges import (
    Range,
    fits,
    never_wraps,
    signed_limits,
    signed_range,
    unsigned_limits,
)
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.vectorize.lift.context import Lifting
from vdialects.transforms.vectorize.lift.normal_forms import is_limit_of
from vdialects.transforms.vectorize.lift.operands import Clamp, narrow_types, narrowly, same_number
from vdialects.transforms.vectorize.lift.products import scaled_product, signed_factors

SATURATION = rule = Rules()
_CLAMPS = (o.SMin(x, c), o.SMax(x, c), o.UMin(x, c))
_SATURATING = {
    o.Add: (o.UAddSat, o.SAddSat), o.Sub: (o.USubSat, o.SSubSat), o.Shl: (o.UShlSat, o.SShlSat)
}  # fmt: skip


def _clamped_type(clamp: Clamp, *values: SSAValue) -> tuple[int, bool] | None:
    """The width and signedness that hold the values, and that the clamp is to."""
    for bits, signed in narrow_types(*values):
        if clamp.is_to((signed_limits if signed else unsigned_limits)(bits)):
            return bits, signed
    return None


# A wider result that is clamped.
@rule.on(*_CLAMPS)
def _of_wider_result(b: Builder, op: Primitive, lifting: Lifting) -> Expression | None:
    clamp = Clamp(op.result)
    inner = producer(clamp.value)
    if inner is None or inner is op:
        return None
    if inner.opcode in (o.Add, o.Sub) and (found := _clamped_type(clamp, *inner.inputs)):
        return narrowly(b, _SATURATING[inner.opcode][found[1]], found[0], op.kind, *inner.inputs)
    if inner.opcode in (o.Shl, o.Mul):
        return _left_shift(b, op, clamp, inner, lifting)
    if inner.opcode is o.Abs and (found := _clamped_type(clamp, *inner.inputs)) and found[1]:
        value = b.resize(inner.inputs[0], found[0], signed=True)
        return b.resize(b(o.SMax(value, o.SSubSat(0, value))), op.kind.bits, signed=True)
    product = scaled_product(clamp.value)
    if product and product.is_fixed_point and clamp.is_to(signed_limits(product.bits)):
        return b.resize(product.fixed_point(b, clamps=True), op.kind.bits, signed=True)
    if inner.opcode in (o.AShr, o.AShrRound):
        return _shifted_sum(b, op, clamp, inner, lifting)
    return None


def _left_shift(
    b: Builder, op: Primitive, clamp: Clamp, inner: Primitive, lifting: Lifting
) -> Expression | None:
    for value, other in (inner.inputs, inner.inputs[::-1])[: 1 + inner.opcode.commutes]:
        count = other if inner.opcode is o.Shl else _exponent(other)
        if count is None or (found := _clamped_type(clamp, value)) is None:
            continue
        bits, signed = found
        if isinstance(count, int):
            count = b(count, inner.kind) if count < bits else None
        # A power of two must stay positive in its own type.
        elif not lifting.assume(count, Range(0, min(bits, kind_of(count).bits - 1) - 1)):
            count = None
        if count is not None:
            return narrowly(b, _SATURATING[o.Shl][signed], bits, op.kind, value, count)
    return None


def _exponent(power: SSAValue) -> SSAValue | int | None:
    if (number := constant_of(power)) is not None:
        return number.bit_length() - 1 if number > 1 and number.bit_count() == 1 else None
    shift = producer(same_number(power), o.Shl)
    return shift.inputs[1] if shift and constant_of(shift.inputs[0]) == 1 else None


def _shifted_sum(
    b: Builder, op: Primitive, clamp: Clamp, shift: Primitive, lifting: Lifting
) -> Expression | None:
    total = producer(same_number(shift.inputs[0]), o.Add, o.Sub)
    count = constant_of(shift.inputs[1])
    if total is None or count is None or not never_wraps(total, signed=True):
        return None
    (first, second), bits = map(signed_factors, total.inputs), count + 1
    if first and second and bits in (16, 32) and max(first[1], second[1]) <= bits:
        opcode = o.PAIRED_PRODUCTS[total.opcode is o.Sub, shift.opcode is o.AShrRound]
        if lifting.has(opcode, bits) or (lifting.packs and lifting.has(o.CMulFixed, bits)):
            is_whole = clamp.is_to(signed_limits(bits))
            return narrowly(b, opcode, bits, op.kind, *first[0], *second[0]) if is_whole else None
    if not (total.kind.bits == 64 and 0 < count < 32 and _may_saturate(total, count, clamp)):
        return None
    word = narrowly(b, _SATURATING[total.opcode][True], 32, i32, *total.inputs)
    return clamp.around(b, shift.opcode(word, count), op)


def _may_saturate(total: Primitive, count: int, clamp: Clamp) -> bool:
    """Whether it adds two words, and the clamp cuts off all that saturating first would lose."""
    if fits(total.result, 32, signed=True) or not all(
        fits(e, 32, signed=True) for e in total.inputs
    ):
        return False
    (least, most), (lowest, highest) = signed_range(total.result), signed_limits(32)
    hides_low = least >= lowest or clamp.bounds.low >= lowest >> count
    return hides_low and (most <= highest or clamp.bounds.high <= highest >> count)


# Signed overflow that is tested for in the same type.
@rule.on(
    o.Select(o.Ne(o.AShr(o.Shl(x, y, bind="result"), y), x), z, o.Shl(bind="result")),
    o.Select(o.Eq(o.AShr(o.Shl(x, y, bind="result"), y), x), o.Shl(bind="result"), z),
)
def _shifted_back(x: SSAValue, y: SSAValue, z: SSAValue) -> Expression | None:
    return o.SShlSat(x, y) if is_limit_of(z, x) else None


@rule.on(
    o.Select(o.Eq(x, c), y, z),
    when=lambda x, c, kind: kind_of(x) is kind and c == -1 << kind.bits - 1,
)
def _lowest_apart(x: SSAValue, y: SSAValue, z: SSAValue, c: int) -> Expression | None:
    """Negations and magnitudes."""
    inner = producer(z, o.Sub, o.Abs) if constant_of(y) == ~c else None
    if inner is None or inner.inputs[-1] is not x:
        return None
    if inner.opcode is o.Abs:
        return o.SMax(x, o.SSubSat(0, x))
    return o.SSubSat(0, x) if constant_of(inner.inputs[0]) == 0 else None


# Unsigned overflow.
_SUM = o.Add(x, y, bind="sum")
for pattern in (
    o.Select(o.ULt(_SUM, x), -1, o.Add(bind="sum")),
    o.Select(o.ULe(x, _SUM), o.Add(bind="sum"), -1),
    o.Select(o.ULt(o.Sub(-1, y), x), -1, _SUM),
    o.Select(o.ULt(o.Not(y), x), -1, _SUM),
    o.Or(o.Add(bind="sum"), o.Neg(o.ZExt(o.ULt(_SUM, x)))),
):
    rule(pattern, o.UAddSat(x, y))
for below in (o.ULt, o.ULe):
    rule(o.Select(below(y, x), o.Sub(x, y), 0), o.USubSat(x, y))
    rule(o.Select(below(x, y), 0, o.Sub(x, y)), o.USubSat(x, y))

# A result was clipped if it is not what wrapping gives, so counting those needs no wider type.
for extend, signed in ((o.SExt, True), (o.ZExt, False)):
    for wrapping in (o.Add, o.Sub):
        rule(
            o.Ne(
                extend(_SATURATING[wrapping][signed](x, y, bind="clipped")),
                wrapping(extend(x), extend(y)),
            ),
            lambda clipped, x, y, wrapping=wrapping: o.Ne(clipped.result, wrapping(x, y)),
        )


@rule.on(o.SMin(x, y), o.SMax(x, y))
def _narrow_bound(b: Builder, op: Primitive, kind: Kind, lifting: Lifting) -> Expression | None:
    """A wide invariant that clamps narrow data, as an activation's limit does, can be as narrow."""
    for data, bound in (op.inputs, op.inputs[::-1]):
        bits, signed = next(narrow_types(data), (kind.bits, True))
        limits = (signed_limits if signed else unsigned_limits)(bits)
        is_wide = 4 * bits <= kind.bits and not signed_range(bound).within(limits)
        varies = constant_of(data) is None and not is_invariant(data, lifting.loop)
        if is_wide and varies and is_invariant(bound, lifting.loop):
            whole, is_least = signed_limits(kind.bits), op.opcode is o.SMin
            usual = Range(limits.low, whole.high) if is_least else Range(whole.low, limits.high)
            if lifting.assume(bound, usual):
                return op.opcode(data, b(o.SMin(o.SMax(bound, limits.low), limits.high)))
    return None


NARROWING = rule = Rules()
"""For the clamps that are left once each op has its width."""


@rule.on(o.Trunc(x), when=lambda kind: kind.bits >= 8)
def _saturating_narrow(x: SSAValue, kind: Kind) -> Expression | None:
    limit = producer(x, o.UMin)
    is_highest = limit is not None and constant_of(limit.inputs[1]) == kind.unsigned(-1)
    if limit and is_highest and not producer(limit.inputs[0], o.SMax):
        return o.UNarrowSat(limit.inputs[0])
    clamp = Clamp(x)
    if kind_of(clamp.value).bits <= kind.bits or clamp.value is same_number(x):
        return None
    if clamp.is_to(signed_limits(kind.bits)):
        return o.SNarrowSat(clamp.value)
    if clamp.is_to(unsigned_limits(kind.bits)):
        return (o.SUNarrowSat if signed_range(clamp.value).low < 0 else o.UNarrowSat)(clamp.value)
    return None
