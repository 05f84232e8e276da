"""Turns the strided accesses to the fields of a record into one access."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.editing import erase, replace
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.facts.records import Record


def group_fields(body: Body, record: Record) -> None:
    ops = {op: body.accesses[op] for op in record.fields}
    source, number = next((op, n) for op, n in record.fields.items() if op is record.leader)
    leader, b = ops[source], Builder.before(ops[source])
    first = b(o.PtrAdd(leader.address, -number * leader.memory_bytes)) if number else leader.address

    def like(value: SSAValue, other: Primitive) -> SSAValue:
        return value if kind_of(value) is other.kind else b(o.Bitcast(value), other.kind)

    if not leader.results:
        in_order = sorted(ops, key=record.fields.__getitem__)
        values = [like(ops[op].inputs[0], leader) for op in in_order]
        b.op(o.STORE_FIELDS[record.size](*values, first, mask=leader.mask))
        for old in ops.values():
            erase(old)
        return
    for op, field in record.fields.items():
        load = o.LoadField(first, field=field, fields=record.size, mask=leader.mask)
        body.accesses[op] = b.op(load, leader.kind)
    for op, loaded in [(op, like(body.accesses[op].result, old)) for op, old in ops.items()]:
        if body.vectors.get(op.result) is ops[op].result:
            body.vectors[op.result] = loaded
        replace(ops[op], [loaded])
