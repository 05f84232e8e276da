"""The last resort for a vector op of fixed length: scalar code for each lane, without branches."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, i32, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.machine.expansions import identity_of


def lane_by_lane(b: Builder, op: Primitive) -> Expression:
    b.mask = None
    if op.opcode in o.COMBINERS:
        total, vector = op.inputs
        identity = op.kind.decode(identity_of(o.COMBINERS[op.opcode], op.kind))
        for lane in lanes_of(b, _in_active_lanes(b, op, vector, identity)):
            total = b(o.COMBINERS[op.opcode](total, lane, flags=op.flags))
        return total
    access = options_of(op, kind=op.kind.element, mask=None, scale=None)
    if op.opcode in o.LOADS:
        loads = (o.Load(at, **access) for at in _addresses(b, op))
        return vector_of(b, [b(load, op.kind.element) for load in loads], op.kind)
    if op.opcode in o.STORES:
        data = lanes_of(b, _in_active_lanes(b, op, op.inputs[0], 0))
        *others, last = (o.Store(*pair, **access) for pair in zip(data, _addresses(b, op)))
        for store in others:
            b.op(store)
        return last
    traps = op.effect is o.Effect.TRAPS
    columns = [lanes_of(b, _in_active_lanes(b, op, v, 1) if traps else v) for v in op.inputs]
    return vector_of(b, [b(op.opcode(*row), op.kind.element) for row in zip(*columns)], op.kind)


def _in_active_lanes(b: Builder, op: Primitive, value: SSAValue, harmless: float) -> SSAValue:
    return value if op.mask is None else b(o.Select(op.mask, value, harmless))


def lanes_of(b: Builder, vector: SSAValue) -> list[SSAValue]:
    kind = kind_of(vector)
    count = kind.vector_lanes.minimum
    return [b(o.Extract(vector, b(lane, i32)), kind.element) for lane in range(count)]


def vector_of(b: Builder, scalars: Sequence[SSAValue], kind: Kind) -> SSAValue:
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
        indices = lanes_of(b, op.inputs[-1])
        offsets = [o.Mul(b.resize(index, word.bits, signed=signed), scale) for index in indices]
    elif op.opcode in (o.StridedLoad, o.StridedStore):
        offsets = [o.Mul(op.inputs[-1], lane) for lane in range(count)]
    else:
        offsets = [lane * op.memory_bytes for lane in range(count)]
    addresses = [b(o.Add(base, offset)) for offset in offsets]
    if op.mask is None:
        return addresses
    spare = b(o.Alloca(size=8, align=8), word)
    return [b(o.Select(on, at, spare)) for on, at in zip(lanes_of(b, op.mask), addresses)]
