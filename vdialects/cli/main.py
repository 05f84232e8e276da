"""Chooses the command, and turns whatever goes wrong into a message and an exit status."""

from __future__ import annotations

import argparse
import atexit
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import FrameType

_COMMANDS = {
    "compile": "compile a file to assembly",
    "run": "call a function on the interpreter",
}
_FAILED, _OUR_BUG = 1, 70


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None:
        _set_up_process()
    try:
        return _run(words)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE


def _set_up_process() -> None:
    def exit_through_cleanups(number: int, _: FrameType | None) -> None:
        raise SystemExit(128 + number)

    signal.signal(signal.SIGTERM, exit_through_cleanups)
    # Imports and IR make many objects that stay alive, so frequent collections find nothing.
    gc.set_threshold(1_000_000, 20, 20)
    # Nor is there any point in the collections that Python makes as it exits.
    atexit.register(gc.freeze)


def _run(words: Sequence[str]) -> int:
    arguments = _parser(words).parse_args(words)

    from vdialects.api import CompileError, InternalError
    from vdialects.cli.messages import report_bug, report_error

    try:
        status = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except CompileError as error:
        report_error(error)
        return _FAILED
    except MemoryError:
        report_error(CompileError("out of memory"))
        return _FAILED
    except BrokenPipeError:
        raise
    except Exception as error:
        problem = f"internal error: {type(error).__name__}: {error}"
        report_bug(str(error) if isinstance(error, InternalError) else problem)
        return _OUR_BUG


def _parser(words: Sequence[str]) -> argparse.ArgumentParser:
    """Only the command that `words` name is loaded."""
    parser = argparse.ArgumentParser(
        prog="vdc", description="Compiles scalar loops to predicated vector assembly."
    )
    if "--version" in words[:1]:
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"vdc {version('vdialects')}")
    else:
        parser.add_argument("--version", action="store_true", help="print the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        options = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if name in words[:2]:
            command = import_module(f"vdialects.cli.{name}")
            command.add_arguments(options)
            options.set_defaults(run=command.run)
    return parser
