"""The forms of a vector access: consecutive, strided, or with an index for each lane."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Lanes, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.polynomial import Polynomial


def strided(
    b: Builder,
    stored: Sequence[SSAValue],
    first: SSAValue,
    stride: SSAValue | int,
    size: int,
    mask: SSAValue,
) -> o.Term:
    """A load if nothing is `stored`."""
    if (stride if isinstance(stride, int) else constant_of(stride)) == size:
        return (o.Store if stored else o.Load)(*stored, first, mask=mask)
    bytes = b(stride, kind_of(first).as_integer)
    return (o.StridedStore if stored else o.StridedLoad)(*stored, first, bytes, mask=mask)


def indexed(
    b: Builder,
    op: Primitive,
    address: Polynomial,
    lanes: Lanes,
    scalar: Callable[[SSAValue], SSAValue | None],
    vector: Callable[[SSAValue], SSAValue],
) -> tuple[SSAValue, SSAValue, dict[str, Any]]:
    """A base, a vector of indices as narrow as the source has them, and how to read those.

    `scalar` gives a value that is the same in all lanes, and None for any other.
    """
    shared = {value: same for value in address.values if (same := scalar(value))}
    fixed = address.over(shared.__contains__)
    match (address - fixed).terms:
        case ():
            zeros = b(0, op.kind.as_integer.with_lanes(lanes))
            return fixed.substituting(shared).build_address(b), zeros, {"scale": 1}
        case (((atom,), scale),) if (
            atom.value is not None
            and kind_of(atom.value).is_integer
            and 1 < kind_of(atom.value).bits <= address.kind.bits
            and scale > 0
            and scale.bit_count() == 1
        ):
            flags = {"unsigned_index"} if atom.extension == "unsigned" else ()
            base = fixed.substituting(shared).build_address(b)
            return base, vector(atom.value), {"scale": scale, "flags": flags}
    added = producer(op.address, o.PtrAdd)
    if added is not None and (base := scalar(added.inputs[0])):
        return base, vector(added.inputs[1]), {"scale": 1}
    pointers = vector(op.address)
    addresses = b(o.Bitcast(pointers), kind_of(pointers).as_integer)
    return b(0, kind_of(op.address)), addresses, {"scale": 1}
