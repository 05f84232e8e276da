"""The steps of a schedule that change a nest's shape: what makes each legal, and how it is done."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from vdialects.dialects import vloop
from vdialects.transforms.analysis.dependences import Dependences
from vdialects.transforms.analysis.nest import Nest
from vdialects.transforms.analysis.refusal import name_of
from vdialects.transforms.loops.reshape.interchange import Band
from vdialects.transforms.loops.reshape.jam import unroll_and_jam

Loops = Sequence[vloop.LoopBase]
CopyOf = Callable[[vloop.LoopBase], vloop.ForOp]
_LARGEST_FACTOR = 16


@dataclass(frozen=True)
class Step(ABC):
    """It names the loops of the source by their numbers."""

    loops: tuple[int, ...]
    factor: int = 0

    name: ClassVar[str]
    rank: ClassVar[int]
    """A schedule has one step of each rank at most, in this order."""

    @classmethod
    def of(cls, *numbers: int) -> Self:
        if len(numbers) != 2 or not 2 <= numbers[1] <= _LARGEST_FACTOR:
            raise ValueError(f"{cls.name} takes a loop, and a number from 2 to {_LARGEST_FACTOR}")
        return cls(numbers[:1], numbers[1])

    def __str__(self) -> str:
        numbers = (*self.loops, self.factor) if self.factor else self.loops
        return f"{self.name}({', '.join(map(str, numbers))})"

    def named(self, nest: Nest) -> Loops:
        return [nest.loops[number] for number in self.loops]

    def reordered(self, nest: Nest, order: Loops) -> Loops:
        """The loops of the nest's spine afterwards."""
        return order

    @abstractmethod
    def require(self, found: Dependences, vector: vloop.LoopBase) -> None:
        """Adds what it assumes of the source. Raises a `Refusal` if a dependence forbids it."""

    @abstractmethod
    def apply(self, nest: Nest, copy_of: CopyOf) -> None:
        """To a private copy of the nest. Raises a `Refusal`."""

    @abstractmethod
    def describe(self, nest: Nest, vector: vloop.LoopBase) -> str: ...


@dataclass(frozen=True)
class Sink(Step):
    """The loops move inside all the others."""

    name, rank = "sink", 0

    @classmethod
    def of(cls, *numbers: int) -> Self:
        return cls(tuple(sorted(set(numbers))))

    def reordered(self, nest: Nest, order: Loops) -> Loops:
        return [*(loop for loop in order if loop not in self.named(nest)), *self.named(nest)]

    def require(self, found: Dependences, vector: vloop.LoopBase) -> None:
        # Of each two loops that trade places, one must be independent. The vector loop is.
        spine, sunk = found.nest.spine, self.named(found.nest)
        for loop in spine[spine.index(sunk[0]) :] if sunk != [vector] else ():
            if loop not in sunk:
                found.reorder(loop, sunk[0])

    def apply(self, nest: Nest, copy_of: CopyOf) -> None:
        band = nest.spine[nest.spine.index(self.named(nest)[0]) :]
        order = [copy_of(loop) for loop in self.reordered(nest, band)]
        Band([copy_of(loop) for loop in band]).reorder(order, self.factor)

    def describe(self, nest: Nest, vector: vloop.LoopBase) -> str:
        if self.named(nest) == [vector]:
            return "moved innermost"
        return f"with {' and '.join(dict.fromkeys(map(name_of, self.named(nest))))} moved inside it"


@dataclass(frozen=True)
class Strip(Sink):
    """A few iterations of the loop at a time move inside all the others, and are unrolled there."""

    name = "strip"

    @classmethod
    def of(cls, *numbers: int) -> Self:
        return super(Sink, cls).of(*numbers)

    def describe(self, nest: Nest, vector: vloop.LoopBase) -> str:
        return f"with {self.factor} iterations of {name_of(self.named(nest)[0])} unrolled inside it"


@dataclass(frozen=True)
class Jam(Step):
    """Several iterations of the loop share one run of the loops inside it."""

    name, rank = "jam", 1

    def require(self, found: Dependences, vector: vloop.LoopBase) -> None:
        (loop,) = self.named(found.nest)
        found.reorder(loop, loop)

    def apply(self, nest: Nest, copy_of: CopyOf) -> None:
        unroll_and_jam(copy_of(self.named(nest)[0]), self.factor)

    def describe(self, nest: Nest, vector: vloop.LoopBase) -> str:
        return f"for {self.factor} iterations of {name_of(self.named(nest)[0])} at a time"


STEPS: dict[str, type[Step]] = {step.name: step for step in (Sink, Strip, Jam)}
