"""A loop over the lanes, for a `load_mask` or `store_mask` that the target lacks."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i8, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.rewriting.editing import erase, primitives_in, replace
from vdialects.transforms.target.legality import Legality


def expand_mask_accesses(function: FuncOp, legality: Legality) -> None:
    """Works on structured code."""
    for op in primitives_in(function, o.LoadMask, o.StoreMask):
        if not legality.is_legal(op):
            (_load if op.results else _store)(Builder.before(op), op)


def _load(b: Builder, op: Primitive) -> None:
    word, as_bytes = kind_of(op.address).as_integer, op.kind.with_bits(8)
    last = b(o.Add(b.lane_count(op.kind.vector_lanes, word), -1))
    loop = b.insert(vloop.ForOp(last, b(-1, word), b(-1, word), [b(0, as_bytes)]))
    with b.inside(loop.body):
        byte = b(o.Load(b(o.PtrAdd(op.address, o.LShr(loop.index, 3)))), i8)
        bit = b(o.LShr(byte, b(o.Trunc(b(o.And(loop.index, 7))), i8)))
        b.insert(vloop.YieldOp(b(o.SlideIn(loop.carried[0], bit))))
    replace(op, [b(o.Trunc(loop.results[0]), op.kind)])


def _store(b: Builder, op: Primitive) -> None:
    """Each lane adds its bit to those of its byte so far, and stores that byte."""
    word, as_bytes = kind_of(op.address).as_integer, b.resize(op.inputs[0], 8, signed=False)
    count = b.lane_count(op.kind.vector_lanes, word)
    loop = b.insert(vloop.ForOp(b(0, word), count, b(1, word), [b(0, i8)]))
    with b.inside(loop.body):
        place = b(o.Trunc(b(o.And(loop.index, 7))), i8)
        earlier = b(o.Select(o.Eq(place, 0), 0, loop.carried[0]))
        byte = b(o.Or(earlier, o.Shl(b(o.Extract(as_bytes, loop.index), i8), place)))
        b.op(o.Store(byte, b(o.PtrAdd(op.address, o.LShr(loop.index, 3)))))
        b.insert(vloop.YieldOp(byte))
    erase(op)
