"""What the dot products and the matrix ops have in common."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects.lane_maps import LaneMap
from vdialects.dialects.primitive import Primitive, lane_map_of

SIGNS = {o.SDot: (True, True), o.UDot: (False, False), o.USDot: (False, True)}
"""Whether a dot product of integers reads each factor as signed."""
MATRIX_OP = dict(zip(o.DOTS, o.MATRIX_OPS))
"""For each dot product, the one that reads its factors in the same way."""
_DOT = dict(zip(o.MATRIX_OPS, o.DOTS))


def dot_of(op: Primitive) -> o.Opcode:
    return _DOT.get(op.opcode, op.opcode)


def signs_of(op: Primitive) -> tuple[bool, bool]:
    return SIGNS.get(dot_of(op), (True, True))


def matrix_map(op: Primitive) -> LaneMap:
    lanes = lane_map_of(op)
    assert lanes is not None
    return lanes
