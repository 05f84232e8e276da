"""The last resort for a vector op of fixed length: scalar code for each lane, without branches."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import Kind, i32, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.flow import block_of
from vdialects.transforms.rewriting.folding import identity_of


def lane_by_lane(b: Builder, op: Primitive) -> Expression:
    b.mask = None
    mask, count = _without_padding(op)

    def active(value: SSAValue, harmless: float) -> list[SSAValue]:
        return lanes_of(b, value if mask is None else b(o.Select(mask, value, harmless)))[:count]

    if op.opcode in o.COMBINERS:
        total, vector = op.inputs
        for lane in active(vector, op.kind.decode(identity_of(o.COMBINERS[op.opcode], op.kind))):
            total = b(o.COMBINERS[op.opcode](total, lane, flags=op.flags))
        return total
    options = options_of(op, kind=op.kind.element, mask=None, scale=None)
    if op.opcode in o.STORES:
        pairs = zip(active(op.inputs[0], 0), _addresses(b, op, mask))
        *others, last = (o.Store(*pair, **options) for pair in pairs)
        for store in others:
            b.op(store)
        return last
    if op.opcode in o.LOADS:
        scalars = [b(o.Load(at, **options)) for at in _addresses(b, op, mask)[:count]]
    else:
        traps = op.effect is o.Effect.TRAPS
        columns = [active(v, 1) if traps else lanes_of(b, v)[:count] for v in op.inputs]
        scalars = [b(op.opcode(*row, **options)) for row in zip(*columns)]
    missing = op.kind.vector_lanes.minimum - len(scalars)
    padding = [b(o.Undef(), op.kind.element)] * missing if missing else []
    return vector_of(b, scalars + padding, op.kind)


def _without_padding(op: Primitive) -> tuple[SSAValue | None, int | None]:
    """The rest of its mask, and the number of first lanes that the mask is known to keep to."""
    both = producer(op.mask, o.And)
    for prefix, rest in ((op.mask, None), *([both.inputs] if both else ())):
        bounds = producer(prefix, o.LaneMask)
        first, count = map(constant_of, bounds.inputs) if bounds else (None, None)
        if first == 0 and count is not None and count > 0:
            return rest, count
    return op.mask, None


def lanes_of(b: Builder, vector: SSAValue) -> list[SSAValue]:
    kind = kind_of(vector)
    count = kind.vector_lanes.minimum
    return [b(o.Extract(vector, b(lane, i32)), kind.element) for lane in range(count)]


def vector_of(b: Builder, scalars: Sequence[SSAValue], kind: Kind) -> SSAValue:
    vector = b(o.Undef(), kind)
    for scalar in reversed(scalars):
        vector = b(o.SlideIn(vector, scalar))
    return vector


def loaded_indices(indices: SSAValue) -> Primitive | None:
    """The plain load that they come from, perhaps by way of an extension."""
    extension = producer(indices, o.SExt, o.ZExt)
    load = producer(extension.inputs[0] if extension else indices, o.Load)
    is_plain = load is not None and load.mask is None and load.effect is o.Effect.READS
    return load if load and is_plain and "bits" not in load.properties else None


def _indices(b: Builder, indices: SSAValue) -> list[SSAValue]:
    """Reading each from memory is cheaper than taking a vector apart."""
    if (load := loaded_indices(indices)) is None:
        return lanes_of(b, indices)
    user, options = (b.block, b.anchor), options_of(load, kind=load.kind.element)
    b.block, b.anchor = block_of(load), load
    lanes = [b(o.Load(address, **options)) for address in _addresses(b, load, None)]
    b.block, b.anchor = user
    signed = producer(indices, o.SExt) is not None
    return [b.resize(lane, kind_of(indices).bits, signed=signed) for lane in lanes]


def _addresses(b: Builder, op: Primitive, mask: SSAValue | None) -> list[SSAValue]:
    """A lane that is off goes to a spare place in the frame."""
    base, word = op.address, kind_of(op.address)
    count = op.kind.vector_lanes.minimum
    if op.opcode in (o.Gather, o.Scatter):
        signed, scale = "unsigned_index" not in op.flags, op.number("scale")
        indices = _indices(b, op.inputs[-1])
        offsets = [o.Mul(b.resize(index, word.bits, signed=signed), scale) for index in indices]
    elif op.opcode in (o.StridedLoad, o.StridedStore):
        offsets = [o.Mul(op.inputs[-1], lane) for lane in range(count)]
    else:
        offsets = [lane * op.memory_bytes for lane in range(count)]
    addresses = [b(o.Add(base, offset)) for offset in offsets]
    if mask is None:
        return addresses
    spare = b(o.Alloca(size=8, align=8), word)
    return [b(o.Select(on, at, spare)) for on, at in zip(lanes_of(b, mask), addresses)]
