"""Accesses to records, as whole vectors and permutations. The indices are all loop-invariant."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.targets.x86.views import lane_count


def _steps(b: Builder, op: Primitive) -> SSAValue:
    return b(o.Step(), op.kind.as_integer)


def _records_in(b: Builder, op: Primitive, part: int, fields: int) -> SSAValue:
    """The record of each element in this vector of the memory."""
    positions = b(o.Add(_steps(b, op), part * lane_count(op.kind)))
    if fields.bit_count() == 1:
        records = b(o.LShr(positions, fields.bit_length() - 1))
    else:
        records = b(o.LShr(b(o.UMulHigh(positions, (2 << op.kind.bits) // 3 + 1)), 1))
    return _within_lanes(b, records)


def _within_lanes(b: Builder, indices: SSAValue) -> SSAValue:
    return b(o.And(indices, lane_count(kind_of(indices)) - 1))


def _place(b: Builder, op: Primitive, part: int, fields: int) -> tuple[SSAValue, SSAValue | None]:
    """The address and the mask of one vector of the memory."""
    address = b(o.Add(op.address, part * op.kind.minimum_bits // 8))
    if op.mask is None:
        return address, None
    lanes = b(o.SExt(op.mask), op.kind.as_integer)
    return address, b(o.SLt(b(o.Permute(lanes, _records_in(b, op, part, fields))), 0))


def load_field(b: Builder, op: Primitive) -> Expression:
    b.mask, fields, count = None, op.number("fields"), lane_count(op.kind)
    positions = b(o.Add(o.Mul(_steps(b, op), fields), op.number("field")))
    indices, result = _within_lanes(b, positions), None
    for part in range(fields):
        address, mask = _place(b, op, part, fields)
        whole = b(o.Load(address, **options_of(op, mask=mask, field=None, fields=None)))
        picked = b(o.Permute(whole, indices))
        is_earlier = o.ULt(positions, part * count)
        result = picked if result is None else b(o.Select(is_earlier, result, picked))
    assert result is not None
    return result


def store_fields(b: Builder, op: Primitive) -> Expression:
    b.mask, values, stores = None, op.inputs[:-1], list[o.Term]()
    for part in range(len(values)):
        records = _records_in(b, op, part, len(values))
        positions = o.Add(_steps(b, op), part * lane_count(op.kind))
        field = b(o.Sub(b(positions), o.Mul(records, len(values))))
        whole, *others = (b(o.Permute(value, records)) for value in values)
        for number, picked in enumerate(others, 1):
            whole = b(o.Select(o.Eq(field, number), picked, whole))
        address, mask = _place(b, op, part, len(values))
        stores.append(o.Store(whole, address, **options_of(op, mask=mask)))
    for store in stores[:-1]:
        b.op(store)
    return stores[-1]
