"""Turns whatever goes wrong into a message and an exit status."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable, Sequence

FAILED, _OUR_BUG = 1, 70


def until_interrupted(run: Callable[[], int]) -> int:
    try:
        return run()
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # Python flushes standard output once more as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE


def reported(run: Callable[[], int], command: Sequence[str]) -> int:
    """`command` starts with the program's name."""
    from vdialects.cli.files import forget_inputs
    from vdialects.cli.messages import PROGRAM, report_bug, report_error
    from vdialects.compiling import InternalError
    from vdialects.diagnostics import CompileError

    PROGRAM.set(command[0])
    forget_inputs()
    try:
        status = run()
        sys.stdout.flush()
        return status
    except CompileError as error:
        report_error(error)
        return FAILED
    except MemoryError:
        report_error(CompileError("out of memory"))
        return FAILED
    except BrokenPipeError:
        raise
    except Exception as error:
        from vdialects.cli.reproducer import write_reproducer

        problem = f"internal error: {type(error).__name__}: {error}"
        problem = str(error) if isinstance(error, InternalError) else problem
        report_bug(problem, write_reproducer(error, command))
        return _OUR_BUG
