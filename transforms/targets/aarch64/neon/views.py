"""How a register holds a vector: in its low bits, with anything above them.

A vector of fewer than 64 bits is computed as one of 64.
"""

from __future__ import annotations

from vdialects.dialects.kinds import Kind, fixed, i8, kind_of
from vdialects.dialects.primitive import Primitive

SIZES = {8: "b", 16: "h", 32: "s", 64: "d", 128: "q"}


def on_lanes(op: Primitive) -> bool:
    """Whether it works on vectors of a fixed length."""
    lanes = op.kind.lanes or next(filter(None, (kind_of(v).lanes for v in op.inputs)), None)
    return lanes is not None and not lanes.scalable


def lane_count(kind: Kind) -> int:
    return kind.vector_lanes.minimum


def filled(kind: Kind, bits: int = 128) -> Kind:
    """As many of its elements as make so many bits."""
    return kind.with_lanes(fixed(bits // kind.bits))


def register_bits(kind: Kind) -> int:
    return 128 if kind.minimum_bits > 64 or kind.bits == 64 else 64


def fills_register(kind: Kind) -> bool:
    return kind.minimum_bits >= 64


def arrangement(kind: Kind) -> str:
    return f"{register_bits(kind) // kind.bits}{SIZES[kind.bits]}"


def as_bytes(kind: Kind) -> Kind:
    return filled(i8, register_bits(kind))


IMPLIED = {"t": lambda s, kind: arrangement(kind)}
