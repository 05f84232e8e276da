"""Removes stores that are overwritten before anything can read them, or that nothing reads."""

from __future__ import annotations

from xdsl.ir import Block, Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of, ops_with_regions
from vdialects.transforms.analysis.accesses import has_unknown_effects, is_access
from vdialects.transforms.analysis.aliasing import in_different_objects, may_overlap
from vdialects.transforms.analysis.contents import accesses_to
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.rewriting.editing import (
    effect_of,
    erase,
    move_before,
    nested_ops,
    primitives_in,
)

_REMEMBERED_STORES = 16
"""Keeps the time linear."""


def remove_dead_stores(function: Operation) -> bool:
    """A store that one arm of a condition overwrites moves to the other arm."""
    polynomials, ops = Polynomials(), primitives_in(function, o.Store, o.Alloca)
    changed = sum(_drop_if_unread(op) for op in ops if op.opcode is o.Alloca) > 0
    if sum(map(_is_plain_store, ops)) < 2:
        return changed
    for op in (function, *ops_with_regions(function)):
        for region in op.regions:
            changed |= _in_block(region.block, polynomials)
    return changed


def _drop_if_unread(array: Primitive) -> bool:
    """Erases the stores to a local array, if there is nothing else to it."""
    stores = accesses_to(array) or []
    if any(op.results for op in stores):
        return False
    for store in stores:
        erase(store)
    return bool(stores)


def _is_plain_store(op: Operation | None) -> bool:
    if not isinstance(op, Primitive) or op.opcode is not o.Store:
        return False
    return op.effect is o.Effect.WRITES and not op.kind.is_vector


def _overwrites(later: Operation | None, store: Primitive, polynomials: Polynomials) -> bool:
    if not (isinstance(later, Primitive) and _is_plain_store(later)):
        return False
    is_same_place = polynomials.of(later.address) == polynomials.of(store.address)
    return is_same_place and later.memory_bytes >= store.memory_bytes


def _in_block(block: Block, polynomials: Polynomials) -> bool:
    unread, changed = list[Primitive](), False
    for op in ops_of(block):
        if op.regions:
            inner = (
                [each for each in nested_ops(op) if isinstance(each, Primitive) and is_access(each)]
                if unread
                else []
            )
            if unread and has_unknown_effects(op):
                unread = []
            if unread and isinstance(op, vloop.IfOp) and _has_a_loop(op):
                changed |= sum(_move_to_other_arm(s, op, inner, polynomials) for s in unread) > 0
            kept = (store for store in unread if store.parent is block)
            unread = [
                s for s in kept if all(in_different_objects(s, each, polynomials) for each in inner)
            ]
        elif isinstance(op, Primitive) and is_access(op) and op.effect is not o.Effect.UNKNOWN:
            dead = [store for store in unread if _overwrites(op, store, polynomials)]
            unread = [store for store in unread if not may_overlap(store, op, polynomials)]
            unread = [*unread[-_REMEMBERED_STORES:], *([op] if _is_plain_store(op) else [])]
            for store in dead:
                erase(store)
                changed = True
        elif effect_of(op) is o.Effect.UNKNOWN:
            unread = []
    return changed


def _has_a_loop(choice: vloop.IfOp) -> bool:
    """Any other may become masks, and then one plain store is better than a second masked one."""
    return any(isinstance(op, vloop.LoopBase) for op in nested_ops(choice))


def _move_to_other_arm(
    store: Primitive, choice: vloop.IfOp, inner: list[Primitive], polynomials: Polynomials
) -> bool:
    touching = [op for op in inner if not in_different_objects(store, op)]
    if len(touching) != 1 or not _overwrites(touching[0], store, polynomials):
        return False
    if touching[0].parent not in choice.arms:
        return False
    move_before(store, vloop.yield_of(choice.arms[touching[0].parent is choice.arms[0]]))
    return True
