"""Finds and runs the programs that turn assembly into a process."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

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
            return path
    raise MissingTool(f"{name} is not installed")


def execute(
    command: Sequence[str | Path], folder: Path, timeout: float
) -> subprocess.CompletedProcess[bytes]:
    """Runs a command. After a timeout the result has the output so far, and a status of -1."""
    try:
        return subprocess.run(
            command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, timeout=timeout
        )
    except subprocess.TimeoutExpired as expired:
        reason = f"it ran for more than {timeout} s".encode()
        return subprocess.CompletedProcess(command, -1, expired.stdout or b"", reason)


def run_tool(command: Sequence[str | Path], folder: Path, timeout: float = 300) -> None:
    if (done := execute(command, folder, timeout)).returncode:
        output = done.stderr.decode(errors="replace").strip()
        raise ToolError(f"{Path(command[0]).name} failed: {output}")
