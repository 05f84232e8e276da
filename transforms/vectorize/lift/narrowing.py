"""Does integer arithmetic in the width that matters, so that a vector holds more lanes.

An op can be narrow if its users read only its low bits, or if its values are known to be small.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from xdsl.ir import Operation, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, producer
from vdialects.transforms.analysis.accesses import is_access
from vdialects.transforms.analysis.contents import loaded_ranges
from vdialects.transforms.analysis.ranges import Range, signed_ranges
from vdialects.transforms.analysis.slices import closure
from vdialects.transforms.analysis.uniformity import Uniformity
from vdialects.transforms.rewriting.editing import is_inside, nested_ops, replace

_LOW_BITS_ONLY = (o.Add, o.Sub, o.Mul, o.And, o.Or, o.Xor, o.Select)
_RESIZES = (o.SExt, o.ZExt, o.Trunc)
_ADDRESS_ARITHMETIC = (o.PtrAdd, o.Add, o.Sub, o.Mul, o.Shl, *_RESIZES)
_FOR_UNSIGNED = {o.SMin: o.UMin, o.SMax: o.UMax, o.SLt: o.ULt, o.SLe: o.ULe, o.AShr: o.LShr}
_FOR_UNSIGNED |= {o.SDiv: o.UDiv, o.SRem: o.URem, o.SAbd: o.UAbd, o.AShrRound: o.LShrRound}
_ON_UNSIGNED = (*_FOR_UNSIGNED, *_FOR_UNSIGNED.values(), o.Eq, o.Ne)
_ON_SIGNED = (o.SMin, o.SMax, o.SLt, o.SLe, o.AShr, o.Eq, o.Ne, o.Abs, o.SAbd)
_ON_SIGNED += (o.AShrRound, o.AShrRoundAway)


@dataclass(frozen=True)
class _Narrow:
    opcode: o.Opcode
    bits: int
    signed: bool
    """How the result is extended again."""
    flags: frozenset[str] = frozenset()


def _lane_bits(bits: int, least: int) -> int:
    return max(1 << (bits - 1).bit_length(), least)


def _bits_for(bounds: Range) -> int:
    """As an unsigned number if it is never negative."""
    if bounds.low >= 0:
        return max(bounds.high.bit_length(), 1)
    return max(bounds.high, ~bounds.low).bit_length() + 1


class Widths:
    """The width for each op of a loop, none below `least`. The `ignored` ops do not count."""

    def __init__(self, loop: vloop.ForOp, least: int, ignored: Collection[Operation] = ()) -> None:
        self.least = least
        self.narrowed: dict[Primitive, _Narrow] = {}
        self.widest = least
        """The widest lanes that the loop will need."""
        self._resizes: list[Primitive] = []
        self._read: dict[SSAValue, int] = {}
        ops = list(nested_ops(loop))
        values = (v for op in ops if isinstance(op, Primitive) for v in (*op.inputs, *op.results))
        self._ranges = signed_ranges(values, loaded_ranges(loop))
        addressing, uniformity = address_arithmetic(loop), Uniformity(loop)
        for op in reversed(ops):
            stays_scalar = op.results and not uniformity.any_varies(op.results)
            if op in ignored or op in addressing or stays_scalar:
                self._use(op, 64)
            elif isinstance(op, Primitive):
                self._visit(op)
            else:
                self._use(op, 64)
                varying = uniformity.varying.intersection(op.operands)
                data = (v for v in varying if not (v.owner in ignored or producer(v, *o.DOTS)))
                self.widest = max([self.widest, *(kind_of(value).bits for value in data)])

    def _use(self, op: Operation, bits: int) -> None:
        for value in op.operands:
            self._read[value] = max(self._read.get(value, 0), min(bits, kind_of(value).bits))

    def _visit(self, op: Primitive) -> None:
        read = self._read.get(op.result, 0) if op.results else 64
        if op.opcode in _RESIZES:
            self._use(op, max(read, 1) if op.kind.bits > 1 else 8)
            self._resizes.append(op)
            return
        bits = max([op.kind.bits, *(kind_of(v).bits for v in op.inputs if not is_access(op))])
        narrow = self._choose(op, read)
        if narrow is not None and narrow.bits < bits:
            self.narrowed[op], bits = narrow, narrow.bits
        self._use(op, 64 if is_access(op) else bits)
        if op.opcode in o.DOTS:
            bits = kind_of(op.inputs[1]).bits
        self.widest = max(self.widest, bits)

    def _choose(self, op: Primitive, read: int) -> _Narrow | None:
        inputs = op.inputs[1:] if op.opcode is o.Select else op.inputs
        if not op.opcode.signature.lanewise or not all(kind_of(v).is_integer for v in inputs):
            return None
        is_shift = op.opcode in (o.Shl, o.LShr, o.AShr, *o.ROUNDING_SHIFTS)
        shift = self._ranges[inputs[1]] if is_shift else Range(0, 0)
        if shift.low < 0:
            return None
        least = _lane_bits(shift.high + 1, self.least)
        choices: list[_Narrow] = []
        if op.opcode in (*_LOW_BITS_ONLY, o.Shl):
            bounds = self._ranges[op.result]
            bits = _lane_bits(min(max(read, 1), _bits_for(bounds)), least)
            choices.append(_Narrow(op.opcode, bits, bounds.low < 0))
        elif op.opcode in (o.LShr, o.AShr):
            choices.append(_Narrow(o.LShr, _lane_bits(read + shift.high, least), False))
        ranges = [self._ranges[value] for value in (inputs[:1] if is_shift else inputs)]
        hull = Range(min(each.low for each in ranges), max(each.high for each in ranges))
        bits = _lane_bits(_bits_for(hull), least)
        has_room = _bits_for(Range(hull.low, hull.high + (1 << min(shift.high, 64) >> 1))) <= bits
        flags = op.opcode.flags & ({"fits"} if has_room else set())
        if hull.low >= 0 and op.opcode in _ON_UNSIGNED:
            choices.append(_Narrow(_FOR_UNSIGNED.get(op.opcode, op.opcode), bits, False, flags))
        elif hull.low < 0 and op.opcode in _ON_SIGNED:
            choices.append(_Narrow(op.opcode, bits, op.opcode not in (o.Abs, o.SAbd), flags))
        if op.opcode in (o.AShrRound, o.LShrRound):
            choices.append(_Narrow(o.LShrRound, _lane_bits(read + shift.high, least), False))
        return min(choices, key=lambda choice: choice.bits, default=None)

    def apply(self) -> None:
        """Leaves pairs of extensions and truncations for the algebra to cancel."""
        for op in self._resizes:
            op.flags = ()  # The bits that nobody reads may change.
        for op, narrow in self.narrowed.items():
            b, kept = Builder.before(op), op.opcode is o.Select
            inputs = (b.resize(value, narrow.bits, signed=False) for value in op.inputs[kept:])
            flags = narrow.flags | op.flags & {"traps"}
            made = b(narrow.opcode(*op.inputs[:kept], *inputs, flags=flags))
            is_test = op.opcode.signature.compares
            replace(op, [made if is_test else b.resize(made, op.kind.bits, signed=narrow.signed)])


def address_arithmetic(loop: vloop.ForOp) -> set[Operation]:
    """It stays as it is, so that addresses stay affine. It will not become vectors."""

    def sources(value: SSAValue) -> Sequence[SSAValue]:
        op = producer(value, *_ADDRESS_ARITHMETIC)
        return op.inputs if op and is_inside(value, loop) else ()

    used = [op.address for op in nested_ops(loop) if isinstance(op, Primitive) and is_access(op)]
    return {op for value in closure(used, sources) if sources(value) and (op := producer(value))}
