"""Reads the input and writes the output, whole or not at all."""

from __future__ import annotations

import codecs
import os
import re
import stat
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from typing import TextIO

from vdialects.diagnostics import CompileError
from vdialects.limits import FILE_BYTES

STANDARD_INPUT = "<stdin>"

_inputs: dict[str, bytes] = {}
"""What has been read, for errors to quote: a pipe cannot be read twice."""


def read_input(path: str) -> tuple[bytes, str]:
    """The bytes of a file, or of standard input for `-`, and its name in messages."""
    name = STANDARD_INPUT if path == "-" else path
    try:
        if path == "-":
            data = sys.stdin.buffer.read(FILE_BYTES + 1) if sys.stdin else b""
        else:
            with open(path, "rb") as file:
                data = file.read(FILE_BYTES + 1)
    except OSError as error:
        raise CompileError(f"cannot read {name}: {error.strerror}") from None
    if len(data) > FILE_BYTES:
        raise CompileError(f"{name} is larger than the limit of {FILE_BYTES >> 20} MiB")
    _inputs[name] = data
    return data, name


def first_input() -> tuple[bytes, str] | None:
    return next(((data, name) for name, data in _inputs.items()), None)


def forget_inputs() -> None:
    _inputs.clear()


def source_lines(file: str) -> list[str] | None:
    """The text of the input, or of a file that it only refers to."""
    if file not in _inputs and file != "-" and os.path.isfile(file):
        with suppress(CompileError):
            read_input(file)
    return _lines(_inputs[file]) if file in _inputs else None


@lru_cache(maxsize=4)
def _lines(data: bytes) -> list[str]:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return re.split(r"\r\n?|\n", data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace"))


def write_output(path: str, text: str) -> None:
    write_outputs([(path, text)], inputs=())


def write_outputs(files: Sequence[tuple[str, str | bytes]], *, inputs: Sequence[str]) -> None:
    """`-` is a standard stream. No regular file is replaced until all have been written in full."""
    require_apart(inputs, [path for path, _ in files])
    ready: list[tuple[str, str]] = []
    try:
        for path, contents in files:
            is_text = isinstance(contents, str)
            data = contents.encode("utf-8", "surrogateescape") if is_text else contents
            with _blaming(path):
                if path == "-":
                    _write_standard_output(data)
                elif _is_device(path):
                    with open(path, "wb") as device:
                        device.write(data)
                else:
                    folder = os.path.dirname(os.path.realpath(path))
                    ready.append((os.path.join(folder, f".vdc-{os.urandom(8).hex()}.tmp"), path))
                    _write_stand_in(*ready[-1], data)
        # The first is what a build looks at, so it changes last.
        for temporary, path in reversed(ready):
            with _blaming(path):
                os.replace(temporary, os.path.realpath(path))
    finally:
        for temporary, _ in ready:
            with suppress(OSError):
                os.unlink(temporary)


@contextmanager
def linked_in_place_of(path: str) -> Iterator[str]:
    """A path for another program to write, whose file replaces `path` if all goes well."""
    from tempfile import TemporaryDirectory

    if _is_device(path):
        yield path
        return
    folder, name = os.path.split(path)
    with _blaming(path), TemporaryDirectory(prefix=".vdc-", dir=folder or ".") as beside:
        yield (stand_in := os.path.join(beside, name))
        if os.path.exists(stand_in):  # A linker may only have been asked for its version.
            os.replace(stand_in, path)


def require_apart(inputs: Sequence[str], outputs: Sequence[str]) -> None:
    """Refuses an output that would replace an input or another output."""
    sources = {_identity(path, sys.stdin): path for path in inputs}
    taken: dict[object, str] = {}
    for output in outputs:
        if (file := _identity(output, sys.stdout)) is None:
            continue
        if file in sources:
            name = STANDARD_INPUT if sources[file] == "-" else sources[file]
            raise CompileError(f"the output would overwrite the input {name}")
        if file in taken and (named := {output, taken[file]} - {"-"}):
            raise CompileError(f"two outputs would go to {min(named)}")
        taken[file] = output


def _identity(path: str, stream: TextIO | None) -> object:
    """The same for every name of a regular file, and None for a pipe or a device."""
    try:
        status = os.fstat(stream.fileno()) if path == "-" and stream else os.stat(path)
    except OSError:
        if path == "-":
            return None
        # Resolving links may step over a missing folder, as in `missing/../k.c`.
        resolved = os.path.realpath(path)
        return _identity(resolved, None) if os.path.exists(resolved) else resolved
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def _is_device(path: str) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


@contextmanager
def _blaming(path: str) -> Iterator[None]:
    try:
        yield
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


def _write_stand_in(temporary: str, path: str, data: bytes) -> None:
    with open(temporary, "xb") as file:
        file.write(data)
    with suppress(FileNotFoundError):
        os.chmod(temporary, stat.S_IMODE(os.stat(path).st_mode))
