"""The last resort for a vector op of fixed length: scalar code for each lane, without branches."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, i32, kind_of
from vdialects.dialects.primitive import Primitive


def lane_by_lane(b: Builder, op: Primitive) -> Expression:
    b.mask = None
    if op.opcode in o.COMBINERS:
        assert op.mask is None
        total = op.inputs[0]
        for lane in _lanes(b, op.inputs[1]):
            total = b(o.COMBINERS[op.opcode](total, lane, flags=op.flags))
        return total
    if op.opcode in o.LOADS:
        loads = (o.Load(at, flags=op.flags) for at in _addresses(b, op))
        return _vector(b, [b(load, op.kind.element) for load in loads], op.kind)
    if op.opcode in o.STORES:
        data = _lanes(b, _in_active_lanes(b, op, op.inputs[0], 0))
        *others, last = (o.Store(*pair, flags=op.flags) for pair in zip(data, _addresses(b, op)))
        for store in others:
            b.op(store)
        return last
    traps = op.effect is o.Effect.TRAPS
    columns = [_lanes(b, _in_active_lanes(b, op, v, 1) if traps else v) for v in op.inputs]
    return _vector(b, [b(op.opcode(*row), op.kind.element) for row in zip(*columns)], op.kind)


def _in_active_lanes(b: Builder, op: Primitive, value: SSAValue, harmless: int) -> SSAValue:
    return value if op.mask is None else b(o.Select(op.mask, value, harmless))


def _lanes(b: Builder, vector: SSAValue) -> list[SSAValue]:
    kind = kind_of(vector)
    count = kind.vector_lanes.minimum
    return [b(o.Extract(vector, b(lane, i32)), kind.element) for lane in range(count)]


def _vector(b: Builder, scalars: list[SSAValue], kind: Kind) -> SSAValue:
    vector = b(o.Undef(), kind)
    for scalar in reversed(scalars):
        vector = b(o.SlideIn(vector, scalar))
    return vector


def _addresses(b: Builder, op: Primitive) -> list[SSAValue]:
    """A lane that is off goes to a spare place in the frame."""
    base, word = op.address, kind_of(op.address)
    count = op.kind.vector_lanes.minimum
    if op.opcode in (o.Gather, o.Scatter):
        signed, scale = "unsigned_index" not in op.flags, op.number("scale")
        indices = _lanes(b, op.inputs[-1])
        offsets = [o.Mul(b.resize(index, word.bits, signed=signed), scale) for index in indices]
    elif op.opcode in (o.StridedLoad, o.StridedStore):
        offsets = [o.Mul(op.inputs[-1], lane) for lane in range(count)]
    else:
        offsets = [lane * op.memory_bytes for lane in range(count)]
    addresses = [b(o.Add(base, offset)) for offset in offsets]
    if op.mask is None:
        return addresses
    spare = b(o.Alloca(size=8, align=8), word)
    return [b(o.Select(on, at, spare)) for on, at in zip(_lanes(b, op.mask), addresses)]
