"""Runs `vdc` in this process, and other programs beside it."""

import contextlib
import io
import math
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from vdialects.cli import progress
from vdialects.cli.main import main
from vdialects.toolchain.tools import MissingTool, find_any

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
# What a command prints must not depend on how busy the machine is.
progress._LOG_SECONDS = math.inf


class Done(NamedTuple):
    status: int
    output: str
    errors: str


def vdc(*words, main=main):
    streams = [io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2)]
    with contextlib.redirect_stdout(streams[0]), contextlib.redirect_stderr(streams[1]):
        try:
            status = main([*map(str, words)])
        except SystemExit as exit:
            status = exit.code
    return Done(status, *(stream.buffer.getvalue().decode(errors="replace") for stream in streams))


def vdc_output(*words):
    done = vdc(*words)
    assert (done.status, done.errors) == (0, ""), done.output + done.errors
    return done.output


def tool(*names):
    """Skips the test if none of them is installed, or fails it if VD_REQUIRE_TOOLS=1."""
    try:
        return find_any(*names)
    except MissingTool as missing:
        (pytest.fail if os.environ.get("VD_REQUIRE_TOOLS") == "1" else pytest.skip)(missing.message)


def environment():
    """One in which `vdc` and `python` use this checkout."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    return {**os.environ, "PATH": path, "PYTHONPATH": str(ROOT)}


def run(*command, folder=None):
    words = [*map(str, command)]
    done = subprocess.run(words, cwd=folder, env=environment(), capture_output=True, timeout=300)
    output, errors = (text.decode(errors="replace") for text in (done.stdout, done.stderr))
    assert done.returncode == 0, output + errors
    return output
