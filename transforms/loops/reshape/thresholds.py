"""Splits a loop where a comparison of its index with an invariant changes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.accesses import is_invariant
from vdialects.transforms.analysis.slices import closure
from vdialects.transforms.loops.index_functions import offset_from_index
from vdialects.transforms.loops.reshape.pieces import split_range
from vdialects.transforms.loops.reshape.versioning import is_worth_copying
from vdialects.transforms.loops.surgery import keep_scalar
from vdialects.transforms.rewriting.editing import primitives_in, replace

_ORDERS = {o.SMin: o.SLe, o.SMax: o.SLe, o.UMin: o.ULe, o.UMax: o.ULe}


@dataclass(frozen=True)
class _Threshold:
    """Of a comparison of index + offset with `bound`."""

    opcode: o.Opcode
    offset: int
    bound: SSAValue
    holds_at_first: bool

    def iterations_before(self, b: Builder, trips: SSAValue) -> SSAValue:
        signed, kind = self.opcode.reads_as == "signed", kind_of(trips)
        bound = b.resize(self.bound, kind.bits, signed=signed)
        below = b(o.Sub((o.SMax if signed else o.UMax)(bound, self.offset), self.offset))
        count = b(o.UMin(below, trips))
        if (self.opcode in (o.SLt, o.ULt)) is self.holds_at_first:
            return count
        reaches = o.And((o.SLe if signed else o.ULe)(self.offset, bound), o.ULt(below, trips))
        return b(o.Add(count, b(o.ZExt(b(reaches)), kind)))


def _threshold(loop: vloop.ForOp, condition: SSAValue) -> _Threshold | None:
    test = producer(condition, o.SLt, o.SLe, o.ULt, o.ULe)
    is_own = test and kind_of(test.inputs[0]).is_integer and test.parent is loop.body
    return _between(loop, test.opcode, *test.inputs) if test and is_own else None


def _between(loop: vloop.ForOp, opcode: o.Opcode, *sides: SSAValue) -> _Threshold | None:
    signed = opcode.reads_as == "signed"
    for position, (counter, bound) in enumerate((sides, sides[::-1])):
        offset = offset_from_index(counter, loop, signed)
        if offset is not None and (signed or offset >= 0) and is_invariant(bound, loop):
            return _Threshold(opcode, offset, bound, holds_at_first=position == 0)
    return None


def split_off_clamped_ends(loop: vloop.ForOp) -> bool:
    """Where subscripts are clamped or mirrored at the ends of a row, its middle needs no gather."""

    def sources(value: SSAValue) -> Sequence[SSAValue]:
        op = producer(value)
        return op.inputs if op and op.parent is loop.body and op.opcode is not o.Load else ()

    addresses = [op.address for op in primitives_in(loop, o.Load, o.Store)]
    choices = (producer(value, o.Select, *_ORDERS) for value in closure(addresses, sources))
    clamps = {op: e for op in choices if op and op.parent is loop.body and (e := _clamp(loop, op))}
    if not clamps or loop.exits or not is_worth_copying(loop):
        return False
    b = Builder.before(loop)
    first, last = b(0, kind_of(loop.end)), loop.end
    for threshold, _, is_usual_first in clamps.values():
        edge = threshold.iterations_before(b, loop.end)
        if is_usual_first:
            last = b(o.UMin(last, edge))
        else:
            first = b(o.UMax(first, edge))
    places = {
        loop.body.get_operation_index(op) - len(loop.body.ops): e[1] for op, e in clamps.items()
    }
    head, rest = split_range(loop, first)
    middle, tail = split_range(rest, Builder.before(rest)(o.Sub(o.UMax(last, first), first)))
    for op, usual in [(ops_of(middle.body)[at], usual) for at, usual in places.items()]:
        op.results[0].replace_all_uses_with(op.operands[usual])
    for end in (head, tail):
        keep_scalar(end)
    return True


def _clamp(loop: vloop.ForOp, op: Primitive) -> tuple[_Threshold, int, bool] | None:
    """Also the position of the input that follows the index, and whether it is taken at first."""
    is_choice = op.opcode is o.Select
    rising = [at for at in range(is_choice, len(op.inputs)) if _rises(op.inputs[at], loop)]
    if len(rising) != 1:
        return None
    if is_choice:
        found, where_it_holds = _threshold(loop, op.inputs[0]), 1
    else:
        found = _between(loop, _ORDERS[op.opcode], *op.inputs)
        where_it_holds = int(op.opcode in (o.SMax, o.UMax))
        found = found or _of_inner_clamp(loop, op, rising[0])
    return found and (found, rising[0], (rising[0] == where_it_holds) is found.holds_at_first)


def _of_inner_clamp(loop: vloop.ForOp, op: Primitive, at: int) -> _Threshold | None:
    """In the middle, a minimum of a maximum compares what that maximum then gives."""
    inner = producer(op.inputs[at], o.Select, *_ORDERS)
    if not (inner and inner.parent is loop.body and (found := _clamp(loop, inner))):
        return None
    sides = [inner.inputs[found[1]] if value is inner.result else value for value in op.inputs]
    return _between(loop, _ORDERS[op.opcode], *sides)


def _rises(value: SSAValue, loop: vloop.ForOp, depth: int = 2) -> bool:
    if op := producer(value, o.Select, *_ORDERS) if depth else None:
        return any(_rises(each, loop, depth - 1) for each in op.inputs[-2:])
    return any(offset_from_index(value, loop, signed) is not None for signed in (True, False))


def split_at_threshold(loop: vloop.ForOp) -> bool:
    tests = (producer(op.condition) for op in loop.body.ops if isinstance(op, vloop.IfOp))
    pairs = ((test, found) for test in tests if test and (found := _threshold(loop, test.result)))
    test, found = next(pairs, (None, None))
    if not (test and found) or loop.exits or not is_worth_copying(loop):
        return False
    from_end = loop.body.get_operation_index(test) - len(loop.body.ops)
    parts = split_range(loop, found.iterations_before(Builder.before(loop), loop.end))
    for part, holds in zip(parts, (found.holds_at_first, not found.holds_at_first)):
        test = ops_of(part.body)[from_end]
        replace(test, [Builder.before(test)(holds, i1)])
    return True
