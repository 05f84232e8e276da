"""Lends the allocator the frame code's scratch register, in a function that cannot need it."""

from __future__ import annotations

from xdsl.dialects.func import FuncOp

from vdialects.dialects.isa.instruction import MachineOp
from vdialects.dialects.isa.registers import class_of
from vdialects.dialects.isa.rows import INLINE
from vdialects.transforms.machine.frame.needs import FrameNeeds
from vdialects.transforms.machine.regalloc.bundles import in_register
from vdialects.transforms.rewriting.editing import nested_ops, values_in
from vdialects.transforms.target.convention import Convention
from vdialects.transforms.target.target import Target


def with_spare(
    convention: Convention, function: FuncOp, target: Target, saves: int = 0
) -> Convention:
    """Spilling may change the answer, and so may the slots for `saves` that are yet to come."""
    if (spare := target.frame_code.spare) is None or (needs := FrameNeeds.of(function)).grows:
        return convention
    if any(isinstance(op, MachineOp) and INLINE in op.row.traits for op in nested_ops(function)):
        return convention
    slots = set[object]()
    for value in values_in(function):
        if not in_register(value):
            slots.add(value.type)
        elif class_of(value) not in spare.classes:
            return convention
    size = (
        needs.locals
        + needs.outgoing
        + (len(slots) + saves) * max(cls.size for cls in spare.classes)
    )
    fits = size <= spare.most_frame_bytes
    return convention.adding(spare.register, spare.after) if fits else convention
