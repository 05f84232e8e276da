"""Gives lane numbers and counts 32 bits at least, so that no target needs rules for narrower."""

from __future__ import annotations

from xdsl.ir import Operation

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression, options_of
from vdialects.dialects.kinds import i32, kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.transforms.rewriting.driver import rewrite
from vdialects.transforms.rewriting.editing import nested_ops

_NUMBERS = {
    **dict.fromkeys((o.Extract, o.ExtractVector), (1,)),
    **dict.fromkeys((o.Insert, o.InsertVector, o.Splice), (2,)),
    o.LaneMask: (0, 1),
    o.ChooseCount: (0,),
}
"""The inputs that are unsigned numbers of lanes."""
_COUNTS = (o.VScale, o.CountLanes, o.ChooseCount)


def widen_lane_numbers(function: Operation) -> None:
    for op in list(nested_ops(function)):
        if isinstance(op, Primitive) and (op.opcode in _NUMBERS or op.opcode in _COUNTS):
            rewrite(op, _widened)


def _widened(b: Builder, op: Primitive) -> Expression | None:
    inputs = list(op.inputs)
    for place in _NUMBERS.get(op.opcode, ()):
        if (kind := kind_of(inputs[place])).bits < 32:
            known = constant_of(inputs[place])
            inputs[place] = b(o.ZExt(inputs[place]) if known is None else kind.unsigned(known), i32)
    if op.opcode in _COUNTS and op.kind.bits < 32:
        return o.Trunc(b(op.opcode(*inputs, **options_of(op, kind=i32))))
    return None if tuple(inputs) == op.inputs else op.opcode(*inputs, **options_of(op))
