"""Reads the input and writes the output, whole or not at all."""

from __future__ import annotations

import codecs
import os
import re
import stat
import sys
from contextlib import suppress

from vdialects.diagnostics import CompileError, Location

STANDARD_INPUT = "<stdin>"
_LARGEST_INPUT = 256 << 20

_inputs: dict[str, bytes] = {}
"""What has been read, for errors to quote: a pipe cannot be read twice."""


def read_input(path: str) -> tuple[bytes, str]:
    """The bytes of a file, or of standard input for `-`, and its name in messages."""
    name = STANDARD_INPUT if path == "-" else path
    try:
        if path == "-":
            data = sys.stdin.buffer.read(_LARGEST_INPUT + 1) if sys.stdin else b""
        else:
            with open(path, "rb") as file:
                data = file.read(_LARGEST_INPUT + 1)
    except OSError as error:
        raise CompileError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > _LARGEST_INPUT:
        raise CompileError(f"{name} is larger than the limit of {_LARGEST_INPUT >> 20} MiB")
    _inputs[name] = data
    return data, name


def source_line(where: Location) -> str | None:
    """The text at a location, which may be in a file that the input only refers to."""
    if where.file not in _inputs and os.path.isfile(where.file):
        with suppress(CompileError):
            read_input(where.file)
    if (data := _inputs.get(where.file)) is None:
        return None
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    lines = re.split(r"\r\n?|\n", data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace"))
    return lines[where.line - 1] if 1 <= where.line <= len(lines) else None


def write_output(path: str, text: str) -> None:
    """Writes to standard output for `-`. A regular file is replaced in one step."""
    data = text.encode("utf-8", "surrogateescape")
    try:
        if path == "-":
            _write_standard_output(data)
        elif os.path.exists(path) and not os.path.isfile(path):
            with open(path, "wb") as device:
                device.write(data)
        else:
            _replace(os.path.realpath(path), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        name = "standard output" if path == "-" else path
        raise CompileError(f"cannot write {name}: {error.strerror}") from None


def _write_standard_output(data: bytes) -> None:
    if sys.stdout is None:
        raise CompileError("cannot write standard output: it is closed")
    try:
        # A write that a signal or a closing reader cuts short reports only its length.
        rest = memoryview(data)
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.buffer.flush()
    except OSError:
        # What is still buffered would fail again, with a traceback, as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _replace(path: str, data: bytes) -> None:
    temporary = os.path.join(os.path.dirname(path), f".vdc-{os.urandom(8).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(data)
        with suppress(FileNotFoundError):
            os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
        os.replace(temporary, path)
    finally:
        with suppress(OSError):
            os.unlink(temporary)
