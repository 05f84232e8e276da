"""Numbers of lanes and of bytes as values, and masks made from them."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, Lanes, i1, i32, kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.dialects.sizes import Size
from vdialects.transforms.analysis.ranges import vscale_multiple


def size_of(value: SSAValue) -> Size | None:
    """An unsigned number as a size, if it is a constant, a multiple of vscale or their sum."""
    kind = kind_of(value)
    if (number := constant_of(value)) is not None:
        return Size(kind.unsigned(number))
    total = producer(value, o.Add)
    scaled, offset = (total.inputs[0], constant_of(total.inputs[1])) if total else (value, 0)
    multiple = vscale_multiple(scaled)
    if (
        multiple is None
        or offset is None
        or kind.bits < 32
        or not 0 <= -offset <= multiple < 1 << 16
    ):
        return None
    return Size(offset, multiple)


def value_of(b: Builder, size: Size, kind: Kind = i32) -> SSAValue:
    if not size.scalable:
        return b(size.fixed, kind)
    scaled = b(o.Mul(b(o.VScale(), kind), size.scalable))
    return b(o.Add(scaled, size.fixed)) if size.fixed else scaled


def at_most(b: Builder, number: SSAValue, limit: Size, kind: Kind = i32) -> SSAValue:
    """An unsigned number of any width as a `kind`, or `limit` if that is less."""
    if (known := size_of(number)) is not None and known.known_at_most(limit):
        return value_of(b, known, kind)
    wide = b.resize(number, max(kind_of(number).bits, kind.bits), signed=False)
    return b.resize(b(o.UMin(wide, value_of(b, limit, kind_of(wide)))), kind.bits, signed=False)


def advanced(b: Builder, address: SSAValue, distance: Size) -> SSAValue:
    """Multiples of vscale add up, so that they can become one offset of an instruction."""
    earlier = producer(address, o.Add)
    if earlier and distance.scalable and (multiple := vscale_multiple(earlier.inputs[1])):
        address, distance = earlier.inputs[0], distance + Size(0, multiple)
    return b(o.Add(address, value_of(b, distance, kind_of(address)))) if distance else address


def first_lanes(b: Builder, count: SSAValue, lanes: Lanes) -> SSAValue:
    return b(o.LaneMask(0, count), i1.with_lanes(lanes))


def names_a_lane(b: Builder, indices: SSAValue, count: Size) -> SSAValue:
    """Which of some unsigned indices are below `count`, which their own width may not hold."""
    kind = kind_of(indices)
    last = value_of(b, count - Size(1))
    if kind.bits < 32:
        last = b(o.UMin(last, kind.unsigned(-1)))
    return b(o.ULe(indices, b(o.Splat(b.resize(last, kind.bits, signed=False)), kind)))
