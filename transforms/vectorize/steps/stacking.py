"""Runs several iterations of a loop over small blocks at once, in vectors as many times as long.

Each iteration has a segment of each vector, and its own copy of each scalar.
"""

from __future__ import annotations

from collections.abc import Mapping

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder, options_of
from vdialects.dialects.fields import RECORD_SIZES, first_halves_first, swizzle
from vdialects.dialects.kinds import Kind, fixed, i32, integer, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.dialects.products import MATRIX_OP
from vdialects.dialects.quick_ops import ops_of
from vdialects.transforms.analysis.slices import dependents
from vdialects.transforms.expanding.halves import SPLITS, halves
from vdialects.transforms.loops.surgery import Values, clone_op
from vdialects.transforms.rewriting.editing import is_inside


def stacked_loop(
    b: Builder, loop: vloop.ForOp, count: int, strides: Mapping[Operation, int | None]
) -> vloop.ForOp:
    """For as many of the iterations as fill whole stacks. What reads a carried value is pure."""
    end, step = b(o.And(loop.end, -count)), b(count, kind_of(loop.index))
    made = b.place(vloop.ForOp(loop.start, end, step, loop.inits))
    made.location, ops = loop.location, ops_of(loop.body)[:-1]
    waiting = dependents(loop.carried, ops)
    with b.inside(made.body):
        stack = _Stack(b, loop, [b(o.Add(made.index, each)) for each in range(count)], strides)
        for op in (op for op in ops if waiting.isdisjoint(op.operands)):
            stack.add(op)
        passed: Values = made.carried
        for at, copy in enumerate(stack.copies):
            copy.update(zip(loop.carried, passed))
            for op in (op for op in ops if not waiting.isdisjoint(op.operands)):
                stack.repeat(op, at)
            passed = [stack.own(value, at) for value in loop.terminator.values]
        b.insert(vloop.YieldOp(*passed))
    return made


class _Stack:
    def __init__(
        self,
        b: Builder,
        loop: vloop.ForOp,
        indices: Values,
        strides: Mapping[Operation, int | None],
    ) -> None:
        self.b, self.loop, self.count, self.strides = b, loop, len(indices), strides
        self.copies = [dict[SSAValue, SSAValue]({loop.index: each}) for each in indices]
        self.wholes: dict[SSAValue, SSAValue] = {}
        self.parted: dict[SSAValue, SSAValue] = {}
        """For a whole: the first halves of its segments, and then their second halves."""

    def add(self, op: Operation) -> None:
        is_made = isinstance(op, Primitive) and self._add_whole(op)
        for at in range(0 if is_made else self.count):
            self.repeat(op, at)

    def repeat(self, op: Operation, at: int) -> None:
        inputs = {value: self.own(value, at) for value in op.operands}
        self.copies[at].update(zip(op.results, clone_op(self.b, op, inputs).results))

    def own(self, value: SSAValue, at: int) -> SSAValue:
        if value not in self.copies[at] and is_inside(value, self.loop):
            pieces = [self.wholes[value]]
            while len(pieces) < self.count:
                pieces = [half for piece in pieces for half in halves(self.b, piece)]
            for copy, piece in zip(self.copies, pieces):
                copy[value] = piece
        return self.copies[at].get(value, value)

    def whole(self, value: SSAValue) -> SSAValue:
        if value not in self.wholes:
            op = producer(value, o.Splat, o.Undef)
            if op and not any(is_inside(each, self.loop) for each in op.inputs):
                pieces = [self.b(op.opcode(*op.inputs), self._wide(op.kind))]
            else:
                pieces = [self.own(value, at) for at in range(self.count)]
            while len(pieces) > 1:
                kind = _times(kind_of(pieces[0]), 2)
                pieces = [self.b(o.Concat(*pair), kind) for pair in zip(pieces[::2], pieces[1::2])]
            self.wholes[value] = pieces[0]
        return self.wholes[value]

    def _wide(self, kind: Kind) -> Kind:
        return _times(kind, self.count)

    def _add_whole(self, op: Primitive) -> bool:
        """False if each iteration needs an op of its own."""
        b = self.b
        if op.opcode is o.REDUCTIONS[o.Add] and op.mask is None:
            return self._add_sums(op)
        if not op.kind.is_vector or op.mask is not None:
            return False
        options = options_of(op, kind=self._wide(op.kind))
        if op.opcode in (o.Load, o.Store):
            if self.strides[op] != op.memory_bytes * op.kind.vector_lanes.minimum:
                return False
            term = op.opcode(*map(self.whole, op.inputs[:-1]), self.own(op.address, 0), **options)
            self.wholes.update(zip(op.results, b.op(term).results))
        elif not all(kind_of(value).is_vector for value in op.inputs) or not op.inputs:
            return False
        elif op.opcode.signature.lanewise or op.opcode is o.Reinterpret:
            self.wholes[op.result] = b(op.opcode(*map(self.whole, op.inputs), **options))
        elif op.opcode in o.DOTS and (made := self._dot(op)):
            self.wholes[op.result] = made
        elif op.opcode in (*SPLITS, o.ZipLow, o.ZipHigh) and self._can_part(op.inputs[0]):
            inputs = (self._parted(self.whole(value)) for value in op.inputs)
            self.wholes[op.result] = b(op.opcode(*inputs, **options))
        elif op.opcode in (o.Concat, o.UnzipEven, o.UnzipOdd) and self._can_part(op.result):
            parted = b(op.opcode(*map(self.whole, op.inputs), **options))
            self.wholes[op.result] = whole = self._regrouped(parted, back=True)
            self.parted[whole] = parted
        else:
            return False
        return True

    def _dot(self, op: Primitive) -> SSAValue | None:
        """A matrix op says which sum takes which product, and so keeps them in their segment."""
        if op.kind.minimum_bits != kind_of(op.inputs[1]).minimum_bits or op.kind.is_float:
            return None
        return self.b(MATRIX_OP[op.opcode](*map(self.whole, op.inputs), rows=1, columns=1))

    def _add_sums(self, op: Primitive) -> bool:
        b, lanes = self.b, kind_of(op.inputs[1]).vector_lanes.minimum
        if lanes not in RECORD_SIZES:
            return False
        sums = self.whole(op.inputs[1])
        for step in range(lanes.bit_length() - 1):
            sums = b(o.Add(sums, b(swizzle(sums, [lane ^ 1 << step for lane in range(lanes)]))))
        for at, copy in enumerate(self.copies):
            own = b(o.Extract(sums, b(at * lanes, i32)), op.kind)
            copy[op.result] = b(o.Add(self.own(op.inputs[0], at), own))
        return True

    def _can_part(self, value: SSAValue) -> bool:
        kind = self._wide(kind_of(value))
        return kind.bits >= 8 and kind.minimum_bits // self._unit(kind) in RECORD_SIZES

    def _unit(self, whole: Kind) -> int:
        return min(whole.minimum_bits // (2 * self.count), 64)

    def _parted(self, whole: SSAValue) -> SSAValue:
        if whole not in self.parted:
            is_level = constant_of(whole) is not None
            self.parted[whole] = whole if is_level else self._regrouped(whole, back=False)
        return self.parted[whole]

    def _regrouped(self, vector: SSAValue, back: bool) -> SSAValue:
        kind = kind_of(vector)
        fields = kind.minimum_bits // (unit := self._unit(kind))
        order = first_halves_first(fields, self.count)
        order = [order.index(at) for at in range(fields)] if back else order
        units = _as(self.b, vector, integer(unit).with_lanes(fixed(fields)))
        return _as(self.b, self.b(swizzle(units, order)), kind)


def _times(kind: Kind, count: int) -> Kind:
    return kind.with_lanes(kind.vector_lanes.times(count))


def _as(b: Builder, vector: SSAValue, kind: Kind) -> SSAValue:
    """The same bytes."""
    kinds = kind_of(vector).as_integer, kind.as_integer, kind
    for opcode, own in zip((o.Bitcast, o.Reinterpret, o.Bitcast), kinds):
        vector = vector if kind_of(vector) is own else b(opcode(vector), own)
    return vector
