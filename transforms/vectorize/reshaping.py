"""The steps of a schedule that change a nest's shape: what makes each legal, and how it is done."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from vdialects.dialects import opcodes as o
from vdialects.dialects import vloop
from vdialects.transforms.analysis.assumptions import Compared
from vdialects.transforms.analysis.dependences import Dependences
from vdialects.transforms.analysis.nest import Nest, is_plain, known_trips
from vdialects.transforms.analysis.refusal import Reason, Refusal, name_of
from vdialects.transforms.loops.reshape.interchange import Band
from vdialects.transforms.loops.reshape.jam import unroll_and_jam

Loops = Sequence[vloop.LoopBase]
CopyOf = Callable[[vloop.LoopBase], vloop.ForOp]


@dataclass(frozen=True)
class Step(ABC):
    """It names the loops of the source by their numbers."""

    loops: tuple[int, ...]
    factor: int = 0

    name: ClassVar[str]
    rank: ClassVar[int]
    """A schedule has one step of each rank at most, in this order."""
    largest_factor: ClassVar[int] = 16

    @classmethod
    def of(cls, *numbers: int) -> Self:
        if len(numbers) != 2 or not 2 <= numbers[1] <= cls.largest_factor:
            most = cls.largest_factor
            raise ValueError(f"{cls.name} takes a loop, and a number from 2 to {most}")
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


class Split(Step):
    """The stores before the loop's inner loops get a loop of their own.

    With a factor, so does all that follows them, for that many iterations at a time.
    """

    name, rank, largest_factor = "split", 0, 1024

    @classmethod
    def of(cls, *numbers: int) -> Self:
        return cls(numbers) if len(numbers) == 1 else super().of(*numbers)

    def require(self, found: Dependences, vector: vloop.LoopBase) -> None:
        (loop,) = self.named(found.nest)
        found.reorder(loop, loop, freely=False)

    def apply(self, nest: Nest, copy_of: CopyOf) -> None:
        from vdialects.transforms.loops.reshape.staging import Stages

        Stages(copy_of(self.named(nest)[0])).split(self.factor)

    def describe(self, nest: Nest, vector: vloop.LoopBase) -> str:
        what = f"the results of {self.factor} iterations" if self.factor else "the first stores"
        return f"with {what} of {name_of(self.named(nest)[0])} in a loop of their own"


class Pack(Step):
    """The loop moves right around the innermost one, and their columns are copied before it.

    The factor is the longest column that fits.
    """

    name, rank, largest_factor = "pack", 1, 4096

    def reordered(self, nest: Nest, order: Loops) -> Loops:
        (loop,), (*outer, innermost) = self.named(nest), order
        return [*(each for each in outer if each is not loop), loop, innermost]

    def require(self, found: Dependences, vector: vloop.LoopBase) -> None:
        from vdialects.transforms.loops.reshape.panels import columns_of

        (loop,), (*outer, innermost) = self.named(found.nest), found.nest.spine
        if not (loop in outer and is_plain(innermost) and columns_of(found.nest, loop, innermost)):
            raise Refusal(Reason.NO_COLUMNS, loop)
        for passed in outer[outer.index(loop) + 1 :]:
            found.reorder(passed, loop)
        if (known_trips(innermost) or self.factor + 1) > self.factor:
            trips = found.nest.polynomials.of(innermost.end)
            meaning = f"{name_of(innermost)} runs at most {self.factor} times"
            found.assume(Compared(o.ULe, trips, trips * 0 + self.factor, meaning))

    def apply(self, nest: Nest, copy_of: CopyOf) -> None:
        from vdialects.transforms.loops.reshape.panels import pack_columns

        (loop,) = self.named(nest)
        first, *passed = map(copy_of, nest.spine[nest.spine.index(loop) : -1])
        if passed:
            Band([first, *passed]).reorder([*passed, first])
        pack_columns(copy_of(loop), copy_of(nest.spine[-1]), self.factor)

    def describe(self, nest: Nest, vector: vloop.LoopBase) -> str:
        return f"with its columns packed once for {name_of(self.named(nest)[0])}"


@dataclass(frozen=True)
class Jam(Step):
    """Several iterations of the loop, or of each of two, share one run of the loops inside."""

    name, rank = "jam", 2

    @classmethod
    def of(cls, *numbers: int) -> Self:
        if len(numbers) != 3:
            return super().of(*numbers)
        return cls(tuple(sorted(set(numbers[:2]))), super().of(*numbers[1:]).factor)

    def require(self, found: Dependences, vector: vloop.LoopBase) -> None:
        for loop in self.named(found.nest):
            found.reorder(loop, self.named(found.nest)[0], freely=len(self.loops) > 1)

    def apply(self, nest: Nest, copy_of: CopyOf) -> None:
        for loop in reversed(self.named(nest)):
            unroll_and_jam(copy_of(loop), self.factor)

    def describe(self, nest: Nest, vector: vloop.LoopBase) -> str:
        names = " and of ".join(map(name_of, self.named(nest)))
        return f"for {self.factor} iterations of {names} at a time"


STEPS: dict[str, type[Step]] = {step.name: step for step in (Sink, Strip, Split, Pack, Jam)}


def check_steps(nest: Nest, steps: Sequence[Step], vector: vloop.LoopBase) -> None:
    """Raises a `Refusal` unless they go together."""
    ranks, problem = [step.rank for step in steps], None
    named = [loop for step in steps for loop in (*step.named(nest), vector)]
    if ranks != sorted(set(ranks)) or not set(named) <= set(nest.spine):
        problem = "it takes one sink, strip or split, one pack and one jam, in that order, of loops"
        problem += " around each other"
    elif len(steps) > 1 and isinstance(steps[-1], Jam) and len(steps[-1].loops) > 1:
        problem = "a jam of two loops goes with no other step"
    elif any(isinstance(step, Split | Pack) for step in steps):
        # Iterations that ran side by side around a buffer would share it.
        loops, packed = [step.loops for step in steps], [e for e in steps if isinstance(e, Pack)]
        if vector is not nest.spine[-1] or any(isinstance(step, Sink) for step in steps):
            problem = "split and pack need the lanes on the innermost loop, and no sink or strip"
        elif loops != sorted(loops) or (packed and packed[0].loops != loops[-1]):
            problem = (
                "a later step takes the loop that is packed, and none around one that is split"
            )
    if problem:
        raise Refusal(Reason.BAD_SCHEDULE, nest.root, problem=problem)
