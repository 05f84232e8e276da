"""Values that follow from a loop's index alone, and so can be computed for any iteration."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis.accesses import Affine
from vdialects.transforms.analysis.polynomial import Polynomials
from vdialects.transforms.analysis.ranges import is_nonnegative, never_wraps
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


def offset_from_index(value: SSAValue, loop: vloop.ForOp, signed: bool) -> int | None:
    """The constant c, if `value` is the index plus c and does not wrap."""
    kind = kind_of(loop.index)
    if signed and not is_nonnegative(loop.index):
        return None
    if kind_of(value).bits < kind.bits:
        polynomials = Polynomials()
        wide = polynomials.extended(value, kind, "signed" if signed else "unsigned")
        return (wide - polynomials.of(loop.index)).constant
    added = producer(value, o.Add)
    if added and added.inputs[0] is loop.index and never_wraps(added, signed=signed):
        return constant_of(added.inputs[1])
    return 0 if value is loop.index else None


def at_index(b: Builder, value: SSAValue, loop: vloop.ForOp, index: SSAValue) -> SSAValue:
    """With the same ops and their promises, so that an extension of it stays affine."""
    op = producer(value)
    if op is None or not is_inside(value, loop):
        return index if value is loop.index else value
    mapping = {operand: at_index(b, operand, loop, index) for operand in op.operands}
    return clone_op(b, op, mapping).results[0]


def affine_at(b: Builder, position: Affine, index: SSAValue) -> SSAValue:
    base = position.base.build(b)
    times = b.resize(index, kind_of(base).bits, signed=False)
    return b(o.Add(base, o.Mul(times, position.stride.build(b))))
