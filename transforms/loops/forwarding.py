"""Passes a stored value to the next iteration in a register, where that one would load it."""

from __future__ import annotations

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.transforms.analysis.accesses import (
    Access,
    accesses_of,
    has_unknown_effects,
    is_canonical,
)
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.editing import replace


def forwardings(loop: vloop.ForOp) -> list[tuple[Access, Access]]:
    """Each load of what the previous iteration stored, with that store."""
    if not is_canonical(loop) or has_unknown_effects(loop):
        return []
    accesses = accesses_of(loop, Polynomials())
    stores = [access for access in accesses if access.writes]
    found: list[tuple[Access, Access]] = []
    for load in accesses:
        if not load.writes:
            rivals = (store for store in stores if not in_different_objects(load.op, store.op))
            store = next(rivals, None)
            if store and _feeds(store, load) and next(rivals, None) is None:
                found.append((load, store))
    return found


def _feeds(store: Access, load: Access) -> bool:
    if not (store.affine and load.affine and store.always and load.always):
        return False
    plain = all(not a.op.kind.is_vector and "bits" not in a.op.properties for a in (load, store))
    distance = (store.affine.base - load.affine.base).constant
    alike = store.op.kind is load.op.kind and store.stride == load.stride == distance
    return plain and alike and abs(distance or 0) >= load.size


def forward_stores(loop: vloop.ForOp, pairs: list[tuple[Access, Access]]) -> None:
    """The loop must be entered."""
    for load, store in pairs:
        assert load.affine is not None
        b = Builder.before(loop)
        first = b(o.Load(load.affine.base.build_address(b)), load.op.kind)
        carried = surgery.add_carried(loop, first)
        replace(load.op, [carried])
        surgery.set_next(loop, carried, store.op.operands[0])
