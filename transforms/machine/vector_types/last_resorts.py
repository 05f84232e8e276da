"""Code for a vector op that a target has no rule for. It is right, but may be slow."""

from __future__ import annotations

from functools import partial

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.sizes import Size
from vdialects.transforms.expanding import actions
from vdialects.transforms.expanding.counts import advanced
from vdialects.transforms.expanding.field_ops import without_records
from vdialects.transforms.expanding.lane_by_lane import lane_by_lane
from vdialects.transforms.expanding.products import sum_products
from vdialects.transforms.machine.vector_types.shuffles import through_memory
from vdialects.transforms.target.legality import Action, refuse
from vdialects.transforms.target.target import Target

_ON_BITS = {
    **dict.fromkeys((o.SAddSat, o.UAddSat, o.SAvg, o.UAvgUp), o.Or),
    **dict.fromkeys((o.SAvgUp, o.UAvg), o.And),
    **dict.fromkeys((o.SAbd, o.UAbd), o.Xor),
    **dict.fromkeys((o.SSubSat, o.USubSat), lambda x, y: o.And(x, o.Not(y))),
    o.SMulFixed: lambda x, y: 0,
}
"""What the idioms come to on one bit."""


def last_resort(op: Primitive, target: Target) -> Action:
    opcode, kinds = op.opcode, [*map(kind_of, (*op.inputs, *op.results))]
    lanes = next((kind.lanes for kind in kinds if kind.lanes), None)
    if opcode in _ON_BITS and op.kind.bits == 1:
        return lambda b, op: _ON_BITS[op.opcode](*op.inputs)
    if lanes is None or not target.legality.has_last_resorts:
        return refuse
    if op.passthrough is not None:
        return actions.select_passthrough
    if opcode in (*o.SHUFFLES, o.Permute, o.Compress, o.Reinterpret):
        return partial(through_memory, word=target.convention.word)
    if opcode in o.FIELD_OPS and not lanes.scalable:
        return without_records
    if opcode in o.FIELD_OPS:
        return without_records
    if opcode is o.Expand:
        return _spread_by_indices
    if opcode in o.PRODUCT_SUMS:
        return sum_products
    if opcode in (o.LoadField, *o.STORE_FIELDS.values()):
        return field_by_field
    if opcode in (o.Step, o.LaneMask, o.CountLanes):
        return _in_wider_integers if kinds[-(opcode is not o.LaneMask)].bits < 32 else lane_by_lane
    is_simple = opcode.signature.lanewise or opcode in (*o.LOADS, *o.STORES, *o.COMBINERS)
    return lane_by_lane if is_simple and not lanes.scalable else refuse


def _spread_by_indices(b: Builder, op: Primitive) -> Expression:
    """The lanes must be wide enough to number them."""
    if op.kind.bits >= 16:
        return actions.expand(b, op)
    return o.Trunc(b(o.Expand(b.resize(op.inputs[0], 16, signed=False), op.inputs[1])))


def field_by_field(b: Builder, op: Primitive) -> Expression:
    fields, size = op.number("fields", op.address_position), op.memory_bytes
    stride, options = b(fields * size, kind_of(op.address)), options_of(op, field=None, fields=None)
    if op.results:
        first = advanced(b, op.address, Size(op.number("field") * size))
        return o.StridedLoad(first, stride, **options)
    *others, last = (
        o.StridedStore(value, advanced(b, op.address, Size(field * size)), stride, **options)
        for field, value in enumerate(op.inputs[:-1])
    )
    for store in others:
        b.op(store)
    return last


def _in_wider_integers(b: Builder, op: Primitive) -> Expression:
    if op.opcode is o.LaneMask:
        return o.LaneMask(*(b.resize(bound, 32, signed=False) for bound in op.inputs))
    wider = op.kind.with_bits(8 if op.opcode is o.Step else 32)
    return o.Trunc(b(op.opcode(*op.inputs), wider))
