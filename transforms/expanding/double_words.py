"""Arithmetic on integers that are held as two words.

The legalizer uses it for 64 bits on a 32-bit target, and the C reader for 128 bits.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.dialects.primitive import constant_of, producer
from vdialects.transforms.analysis import ranges


class Words(NamedTuple):
    low: SSAValue
    high: SSAValue
    whole: SSAValue | None = None
    """The same number as one value, if there is one. More may be known about that."""

    @property
    def kind(self) -> Kind:
        return kind_of(self.low)

    @property
    def bits(self) -> int:
        return self.kind.bits

    def fits_word(self, *, signed: bool) -> bool:
        if self.whole is not None:
            return ranges.fits(self.whole, self.bits, signed=signed)
        if not signed:
            return constant_of(self.high) == 0
        if (low := constant_of(self.low)) is not None:
            return constant_of(self.high) == low >> self.bits
        sign = producer(self.high, o.AShr)
        is_shifted = sign is not None and sign.operands[0] is self.low
        return is_shifted and constant_of(sign and sign.operands[1]) == self.bits - 1


def compute(b: Builder, opcode: o.Opcode, *operands: Words) -> Sequence[SSAValue]:
    """The low and the high word of the result, or the one value of a comparison."""
    result = OPERATIONS[opcode](b, opcode, *operands)
    return result[:2] if isinstance(result, Words) else [b(result)]


def extend(b: Builder, value: SSAValue, bits: int, *, signed: bool) -> Words:
    """To two words of `bits`."""
    low = b.resize(value, bits, signed=signed)
    return Words(low, b(o.AShr(low, bits - 1) if signed else 0, kind_of(low)))


def _words(b: Builder, like: Words, low: Expression, high: Expression) -> Words:
    return Words(b(low, like.kind), b(high, like.kind))


def _bitwise(b: Builder, opcode: o.Opcode, x: Words, y: Words) -> Words:
    return _words(b, x, opcode(x.low, y.low), opcode(x.high, y.high))


# A selector finds a carry as zext(sum < addend), and a borrow as zext(minuend < subtrahend).
def _add(b: Builder, opcode: o.Opcode, x: Words, y: Words) -> Words:
    total, upper = b(o.Add(x.low, y.low)), b(o.Add(x.high, y.high))
    return _words(b, x, total, o.Add(upper, b(o.ZExt(o.ULt(total, x.low)), x.kind)))


def _subtract(b: Builder, opcode: o.Opcode, x: Words, y: Words) -> Words:
    rest, borrow = b(o.Sub(x.low, y.low)), b(o.ZExt(o.ULt(x.low, y.low)), x.kind)
    return _words(b, x, rest, o.Sub(b(o.Sub(x.high, y.high)), borrow))


def _multiply(b: Builder, opcode: o.Opcode, x: Words, y: Words) -> Words:
    product = b(o.Mul(x.low, y.low))
    if x.fits_word(signed=True) and y.fits_word(signed=True):
        return _words(b, x, product, o.SMulHigh(x.low, y.low))
    upper = b(o.UMulHigh(x.low, y.low))
    for factor, cross in ((x, o.Mul(x.high, y.low)), (y, o.Mul(x.low, y.high))):
        upper = upper if factor.fits_word(signed=False) else b(o.Add(upper, cross))
    return Words(product, upper)


def _upper_product(b: Builder, opcode: o.Opcode, x: Words, y: Words) -> Words:
    def plus(total: Words, word: Expression) -> Words:
        return _add(b, o.Add, total, _words(b, x, word, 0))

    def product(first: SSAValue, second: SSAValue) -> Words:
        return _words(b, x, o.Mul(first, second), o.UMulHigh(first, second))

    first = plus(product(x.high, y.low), o.UMulHigh(x.low, y.low))
    second = plus(product(x.low, y.high), first.low)
    return plus(plus(product(x.high, y.high), first.high), second.high)


def _shift_by_constant(b: Builder, opcode: o.Opcode, x: Words, count: int) -> Words:
    low, high, bits = x.low, x.high, x.bits
    if count == 0:
        return x
    if opcode is o.Shl:
        if count >= bits:
            return _words(b, x, 0, o.Shl(low, count - bits))
        return _words(b, x, o.Shl(low, count), o.Or(o.Shl(high, count), o.LShr(low, bits - count)))
    if count >= bits:
        emptied = o.AShr(high, bits - 1) if opcode is o.AShr else 0
        return _words(b, x, opcode(high, count - bits), emptied)
    return _words(b, x, o.Or(o.LShr(low, count), o.Shl(high, bits - count)), opcode(high, count))


def _shift(b: Builder, opcode: o.Opcode, x: Words, count: Words) -> Words:
    """Bits go from the `source` word into the `sink`. Two steps avoid a shift by a whole word."""
    if (known := constant_of(count.low)) is not None:
        return _shift_by_constant(b, opcode, x, known % (2 * x.bits))
    leftward, last = opcode is o.Shl, x.bits - 1
    source, sink = (x.low, x.high) if leftward else (x.high, x.low)
    ahead, back = (o.Shl, o.LShr) if leftward else (o.LShr, o.Shl)
    within, far = b(o.And(count.low, last)), b(o.Ne(o.And(count.low, x.bits), 0))
    moved = b(opcode(source, within))
    filled = b(o.Or(ahead(sink, within), back(back(source, 1), o.Xor(within, last))), x.kind)
    emptied = b(o.AShr(x.high, last) if opcode is o.AShr else 0, x.kind)
    results = o.Select(far, emptied, moved), o.Select(far, moved, filled)
    return _words(b, x, *(results if leftward else results[::-1]))


def _compare(b: Builder, opcode: o.Opcode, x: Words, y: Words) -> Expression:
    if opcode is o.SLt and constant_of(y.low) == constant_of(y.high) == 0:
        return o.SLt(x.high, 0)
    if all(it.fits_word(signed=opcode.reads_as == "signed") for it in (x, y)):
        return opcode(x.low, y.low)
    if opcode in (o.Eq, o.Ne):
        return opcode(b(o.Or(o.Xor(x.low, y.low), o.Xor(x.high, y.high))), 0)
    by_low = b((o.ULt if opcode in (o.SLt, o.ULt) else o.ULe)(x.low, y.low))
    return o.Select(o.Eq(x.high, y.high), by_low, b(opcode(x.high, y.high)))


def _count_zeros(b: Builder, opcode: o.Opcode, x: Words) -> Words:
    first, second = (x.high, x.low) if opcode is o.Ctlz else (x.low, x.high)
    beyond = b(o.Add(opcode(second), x.bits), x.kind)
    return _words(b, x, o.Select(o.Eq(first, 0), beyond, opcode(first)), 0)


def _count_ones(b: Builder, opcode: o.Opcode, x: Words) -> Words:
    return _words(b, x, o.Add(o.Ctpop(x.low), o.Ctpop(x.high)), 0)


OPERATIONS: dict[o.Opcode, Callable[..., Words | Expression]] = {
    **dict.fromkeys((o.And, o.Or, o.Xor), _bitwise),
    **dict.fromkeys((o.Shl, o.LShr, o.AShr), _shift),
    **dict.fromkeys(o.INTEGER_COMPARISONS, _compare),
    **dict.fromkeys((o.Ctlz, o.Cttz), _count_zeros),
    o.Add: _add,
    o.Sub: _subtract,
    o.Mul: _multiply,
    o.UMulHigh: _upper_product,
    o.Ctpop: _count_ones,
}
