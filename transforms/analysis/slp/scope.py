"""What an SLP graph covers, and where its accesses lie in memory relative to each other."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects.primitive import Primitive
from vdialects.dialects.vloop import ForOp
from vdialects.transforms.analysis.polynomial import Polynomials


@dataclass(eq=False)
class Stream:
    """Loads that are whole elements apart, and that see the same contents of memory."""

    record_size: int | None
    """In a loop: how many elements it advances in each iteration."""
    readable: range
    """What lies between two elements that are read belongs to the same object."""


class Place(NamedTuple):
    stream: Stream
    offset: int
    load: Primitive


def locate(op: Primitive, polynomials: Polynomials) -> tuple[Hashable, int]:
    """What the accesses in line with `op` have in common, and the element at its address."""
    address = polynomials.of(op.address)
    offset, skew = divmod(address.factor_of(), op.memory_bytes)
    return (address.keeping(bool), skew, op.kind), offset


def places_of(
    loads: Iterable[tuple[Primitive, Hashable, int | None]], polynomials: Polynomials
) -> dict[SSAValue, Place]:
    """Each load comes with what else its stream must share, and with its record size."""
    streams: dict[Hashable, Stream] = {}
    places: dict[SSAValue, Place] = {}
    for load, shared, size in loads:
        line, first = locate(load, polynomials)
        read = range(first, first + load.number("fields", 1))
        stream = streams.setdefault((line, shared, size), Stream(size, read))
        known = stream.readable
        stream.readable = range(min(known.start, read.start), max(known.stop, read.stop))
        places[load.result] = Place(stream, first + load.number("field"), load)
    return places


@dataclass(frozen=True)
class Scope:
    """The code that a graph covers, and what the graph may do with it."""

    packs: Callable[[Primitive], bool]
    """Whether an op may become a lane of a compound op."""
    places: Mapping[SSAValue, Place]
    akin: Callable[[SSAValue, SSAValue], bool]
    """Whether two values that are not packed make a cheap leaf."""
    blends: bool = True
    """Unlike ops are each done on all fields, and blended. Otherwise they make a leaf."""
    longest_swizzle: int = 0
    splats: bool = False
    """One value in every field is made once, and is a leaf."""
    loops: Collection[ForOp] = ()
    """Those that may carry compound values."""
