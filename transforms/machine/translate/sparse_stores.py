"""A loop over the active lanes, for a store under a mask that the target lacks."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp
from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.kinds import integer, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.loops.surgery import build_if
from vdialects.transforms.machine.vector_types.shuffles import scratch
from vdialects.transforms.rewriting.editing import erase, primitives_in
from vdialects.transforms.target.legality import Legality

_LANES = (8, 16, 32)
"""The bits of such a mask are one integer."""


def expand_sparse_stores(function: FuncOp, legality: Legality) -> None:
    """Works on structured code."""
    for op in primitives_in(function, o.Store):
        if _is_sparse(op) and legality.lacks_masked_store(op):
            _store_active_lanes(Builder.before(op), op)
            erase(op)


def _is_sparse(op: Primitive) -> bool:
    if op.mask is None or constant_of(op.mask) is not None:
        return False
    lanes, bounds = op.kind.vector_lanes, producer(op.mask, o.LaneMask)
    is_padded = bounds is not None and None not in map(constant_of, bounds.inputs)
    is_plain = op.effect is o.Effect.WRITES and "bits" not in op.properties
    return is_plain and not is_padded and not lanes.scalable and lanes.minimum in _LANES


def _store_active_lanes(b: Builder, op: Primitive) -> None:
    pointer, own = kind_of(op.address), {"object": o.SCRATCH}
    place = b(o.Alloca(size=8, align=8), pointer)
    b.op(o.StoreMask(op.mask, place, **own))
    bits = b(o.Load(place, **own), integer(op.kind.vector_lanes.minimum))

    def store_all() -> tuple[()]:
        b.op(o.Store(*op.inputs, **options_of(op, mask=None)))
        return ()

    def store_some() -> tuple[()]:
        lanes = scratch(b, op.kind, pointer)
        b.op(o.Store(op.inputs[0], lanes, **own))
        loop = b.insert(vloop.LoopOp([b.resize(bits, pointer.bits, signed=False)], []))
        with b.inside(loop.body):
            b.insert(vloop.YieldOp(_store_lowest(b, op, lanes, loop.carried[0])))
        return ()

    build_if(b, b(o.Eq(bits, -1)), store_all, store_some, ())


def _store_lowest(b: Builder, op: Primitive, lanes: SSAValue, bits: SSAValue) -> SSAValue:
    """Gives the bits of the lanes that are left."""
    b.insert(vloop.ExitOp(b(o.Eq(bits, 0))))
    offset = b(o.Mul(o.Cttz(bits), op.memory_bytes))
    lane = b(o.Load(b(o.PtrAdd(lanes, offset)), object=o.SCRATCH), op.kind.element)
    b.op(o.Store(lane, b(o.PtrAdd(op.address, offset))))
    return b(o.And(bits, o.Add(bits, -1)))
