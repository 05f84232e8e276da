"""Integers each of whose bits is the exclusive or of some bits of other values, as in a CRC."""

from __future__ import annotations

from collections.abc import Sequence

from xdsl.ir import Block, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of
from vdialects.dialects.quick_ops import ops_of

Bits = tuple[int, ...]
"""Lowest first. Each is a set of unknown bits, in which the number 1 stands for a constant one."""


class NotLinear(Exception):
    pass


def constant_bits(number: int, width: int) -> Bits:
    return tuple(number >> place & 1 for place in range(width))


class Parities:
    def __init__(self) -> None:
        self.unknowns: dict[SSAValue, Bits] = {}
        self._made: dict[SSAValue, Bits] = {}

    def of(self, value: SSAValue) -> Bits:
        kind = kind_of(value)
        if not kind.is_integer or kind.is_vector:
            raise NotLinear
        if (number := constant_of(value)) is not None:
            return constant_bits(number, kind.bits)
        if value not in self._made:
            first = 1 + sum(map(len, self.unknowns.values()))
            own = tuple(1 << first + place for place in range(kind.bits))
            self._made[value] = self.unknowns[value] = own
        return self._made[value]

    def run(self, block: Block, arguments: Sequence[Bits]) -> list[Bits]:
        """Gives what it yields."""
        self._made.update(zip(block.args, arguments))
        for op in ops_of(block)[:-1]:
            if isinstance(op, vloop.IfOp):
                arms = [self.run(arm, ()) for arm in op.arms]
                chosen = (_select(self.of(op.condition), *both) for both in zip(*arms))
                self._made.update(zip(op.results, chosen))
            elif not (isinstance(op, Primitive) and op.effect is o.Effect.NONE):
                raise NotLinear
            elif op.opcode is not o.Const:
                self._made[op.result] = _compute(op, *map(self.of, op.inputs))
        return [*map(self.of, vloop.yield_of(block).values)]


def _number(bits: Bits) -> int | None:
    return None if max(bits) > 1 else sum(bit << place for place, bit in enumerate(bits))


def _xor(x: Bits, y: Bits) -> Bits:
    return tuple(a ^ b for a, b in zip(x, y))


def _both(a: int, b: int) -> int:
    if min(a, b) > 1 and a != b:
        raise NotLinear
    return a and b and max(a, b)


def _select(condition: Bits, taken: Bits, other: Bits) -> Bits:
    return _xor(other, tuple(_both(condition[0], change) for change in _xor(taken, other)))


def _compute(op: Primitive, *inputs: Bits) -> Bits:
    width = op.kind.bits
    match op.opcode, inputs:
        case o.Select, (condition, taken, other):
            return _select(condition, taken, other)
        case o.Trunc | o.ZExt | o.SExt, (x,):
            return (*x, *[x[-1] * (op.opcode is o.SExt)] * width)[:width]
        case o.Xor, (x, y):
            return _xor(x, y)
        case o.And, (x, y):
            return tuple(map(_both, x, y))
        case o.Or, (x, y):
            return _xor(_xor(x, y), tuple(map(_both, x, y)))
        case o.Shl | o.LShr | o.AShr, (x, y) if (by := _number(y)) is not None and by < width:
            above = [x[-1] * (op.opcode is o.AShr)] * by
            return (*above, *x)[:width] if op.opcode is o.Shl else (*x[by:], *above)
        case o.Eq | o.Ne, (x, y):
            equal = 1
            for difference in _xor(x, y):
                equal = _both(equal, difference ^ 1)
            return (equal ^ (op.opcode is o.Ne),)
        case o.SLt, (x, y) if not any(y):
            return (x[-1],)
        case o.SLe, (x, y) if not any(x):
            return (y[-1] ^ 1,)
        case o.Add | o.Sub | o.Mul, (x, y):
            return _arithmetic(op.opcode, x, y)
        case _:
            raise NotLinear


def _arithmetic(opcode: o.Opcode, x: Bits, y: Bits) -> Bits:
    """Any function of a single unknown is linear, as in `-(x & 1)`."""
    if opcode is o.Mul and (factor := _number(y)) and factor.bit_count() == 1:
        return (*[0] * (factor.bit_length() - 1), *x)[: len(x)]
    unknown, *others = {bit & ~1 for bit in (*x, *y) if bit > 1} or {0}
    if others:
        raise NotLinear

    def result(holds: bool) -> Bits:
        a, b = (_number(tuple(bit & 1 ^ (holds and bit > 1) for bit in e)) or 0 for e in (x, y))
        return constant_bits({o.Add: a + b, o.Sub: a - b, o.Mul: a * b}[opcode], len(x))

    return _select((unknown,), result(True), result(False))
