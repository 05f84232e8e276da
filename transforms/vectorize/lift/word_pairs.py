"""Computes 64-bit intermediates as two words, for a target that has no such lanes."""

from __future__ import annotations

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i32, i64, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.uniformity import Uniformity
from vdialects.transforms.expanding import actions
from vdialects.transforms.expanding.double_words import OPERATIONS, Words, compute, extend
from vdialects.transforms.rewriting.editing import erase_dead, nested_ops, replace

_EXPANDED = (o.SMin, o.SMax, o.UMin, o.UMax, o.Abs, o.AShrRoundAway)
_RIGHT_SHIFTS = {o.AShr: o.LShr, o.AShrRound: o.LShrRound}
_SPLITTABLE = {
    *OPERATIONS,
    *_EXPANDED,
    *_RIGHT_SHIFTS,
    o.SExt,
    o.ZExt,
    o.Trunc,
    o.Select,
    o.SNarrowSat,
}


def split_into_words(loop: vloop.ForOp) -> None:
    """Does nothing unless all that varies in 64 bits starts and ends in narrower values."""
    varying = Uniformity(loop).varying
    wide = [
        op
        for op in nested_ops(loop)
        if any(kind_of(each) is i64 and each in varying for each in (*op.operands, *op.results))
    ]
    ops = [op for op in wide if isinstance(op, Primitive)]
    made = {result for op in ops if op.opcode in _SPLITTABLE for result in op.results}
    read = (each for op in wide for each in op.operands if kind_of(each) is i64 and each in varying)
    if not (made.issuperset(read) and all(op.results and op.results[0] in made for op in wide)):
        return
    splitter = _Splitter()
    for op in ops:
        splitter.split(op)
    erase_dead(nested_ops(loop))


class _Splitter:
    def __init__(self) -> None:
        self._words: dict[SSAValue, Words] = {}

    def words(self, b: Builder, value: SSAValue) -> Words:
        if value in self._words:
            return self._words[value]
        high = b(o.Trunc(b(o.LShr(value, 32))), i32)
        return Words(b(o.Trunc(value), i32), high, value)

    def split(self, op: Primitive) -> None:
        b = Builder.before(op)
        if op.opcode in _EXPANDED:
            result = b(actions.expand(b, op), op.kind)
            for made in b.created:
                if isinstance(made, Primitive) and made.opcode is not o.Const:
                    self.split(made)
            self._words[op.result] = self._words[result]
            return
        parts = self._parts(b, op)
        if op.kind is i64:
            self._words[op.result] = Words(parts[0], parts[1], op.result)
        else:
            replace(op, parts)

    def _parts(self, b: Builder, op: Primitive) -> list[SSAValue]:
        if op.opcode in (o.SExt, o.ZExt):
            return [*extend(b, op.inputs[0], 32, signed=op.opcode is o.SExt)[:2]]
        inputs = [self.words(b, each) for each in op.inputs[op.opcode is o.Select :]]
        if op.opcode is o.Trunc:
            return [b.resize(inputs[0].low, op.kind.bits, signed=True)]
        if op.opcode is o.Select:
            return [b(o.Select(op.inputs[0], inputs[0][at], inputs[1][at])) for at in (0, 1)]
        if op.opcode is o.SNarrowSat:
            word = self._clamped_to_word(b, op.inputs[0])
            return [word if op.kind is i32 else b(o.SNarrowSat(word), op.kind)]
        if op.opcode in _RIGHT_SHIFTS:
            return _shift_right(b, op.opcode, inputs[0], inputs[1].low)
        return [*compute(b, op.opcode, *inputs)]

    def _clamped_to_word(self, b: Builder, value: SSAValue) -> SSAValue:
        shift = producer(value, *_RIGHT_SHIFTS)
        count = constant_of(shift.inputs[1]) if shift else None
        if shift is None or count is None or not 1 < count < 32:
            low, high, _ = self.words(b, value)
            limit = b(o.Xor(o.AShr(high, 31), (1 << 31) - 1))
            return b(o.Select(o.Eq(high, o.AShr(low, 31)), low, limit))
        # The high word saturates as it moves up, and then takes no bits from below.
        (low, high, _), rest = self.words(b, shift.inputs[0]), 32 - count
        below = b(_RIGHT_SHIFTS[shift.opcode](low, count))
        high = b(o.SAddSat(high, o.LShr(below, rest))) if shift.opcode is o.AShrRound else high
        moved = b(o.SShlSat(high, rest))
        whole = b(o.Or(moved, o.And(below, (1 << rest) - 1)))
        return b(o.Select(o.SLe(-1 << count - 1, high), whole, moved))


def _shift_right(b: Builder, opcode: o.Opcode, x: Words, count: SSAValue) -> list[SSAValue]:
    """Without a mask. Each word is shifted on its own, and their shares of the low word add up."""
    within, beyond = b(o.UMin(count, 31)), b(o.Sub(o.UMax(count, 32), 32))
    early = b(o.UMin(o.Sub(count, within), 31))
    from_low = b(_RIGHT_SHIFTS[opcode](o.LShr(x.low, early), within))
    weight = b(o.Select(o.ULt(count, 32), b(o.Shl(2, o.Sub(31, within))), 1))
    from_high = b(o.Mul(opcode(x.high, beyond), weight))
    low = b(o.Add(from_high, from_low))
    high = b(o.AShr(x.high, within))
    if opcode is o.AShr:
        return [low, high]
    # Rounding up carries into the high word only if it leaves 0 of a low word that was not.
    down = _shift_right(b, o.AShr, x, count)[0]
    return [low, b(o.Add(high, b(o.ZExt(o.ULt(low, down)), i32)))]
