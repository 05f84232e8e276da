"""Finds saturating, averaging and fixed-point arithmetic that the source spells in a wider type.

A rule asks only what range its operands have, so it does not matter how they were widened.
"""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.ir import SSAValue

from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import (
    Abs,
    Add,
    AShr,
    LShr,
    Mul,
    Opcode,
    SAbd,
    SAddSat,
    SAvg,
    SAvgUp,
    Select,
    SExt,
    SLt,
    SMax,
    SMin,
    SMulFixed,
    SMulHigh,
    SSubSat,
    Sub,
    UAbd,
    UAddSat,
    UAvg,
    UAvgUp,
    ULt,
    UMin,
    UMulHigh,
    USubSat,
    ZExt,
)
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import (
    Range,
    fits,
    signed_limits,
    signed_range,
    unsigned_limits,
)
from vdialects.transforms.rewriting.algebra import ALGEBRA
from vdialects.transforms.rewriting.patterns import Rules, c, x, y

IDIOMS = rule = Rules(ALGEBRA, only=lambda op: not op.kind.is_vector)


def _narrow_types(*values: SSAValue) -> Iterator[tuple[int, bool]]:
    """Each narrower width and signedness that holds all the values, from the narrowest."""
    for bits in (8, 16, 32):
        for signed in (False, True):
            if bits < kind_of(values[0]).bits and all(fits(v, bits, signed=signed) for v in values):
                yield bits, signed


def _narrowly(b: Builder, opcode: Opcode, bits: int, x: SSAValue, y: SSAValue) -> Expression:
    narrow = b(opcode(*(b.resize(value, bits, signed=False) for value in (x, y))))
    is_signed = opcode.reads_as == "signed" and opcode is not SAbd
    return (SExt if is_signed else ZExt)(narrow)


def _clamp(op: Primitive) -> tuple[SSAValue, Range] | None:
    """What a nest of minima and maxima with constants limits, and the range that it allows."""
    value: SSAValue = op.result
    low, high = signed_limits(op.kind.bits)
    while (limit := producer(value, SMin, SMax, UMin)) and (
        bound := constant_of(limit.inputs[1])
    ) is not None:
        value = limit.inputs[0]
        if limit.opcode is UMin and min(bound, signed_range(value).low) < 0:
            return None
        if not low <= bound <= high:
            return None
        low, high = (bound, high) if limit.opcode is SMax else (low, bound)
    return value, Range(low, high)


def _saturating(inner: Primitive, bits: int, signed: bool) -> tuple[Opcode, Primitive] | None:
    if inner.opcode in (Add, Sub):
        adds, subtracts = (SAddSat, SSubSat) if signed else (UAddSat, USubSat)
        return adds if inner.opcode is Add else subtracts, inner
    product = producer(inner.inputs[0], Mul)
    is_fixed_point = signed and product is not None and constant_of(inner.inputs[1]) == bits - 1
    return (SMulFixed, product) if product and is_fixed_point else None


@rule.on(SMin(x, c), SMax(x, c), UMin(x, c))
def _saturation(b: Builder, op: Primitive) -> Expression | None:
    clamp = _clamp(op)
    if clamp is None or (inner := producer(clamp[0], Add, Sub, AShr)) is None:
        return None
    reach = signed_range(inner.result)
    for bits in (8, 16, 32):
        for signed, limits in ((False, unsigned_limits(bits)), (True, signed_limits(bits))):
            # A bound that the value cannot pass may be left out.
            alike = all(
                pick(reached, allowed) == pick(reached, limit)
                for pick, reached, allowed, limit in zip((max, min), reach, clamp[1], limits)
            )
            found = _saturating(inner, bits, signed) if alike else None
            if found and (bits, signed) in _narrow_types(*found[1].inputs):
                return _narrowly(b, found[0], bits, *found[1].inputs)
    return None


for shift in (AShr, LShr):

    @rule.on(
        shift(Add(Add(x, y), 1), 1),
        shift(Add(Add(x, 1), y), 1),
        shift(Add(x, y), 1),
    )
    def _mean(b: Builder, op: Primitive, x: SSAValue, y: SSAValue) -> Expression | None:
        total = producer(op.inputs[0], Add)
        assert total is not None
        rounds_up = {*total.inputs} != {x, y}
        for bits, signed in _narrow_types(x, y):
            if not signed or op.opcode is AShr:
                opcode = ((UAvg, UAvgUp), (SAvg, SAvgUp))[signed][rounds_up]
                return _narrowly(b, opcode, bits, x, y)
        return None

    @rule.on(shift(Mul(x, y, once=True), c))
    def _upper_half(
        b: Builder, op: Primitive, x: SSAValue, y: SSAValue, c: int, kind: Kind
    ) -> Expression | None:
        for bits, signed in _narrow_types(x, y):
            has_room = not signed and 2 * bits < kind.bits
            if c == bits and (has_room or signed == (op.opcode is AShr)):
                return _narrowly(b, SMulHigh if signed else UMulHigh, bits, x, y)
        return None


@rule.on(Abs(Sub(x, y)))
def _distance(b: Builder, x: SSAValue, y: SSAValue) -> Expression | None:
    found = next(_narrow_types(x, y), None)
    return found and _narrowly(b, SAbd if found[1] else UAbd, found[0], x, y)


# The same idioms without a wider type.
rule(Select(ULt(x, y), Sub(y, x), Sub(x, y)), UAbd(x, y))
rule(Select(SLt(x, y), Sub(y, x), Sub(x, y)), SAbd(x, y))
rule(Select(ULt(y, x), Sub(x, y), 0), USubSat(x, y))
rule(Select(ULt(Add(x, y, bind="sum"), x), -1, Add(bind="sum")), UAddSat(x, y))
