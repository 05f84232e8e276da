"""Conditions that a vector loop needs and that only the running program can tell."""

from __future__ import annotations

from dataclasses import dataclass

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder
from vdialects.dialects.kinds import Kind
from vdialects.transforms.analysis.overlap import Span, apart
from vdialects.transforms.analysis.polynomial import Polynomial

_FAR = 127
"""Enough lanes for a loop that a dependence limits; any index type can count them."""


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

    def limit(self, b: Builder, kind: Kind) -> SSAValue:
        """The widest window that is safe, up to `_FAR`."""
        bytes = b(o.Add(o.UMin((self.distance - 1).build(b), _FAR * self.stride), 1))
        return b.resize(b(o.UDiv(bytes, self.stride)), kind.bits, signed=False)


@dataclass(frozen=True)
class NotAhead:
    """A store that lags never reaches what a load has yet to read, if it starts no further on."""

    load: Span
    store: Span

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        is_behind = b(o.ULe(self.store.base.build(b), self.load.base.build(b)))
        return b(
            o.Or(is_behind, o.ULe(self.load.bounds(b, extent.trips)[1], self.store.base.build(b)))
        )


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
class TripsBelow:
    """The loop counts its iterations in narrow lanes."""

    limit: int

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        return b(o.ULt(extent.trips, self.limit))


@dataclass(frozen=True)
class Apart:
    """Two accesses never touch the same byte."""

    first: Span
    second: Span
    may_coincide: bool = False
    """Or they are fields of the same records, as when a loop works in place."""

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        are_apart = apart(b, self.first, self.second, extent.trips)
        if not self.may_coincide:
            return are_apart
        distance = (self.first.base - self.second.base).keeping(bool)
        return b(o.Or(are_apart, b(o.Eq(distance.build(b), 0))))


Check = FarEnough | NotAhead | WindowWithin | WideStride | Entered | TripsBelow | Apart
