"""Record accesses as one strided access for each field, for a target that cannot mask them."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive


def field_by_field(b: Builder, op: Primitive) -> Expression:
    size, options = op.memory_bytes, options_of(op, field=None, fields=None)

    def place(field: int, fields: int) -> tuple[Expression, Expression]:
        first = b(o.Add(op.address, field * size))
        return first, b(fields * size, kind_of(first))

    if op.results:
        return o.StridedLoad(*place(op.number("field"), op.number("fields")), **options)
    values = op.inputs[:-1]
    *stores, last = (
        o.StridedStore(value, *place(field, len(values)), **options)
        for field, value in enumerate(values)
    )
    for store in stores:
        b.op(store)
    return last
