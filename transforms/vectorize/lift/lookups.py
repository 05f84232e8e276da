"""Reads two neighbours in a table, as an interpolation does, with one gather of twice the width."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.uniformity import Uniformity
from vdialects.transforms.rewriting.editing import MAY_WRITE, effect_of, primitives_in, replace

_WIDEST = 16
"""Lanes of 64 bits would halve the lanes of all else."""


def pair_lookups(loop: vloop.ForOp) -> None:
    loads = primitives_in(loop, o.Load)
    loads = [op for op in loads if op.kind.is_integer and 8 <= op.kind.bits <= _WIDEST]
    if len(loads) < 2:
        return
    polynomials, uniformity = Polynomials(), Uniformity(loop)
    addresses = {op: polynomials.of(op.address) for op in loads}
    indexed = [op for op in loads if uniformity.linear(addresses[op]) is None]
    waiting: list[Primitive] = []
    for later in indexed:
        for earlier in waiting:
            distance = addresses[later].distance_from(addresses[earlier])
            if abs(distance or 0) == later.memory_bytes and _may_join(earlier, later):
                waiting.remove(earlier)
                _join(earlier, later, distance or 0)
                break
        else:
            waiting.append(later)


def _may_join(earlier: Primitive, later: Primitive) -> bool:
    """Whether both happen or neither, with memory unchanged."""
    if (
        earlier.parent is None
        or earlier.parent is not later.parent
        or earlier.kind is not later.kind
    ):
        return False
    ops = ops_of(earlier.parent)
    return not any(effect_of(op) in MAY_WRITE for op in ops[ops.index(earlier) : ops.index(later)])


def _join(earlier: Primitive, later: Primitive, distance: int) -> None:
    b, kind = Builder.before(earlier), earlier.kind
    address = b(o.PtrAdd(earlier.address, min(distance, 0)))
    both = b(o.Load(address, align=abs(distance)), kind.with_bits(2 * kind.bits))
    fields = [b(o.Trunc(each), kind) for each in (both, b(o.LShr(both, kind.bits)))]
    for op, field in zip((earlier, later) if distance > 0 else (later, earlier), fields):
        replace(op, [field])
