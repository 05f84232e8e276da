"""Prints errors with their source line and a caret."""

from __future__ import annotations

import os
import sys
import traceback
from contextvars import ContextVar
from unicodedata import combining, east_asian_width

from vdialects.cli.files import source_lines
from vdialects.diagnostics import CompileError, CompileWarning, Location

PROGRAM = ContextVar("program", default="vdc")
_CONTEXT = 80
"""How many characters of a long line are shown on each side of the caret."""
_LONGEST_MESSAGE = 1000


def report_error(error: CompileError) -> None:
    text = printable(str(error))
    lines = [text if len(text) <= _LONGEST_MESSAGE else text[:_LONGEST_MESSAGE] + "..."]
    if error.location is None:
        lines[0] = f"{PROGRAM.get()}: {lines[0]}"
    else:
        lines += quote(error.location)
    print(*lines, sep="\n", file=sys.stderr)


def report_warning(warning: CompileWarning) -> None:
    text = str(warning) if warning.location else f"{PROGRAM.get()}: {warning}"
    print(printable(text[:_LONGEST_MESSAGE]), file=sys.stderr)


def quote(where: Location) -> list[str]:
    """The source line and a caret under it, or nothing if the line cannot be read."""
    lines = source_lines(where.file) or []
    if not 1 <= where.line <= len(lines):
        return []
    return _excerpt(printable(lines[where.line - 1]), max(where.column - 1, 0))


def note(message: str) -> None:
    print(printable(f"{PROGRAM.get()}: note: {message}"), file=sys.stderr)


def report_bug(problem: str, reproducer: str | None) -> None:
    """Call this while the exception is being handled."""
    if os.environ.get("VD_TRACEBACK", "0") not in ("", "0"):
        traceback.print_exc()
    evidence = f"the file {reproducer}, which holds your code" if reproducer else "the command line"
    print(
        f"{PROGRAM.get()}: {printable(problem[:_LONGEST_MESSAGE])}",
        f"This is a bug in {PROGRAM.get()}, not in your input. Please report it with {evidence}.",
        sep="\n",
        file=sys.stderr,
    )


def printable(text: str) -> str:
    """Keeps the input's control characters away from the terminal."""
    return "".join(c if c.isprintable() or c == "\t" else "\ufffd" for c in text)


def _excerpt(line: str, column: int) -> list[str]:
    before, after = line[:column], line[column:]
    if len(before) > _CONTEXT:
        before = "..." + before[-_CONTEXT:]
    if len(after) > _CONTEXT:
        after = after[:_CONTEXT] + "..."
    return [before + after, "".join(map(_blank, before)) + "^"]


def _blank(character: str) -> str:
    """White space as wide as `character`."""
    if character == "\t":
        return character
    return "" if combining(character) else "  " if east_asian_width(character) in "WF" else " "
