"""Looks up a small table in registers, where a gather would take a step for each lane."""

from __future__ import annotations

from collections.abc import Callable

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, fixed, i32, kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.aliasing import root_of
from vdialects.transforms.analysis.extents import whole_size
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import Range, signed_range, unsigned_range

_MOST_PIECES, _MOST_ENTRIES = 4, 128


def look_up(
    b: Builder,
    load: Primitive,
    polynomials: Polynomials,
    kind: Kind,
    least_vscale: int,
    vector: Callable[[SSAValue], SSAValue],
) -> SSAValue | None:
    """None unless the index is known to be small, and a variable holds all that it may reach."""
    root = root_of(load.address)
    offset = polynomials.of(load.address) - polynomials.of(root)
    match offset.keeping(bool).terms:
        case ((((_, index, extension),), scale),) if index and scale == load.memory_bytes:
            reach = (signed_range if extension == "signed" else unsigned_range)(index)
        case _:
            return None
    first, size, entries = offset.factor_of(), whole_size(root), reach.high + 1
    if size is None or not kind_of(index).is_integer or load.kind.is_pointer or first < 0:
        return None
    # An index that could go further does not, since the source reads only the variable.
    entries = min(entries, (size - first) // scale)
    may_go_back = first > 0 and not reach.within(Range(0, size))
    if not 1 < entries <= _MOST_ENTRIES or may_go_back:
        return None
    lanes = kind.vector_lanes.at(least_vscale)
    # A scalable vector is loaded under a mask in any case, so any length is as good.
    is_whole = kind.vector_lanes.scalable and entries <= lanes
    width = entries if is_whole else min(1 << entries.bit_length() - 1, lanes)
    if entries > _MOST_PIECES * width:
        return None
    numbers, table = b.resize(vector(index), kind.bits, signed=False), None
    for start in range(0, entries, width):
        # The last piece may overlap the one before, so as to end with the table.
        place = min(start, entries - width)
        address = b(o.PtrAdd(root, first + place * scale))
        piece = b(o.Load(address, mask=None), kind.with_lanes(fixed(width)))
        if kind_of(piece) is not kind:
            piece = b(o.InsertVector(b(o.Undef(), kind), piece, b(0, i32), mask=None), kind)
        within = o.And(o.Sub(numbers, place) if place % width else numbers, width - 1)
        found = b(o.Permute(piece, numbers if is_whole else b(within)))
        table = b(o.Select(o.SLt(numbers, start), table, found)) if table else found
    return table
