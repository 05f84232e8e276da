"""What must hold for a plan, and how the running program tests it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar

from xdsl.ir import SSAValue

from vdialects.dialects import opcodes as o
from vdialects.dialects.builder import Builder, Expression
from vdialects.dialects.kinds import Kind, kind_of
from vdialects.transforms.analysis.overlap import Span, all_of, apart
from vdialects.transforms.analysis.polynomial import Polynomial
from vdialects.transforms.analysis.ranges import Range
from vdialects.transforms.analysis.refusal import names_of

_FAR = 127
"""Enough lanes for a loop that a dependence limits; any index type can count them."""


@dataclass(frozen=True)
class Extent:
    """What a test may depend on."""

    trips: SSAValue
    window: SSAValue
    """The most iterations that the plan does at once."""


class Assumption(ABC):
    is_a_choice: ClassVar[bool] = False
    """The plan would be right without it, but slower than the code that it leaves to run."""
    instructions: ClassVar[int] = 3
    """About what its test takes."""

    @abstractmethod
    def holds(self, b: Builder, extent: Extent) -> SSAValue: ...

    @abstractmethod
    def __str__(self) -> str:
        """What holds, for `vdc explain`."""


def all_hold(b: Builder, assumptions: Iterable[Assumption], extent: Extent) -> SSAValue:
    return all_of(b, [assumption.holds(b, extent) for assumption in assumptions])


def _names(*polynomials: Polynomial) -> str:
    """The pointers in them, or else the numbers."""
    values = [value for polynomial in polynomials for value in polynomial.values]
    if pointers := [value for value in values if kind_of(value).is_pointer]:
        return names_of(pointers, "computed values")
    return f"values made from {names_of(values, 'others')}"


@dataclass(frozen=True)
class Apart(Assumption):
    instructions = 8

    first: Span
    second: Span
    may_coincide: bool = False
    """Or they are fields of the same records, as when a loop works in place."""

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        are_apart = apart(b, self.first, self.second, extent.trips)
        if not self.may_coincide:
            return are_apart
        distance = (self.first.start - self.second.start).keeping(bool)
        return b(o.Or(are_apart, b(o.Eq(distance.build(b), 0))))

    def __str__(self) -> str:
        unless = ", or go to the same records" * self.may_coincide
        return f"the accesses at {_names(self.first.base, self.second.base)} do not overlap{unless}"


@dataclass(frozen=True)
class FarEnough(Assumption):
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

    def __str__(self) -> str:
        return f"the accesses at {_names(self.distance)} are far enough apart for one trip"


@dataclass(frozen=True)
class OtherColumns(Assumption):
    """Two accesses with a long stride never meet if they lie apart within one row."""

    instructions = 6

    distance: Polynomial
    stride: Polynomial
    width: int
    """The bytes that each takes."""

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        distance, stride = (b(o.Abs(each.build(b))) for each in (self.distance, self.stride))
        fit = o.ULe(o.Add(distance, self.width), stride)
        return b(o.And(o.ULe(self.width, distance), fit))

    def __str__(self) -> str:
        return f"columns that are {_names(self.distance)} apart lie in one row, and do not overlap"


@dataclass(frozen=True)
class NotAhead(Assumption):
    """A store that lags never reaches what a load has yet to read, if it starts no further on."""

    distance: Polynomial
    stride: int

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        return FarEnough(self.distance, self.stride).holds(b, Extent(extent.trips, extent.trips))

    def __str__(self) -> str:
        return f"of the accesses at {_names(self.distance)}, the store does not start ahead"


@dataclass(frozen=True)
class WindowWithin(Assumption):
    distance: int

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        return b(o.ULe(extent.window, self.distance))

    def __str__(self) -> str:
        return f"one trip takes at most {self.distance} iterations"


@dataclass(frozen=True)
class Compared(Assumption):
    test: o.Opcode
    low: Polynomial
    high: Polynomial
    meaning: str

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        return b(self.test(self.low.build(b), self.high.build(b)))

    def __str__(self) -> str:
        return self.meaning


@dataclass(frozen=True)
class Within(Assumption):
    """A factor or a shift count is one for which quicker instructions are exact."""

    value: Expression
    bounds: Range

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        low, high = self.bounds
        return b(o.ULe(o.Sub(b(self.value), low), high - low))

    def __str__(self) -> str:
        named = [self.value] if isinstance(self.value, SSAValue) else []
        return f"{names_of(named, 'an invariant')} is from {self.bounds.low} to {self.bounds.high}"


def wide_stride(stride: Polynomial, size: int) -> Assumption:
    """Consecutive iterations touch different bytes."""
    meaning = f"a stride of {_names(stride)} is at least {size} bytes"
    return Compared(o.ULe, stride * 0 + (2 * size - 1), stride + (size - 1), meaning)


@dataclass(frozen=True)
class Entered(Assumption):
    """What the loop always accesses may then be accessed around it."""

    instructions = 0

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        return b(o.Ne(extent.trips, 0))

    def __str__(self) -> str:
        return "the loop runs at least once"


@dataclass(frozen=True)
class TripsFrom(Assumption):
    is_a_choice = True

    least: int

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        return b(o.ULe(self.least, extent.trips))

    def __str__(self) -> str:
        return f"the loop runs at least {self.least} times"


@dataclass(frozen=True)
class TripsBelow(Assumption):
    limit: int

    def holds(self, b: Builder, extent: Extent) -> SSAValue:
        return b(o.ULt(extent.trips, self.limit))

    def __str__(self) -> str:
        return f"the loop runs fewer than {self.limit} times"
