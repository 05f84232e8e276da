"""Passes a stored value to the next iteration in a register, where that one would load it."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.analysis.accesses import (
    Access,
    accesses_of,
    has_unknown_effects,
)
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.loops import surgery
from vdialects.transforms.rewriting.editing import replace


def forwardings(loop: vloop.ForOp) -> list[tuple[Access, Access]]:
    """Each load of what the previous iteration stored, with that store."""
    if (step := constant_of(loop.step)) is None or loop.exits or has_unknown_effects(loop):
        return []
    accesses = accesses_of(loop, Polynomials())
    stores = [access for access in accesses if access.writes]
    found: list[tuple[Access, Access]] = []
    for load in accesses:
        if not load.writes:
            rivals = (store for store in stores if not in_different_objects(load.op, store.op))
            store = next(rivals, None)
            if store and _feeds(store, load, step) and next(rivals, None) is None:
                found.append((load, store))
    return found


def _feeds(store: Access, load: Access, step: int) -> bool:
    if not (store.affine and load.affine and store.always and load.always):
        return False
    plain = all(_is_whole(access.op) for access in (load, store))
    distance = (store.affine.base - load.affine.base).constant
    alike = store.op.kind is load.op.kind and store.stride == load.stride
    size = load.op.kind.minimum_bits // 8 if load.op.kind.is_vector else load.size
    return plain and alike and distance == (load.stride or 0) * step and abs(distance or 0) >= size


def _is_whole(op: Primitive) -> bool:
    is_fixed = op.kind.lanes is None or not op.kind.lanes.scalable
    is_unmasked = op.mask is None or constant_of(op.mask) == -1
    return (
        op.opcode in (o.Load, o.Store) and is_fixed and is_unmasked and "bits" not in op.properties
    )


def forward_stores(loop: vloop.ForOp, pairs: list[tuple[Access, Access]]) -> None:
    """The loop must be entered."""
    for load, store in pairs:
        carry_instead(loop, load, store.op.operands[0])


def carry_instead(loop: vloop.ForOp, load: Access, following: SSAValue) -> None:
    """`following` is what the load would give in the next iteration. The loop must be entered."""
    assert load.affine is not None
    b = Builder.before(loop)
    address = load.affine.base.build_address(b)
    if constant_of(loop.start) != 0:
        start = b.resize(loop.start, kind_of(address).bits, signed=False)
        address = b(o.PtrAdd(address, o.Mul(start, load.stride)))
    first = b(o.Load(address, align=load.op.number("align") or None), load.op.kind)
    carried = surgery.add_carried(loop, first)
    surgery.set_next(loop, carried, following)
    replace(load.op, [carried])
