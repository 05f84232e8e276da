"""A schedule: all that was decided for a loop or a nest, as data that prints and parses.

    sink(1) jam(0, 4) vectorize(2) layout(compound) parts(4 x [4], [4])

Loops are numbered in the order in which they start, from 0. What is left out is searched for.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation, SSAValue

from vdialects.diagnostics import CompileError, suggestion
from vdialects.dialects import vloop
from vdialects.dialects.kinds import Lanes, fixed, scalable
from vdialects.transforms.analysis.nest import loops_in
from vdialects.transforms.analysis.refusal import Reason, Refusal
from vdialects.transforms.vectorize.reshaping import STEPS, Step

RECORD_LAYOUTS = ("compound", "partial", "interleaved")
TRANSPOSED = "transposed"
LAYOUTS = (*RECORD_LAYOUTS, TRANSPOSED)
_CLAUSE = re.compile(r"\s*(\w+)\s*\(([^()]*)\)\s*")
_NUMBER = "[0-9]{1,4}"
_PART = re.compile(rf"(?:({_NUMBER})(x|of)|(last))?(?:scalar|({_NUMBER})|\[({_NUMBER})\])")


@dataclass(frozen=True)
class Part:
    """One of the loops that share out the iterations."""

    lanes: Lanes | None
    """None for scalar code."""
    unroll: int | None = None
    """How many whole vectors or iterations it does at a time. None: it takes all that is left."""
    overlaps: bool = False
    """It is one whole vector that ends with the last iteration, and so repeats some."""
    at_most: int | SSAValue | None = None
    """A dependence lets only this many of its lanes be active."""

    @property
    def window(self) -> Lanes:
        """The most iterations that one trip covers."""
        if isinstance(self.at_most, int):
            return fixed(self.at_most)
        return (self.lanes or fixed(1)).times(self.unroll or 1)

    def __str__(self) -> str:
        if self.overlaps:
            return f"last {self.lanes}"
        count = f"{self.at_most} of " if self.at_most else f"{self.unroll} x " * bool(self.unroll)
        return f"{count}{self.lanes or 'scalar'}"


Parts = tuple[Part, ...]
SCALAR_CODE = Part(None)


def split_at_overlap(parts: Parts) -> tuple[Parts, Parts]:
    """Those up to an overlapping vector, if any, and those for a run that does not fill one."""
    count = next((at for at, part in enumerate(parts, 1) if part.overlaps), 0)
    return parts[:count], parts[count:]


def runs_once(part: Part, previous: Part | None) -> bool:
    """Whether the part before leaves it one trip at most."""
    if previous is None or part.lanes is None or part.lanes.scalable or previous.unroll is None:
        return False
    return previous.window.minimum / part.window.minimum <= (2 if part.unroll else 1)


@dataclass(frozen=True)
class Schedule:
    steps: tuple[Step, ...] = ()
    loop: int = 0
    """The one that has the lanes."""
    layout: str | None = None
    parts: Parts = ()

    def __str__(self) -> str:
        layout = [f"layout({self.layout})"] if self.layout else []
        parts = [f"parts({', '.join(map(str, self.parts))})"] if self.parts else []
        return " ".join([*map(str, self.steps), f"vectorize({self.loop})", *layout, *parts])


def take_schedule(loop: Operation) -> Schedule | None:
    """Removes the one that is forced on a loop."""
    if (text := loop.attributes.pop(vloop.SCHEDULE, None)) is None:
        return None
    try:
        if not isinstance(text, StringAttr):
            raise ValueError("it must be a string")
        return parse_schedule(text.data)
    except ValueError as error:
        raise CompileError(f"cannot read this loop's schedule: {error}", loop) from None


@contextmanager
def forcing(loop: vloop.LoopBase, wish: Schedule) -> Iterator[None]:
    """What would be a refusal is an error."""
    try:
        if max([wish.loop, *(n for step in wish.steps for n in step.loops)]) > len(loops_in(loop)):
            problem = f"its loops have the numbers 0 to {len(loops_in(loop))}"
            raise Refusal(Reason.BAD_SCHEDULE, loop, problem=problem)
        yield
    except Refusal as refusal:
        raise CompileError(f"the schedule '{wish}' is not possible: {refusal}", loop) from None


def parse_schedule(text: str) -> Schedule:
    """Raises `ValueError`."""
    if rest := _CLAUSE.sub("", text).strip():
        raise ValueError(f"expected a clause such as vectorize(0), not '{rest[:40]}'")
    schedule, seen, known = Schedule(), set[str](), (*STEPS, "vectorize", "layout", "parts")
    for name, inside in _CLAUSE.findall(text):
        words = "".join(inside.split()).split(",")
        if name not in known:
            raise ValueError(f"unknown clause '{name}'{suggestion(name, known)}")
        if name in seen:
            raise ValueError(f"it has {name} twice")
        seen.add(name)
        if name == "parts":
            schedule = replace(schedule, parts=tuple(map(_parse_part, words)))
        elif name == "layout" and inside.strip() in LAYOUTS:
            schedule = replace(schedule, layout=inside.strip())
        elif name == "layout":
            raise ValueError(f"a layout is one of {', '.join(LAYOUTS)}")
        elif not all(re.fullmatch(_NUMBER, word) for word in words):
            raise ValueError(f"{name} takes numbers")
        elif name != "vectorize":
            schedule = replace(schedule, steps=(*schedule.steps, STEPS[name].of(*map(int, words))))
        elif len(words) == 1:
            schedule = replace(schedule, loop=int(words[0]))
        else:
            raise ValueError("vectorize takes one loop")
    return schedule


def _parse_part(text: str) -> Part:
    match = _PART.fullmatch(text)
    if match is None or any(number and not int(number) for number in match.group(1, 4, 5)):
        raise ValueError(f"expected a part such as 8, [4], 2 x 8 or scalar, not '{text[:40]}'")
    count, how, last, plain, scaled = match.groups()
    lanes = fixed(int(plain)) if plain else scalable(int(scaled)) if scaled else None
    if how == "of":
        return Part(lanes, at_most=int(count))
    return Part(lanes, 1 if last else int(count) if count else None, overlaps=bool(last))
