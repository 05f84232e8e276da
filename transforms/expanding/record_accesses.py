"""Accesses to records, as whole vectors and shuffles whose order is known."""

from __future__ import annotations

from math import gcd

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.ranges import fits
from vdialects.transforms.expanding.field_ops import unzipped


def _positions(b: Builder, op: Primitive, first: int) -> SSAValue:
    """The numbers of the elements in a vector of the memory. Four vectors of bytes still fit."""
    return b(o.Add(b(o.Step(), op.kind.as_integer), first))


def _holds(b: Builder, op: Primitive, first: int, field: int, fields: int) -> SSAValue:
    return b(o.Eq(o.URem(_positions(b, op, first), fields), field))


def _place(b: Builder, op: Primitive, first: int, fields: int) -> tuple[SSAValue, SSAValue | None]:
    """The address and the mask of the vector that starts at this element of the memory."""
    address = b(o.Add(op.address, first * op.kind.element_bytes))
    if op.mask is None:
        return address, None
    bounds, count = producer(op.mask, o.LaneMask), op.kind.vector_lanes.minimum
    if bounds and constant_of(bounds.inputs[0]) == 0 and fits(bounds.inputs[1], 7, signed=False):
        elements = b(o.Mul(b.resize(bounds.inputs[1], 32, signed=False), fields))
        left = o.Add(o.UMax(elements, first), -first) if first else elements
        own = b(o.UMin(left, count))
        return address, b(o.LaneMask(0, own), op.kind.condition)
    lanes = b(o.SExt(op.mask), op.kind.as_integer)
    records = b(o.UDiv(_positions(b, op, first), fields))
    return address, b(o.SLt(b(o.Permute(lanes, records)), 0))


def _load(b: Builder, op: Primitive, address: SSAValue, mask: SSAValue | None) -> SSAValue:
    return b(o.Load(address, **options_of(op, mask=mask, field=None, fields=None)))


def _pick(b: Builder, op: Primitive, parts: list[SSAValue], spacing: int, field: int) -> SSAValue:
    """One field, from as many vectors as there are fields, which start `spacing` elements apart."""
    fields, count = len(parts), op.kind.vector_lanes.minimum
    wanted = b(o.Add(o.Mul(_positions(b, op, 0), fields), field))
    part = b(o.UMin(o.UDiv(wanted, spacing), fields - 1))
    lanes = b(o.And(o.Sub(wanted, o.Mul(part, spacing)), count - 1))
    if gcd(spacing, fields) == 1:
        # Each vector has the field in other lanes, so one permutation serves them all.
        merged = parts[0]
        for number, other in enumerate(parts[1:], 1):
            merged = b(o.Select(_holds(b, op, number * spacing, field, fields), other, merged))
        return b(o.Permute(merged, lanes))
    result, *others = (b(o.Permute(each, lanes)) for each in parts)
    for number, other in enumerate(others, 1):
        result = b(o.Select(o.Eq(part, number), other, result))
    return result


def load_field(b: Builder, op: Primitive) -> Expression:
    b.mask, field, fields = None, op.number("field"), op.number("fields")
    count = op.kind.vector_lanes.minimum
    parts = [_load(b, op, *_place(b, op, part * count, fields)) for part in range(fields)]
    return _field_of(b, op, parts, field)


def _field_of(b: Builder, op: Primitive, parts: list[SSAValue], field: int) -> Expression:
    if len(parts) == 3:
        return _pick(b, op, parts, op.kind.vector_lanes.minimum, field)
    return unzipped(b, parts, field)


def skips_few(op: Primitive) -> bool:
    """Whether a strided load takes one element of each two, three or four."""
    size = op.kind.element_bytes
    return (
        constant_of(op.inputs[-1]) in (2 * size, 3 * size, 4 * size)
        and op.kind.vector_lanes.minimum >= 4
    )


def load_with_gaps(b: Builder, op: Primitive) -> Expression:
    """The vectors overlap by one element, so that the last ends where the last lane does."""
    b.mask, spacing, parts = None, op.kind.vector_lanes.minimum - 1, list[SSAValue]()
    fields = (constant_of(op.inputs[-1]) or 0) // op.kind.element_bytes
    for first in range(0, fields * spacing, spacing):
        address, mask = _place(b, op, first, fields)
        wanted = mask and b(o.And(mask, _holds(b, op, first, 0, fields)))
        parts.append(_load(b, op, address, wanted))
    return _pick(b, op, parts, spacing, 0)


def fills_lines(op: Primitive) -> bool:
    """Whether it skips few, and its vectors are as long as a cache line."""
    return skips_few(op) and op.mask is None and op.kind.minimum_bits == 512


def load_lines_with_gaps(b: Builder, op: Primitive) -> Expression:
    """Vectors that overlap would each straddle two lines, so a mask ends the last one instead."""
    b.mask, count = None, op.kind.vector_lanes.minimum
    fields = (constant_of(op.inputs[-1]) or 0) // op.kind.element_bytes
    masks = [None] * (fields - 1) + [b(o.ULt(_positions(b, op, 0), count - fields + 1))]
    addresses = (_place(b, op, part * count, fields)[0] for part in range(fields))
    return _field_of(b, op, [_load(b, op, *each) for each in zip(addresses, masks)], 0)


def _interleaved(b: Builder, op: Primitive, values: list[SSAValue]) -> list[SSAValue]:
    count = op.kind.vector_lanes.minimum
    if len(values) != 3:
        for _ in range(len(values) // 2):
            pairs = zip(values, values[len(values) // 2 :])
            values = [b(half(*pair)) for pair in pairs for half in (o.ZipLow, o.ZipHigh)]
        return values
    # Each field goes to other lanes of each vector, so one permutation of it serves all three.
    third, placed = pow(3, -1, count), list[SSAValue]()
    for field, value in enumerate(values):
        records = o.And(o.Mul(_positions(b, op, -field), third), count - 1)
        placed.append(b(o.Permute(value, b(records))))
    parts = [placed[0]] * 3
    for part in range(3):
        for field in (1, 2):
            parts[part] = b(
                o.Select(_holds(b, op, part * count, field, 3), placed[field], parts[part])
            )
    return parts


def store_fields(b: Builder, op: Primitive) -> Expression:
    b.mask, values, stores = None, list(op.inputs[:-1]), list[o.Term]()
    for part, whole in enumerate(_interleaved(b, op, values)):
        address, mask = _place(b, op, part * op.kind.vector_lanes.minimum, len(values))
        stores.append(o.Store(whole, address, **options_of(op, mask=mask)))
    for store in stores[:-1]:
        b.op(store)
    return stores[-1]
