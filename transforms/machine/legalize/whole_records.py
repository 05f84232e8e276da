"""Records that fill a lane's container, as one integer each. Their fields need no shuffles."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive


def record_bits(op: Primitive) -> int | None:
    """Those of a record of integers that a `load_field` or a `store_fields` accesses."""
    return op.number("fields", op.address_position) * op.kind.bits if op.kind.is_integer else None


def as_whole_records(b: Builder, op: Primitive) -> Expression:
    kind = op.kind.with_bits(record_bits(op) or 0)
    options = options_of(op, field=None, fields=None, kind=kind, align=op.memory_bytes)
    if not op.results:
        return o.Store(_joined(b, op.inputs[:-1]), op.address, **options)
    # The other fields may never have been written.
    whole = b(o.Load(op.address, **options | {"flags": {"ahead"}}))
    return o.Trunc(b(o.LShr(whole, op.number("field") * op.kind.bits)))


def _joined(b: Builder, fields: Sequence[SSAValue]) -> SSAValue:
    if len(fields) == 1:
        return fields[0]
    low, high = _joined(b, fields[: len(fields) // 2]), _joined(b, fields[len(fields) // 2 :])
    bits = kind_of(low).bits
    low, high = (b.resize(each, 2 * bits, signed=False) for each in (low, high))
    return b(o.Or(low, o.Shl(high, bits)))
