"""Any input gives code or a located error: no traceback, no internal error and no hang.

VD_FUZZ=20000 makes that many attempts at each parser, with a fresh seed.
"""

import os
import signal
from contextlib import contextmanager

import pytest
from commands import EXAMPLES, vdc
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from mangling import ending_of, sources, values

from vdialects import api

LANGUAGES = ("preprocessor", "c", "mlir", "stages")
_ATTEMPTS = int(os.environ.get("VD_FUZZ", "0"))
fuzzing = settings(
    max_examples=_ATTEMPTS or 60,
    derandomize=not _ATTEMPTS,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


class Hang(BaseException):
    """No handler of errors in the compiler catches it."""


@contextmanager
def processor_seconds(limit):
    def give_up(*_):
        raise Hang

    before = signal.signal(signal.SIGPROF, give_up)
    signal.setitimer(signal.ITIMER_PROF, limit)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def compile_or_locate(text, target, language):
    """Most sources stop once they have been read and imported, so that many can be tried."""
    goes_on = language == "stages" or len(text) % 8 == 0
    options = api.Options(target, optimize="size", stop_after=None if goes_on else "simplify")
    try:
        with processor_seconds(20):
            api.compile_source(text, f"k{ending_of(language)}", options)
    except api.CompileError as error:
        assert error.location is not None, error.message


@pytest.mark.parametrize("language", LANGUAGES)
@fuzzing
@given(data=st.data())
def test_damaged_source(language, data):
    compile_or_locate(*data.draw(sources(language)), language)


COMMANDS = [
    "run gain.c zeros:3 ones:3 {} 3",
    "run gain.c zeros:3 {} 1 3",
    "run saxpy.mlir {} [1] [2]",
    "run saxpy.mlir 1 [1] {}",
    "run saxpy.mlir 1 [1] [2] --vector-bits={}",
    "compile gain.c -t sve --stop-after import -D{}",
    "compile gain.c -t sve --stop-after import -Dn={}",
    "compile gain.c --stop-after import --target={}",
    "compile saxpy.mlir -t sve --function={}",
    "check gain.c -t mve --interpret --vectorize=never --trips=3 --value=gain={}",
    "check gain.c -t mve --interpret --vectorize=never --trips=3 --value=in={}",
    "check saxpy.mlir -t mve --interpret --vectorize=never --trips=3 --size=x={}",
]


@fuzzing
@given(command=st.sampled_from(COMMANDS), value=values)
def test_damaged_command_line(command, value):
    name, file, *words = command.split()
    with processor_seconds(20):
        done = vdc(name, EXAMPLES / file, *(word.replace("{}", value) for word in words))
    assert done.status in (0, 1, 2) and "Traceback" not in done.errors, done.errors
    assert done.status == 0 or "error:" in done.errors
