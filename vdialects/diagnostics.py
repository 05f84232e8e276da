"""Located errors and remarks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import NamedTuple

from xdsl.dialects.builtin import FileLineColLoc
from xdsl.ir import Operation
from xdsl.utils.exceptions import DiagnosticException


@dataclass(frozen=True)
class Location:
    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


def location_of(op: Operation | None) -> Location | None:
    """The source position of `op`, or of the nearest op around it that has one."""
    while op is not None:
        if isinstance(where := op.location, FileLineColLoc):
            return Location(where.filename.data, where.line.data, where.column.data)
        op = op.parent_op()
    return None


class CompileError(DiagnosticException):
    """The input cannot be compiled, through a fault of the input."""

    def __init__(self, message: str, where: Operation | Location | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.location = location_of(where) if isinstance(where, Operation) else where

    def __str__(self) -> str:
        return _located(self.location, "error", self.message)


class ArgumentError(CompileError):
    """A function was called from Python with something that it cannot take."""


def suggestion(name: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown name: "; did you mean 'x'?", or nothing."""
    from difflib import get_close_matches

    spellings = {each.lower(): each for each in known}
    similar = get_close_matches(name[:200].lower(), spellings, 1)
    return f"; did you mean '{spellings[similar[0]]}'?" if similar else ""


@dataclass(frozen=True)
class PlanPart:
    """One loop of a plan."""

    lanes: int
    """For each unit of vscale, if `scalable`. Scalar code has one."""
    scalable: bool
    vectors: int | None
    """How many whole vectors a trip takes. None: one, with as many lanes active as are left."""
    overlaps: bool
    """It is one whole vector that ends with the last iteration."""
    cycles_per_trip: float | None
    """None in a nest, where it depends on the inner loops."""


@dataclass(frozen=True)
class PlanCost:
    """A way to run a loop, with its cycles on the target's model of a core."""

    description: str
    parts: tuple[PlanPart, ...]
    cycles_per_iteration: float
    """For each iteration of the source's loop, in the steady state."""
    cycles: tuple[tuple[int, float], ...]
    """Some trip counts, and the cycles of the whole loop for each."""
    instructions: int | None
    """None for a nest."""
    chosen: bool
    schedule: str = ""
    """As the attribute `vd.schedule` takes it."""


@dataclass(frozen=True)
class LoopDecision:
    """What the vectorizer weighed for one loop."""

    vectorized: bool
    plans: tuple[PlanCost, ...] = ()
    checks: tuple[str, ...] = ()
    """What must hold at run time, or else the scalar loop runs."""
    cause: str | None = None
    """Why it stays scalar."""
    advice: str | None = None
    trips: int | None = None
    """If it is known at compile time."""
    reason: str | None = None
    """A name for the kind of `cause`."""


@dataclass(frozen=True)
class Remark:
    """A decision of the compiler, told to the user."""

    message: str
    location: Location | None
    decision: LoopDecision | None = field(default=None, compare=False)
    """Only where details were asked for."""

    def __str__(self) -> str:
        return _located(self.location, "remark", self.message)


class CompileWarning(NamedTuple):
    message: str
    location: Location | None
    name: str = ""
    """As in GCC's `-Wno-NAME`."""

    def __str__(self) -> str:
        return _located(self.location, "warning", self.message)


def _located(location: Location | None, severity: str, message: str) -> str:
    return f"{location}: {severity}: {message}" if location else f"{severity}: {message}"


_remarks: ContextVar[list[Remark] | None] = ContextVar("remarks", default=None)
_detailed = ContextVar("detailed", default=False)


def remark(op: Operation, message: str, decision: LoopDecision | None = None) -> None:
    if (collected := _remarks.get()) is not None:
        collected.append(Remark(message, location_of(op), decision))


def repeat_remarks(remarks: Iterable[Remark]) -> None:
    """Makes remarks that were collected elsewhere."""
    if (collected := _remarks.get()) is not None:
        collected += remarks


def wants_details() -> bool:
    """Whether a remark's `decision` is worth its time."""
    return _detailed.get()


@contextmanager
def collect_remarks(detailed: bool = False) -> Iterator[list[Remark]]:
    """Gathers the remarks made inside the `with` block; outside of one they are dropped."""
    collected: list[Remark] = []
    token, detail_token = _remarks.set(collected), _detailed.set(detailed)
    try:
        yield collected
    finally:
        _remarks.reset(token)
        _detailed.reset(detail_token)
