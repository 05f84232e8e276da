"""Finds and runs the programs that turn assembly into a process."""

from __future__ import annotations

import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from vdialects.diagnostics import CompileError


class ToolError(CompileError):
    """An outside program failed."""


class MissingTool(ToolError):
    """A program, or a feature of the processor, that this machine lacks."""


def find_tool(name: str) -> str:
    """The newest `name-N` on PATH, or else `name` itself."""
    versioned = re.compile(re.escape(name) + r"-(\d+)")
    found = [
        (int(match[1]), path.name)
        for folder in os.get_exec_path()
        for path in Path(folder).glob(f"{name}-*")
        if (match := versioned.fullmatch(path.name))
    ]
    for candidate in (*(file for _, file in sorted(found, reverse=True)), name):
        if path := shutil.which(candidate):
            return os.path.abspath(path)
    raise MissingTool(f"{name} is not installed")


def find_any(*names: str) -> str:
    """The first that is installed."""
    for name in names:
        with suppress(MissingTool):
            return find_tool(name)
    if len(names) == 1:
        raise MissingTool(f"{names[0]} is not installed")
    raise MissingTool(f"neither {' nor '.join(names[:2])} is installed")


@cache
def version_of(path: str) -> tuple[int, ...]:
    """Empty if the program does not tell."""
    said = execute([path, "--version"], Path(path).parent, 20).stdout.decode(errors="replace")
    found = re.search(r"(?<![\w.-])\d+(\.\d+)+", said)
    return tuple(map(int, found[0].split("."))) if found else ()


def clang_name() -> str:
    """With its major version."""
    return " ".join(["clang", *map(str, version_of(find_tool("clang"))[:1])])


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A temporary folder. A full disk there is an error with a reason, and no bug of ours."""
    try:
        with TemporaryDirectory(prefix="vdc-") as name:
            yield Path(name)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise ToolError(f"cannot write a temporary file: {error.strerror}") from None


def execute(
    command: Sequence[str | Path], folder: Path, timeout: float
) -> subprocess.CompletedProcess[bytes]:
    """Runs a command. After a timeout the result has the output so far, and a status of -1."""
    try:
        return subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            # With SIGXFSZ still ignored, a tool reports a file that is too large, and does not die.
            restore_signals=False,
        )
    except subprocess.TimeoutExpired as expired:
        reason = f"it ran for more than {timeout} s".encode()
        return subprocess.CompletedProcess(command, -1, expired.stdout or b"", reason)
    except OSError as error:
        raise ToolError(f"cannot run {command[0]}: {error.strerror}") from None


def run_tool(command: Sequence[str | Path], folder: Path, timeout: float = 300) -> str:
    """Gives its output."""
    if (done := execute(command, folder, timeout)).returncode:
        lines = done.stderr.decode(errors="replace").splitlines()
        errors = [line for line in lines if "error" in line.lower()]
        output = "; ".join(errors[:5] if errors and len(lines) > 3 else lines)
        if done.returncode < -1 and not output:
            output = signal.strsignal(-done.returncode)
        raise ToolError(f"{Path(command[0]).name} failed: {output}")
    return done.stdout.decode(errors="replace")
