"""However a loop is spelled, it vectorizes and gives the scalar result."""

import re
from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_execution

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


def pointer_calls(name):
    shapes = [(0, 1), (1, 3), (7, 1), (45, 4), (70, 33)]
    return [
        Call(name, numbers(n + 1), numbers(n + taps), numbers(taps), n, taps) for n, taps in shapes
    ]


def extreme_calls(name):
    """With ties, and for floats with both zeros, and a NaN in some calls."""
    dtype = {"float": np.float32, "short": np.int16}.get(name.split("_")[0], np.int32)
    calls = []
    for n, low, high, odd in [
        (0, 1, 2, 0),
        (9, -20, 20, 0),
        (41, -3, 1, -0.0),
        (70, -3, 5, np.nan),
    ]:
        x = numbers(n, -12, 1 if n == 41 else 12).astype(dtype)
        if dtype is np.float32:
            x[n // 3 : n - 5 : 7] = odd
        calls.append(Call(name, np.zeros(n + 2, dtype), x, n, low, high))
    return calls


def rotation_calls(name):
    calls = []
    for n, match in [(1, None), (2, 0), (9, 7), (70, None), (70, 53)]:
        x = np.append(numbers(n - 1, 1, 90), np.int32(0))
        x[match or 0] += 91 * (match is not None)
        calls.append(Call(name, numbers(n), x, n))
    return calls


CALLS = {
    "ring": ring_calls,
    "pointer": pointer_calls,
    "extreme": extreme_calls,
    "rotation": rotation_calls,
}


@pytest.mark.parametrize("kind", CALLS)
def test_each_spelling(kind):
    source = (INPUTS / f"{kind}_spellings.c").read_text()
    found = (re.match(r"([A-Z]+)\((\w+),", line) for line in source.splitlines())
    functions = {line: match.groups() for line, match in enumerate(found, 1) if match}
    calls = [call for _, name in functions.values() for call in CALLS[kind](name)]
    result = check_execution(source, "sve", calls, file="spellings.c")
    for remark in result.remarks:
        macro, _ = functions.get(remark.location.line, (None, None))
        if remark.message.startswith(f"{'outer ' * (macro == 'NEST')}loop vectorized"):
            functions.pop(remark.location.line, None)
    assert [name for _, name in functions.values()] == []
