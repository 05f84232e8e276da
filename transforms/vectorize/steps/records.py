"""Turns the strided accesses to the fields of a record into one access."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.transforms.rewriting.editing import erase, replace
from vdialects.transforms.vectorize.body import Body
from vdialects.transforms.vectorize.facts.records import Record


def group_fields(body: Body, record: Record) -> None:
    ops = {op: body.accesses[op] for op in record.fields}
    source, number = next((op, n) for op, n in record.fields.items() if op is record.leader)
    leader, b = ops[source], Builder.before(ops[source])
    first = b(o.PtrAdd(leader.address, -number * leader.memory_bytes)) if number else leader.address
    if not leader.results:
        values = (ops[op].inputs[0] for op in sorted(ops, key=record.fields.__getitem__))
        b.op(o.STORE_FIELDS[record.size](*values, first, mask=leader.mask))
        for old in ops.values():
            erase(old)
        return
    for op, field in record.fields.items():
        load = o.LoadField(first, field=field, fields=record.size, mask=leader.mask)
        body.accesses[op] = b.op(load, leader.kind)
    for op, old in ops.items():
        if body.vectors.get(op.result) is old.result:
            body.vectors[op.result] = body.accesses[op].result
        replace(old, body.accesses[op].results)
