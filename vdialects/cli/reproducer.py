"""Writes one file with which a maintainer can see an internal error happen."""

from __future__ import annotations

import os
import shlex
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from importlib.metadata import version
from tempfile import NamedTemporaryFile

from vdialects import api
from vdialects.cli.files import first_input
from vdialects.cli.messages import printable


def write_reproducer(error: Exception, command: Sequence[str]) -> str | None:
    """Gives its path, or None if there was no input or no room."""
    if (found := first_input()) is None:
        return None
    source, name = found
    versions = f"vdialects {version('vdialects')}, xdsl {version('xdsl')}, Python {sys.version}"
    notes = [f"From: {shlex.join(command)}", versions]
    notes += "".join(traceback.format_exception(error, limit=-30)).splitlines()
    ending = ".c" if name.lower().endswith((".c", ".h")) else ".mlir"
    if isinstance(error, api.InternalError) and (text := _input_of_pass(error, source, name)):
        source, ending = text.encode("utf-8", "surrogateescape"), ".mlir"
        notes.insert(0, f"RUN: xdsl-opt %s -p {shlex.quote(error.pass_spec or '')}")
    # The notes come last, so that the lines of a source keep their numbers.
    comments = "".join(f"// {printable(note)}\n" for note in notes)
    path = None
    try:
        with NamedTemporaryFile(prefix="vdc-bug-", suffix=ending, delete=False) as file:
            path = file.name
            file.write(source + f"\n\n{comments}".encode())
    except OSError:
        with suppress(OSError):
            os.unlink(path or "")
        return None
    return path


def _input_of_pass(error: api.InternalError, source: bytes, name: str) -> str | None:
    """Passes change the IR in place, so it is compiled again. That needs none of its headers."""
    if error.options is None or error.stage not in api.STAGE_NAMES[1:]:
        return None
    before = api.STAGE_NAMES[api.STAGE_NAMES.index(error.stage) - 1]
    with suppress(api.CompileError, api.InternalError):
        result = api.compile_source(source, name, replace(error.options, stop_after=before))
        return api.print_module(result.module)
    return None
