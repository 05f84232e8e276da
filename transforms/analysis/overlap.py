"""Run-time tests that two accesses in a loop never touch the same byte."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind, i1, kind_of
from vdialects.transforms.analysis.accesses import Access
from vdialects.transforms.analysis.polynomial import Polynomial


def small_limit(kind: Kind) -> int:
    """A few products of numbers below this do not wrap."""
    return 1 << kind.bits // 2 - 2


@dataclass(frozen=True)
class Span:
    """In each iteration, the bytes from the least of `lows` up to the greatest of `highs`.

    They count from `base`, which moves by `stride`.
    """

    base: Polynomial
    stride: Polynomial
    lows: tuple[Polynomial, ...]
    highs: tuple[Polynomial, ...]
    always: bool
    """All iterations touch them, so they cannot go round the address space."""

    @staticmethod
    def at(address: Polynomial, size: int, stride: Polynomial | None = None) -> Span:
        base = address.keeping(bool)
        return Span(base, stride or base * 0, (address - base,), (address - base + size,), True)

    @staticmethod
    def of(access: Access, *, always: bool = True) -> Span:
        """For an access that no inner loop moves."""
        if access.table is not None:
            return Span.at(*access.table)
        assert access.affine is not None
        span = Span.at(access.affine.base, access.size, access.affine.stride)
        return replace(span, always=always and access.always)

    @property
    def start(self) -> Polynomial:
        return self.base + self.lows[0]

    @property
    def stream(self) -> object:
        """Spans of one stream are a fixed distance apart."""
        return self.base, self.stride, *(end.keeping(bool) for end in (*self.lows, *self.highs))

    def joined(self, other: Span) -> Span:
        """For the same base and stride."""
        lows, highs = _extremes(self.lows + other.lows, -1), _extremes(self.highs + other.highs, 1)
        return replace(self, lows=lows, highs=highs, always=self.always and other.always)

    def build(self, b: Builder, trips: SSAValue) -> tuple[SSAValue, SSAValue, list[SSAValue]]:
        """Its first address and its length, and the conditions for these to be right."""
        kind, step = self.base.kind, self.stride.constant
        if len(self.lows) == len(self.highs) == 1:
            first, length = self.start.build(b), (self.highs[0] - self.lows[0]).build(b)
        else:
            low = reduce(lambda x, y: b(o.SMin(x, y)), [each.build(b) for each in self.lows])
            high = reduce(lambda x, y: b(o.SMax(x, y)), [each.build(b) for each in self.highs])
            first, length = b(o.Add(self.base.build(b), low)), b(o.Sub(high, low))
        if step == 0:
            return first, length, []
        stride, count = self.stride.build(b), b.resize(trips, kind.bits, signed=False)
        size = b(o.Abs(stride))
        covered = b(o.Mul(count, size))
        if step is None or step < 0:
            first = b(o.Add(first, o.Mul(o.Add(count, -1), o.SMin(stride, 0))))
        length, bits = b(o.Add(covered, o.Sub(length, size))), min(kind.bits, kind_of(trips).bits)
        if self.always:
            return first, length, []
        if step is not None:
            return first, length, [b(o.ULt(trips, (1 << bits - 1) // abs(step)))]
        most = min(small_limit(kind), (1 << bits) - 1)
        return first, length, [b(o.ULt(trips, most)), b(o.ULt(size, small_limit(kind)))]


def _extremes(bounds: tuple[Polynomial, ...], direction: int) -> tuple[Polynomial, ...]:
    """Of those that differ by a constant, the one that is furthest in `direction`."""
    ordered = sorted(bounds, key=lambda bound: direction * bound.factor_of())
    return tuple({bound.keeping(bool): bound for bound in ordered}.values())


def apart(b: Builder, first: Span, second: Span, trips: SSAValue) -> SSAValue:
    """Right also for a span that crosses the end of the address space."""
    one, length, valid = first.build(b, trips)
    other, other_length, other_valid = second.build(b, trips)
    gaps = [b(o.ULe(length, o.Sub(other, one))), b(o.ULe(other_length, o.Sub(one, other)))]
    return all_of(b, [*gaps, *valid, *other_valid])


def all_of(b: Builder, conditions: list[SSAValue]) -> SSAValue:
    return reduce(lambda one, other: b(o.And(one, other)), conditions or [b(-1, i1)])
