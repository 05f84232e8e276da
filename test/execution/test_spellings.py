"""However a loop is spelled, it vectorizes and gives the scalar result."""

import re
from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_execution

from vdialects import api

INPUTS = Path(__file__).parent / "inputs"
RANDOM = np.random.default_rng(0)


def numbers(count, low=-99, high=99):
    return RANDOM.integers(low, high, count, np.int32)


def ring_calls(name):
    shapes = [
        (0, 4, 1),
        (1, 1, 0),
        (9, 2, 1),
        (23, 7, 6),
        (70, 32, 0),
        (150, 67, 40),
        (90, 200, 190),
    ]
    return [Call(name, numbers(n), numbers(size), n, size, at) for n, size, at in shapes]


CALLS = {"ring": ring_calls}


def spellings(kind):
    """The source, and the line of each function. Each is one use of a macro."""
    source = (INPUTS / f"{kind}_spellings.c").read_text()
    found = (re.match(r"[A-Z_]+\((\w+),", line) for line in source.splitlines())
    return source, {match[1]: line for line, match in enumerate(found, 1) if match}


@pytest.mark.parametrize("kind", CALLS)
def test_each_spelling_vectorizes(kind):
    source, lines = spellings(kind)
    result = api.compile_source(source, "spellings.c", api.Options("sve", stop_after="vectorize"))
    done = ("loop vectorized", "outer loop vectorized")
    vectorized = {each.location.line for each in result.remarks if each.message.startswith(done)}
    assert [name for name, line in lines.items() if line not in vectorized] == []


@pytest.mark.parametrize("target", ["sve", "mve"])
@pytest.mark.parametrize("kind", CALLS)
def test_each_spelling_runs(kind, target):
    """The normal forms depend on nothing of a target but the width of its addresses."""
    source, lines = spellings(kind)
    calls = [call for name in lines for call in CALLS[kind](name)]
    check_execution(source, target, calls, file="spellings.c")
