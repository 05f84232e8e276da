"""Follows the value that a switch tests through arithmetic, many numbers at a time."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.data import GlobalOp
from vdialects.dialects.functions import find_symbol
from vdialects.dialects.kinds import i1, i8, kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer
from vdialects.transforms.analysis.contents import is_foreseeable

_FOLLOWED = (*o.INTEGER_COMPARISONS, o.Add, o.Sub, o.UMin, o.ZExt, o.SExt, o.Select)
_LOGIC = {o.And: int.__and__, o.Or: int.__or__, o.Xor: int.__xor__}
_HOLDS_FOR_SIGN = {
    o.Eq: (0,),
    o.Ne: (-1, 1),
    o.SLt: (-1,),
    o.ULt: (-1,),
    o.SLe: (-1, 0),
    o.ULe: (-1, 0),
}
_DEEPEST = 64
_ENTRIES_PER_SPAN = 5
LONGEST_SPAN = 32
MOST_ENTRIES = 4096


def selector_of(value: SSAValue, known: dict[SSAValue, SSAValue], depth: int = 0) -> SSAValue:
    """The earliest value that alone decides this one, as far as `Stretch` can follow."""
    if value not in known:
        known[value] = value
        op = producer(value)
        if op is not None and depth < _DEEPEST:
            varying = (each for each in _followed_inputs(op) if constant_of(each) is None)
            if len(sources := {selector_of(each, known, depth + 1) for each in varying}) == 1:
                known[value] = sources.pop()
    return known[value]


def _followed_inputs(op: Primitive) -> Sequence[SSAValue]:
    if look_up := _look_up(op):
        table, index = look_up
        return [index] if is_dense([len([*run]) for _, run in groupby(table)]) else []
    return op.inputs if _is_followed(op) else []


def is_dense(sizes: Sequence[int]) -> bool:
    """Whether one jump table suits cases that take so many numbers each."""
    return max(sizes) <= LONGEST_SPAN and sum(sizes) <= _ENTRIES_PER_SPAN * len(sizes)


def _look_up(op: Primitive) -> tuple[bytes, SSAValue] | None:
    """The bytes of the constant that it loads one of, and the index."""
    element = producer(op.address, o.PtrAdd) if op.opcode is o.Load and op.kind is i8 else None
    if element is None or (start := producer(element.inputs[0], o.AddressOf)) is None:
        return None
    table = find_symbol(op, start.symbol)
    if not (isinstance(table, GlobalOp) and is_foreseeable(op, table)):
        return None
    size = table.size.value.data
    return (table.data.ljust(size, b"\0"), element.inputs[1]) if 0 < size <= MOST_ENTRIES else None


def _is_followed(op: Primitive) -> bool:
    if op.opcode in _LOGIC:
        return op.kind is i1
    if op.opcode not in _FOLLOWED or op.kind.is_vector:
        return False
    if not all(kind_of(each).is_integer for each in op.inputs):
        return False
    return len(op.inputs) != 2 or constant_of(op.inputs[1]) is not None or _is_test_of_bound(op)


def _is_test_of_bound(op: Primitive) -> bool:
    return op.opcode in _HOLDS_FOR_SIGN and constant_of(op.inputs[0]) is not None


class _Line(NamedTuple):
    start: int
    """Unsigned."""
    slope: int
    """0 or 1."""


class Stretch:
    """Numbers from `low` on for the selector. It shrinks until each value asked for is a line."""

    def __init__(self, selector: SSAValue, low: int, high: int) -> None:
        self.low, self.high = low, high
        self._lines = {selector: self._fitted(selector, low, 1)}

    def holds(self, condition: SSAValue) -> bool:
        """The same for all of the numbers that are left."""
        start, slope = self._line(condition)
        assert not slope or self.low == self.high
        return bool(start)

    def _limit(self, steps: int) -> None:
        self.high = min(self.high, self.low + steps)

    def _fitted(self, value: SSAValue, start: int, slope: int) -> _Line:
        """A line ends before it would wrap, with or without a sign."""
        kind = kind_of(value)
        if slope:
            self._limit(~start % (1 << kind.bits - 1))
        return _Line(kind.unsigned(start), slope)

    def _line(self, value: SSAValue) -> _Line:
        if value not in self._lines:
            constant = constant_of(value)
            found = self._computed(value) if constant is None else (int(constant), 0)
            self._lines[value] = self._fitted(value, *found)
        return self._lines[value]

    def _computed(self, value: SSAValue) -> tuple[int, int]:
        op = producer(value)
        assert op is not None
        if look_up := _look_up(op):
            table, (index, slope) = look_up[0], self._line(look_up[1])
            if slope and index < len(table):
                self._limit(0)
            # No program reads past the end, so any answer will do there.
            return table[min(index, len(table) - 1)], 0
        opcode, kind = op.opcode, kind_of(op.inputs[0])
        if opcode is o.Select:
            return self._line(op.inputs[1 if self.holds(op.inputs[0]) else 2])
        if opcode in _LOGIC:
            return _LOGIC[opcode](*map(self.holds, op.inputs)), 0
        first = self._line(op.inputs[0])
        if opcode in (o.ZExt, o.SExt):
            return kind.signed(first.start) if opcode is o.SExt else first.start, first.slope
        second = self._line(op.inputs[1])
        if opcode in (o.Add, o.Sub):
            return first.start + (second.start if opcode is o.Add else -second.start), first.slope
        read = kind.signed if opcode in (o.SLt, o.SLe) else kind.unsigned
        gap, slope = read(first.start) - read(second.start), first.slope - second.slope
        if slope and gap * slope <= 0:
            self._limit(max(abs(gap) - 1, 0))
        if opcode is o.UMin:
            return first if gap < 0 else second
        return (gap > 0) - (gap < 0) in _HOLDS_FOR_SIGN[opcode], 0
