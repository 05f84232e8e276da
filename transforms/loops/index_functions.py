"""Values that follow from a loop's index alone, and so can be computed for any iteration."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.primitive import producer
from vdialects.transforms.loops.surgery import clone_op
from vdialects.transforms.rewriting.editing import is_inside

_LINEAR = (o.Add, o.Sub, o.Mul, o.Shl, o.Trunc, o.SExt, o.ZExt, o.PtrAdd)
_ARITHMETIC = (*_LINEAR, o.AShr, o.LShr)


def follows_from_index(
    value: SSAValue, loop: vloop.ForOp, *, linearly: bool = False, depth: int = 6
) -> bool:
    if value is loop.index or not is_inside(value, loop):
        return True
    op = producer(value, *(_LINEAR if linearly else _ARITHMETIC))
    if op is None or depth == 0:
        return False
    return all(follows_from_index(v, loop, linearly=linearly, depth=depth - 1) for v in op.inputs)


def at_index(b: Builder, value: SSAValue, loop: vloop.ForOp, index: SSAValue) -> SSAValue:
    """With the same ops and their promises, so that an extension of it stays affine."""
    op = producer(value)
    if op is None or not is_inside(value, loop):
        return index if value is loop.index else value
    mapping = {operand: at_index(b, operand, loop, index) for operand in op.operands}
    return clone_op(b, op, mapping).results[0]
