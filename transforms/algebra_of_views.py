"""Identities of the ops that view a register with other lanes, and of what intrinsics leave.

Masks are computed with their own lanes and spread out last, so that most rescalings cancel.
"""

from __future__ import annotations

from xdsl.ir import SSAValue, Use

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.rewriting.patterns import Rules, c, x, y

OF_VIEWS = rule = Rules()


def spread_from(mask: SSAValue) -> SSAValue | None:
    """The mask of fewer lanes that it is a rescaling of."""
    op = producer(mask, o.RescaleMask)
    return op.inputs[0] if op and _has_fewer_lanes(op.inputs[0], op.kind) else None


def _has_fewer_lanes(mask: SSAValue, kind: Kind) -> bool:
    return kind_of(mask).minimum_bits < kind.minimum_bits


def _rescaled(b: Builder, mask: SSAValue, kind: Kind) -> SSAValue:
    return mask if kind_of(mask) is kind else b(o.RescaleMask(mask), kind)


rule(o.Reinterpret(o.Reinterpret(x)), lambda b, x, kind: b.reinterpret(x, kind))
rule(o.Reinterpret(0), 0)
rule(o.RescaleMask(c), c, when=lambda op, c: c == 0 or spread_from(op.result) is None)


@rule.on(o.RescaleMask(o.RescaleMask(x, bind="inner")))
def _rescale_once(b: Builder, x: SSAValue, inner: Primitive, kind: Kind) -> SSAValue | None:
    """Unless the middle one has the fewest lanes, and so drops some, or the ends are far apart."""
    fewer, more = sorted((kind_of(x).minimum_bits, kind.minimum_bits))
    is_direct = fewer <= inner.kind.minimum_bits and more <= 8 * fewer
    return _rescaled(b, x, kind) if is_direct else None


@rule.on(o.And(o.RescaleMask(x), y), when=lambda x, kind: _has_fewer_lanes(x, kind))
def _and_within(b: Builder, x: SSAValue, y: SSAValue) -> Expression:
    return o.RescaleMask(b(o.And(x, _rescaled(b, y, kind_of(x)))))


@rule.on(*(logic(o.RescaleMask(x), o.RescaleMask(y)) for logic in (o.Or, o.Xor)))
def _combine_first(b: Builder, op: Primitive, x: SSAValue, y: SSAValue) -> Expression | None:
    are_spread = kind_of(x) is kind_of(y) and _has_fewer_lanes(x, op.kind)
    return o.RescaleMask(b(op.opcode(x, y))) if are_spread else None


@rule.on(*(o.RescaleMask(logic(x, y, bind="inner")) for logic in (o.Or, o.Xor)))
def _pick_first(b: Builder, op: Primitive, inner: Primitive, kind: Kind) -> Expression | None:
    """An `and` with a spread mask is spread itself by now."""
    gains = any(spread_from(it) or constant_of(it) is not None for it in inner.inputs)
    if spread_from(op.result) or not gains:
        return None
    return inner.opcode(*(_rescaled(b, it, kind) for it in inner.inputs))


for opcode in (o.AnyLane, o.CountLanes):
    rule(
        opcode(o.RescaleMask(x, bind="inner")),
        opcode(x),
        when=lambda inner: spread_from(inner.result),
    )
rule(o.Extract(o.RescaleMask(x), 0), lambda op, x: o.Extract(x, op.inputs[1]))
rule(
    o.Extract(o.LaneMask(x, y, bind="lanes"), 0),
    lambda lanes: o.AnyLane(lanes.result),
    when=lambda x, y: None in (constant_of(x), constant_of(y)),
)
rule(o.FirstLane(-1), 0)
rule(o.FirstLane(o.RescaleMask(-1)), 0)


def _is_read_only_under(value: SSAValue, mask: SSAValue | None, depth: int = 8) -> bool:
    """Whether nothing sees its lanes outside of the mask, not even through a few selects."""

    def is_blind(use: Use) -> bool:
        if not isinstance(user := use.operation, Primitive) or use.index >= len(user.inputs):
            return False
        if user.opcode is o.Select and use.index and user.inputs[0] is mask:
            return use.index == 1 or (
                depth > 0 and _is_read_only_under(user.result, mask, depth - 1)
            )
        is_by_lane = user.opcode.signature.lanewise or user.opcode in (*o.STORES, *o.COMBINERS)
        return is_by_lane and user.mask is mask

    return all(map(is_blind, value.uses))


rule(o.Select(x, y), y, when=lambda op, x: op.kind.is_vector and _is_read_only_under(op.result, x))
for opcode in (o.Load, o.Gather):
    rule(
        opcode(passthrough=0),
        lambda op: op.opcode(*op.inputs, **options_of(op, passthrough=None)),
        when=lambda op: _is_read_only_under(op.result, op.mask),
    )


@rule.on(o.Trunc(o.REDUCTIONS[o.Add](0, x, bind="sum", once=True)))
def _sum_as_narrow(b: Builder, x: SSAValue, sum: Primitive, kind: Kind) -> Expression | None:
    extension = producer(x, o.SExt, o.ZExt)
    if extension is None or kind_of(narrow := extension.inputs[0]).element is not kind:
        return None
    return sum.opcode(b(0, kind), narrow, mask=sum.mask)
