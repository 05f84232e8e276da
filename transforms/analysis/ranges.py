"""What is known of an integer's value: its bounds, and whether it is a power of two."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from xdsl.ir import BlockArgument, SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.dialects.functions import SIZE, argument_attribute
from vdialects.dialects.kinds import kind_of
from vdialects.dialects.primitive import Primitive, constant_of, producer

_DEPTH = 7
MAX_VSCALE = 1024
"""RISC-V allows vectors of 65,536 bits."""


class Range(NamedTuple):
    """Inclusive bounds."""

    low: int
    high: int

    def within(self, other: Range) -> bool:
        return other.low <= self.low and self.high <= other.high


Known = Mapping[SSAValue, Range]
"""Signed ranges that have been worked out already."""
_NOTHING: Known = {}


@cache
def signed_limits(bits: int) -> Range:
    return Range(-(1 << bits - 1), (1 << bits - 1) - 1)


@cache
def unsigned_limits(bits: int) -> Range:
    return Range(0, (1 << bits) - 1)


@lru_cache(maxsize=1024)
def _only(number: int) -> Range:
    return Range(number, number)


def signed_ranges(values: Iterable[SSAValue], given: Known = _NOTHING) -> Known:
    """In linear time, if each value comes after those that it is made of."""
    known = dict(given)
    for value in values:
        known[value] = signed_range(value, known=known)
    return known


def signed_range(value: SSAValue, depth: int = _DEPTH, known: Known = _NOTHING) -> Range:
    """Bounds of each lane that is not poison."""
    if known and value in known:
        return known[value]
    if (constant := constant_of(value)) is not None:
        return _only(constant)
    kind = kind_of(value)
    limits = signed_limits(kind.bits)
    if depth == 0 or not kind.is_integer or kind.portable:
        return limits
    if type(value) is BlockArgument:
        return _of_argument(value, depth - 1) or limits
    if (op := producer(value)) is None or (exact := exact_range(op, depth, known)) is None:
        return limits
    if exact.within(limits):
        return exact
    clipped = Range(max(exact.low, limits.low), min(exact.high, limits.high))
    return clipped if "nsw" in op.flags and clipped.low <= clipped.high else limits


def unsigned_range(value: SSAValue, depth: int = _DEPTH, known: Known = _NOTHING) -> Range:
    low, high = signed = signed_range(value, depth, known)
    if low >= 0:
        return signed
    kind = kind_of(value)
    if high >= 0:
        op = producer(value, o.Trunc)
        if op is not None and "nuw" in op.flags and depth:
            source = unsigned_range(op.inputs[0], depth - 1, known)
            limits = unsigned_limits(kind.bits)
            return source if source.within(limits) else limits
        # An index that counts from zero stays below its end.
        return Range(0, unsigned_limits(kind.bits).high - _counts_from_zero(value))
    return Range(kind.unsigned(low), kind.unsigned(high))


def _of_argument(value: BlockArgument, depth: int) -> Range | None:
    if argument_attribute(value, SIZE) is not None:
        return Range(0, signed_limits(kind_of(value).bits).high)
    loop = value.block.parent_op()
    if isinstance(loop, vloop.ForOp) and _counts_from_zero(value):
        end = signed_range(loop.end, depth)
        return Range(0, max(end.high - 1, 0)) if end.low >= 0 else None
    return None


def _counts_from_zero(value: SSAValue) -> bool:
    loop = value.block.parent_op() if type(value) is BlockArgument else None
    if not isinstance(loop, vloop.ForOp) or value is not loop.index:
        return False
    return constant_of(loop.start) == 0 and constant_of(loop.step) == 1


def exact_range(op: Primitive, depth: int = _DEPTH, known: Known = _NOTHING) -> Range | None:
    """Bounds of the result before it wraps, with the inputs read as signed numbers."""
    opcode = op.opcode
    if opcode is o.VScale:
        return Range(1, MAX_VSCALE)
    if opcode is o.Step and not op.kind.vector_lanes.scalable:
        return Range(0, op.kind.vector_lanes.minimum - 1)
    if opcode is o.Load and "bits" in op.properties:
        return (signed_limits if "signed" in op.flags else unsigned_limits)(op.number("bits"))
    if opcode in (o.Ctlz, o.Cttz, o.Ctpop):
        return Range(0, op.kind.bits)
    if opcode in o.ROUNDING_SHIFTS or opcode in _PRODUCT_SHIFTS:
        return _of_fixed_point(op, depth, known)
    if opcode not in _UNDERSTOOD:
        return None
    read = unsigned_range if opcode.reads_as == "unsigned" else signed_range
    inputs = op.inputs[1:] if opcode is o.Select else op.inputs
    a = read(inputs[0], depth - 1, known)
    if len(inputs) == 1:
        return Range(max(a.low, -a.high, 0), max(-a.low, a.high)) if opcode is o.Abs else a
    if a.low < 0 and opcode in (o.Or, o.Xor):
        return None
    b = read(inputs[1], depth - 1, known)
    shifts = b.low >= 0 and b.high < op.kind.bits
    match opcode:
        case o.Add:
            return Range(a.low + b.low, a.high + b.high)
        case o.Sub:
            larger = producer(inputs[0], o.SMax)
            low = 0 if larger and inputs[1] in larger.inputs else a.low - b.high
            return Range(low, a.high - b.low)
        case o.Mul if inputs[0] is inputs[1]:
            return Range(max(a.low, -a.high, 0) ** 2, max(-a.low, a.high) ** 2)
        case o.Mul:
            return _hull(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high)
        case o.Shl if shifts:
            return _hull(*(p << q for p in a for q in b))
        case o.LShr | o.AShr if shifts:
            return _hull(*(p >> q for p in a for q in b))
        case o.SMin | o.UMin:
            return Range(min(a.low, b.low), min(a.high, b.high))
        case o.SMax | o.UMax:
            return Range(max(a.low, b.low), max(a.high, b.high))
        case o.Select | o.Concat | o.ZipLow | o.ZipHigh:
            return _hull(*a, *b)
        case o.And if a.low >= 0 or b.low >= 0:
            return Range(0, min(side.high for side in (a, b) if side.low >= 0))
        case o.Or | o.Xor if b.low >= 0:
            return unsigned_limits(max(a.high, b.high).bit_length())
        case o.UDiv:
            return Range(0, a.high // max(b.low, 1))
        case o.URem:
            return Range(0, min(a.high, max(b.high - 1, 0)))
        case _:
            return None


def _of_fixed_point(op: Primitive, depth: int, known: Known) -> Range:
    """It lies between the quotient rounded down and that rounded to nearest."""
    read = unsigned_range if op.opcode.reads_as == "unsigned" else signed_range
    a, b = (read(each, depth - 1, known) for each in op.inputs)
    if op.opcode in o.ROUNDING_SHIFTS:
        counts = [min(max(count, 0), op.kind.bits - 1) for count in b]
    else:
        a, counts = (
            _hull(*(p * q for p in a for q in b)),
            [op.kind.bits - _PRODUCT_SHIFTS[op.opcode]],
        )
    return Range(min(a.low >> n for n in counts), max(a.high + (1 << n >> 1) >> n for n in counts))


# fmt: off
_PRODUCT_SHIFTS = dict.fromkeys((o.SMulHigh, o.UMulHigh, o.SMulHighRound), 0)
_PRODUCT_SHIFTS |= dict.fromkeys(o.WRAPPING, 1)
"""By how many bits less than their width these shift a product."""
_UNDERSTOOD = frozenset({
    o.Add, o.Sub, o.Mul, o.Shl, o.LShr, o.AShr, o.SMin, o.SMax, o.UMin, o.UMax, o.Select, o.And,
    o.Or, o.Xor, o.UDiv, o.URem, o.Abs, o.SExt, o.ZExt, o.Trunc, o.Splat,
    o.Concat, o.SplitLow, o.SplitHigh, o.ZipLow, o.ZipHigh,
})
# fmt: on


def _hull(*numbers: int) -> Range:
    return Range(min(numbers), max(numbers))


def is_nonnegative(value: SSAValue) -> bool:
    return signed_range(value).low >= 0


def fits(value: SSAValue, bits: int, *, signed: bool) -> bool:
    """Whether truncating to `bits` and extending again gives the value back."""
    return signed_range(value).within(signed_limits(bits) if signed else unsigned_limits(bits))


def never_wraps(op: Primitive, *, signed: bool) -> bool:
    """Whether an add, subtract, multiply, shift or truncation gives the exact result."""
    if ("nsw" if signed else "nuw") in op.flags:
        return True
    if signed:
        exact = exact_range(op)
        return exact is not None and exact.within(signed_limits(op.kind.bits))
    a, b = unsigned_range(op.inputs[0]), unsigned_range(op.inputs[-1])
    if op.opcode is o.Sub:
        return a.low >= b.high
    highest = {
        o.Add: a.high + b.high,
        o.Mul: a.high * b.high,
        o.Shl: a.high << min(b.high, op.kind.bits),
        o.Trunc: a.high,
    }
    return highest[op.opcode] >> op.kind.bits == 0


def trailing_zeros(value: SSAValue, depth: int = _DEPTH) -> int:
    """How many of its lowest bits are known to be zero."""
    if (constant := constant_of(value)) is not None:
        return (constant & -constant).bit_length() - 1 if constant else kind_of(value).bits
    loop = value.owner.parent_op() if isinstance(value, BlockArgument) else None
    if depth and isinstance(loop, vloop.ForOp) and value is loop.index:
        return min(trailing_zeros(each, depth - 1) for each in (loop.start, loop.step))
    if depth and (op := producer(value, o.Add, o.And, o.Mul, o.Trunc)):
        counts = [trailing_zeros(each, depth - 1) for each in op.inputs]
        return max(counts) if op.opcode in (o.And, o.Mul) else min(counts)
    return 0


def vscale_multiple(value: SSAValue) -> int | None:
    """The constant c, if the value is vscale * c."""
    if producer(value, o.VScale):
        return 1
    product = producer(value, o.Mul)
    return (
        constant_of(product.inputs[1])
        if product and producer(product.inputs[0], o.VScale)
        else None
    )


def is_power_of_two_or_zero(value: SSAValue, depth: int = _DEPTH) -> bool:
    if (constant := constant_of(value)) is not None:
        return kind_of(value).unsigned(constant).bit_count() <= 1
    if depth == 0 or (op := producer(value)) is None:
        return False
    if op.opcode in (o.Shl, o.LShr, o.ZExt, o.Trunc, o.Splat):
        return is_power_of_two_or_zero(op.inputs[0], depth - 1)
    if op.opcode in (o.Mul, o.UMin, o.UMax):
        return all(is_power_of_two_or_zero(factor, depth - 1) for factor in op.inputs)
    return op.opcode is o.VScale
