"""Located errors and remarks."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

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


@dataclass(frozen=True)
class Remark:
    """A decision of the compiler, told to the user."""

    message: str
    location: Location | None

    def __str__(self) -> str:
        return _located(self.location, "remark", self.message)


def _located(location: Location | None, severity: str, message: str) -> str:
    return f"{location}: {severity}: {message}" if location else f"{severity}: {message}"


_remarks: ContextVar[list[Remark] | None] = ContextVar("remarks", default=None)


def remark(op: Operation, message: str) -> None:
    if (collected := _remarks.get()) is not None:
        collected.append(Remark(message, location_of(op)))


@contextmanager
def collect_remarks() -> Iterator[list[Remark]]:
    """Gathers the remarks made inside the `with` block; outside of one they are dropped."""
    collected: list[Remark] = []
    token = _remarks.set(collected)
    try:
        yield collected
    finally:
        _remarks.reset(token)
