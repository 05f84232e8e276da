"""Loads such as `a[i / 8]`, which stay at each element for several iterations."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.polynomial import Polynomial

_LONGEST_SHIFT = 6
"""A place in the run and a lane's number must fit a byte together."""


def load_repeated(
    b: Builder,
    load: Primitive,
    base: Polynomial,
    offset: Polynomial,
    index: SSAValue,
    loop: vloop.VectorLoopOp,
) -> SSAValue | None:
    """If `offset` is of that form, loads each element once and spreads it over its lanes."""
    match offset.terms:
        case (((atom,), scale),) if scale == load.memory_bytes and atom.extension is None:
            shifted = producer(atom.value, o.LShr)
        case _:
            return None
    shift = constant_of(shifted.inputs[1]) if shifted and shifted.inputs[0] is index else None
    if shift is None or not 0 < shift <= _LONGEST_SHIFT:
        return None
    kind, run = load.kind.with_lanes(loop.lanes), 1 << shift
    first = b.resize(b(o.LShr(loop.index, shift)), base.kind.bits, signed=False)
    address = b(o.PtrAdd(base.build_address(b), o.Mul(first, load.memory_bytes)))
    place = b(o.And(loop.index, run - 1))
    count = b(o.LShr(o.Add(o.Add(place, loop.count), run - 1), shift))
    elements = b(o.Load(address, mask=b(o.LaneMask(0, count), kind_of(loop.active))), kind)
    places = b(o.Splat(b.resize(place, kind.bits, signed=False), mask=None), kind.as_integer)
    order = b(o.LShr(b(o.Add(b(o.Step(mask=None), kind.as_integer), places)), shift))
    return b(o.Permute(elements, order))
