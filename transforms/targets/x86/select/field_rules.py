"""Selects the x86 instructions for records of lanes, and those that add and subtract in turn."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.fields import FIRST, SECOND, pattern_of
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.kinds import Kind
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.machine.finalize.constant_pool import literal
from vdialects.transforms.rewriting.patterns import Rules, x, y, z
from vdialects.transforms.target.lane_masks import lane_width
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import Operand, bitwise
from vdialects.transforms.targets.x86.select import shuffles
from vdialects.transforms.targets.x86.views import (
    has_avx512,
    lane_count,
    register_of_elements,
    vector_constant,
)

RULES = rule = Rules()


def _repeated(numbers: Sequence[int], kind: Kind) -> list[int]:
    return [numbers[lane % len(numbers)] for lane in range(lane_count(kind))]


def _in_picked_lanes(op: Primitive, number: int, kind: Kind) -> Term:
    return vector_constant((number * on for on in _repeated(pattern_of(op), kind)), kind)


@rule.on(o.FieldMask())
def _field_mask(s: Selector, op: Primitive, kind: Kind) -> Term:
    if not has_avx512(s):
        return _in_picked_lanes(op, -1, kind.with_bits(lane_width(op.result)))
    bits = sum(on << lane for lane, on in enumerate(_repeated(pattern_of(op), kind)))
    return avx.kmov_lit(literal=literal([bits], 64))


@rule.on(o.Swizzle(x))
def _swizzle(s: Selector, op: Primitive, x: SSAValue, kind: Kind) -> Operand:
    fields = len(pattern_of(op))
    count = lane_count(register_of_elements(kind, kind.bits))
    order = [lane - lane % fields + pattern_of(op)[lane % fields] for lane in range(count)]
    return shuffles.in_order(s, x, order, kind)


@rule.on(o.NegateFields(x))
def _negate(op: Primitive, x: SSAValue, kind: Kind) -> Term:
    return bitwise("xor", x, _in_picked_lanes(op, 1 << kind.bits - 1, kind), kind)


_NEGATED = o.NegateFields(z, bind="negated")

rule(
    o.FAdd(x, _NEGATED),
    avx.vaddsub(x, z),
    when=lambda negated, s: pattern_of(negated) == FIRST and not has_avx512(s),
)
for picks, row in ((FIRST, avx.vfmaddsub231), (SECOND, avx.vfmsubadd231)):
    rule(
        o.Fma(x, y, _NEGATED),
        row(z, x, y),
        when=lambda negated, picks=picks: pattern_of(negated) == picks,
    )
