"""Keeps a small block of vectors in registers, across a loop that reads it in each iteration."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from xdsl.ir import Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import has_unknown_effects, is_invariant
from vdialects.transforms.analysis.aliasing import in_different_objects
from vdialects.transforms.loops import surgery
from vdialects.transforms.loops.simplify.control import needed_by
from vdialects.transforms.loops.simplify.hoisting import hoist_computations
from vdialects.transforms.rewriting.editing import (
    effect_of,
    inputs_of,
    move_before,
    nested_ops,
    primitives_in,
    replace,
    writes,
)
from vdialects.transforms.target.target import Target

_SHARE_OF_REGISTERS = 0.6


def keep_rows(loop: vloop.ForOp, trips: int, target: Target) -> None:
    """Unrolls the loop over the rows. Its pointers move already, so each row takes one addition."""
    around = loop.parent_op()
    if not isinstance(around, vloop.ForOp) or around.exits or has_unknown_effects(around):
        return
    stores = [op for op in nested_ops(around) if isinstance(op, Primitive) and writes(op)]

    def is_steady(op: Operation) -> bool:
        if not (isinstance(op, Primitive) and op.opcode is o.Load and op.kind.is_vector):
            return False
        return all(in_different_objects(op, store) for store in stores)

    rows = [op for op in primitives_in(loop, o.Load) if is_steady(op) and _repeats(op, around)]
    if not rows or not _fit(rows * trips, target):
        return
    b, index, carried = Builder.before(loop), loop.start, loop.inits
    for _ in range(trips):
        carried = surgery.copy_body(b, loop, (index, *carried))
        index = b((o.PtrAdd if kind_of(index).is_pointer else o.Add)(index, loop.step))
    replace(loop, carried)
    surgery.guard(around)
    hoist_computations(around, o.Effect.NONE)
    for op in filter(is_steady, ops_of(around.body)):
        if all(is_invariant(value, around) for value in op.operands):
            move_before(op, around)


def _repeats(load: Primitive, around: vloop.ForOp) -> bool:
    """Whether its operands are the same in each iteration."""
    needed = needed_by(load.operands, given={around, *inputs_of(around)})
    inside = (op for op in nested_ops(around) if op in needed and not op.regions)
    is_pure = all(effect_of(op) is o.Effect.NONE for op in inside)
    return is_pure and needed.isdisjoint(around.body.args)


def _fit(rows: Sequence[Primitive], target: Target) -> bool:
    """A row that is spilled is no better than one that is loaded."""
    units = Counter[str]()
    for cls in (target.banks.class_of(op.result) for op in rows):
        units[cls.file] += cls.width
    capacity = target.convention.capacity
    return all(n <= _SHARE_OF_REGISTERS * capacity[file] for file, n in units.items())
