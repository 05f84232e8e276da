"""The forms of a vector access: consecutive, strided, repeated, or with an index for each lane."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Lanes, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.analysis.ranges import is_nonnegative, never_wraps
from vdialects.transforms.loops.surgery import Values

Scalar = Callable[[SSAValue], SSAValue | None]
"""Gives a value that is the same in all lanes, and None for any other."""
Vector = Callable[[SSAValue], SSAValue]
_LONGEST_SHIFT = 6
"""A place in the run and a lane's number must fit a byte together."""
_MOST_BYTES = 16
"""With so many scalable lanes, a lane's number alone may fill a byte."""


def strided(
    b: Builder, stored: Values, first: SSAValue, stride: Expression, size: int, mask: SSAValue
) -> o.Term:
    """A load if nothing is `stored`."""
    if constant_of(bytes := b(stride, kind_of(first).as_integer)) == size:
        return (o.Store if stored else o.Load)(*stored, first, mask=mask)
    return (o.StridedStore if stored else o.StridedLoad)(*stored, first, bytes, mask=mask)


def indexed(
    b: Builder, op: Primitive, address: Polynomial, lanes: Lanes, scalar: Scalar, vector: Vector
) -> tuple[SSAValue, SSAValue, dict[str, Any]]:
    """A base, a vector of indices as narrow as the source has them, and how to read those."""
    shared = {value: same for value in address.values if (same := scalar(value))}
    fixed = address.over(shared.__contains__)
    match (address - fixed).terms:
        case ():
            zeros = b(0, op.kind.as_integer.with_lanes(lanes))
            return fixed.substituting(shared).build_address(b), zeros, {"scale": 1}
        case ((((_, index, extension),), scale),) if index and scale.bit_count() == 1:
            kind = kind_of(index)
            if scale > 0 and kind.is_integer and 1 < kind.bits <= address.kind.bits:
                flags = {"unsigned_index"} if extension == "unsigned" else ()
                base = fixed.substituting(shared).build_address(b)
                return base, vector(index), {"scale": scale, "flags": flags}
    added = producer(op.address, o.PtrAdd)
    if added is not None and (base := scalar(added.inputs[0])):
        return base, vector(added.inputs[1]), {"scale": 1}
    pointers = vector(op.address)
    addresses = b(o.Bitcast(pointers), kind_of(pointers).as_integer)
    return b(0, kind_of(op.address)), addresses, {"scale": 1}


def load_repeated(
    b: Builder, load: Primitive, base: Polynomial, offset: Polynomial, loop: vloop.VectorLoopOp
) -> SSAValue | None:
    """For one such as `a[i / 8]`: loads each element once, and spreads it over its lanes."""
    index = load.parent and load.parent.args[0]
    match offset.terms:
        case (((atom,), scale),) if scale == load.memory_bytes:
            shifted = producer(atom.value, o.LShr)
        case _:
            return None
    if shifted is None or _without_exact_truncation(shifted.inputs[0]) is not index:
        return None
    shift = constant_of(shifted.inputs[1])
    if shift is None or not 0 < shift <= _LONGEST_SHIFT:
        return None
    kind, run = load.kind.with_lanes(loop.lanes), 1 << shift
    first = b.resize(b(o.LShr(loop.index, shift)), base.kind.bits, signed=False)
    address = b(o.PtrAdd(base.build_address(b), o.Mul(first, load.memory_bytes)))
    place = b(o.And(loop.index, run - 1))
    count = b(o.LShr(o.Add(o.Add(place, loop.count), run - 1), shift))
    elements = b(o.Load(address, mask=b(o.LaneMask(0, count), kind_of(loop.active))), kind)
    places = b(o.Splat(b.resize(place, kind.bits, signed=False), mask=None), kind.as_integer)
    steps = b(o.Step(mask=None), kind.as_integer)
    if loop.lanes.scalable and loop.lanes.minimum == _MOST_BYTES:
        return b(o.Permute(elements, b(o.LShr(b(o.UAvg(steps, places)), shift - 1))))
    return b(o.Permute(elements, b(o.LShr(b(o.Add(steps, places)), shift))))


def _without_exact_truncation(value: SSAValue) -> SSAValue:
    cut = producer(value, o.Trunc)
    is_exact = cut and never_wraps(cut, signed=True) and is_nonnegative(value)
    return cut.inputs[0] if cut and is_exact else value
