"""Splits a loop in two where a comparison of its index with an invariant changes."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import is_invariant
from vdialects.transforms.loops.index_functions import offset_from_index
from vdialects.transforms.loops.reshape.pieces import split_range
from vdialects.transforms.loops.reshape.versioning import is_worth_copying
from vdialects.transforms.rewriting.editing import replace


@dataclass(frozen=True)
class _Threshold:
    """`test` compares index + offset with `bound`."""

    test: Primitive
    offset: int
    bound: SSAValue
    holds_at_first: bool

    def iterations_before(self, b: Builder, trips: SSAValue) -> SSAValue:
        signed, kind = self.test.opcode.reads_as == "signed", kind_of(trips)
        bound = b.resize(self.bound, kind.bits, signed=signed)
        below = b(o.Sub((o.SMax if signed else o.UMax)(bound, self.offset), self.offset))
        count = b(o.UMin(below, trips))
        if (self.test.opcode in (o.SLt, o.ULt)) is self.holds_at_first:
            return count
        reaches = o.And((o.SLe if signed else o.ULe)(self.offset, bound), o.ULt(below, trips))
        return b(o.Add(count, b(o.ZExt(b(reaches)), kind)))


def _threshold(loop: vloop.ForOp, condition: SSAValue) -> _Threshold | None:
    test = producer(condition, o.SLt, o.SLe, o.ULt, o.ULe)
    if test is None or not kind_of(test.inputs[0]).is_integer or test.parent is not loop.body:
        return None
    for position, (counter, bound) in enumerate((test.inputs, test.inputs[::-1])):
        offset = offset_from_index(counter, loop, test.opcode.reads_as == "signed")
        if offset is not None and offset >= 0 and is_invariant(bound, loop):
            return _Threshold(test, offset, bound, holds_at_first=position == 0)
    return None


def split_at_threshold(loop: vloop.ForOp) -> bool:
    choices = (op for op in loop.body.ops if isinstance(op, vloop.IfOp))
    found = next(filter(None, (_threshold(loop, op.condition) for op in choices)), None)
    if found is None or loop.exits or not is_worth_copying(loop):
        return False
    from_end = loop.body.get_operation_index(found.test) - len(loop.body.ops)
    parts = split_range(loop, found.iterations_before(Builder.before(loop), loop.end))
    for part, holds in zip(parts, (found.holds_at_first, not found.holds_at_first)):
        test = ops_of(part.body)[from_end]
        replace(test, [Builder.before(test)(holds, i1)])
    return True
