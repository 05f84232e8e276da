"""Removes repeated computations, and loads of what was just loaded or stored."""

from __future__ import annotations

from xdsl.ir import Block, Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import has_unknown_effects
from vdialects.transforms.analysis.aliasing import in_different_objects, may_overlap
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.rewriting.editing import COMPUTES, effect_of, nested_ops, replace
from vdialects.transforms.rewriting.numbering import Numbering

_REMEMBERED_ACCESSES = 32
"""Keeps the time linear."""


class _Walk:
    def __init__(self) -> None:
        self.numbering, self.polynomials = Numbering(), Polynomials()
        self.changed = False

    def block(self, block: Block, known: list[Primitive]) -> None:
        """`known` lists the accesses of a fixed size whose value memory still holds."""
        mark = self.numbering.mark()
        for op in ops_of(block):
            effect = effect_of(op)
            if op.regions:
                surviving = _surviving(known, op, self.polynomials)
                for region in op.regions:
                    inside = known if isinstance(op, vloop.IfOp) else surviving
                    self.block(region.block, list(inside))
                known = surviving
            elif effect in COMPUTES:
                self.changed |= self.numbering.merge(op)
            elif isinstance(op, Primitive) and effect is not o.Effect.UNKNOWN:
                known = self.access(op, known)
            elif not isinstance(op, vloop.ExitOp):
                known = []
        self.numbering.forget_since(mark)

    def access(self, op: Primitive, known: list[Primitive]) -> list[Primitive]:
        if op.effect is o.Effect.WRITES:
            known = [other for other in known if not may_overlap(other, op, self.polynomials)]
        if op.opcode not in (o.Load, o.Store) or "bits" in op.properties:
            return known
        if op.kind.is_vector and (op.mask or op.kind.vector_lanes.scalable):
            return known
        if op.opcode is o.Load and known:
            address = self.polynomials.of(op.address)
            for other in known:
                if other.kind is op.kind and self.polynomials.of(other.address) == address:
                    replace(op, [other.result if other.results else other.operands[0]])
                    self.changed = True
                    return known
        if len(known) > _REMEMBERED_ACCESSES:
            # Forgetting a store costs more: it may keep a local array in memory.
            oldest = next((each for each in known if each.results), known[0])
            known = [each for each in known if each is not oldest]
        return [*known, op]


def _surviving(known: list[Primitive], parent: Operation, memory: Polynomials) -> list[Primitive]:
    if not known or has_unknown_effects(parent):
        return []
    stores = [
        op
        for op in nested_ops(parent)
        if isinstance(op, Primitive) and op.effect is o.Effect.WRITES
    ]
    return [op for op in known if all(in_different_objects(op, store, memory) for store in stores)]


def remove_redundancy(function: Operation) -> bool:
    walk = _Walk()
    walk.block(function.regions[0].block, [])
    return walk.changed
