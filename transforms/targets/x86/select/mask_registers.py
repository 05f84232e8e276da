"""Selects AVX-512's instructions for masks, which live in k-registers.

The bits above the lanes of a vector's mask are zero. Of a scalar's, only bit 0 means anything.
"""

from __future__ import annotations

from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.isa.avx import avx
from vdialects.dialects.isa.x64 import x64
from vdialects.dialects.kinds import Kind, bank_of, i32, i64, kind_of
from vdialects.dialects.opcodes import Term
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.machine.finalize.constant_pool import literal
from vdialects.transforms.rewriting.patterns import Rules, c, x, y, z
from vdialects.transforms.target.selector import Selector
from vdialects.transforms.targets.x86.arithmetic import constant
from vdialects.transforms.targets.x86.banks import makes_mask
from vdialects.transforms.targets.x86.select import mask_bits
from vdialects.transforms.targets.x86.select.addresses import address_of
from vdialects.transforms.targets.x86.views import (
    ELEMENTS,
    fills_register,
    lane_count,
    mask_size,
)

COMPARISONS = {
    o.Eq: ("eq", "eq"),
    o.Ne: ("neq", "neq"),
    o.SLt: ("lt", "nle"),
    o.SLe: ("le", "nlt"),
    o.ULt: ("ltu", "nleu"),
    o.ULe: ("leu", "nltu"),
    o.FEq: ("eq", "eq"),
    o.FLt: ("lt", "gt"),
    o.FLe: ("le", "ge"),
}
"""For the operands in their order, and exchanged."""


def _is_whole(kind: Kind) -> bool:
    """Whether the mask instructions have a size of exactly these lanes."""
    return lane_count(kind) in ELEMENTS


def _general_size(kind: Kind) -> str:
    return "q" if mask_size(kind) == "q" else "l"


def all_lanes(kind: Kind) -> Term:
    if _is_whole(kind) or not kind.is_vector:
        return avx.kxnor_self(kind=kind.condition)
    return avx.kmov_lit(literal=literal([(1 << lane_count(kind)) - 1], 64), kind=kind.condition)


def test_any(s: Selector, mask: SSAValue) -> SSAValue:
    either = producer(mask, o.Or)
    return s(avx.kortest(*(either.inputs if either else (mask, mask))), kind_of(mask))


def comparison_operands(test: Primitive, negated: bool) -> tuple[SSAValue, SSAValue, str]:
    """What may come from memory goes last."""
    (a, b), (code, exchanged) = test.inputs, COMPARISONS[test.opcode]
    if constant_of(b) is None and (constant_of(a) is not None or producer(a, o.Load)):
        a, b, code = b, a, exchanged
    return a, b, "n" * negated + code


def _compare(test: Primitive, under: Any = None, negated: bool = False) -> Term:
    (a, b, code), kind = comparison_operands(test, negated), kind_of(test.inputs[0])
    if under is None and kind.is_vector and not fills_register(kind):
        under = all_lanes(kind)
    if test.opcode in (o.Eq, o.Ne) and constant_of(b) == 0:
        both = producer(a, o.And) if a.has_one_use() else None
        row = avx.vptestm if test.opcode is o.Ne else avx.vptestnm
        return row(*(both.inputs if both else (a, a)), k=under, kind=kind)
    return (avx.vcmp_k if kind.is_float else avx.vpcmp_k)(a, b, k=under, cc=code, kind=kind)


_MAKERS = rule = Rules(only=makes_mask)

for opcode in o.FLOAT_COMPARISONS:
    rule(o.Not(opcode(bind="test", once=True)), lambda test: _compare(test, negated=True))
    rule(o.Copy(opcode(bind="test")), lambda test: _compare(test))
for opcode in COMPARISONS:
    rule(o.And(x, opcode(bind="test", once=True)), lambda x, test: _compare(test, x))
    rule(opcode(), lambda op: _compare(op))
rule(o.And(x, o.Not(y)), avx.kandn(y, x))
rule(o.Not(x), avx.knot(x), when=lambda kind: _is_whole(kind) or not kind.is_vector)
for opcode, row in ((o.And, avx.kand), (o.Or, avx.kor), (o.Xor, avx.kxor)):
    rule(opcode(x, y), row(x, y))
rule(o.Const(), lambda op, kind: all_lanes(kind) if op.number("value") else avx.kxor_self())
rule(o.Splat(c), lambda c, kind: all_lanes(kind) if c else avx.kxor_self())
rule(o.Copy(x), avx.kmov_in(x, r="l"))
rule(
    o.LaneMask(0, x),
    lambda x, kind: avx.kmov_in(
        x64.bzhi(-1, x, kind=i64 if mask_size(kind) == "q" else i32), r=_general_size(kind)
    ),
)


@rule.on(o.LoadMask())
def _load(s: Selector, op: Primitive, kind: Kind) -> Term:
    if _is_whole(kind):
        return avx.kmov_m(**address_of(s, op.address))
    bits = mask_bits.lowest(mask_bits.load_bits(s, op), lane_count(kind))
    return avx.kmov_in(bits, r=_general_size(kind))


RULES = rule = Rules(_MAKERS)


@rule.on(o.StoreMask(x))
def _store(s: Selector, op: Primitive, x: SSAValue, kind: Kind) -> Term:
    if -(-lane_count(kind) // 8) * 8 in ELEMENTS:
        return avx.kmov_store(x, **address_of(s, op.address))
    return mask_bits.store_bits(s, op, s(avx.kmov_out(x, r=_general_size(kind)), kind))


def _takes_mask(x: SSAValue) -> bool:
    return kind_of(x).is_mask


def _or_zero(mask: SSAValue, value: SSAValue | Term, kind: Kind) -> Term:
    return avx.vmov(value, k=mask, zero="z", t=f"dqu{kind.bits}")


rule(o.Copy(x), avx.kmov_out(x, r="l"), when=lambda x: bank_of(x) == "mask")
rule(
    o.CountLanes(x),
    lambda x: x64.popcnt(avx.kmov_out(x, m="q", r="q"), r="q"),
)
rule(o.FirstLane(x), lambda x: x64.tzcnt(avx.kmov_out(x, m="q", r="q"), r="q"))
rule(o.SExt(x), avx.vpmovm2(x), when=_takes_mask)
rule(o.ZExt(x), lambda s, x, kind: _or_zero(x, constant(s, 1, kind), kind), when=_takes_mask)
rule(o.Select(x, y, 0), lambda x, y, kind: _or_zero(x, y, kind), when=_takes_mask)
rule(o.Select(x, y, z), avx.vpblendm(z, y, x), when=_takes_mask)
