"""Lets `rint` into a vector unit that always rounds to nearest, whenever that is the mode."""

from __future__ import annotations

from xdsl.ir import Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.kinds import f32
from vdialects.dialects.primitive import Primitive
from vdialects.transforms.analysis.accesses import has_unknown_effects
from vdialects.transforms.loops.reshape.versioning import assume
from vdialects.transforms.loops.surgery import SCALAR, keep_scalar
from vdialects.transforms.rewriting.editing import nested_ops, replace


def assume_rounding_to_nearest(parent: Operation) -> bool:
    """Gives a second version to each outermost loop in which the mode cannot change."""
    changed = False
    for op in [op for region in parent.regions for op in region.ops if op.regions]:
        if not _roundings(op) or SCALAR in op.attributes:
            continue
        if isinstance(op, vloop.LoopBase) and not has_unknown_effects(op):
            b = Builder.before(op)
            up, down = (b(o.Rint(b(it, f32), flags={"dynamic"})) for it in (0.75, -0.75))
            keep_scalar(assume(op, b(o.FEq(o.FSub(up, down), 2.0))))
            _round_to_nearest(op)
            changed = True
        else:
            changed |= assume_rounding_to_nearest(op)
    return changed


def _roundings(parent: Operation) -> list[Primitive]:
    """Those whose exceptions nobody reads. No such unit computes with doubles."""
    ops = (op for op in nested_ops(parent) if isinstance(op, Primitive) and op.opcode is o.Rint)
    return [op for op in ops if op.kind.bits <= 32 and op.flags.isdisjoint({"traps", "strict"})]


def _round_to_nearest(loop: vloop.LoopBase) -> None:
    for op in _roundings(loop):
        options = options_of(op, flags=op.flags - {"dynamic"})
        replace(op, [Builder.before(op)(o.RoundEven(*op.inputs, **options))])
