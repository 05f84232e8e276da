"""Accesses whose elements may not be aligned, for targets that fault on those."""

from __future__ import annotations

from functools import reduce

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive


def is_misaligned(op: Primitive) -> bool:
    return op.number("align", op.memory_bytes) < op.memory_bytes


def _byte(b: Builder, op: Primitive, number: int, *data: SSAValue) -> o.Term:
    """The same access to one byte of each element."""
    address = b(o.Add(op.address, number))
    rest, opcode = op.inputs[op.address_position + 1 :], op.opcode
    if op.kind.is_vector and opcode in (o.Load, o.Store):
        rest = [b(op.memory_bytes, kind_of(address))]
        opcode = o.StridedLoad if op.results else o.StridedStore
    changes = {"kind": op.kind.as_integer.with_bits(8), "flags": op.flags - {"signed"}}
    return opcode(*data, address, *rest, **options_of(op, bits=None, align=None, **changes))


def byte_by_byte(b: Builder, op: Primitive) -> Expression:
    kind, numbers = op.kind.as_integer, range(op.memory_bytes)
    if not op.results:
        value = b(o.Bitcast(op.inputs[0]), kind) if op.kind.is_float else op.inputs[0]
        parts = (b.resize(b(o.LShr(value, 8 * n)), 8, signed=False) for n in numbers)
        *others, last = (_byte(b, op, n, part) for n, part in zip(numbers, parts))
        for store in others:
            b.op(store)
        return last
    signs = ["signed" in op.flags and n == numbers[-1] for n in numbers]
    loaded = (b.resize(b(_byte(b, op, n)), kind.bits, signed=signs[n]) for n in numbers)
    whole = reduce(lambda x, y: b(o.Or(x, y)), (b(o.Shl(v, 8 * n)) for n, v in enumerate(loaded)))
    return o.Bitcast(whole) if op.kind.is_float else whole
