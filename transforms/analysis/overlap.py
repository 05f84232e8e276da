"""Run-time tests that two accesses in a loop never touch the same byte."""

from __future__ import annotations

from dataclasses import dataclass, replace

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import i1, kind_of
from vdialects.transforms.analysis.accesses import Access
from vdialects.transforms.analysis.polynomial import Polynomial


@dataclass(frozen=True)
class Span:
    """All that an access touches over a whole loop."""

    base: Polynomial
    stride: Polynomial
    size: int
    always: bool

    @staticmethod
    def of(access: Access, *, always: bool = True) -> Span:
        if access.table is not None:
            return Span(access.table[0], access.table[0] * 0, access.table[1], always=False)
        assert access.affine is not None
        return Span(access.affine.base, access.affine.stride, access.size, always and access.always)

    @property
    def stream(self) -> object:
        """Spans of one stream are a fixed distance apart."""
        return self.base.keeping(bool), self.stride

    def joined(self, other: Span) -> Span:
        first, second = sorted((self, other), key=lambda span: span.base.factor_of())
        reach = second.base.factor_of() - first.base.factor_of() + second.size
        return replace(first, size=max(first.size, reach), always=self.always and other.always)

    def bounds(self, b: Builder, trips: SSAValue) -> tuple[SSAValue, SSAValue, list[SSAValue]]:
        """The first byte, the byte after the last, and the conditions for these to be right."""
        stride, first = self.stride, self.base.build(b)
        steps = b.resize(b(o.Add(trips, -1)), stride.kind.bits, signed=False)
        last = b(o.Add(first, o.Mul(steps, stride.build(b))))
        if stride.constant is None:
            low, high = b(o.UMin(first, last)), b(o.UMax(first, last))
        else:
            low, high = (first, last) if stride.constant >= 0 else (last, first)
        end = b(o.Add(high, self.size))
        if self.always or stride.constant is None:
            return low, end, []
        if stride.constant == 0:
            return low, end, [b(o.ULt(low, end))]
        # An access under a condition may have a range that goes round the address space.
        most = (1 << min(stride.kind.bits, kind_of(trips).bits) - 1) // abs(stride.constant)
        return low, end, [b(o.ULt(trips, most)), b(o.ULt(low, end))]


def apart(b: Builder, first: Span, second: Span, trips: SSAValue) -> SSAValue:
    low, end, valid = first.bounds(b, trips)
    other_low, other_end, other_valid = second.bounds(b, trips)
    return all_of(b, [b(o.Or(o.ULe(end, other_low), o.ULe(other_end, low))), *valid, *other_valid])


def all_of(b: Builder, conditions: list[SSAValue]) -> SSAValue:
    result, *rest = conditions or [b(-1, i1)]
    for condition in rest:
        result = b(o.And(result, condition))
    return result
