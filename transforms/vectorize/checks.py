"""Conditions that a vector loop needs and that only the running program can tell."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import kind_of
from vdialects.transforms.analysis.accesses import Access, Affine
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.vectorize.refusal import Refusal, at


@dataclass(frozen=True)
class Extent:
    """What a check may depend on."""

    trips: SSAValue
    window: SSAValue
    """The most iterations that the plan does at once."""


@dataclass(frozen=True)
class FarEnough:
    """Two accesses in step are safe unless the later one is ahead by less than the window."""

    distance: Polynomial
    stride: int

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        window = b.resize(extent.window, self.distance.kind.bits, signed=False)
        return b(o.ULe(o.Add(o.Mul(window, self.stride), -1), (self.distance - 1).build(b)))


@dataclass(frozen=True)
class WindowWithin:
    """A dependence reaches back this many iterations."""

    distance: int

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        return b(o.ULe(extent.window, self.distance))


@dataclass(frozen=True)
class WideStride:
    """Consecutive iterations touch different bytes."""

    stride: Polynomial
    size: int

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        return b(o.ULe(2 * self.size - 1, (self.stride + (self.size - 1)).build(b)))


@dataclass(frozen=True)
class Entered:
    """The loop runs at least once, so what it always accesses may be accessed around it."""

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        return b(o.Ne(extent.trips, 0))


@dataclass(frozen=True)
class _Span:
    """All that an access touches over the whole loop."""

    affine: Affine
    size: int
    always: bool

    def bounds(self, b: Builder, trips: SSAValue) -> tuple[SSAValue, SSAValue, list[SSAValue]]:
        """The first byte, the byte after the last, and the conditions for these to be right."""
        stride, first = self.affine.stride, self.affine.base.build(b)
        steps = b.resize(b(o.Add(trips, -1)), stride.kind.bits, signed=False)
        last = b(o.Add(first, o.Mul(steps, stride.build(b))))
        if stride.constant is None:
            low, high = b(o.UMin(first, last)), b(o.UMax(first, last))
        else:
            low, high = (first, last) if stride.constant >= 0 else (last, first)
        end = b(o.Add(high, self.size))
        if self.always or not stride.constant:
            return low, end, []
        # An access under a condition may have a range that goes round the address space.
        most = (1 << min(stride.kind.bits, kind_of(trips).bits) - 1) // abs(stride.constant)
        return low, end, [b(o.ULt(trips, most)), b(o.ULt(low, end))]


@dataclass(frozen=True)
class Apart:
    """Two accesses never touch the same byte."""

    first: _Span
    second: _Span

    @staticmethod
    def of(*accesses: Access) -> Apart:
        spans: list[_Span] = []
        for access in accesses:
            assert access.affine is not None
            if access.stride is None and not access.always:
                raise Refusal(f"the range of {at(access.op)} is not known; noalias would help")
            spans.append(_Span(access.affine, access.size, access.always))
        return Apart(*spans)

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        low, end, valid = self.first.bounds(b, extent.trips)
        other_low, other_end, other_valid = self.second.bounds(b, extent.trips)
        apart = b(o.Or(o.ULe(end, other_low), o.ULe(other_end, low)))
        return all_of(b, [apart, *valid, *other_valid])


Check = FarEnough | WindowWithin | WideStride | Entered | Apart


def all_of(b: Builder, conditions: list[SSAValue]) -> SSAValue:
    result, *rest = conditions
    for condition in rest:
        result = b(o.And(result, condition))
    return result
