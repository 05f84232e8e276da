"""Loads such as `a[i / 8]`, which stay at each element for several iterations."""

from __future__ import annotations

from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.accesses import is_invariant
from vdialects.transforms.analysis.polynomial import Polynomial

_LONGEST_SHIFT = 6
"""A place in the run and a lane's number must fit a byte together."""


class Repeat(NamedTuple):
    base: Polynomial
    shift: int


def find_repeat(load: Primitive, address: Polynomial, loop: vloop.ForOp) -> Repeat | None:
    base = address.keeping(lambda m: all(not a.value or is_invariant(a.value, loop) for a in m))
    match (address - base).terms:
        case (((atom,), scale),) if scale == load.memory_bytes and atom.extension is None:
            shifted = producer(atom.value, o.LShr)
            shift = constant_of(shifted.inputs[1]) if shifted else None
            if shifted and shifted.inputs[0] is loop.index and 0 < (shift or 0) <= _LONGEST_SHIFT:
                return Repeat(base, shift or 0)
    return None


def load_repeated(
    b: Builder, load: Primitive, repeat: Repeat, loop: vloop.VectorLoopOp
) -> SSAValue:
    """Loads each element once, and spreads it over its lanes, of which there are 64 at most."""
    kind, run = load.kind.with_lanes(loop.lanes), 1 << repeat.shift
    first = b.resize(b(o.LShr(loop.index, repeat.shift)), repeat.base.kind.bits, signed=False)
    address = b(o.PtrAdd(repeat.base.build_address(b), o.Mul(first, load.memory_bytes)))
    place = b(o.And(loop.index, run - 1))
    count = b(o.LShr(o.Add(o.Add(place, loop.count), run - 1), repeat.shift))
    elements = b(o.Load(address, mask=b(o.LaneMask(0, count), kind_of(loop.active))), kind)
    places = b(o.Splat(b.resize(place, kind.bits, signed=False), mask=None), kind.as_integer)
    order = b(o.LShr(b(o.Add(b(o.Step(mask=None), kind.as_integer), places)), repeat.shift))
    return b(o.Permute(elements, order))
