"""Finds saturating, averaging and fixed-point arithmetic that the source spells in a wider type.

A rule asks only what range its operands have, so it does not matter how they were widened.
"""

from __future__ import annotations

from collections.abc import Iterator

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.opcodes import Opcode
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.algebra import ALGEBRA
from vdialects.transforms.analysis.ranges import (
    Range,
    fits,
    signed_limits,
    signed_range,
    unsigned_limits,
)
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
    is_signed = opcode.reads_as == "signed" and opcode is not o.SAbd
    return (o.SExt if is_signed else o.ZExt)(narrow)


def _clamp(op: Primitive) -> tuple[SSAValue, Range] | None:
    """What a nest of minima and maxima with constants limits, and the range that it allows."""
    value: SSAValue = op.result
    low, high = signed_limits(op.kind.bits)
    while (limit := producer(value, o.SMin, o.SMax, o.UMin)) and (
        bound := constant_of(limit.inputs[1])
    ) is not None:
        value = limit.inputs[0]
        if limit.opcode is o.UMin and min(bound, signed_range(value).low) < 0:
            return None
        if not low <= bound <= high:
            return None
        low, high = (bound, high) if limit.opcode is o.SMax else (low, bound)
    return value, Range(low, high)


def _saturating(inner: Primitive, bits: int, signed: bool) -> tuple[Opcode, Primitive] | None:
    if inner.opcode in (o.Add, o.Sub):
        adds, subtracts = (o.SAddSat, o.SSubSat) if signed else (o.UAddSat, o.USubSat)
        return adds if inner.opcode is o.Add else subtracts, inner
    product = producer(inner.inputs[0], o.Mul)
    is_fixed_point = signed and product is not None and constant_of(inner.inputs[1]) == bits - 1
    return (o.SMulFixed, product) if product and is_fixed_point else None


@rule.on(o.SMin(x, c), o.SMax(x, c), o.UMin(x, c))
def _saturation(b: Builder, op: Primitive) -> Expression | None:
    clamp = _clamp(op)
    if clamp is None or (inner := producer(clamp[0], o.Add, o.Sub, o.AShr)) is None:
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


for shift in (o.AShr, o.LShr):

    @rule.on(
        shift(o.Add(o.Add(x, y), 1), 1),
        shift(o.Add(o.Add(x, 1), y), 1),
        shift(o.Add(x, y), 1),
    )
    def _mean(b: Builder, op: Primitive, x: SSAValue, y: SSAValue) -> Expression | None:
        total = producer(op.inputs[0], o.Add)
        assert total is not None
        rounds_up = {*total.inputs} != {x, y}
        for bits, signed in _narrow_types(x, y):
            if not signed or op.opcode is o.AShr:
                opcode = ((o.UAvg, o.UAvgUp), (o.SAvg, o.SAvgUp))[signed][rounds_up]
                return _narrowly(b, opcode, bits, x, y)
        return None

    @rule.on(shift(o.Mul(x, y, once=True), c))
    def _upper_half(
        b: Builder, op: Primitive, x: SSAValue, y: SSAValue, c: int, kind: Kind
    ) -> Expression | None:
        for bits, signed in _narrow_types(x, y):
            has_room = not signed and 2 * bits < kind.bits
            if c == bits and (has_room or signed == (op.opcode is o.AShr)):
                return _narrowly(b, o.SMulHigh if signed else o.UMulHigh, bits, x, y)
        return None


@rule.on(o.Abs(o.Sub(x, y)))
def _distance(b: Builder, x: SSAValue, y: SSAValue) -> Expression | None:
    found = next(_narrow_types(x, y), None)
    return found and _narrowly(b, o.SAbd if found[1] else o.UAbd, found[0], x, y)


# The same idioms without a wider type.
rule(o.Select(o.ULt(x, y), o.Sub(y, x), o.Sub(x, y)), o.UAbd(x, y))
rule(o.Select(o.SLt(x, y), o.Sub(y, x), o.Sub(x, y)), o.SAbd(x, y))
rule(o.Select(o.ULt(y, x), o.Sub(x, y), 0), o.USubSat(x, y))
rule(o.Select(o.ULt(o.Add(x, y, bind="sum"), x), -1, o.Add(bind="sum")), o.UAddSat(x, y))

# A result was clipped if it is not what wrapping gives, so counting those needs no wider type.
for extend, opcodes in ((o.SExt, (o.SAddSat, o.SSubSat)), (o.ZExt, (o.UAddSat, o.USubSat))):
    for saturating, wrapping in zip(opcodes, (o.Add, o.Sub)):
        rule(
            o.Ne(extend(saturating(x, y, bind="clipped")), wrapping(extend(x), extend(y))),
            lambda clipped, x, y, wrapping=wrapping: o.Ne(clipped.result, wrapping(x, y)),
        )
