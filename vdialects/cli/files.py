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


def require_apart(inputs: Sequence[str], outputs: Sequence[str]) -> None:
    """Refuses an output that would replace an input or another output."""
    files = [path for path in outputs if path != "-" and not _is_device(path)]
    for position, output in enumerate(files):
        for source in inputs if os.path.exists(output) else ():
            if source != "-" and os.path.exists(source) and os.path.samefile(source, output):
                raise CompileError(f"the output would overwrite the input {source}")
        if os.path.realpath(output) in map(os.path.realpath, files[:position]):
            raise CompileError(f"two outputs would go to {output}")


def write_output(path: str, text: str) -> None:
    write_outputs([(path, text)])


def write_outputs(files: Sequence[tuple[str, str | bytes]]) -> None:
    """`-` is standard output. No regular file is replaced until all have been written in full."""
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
