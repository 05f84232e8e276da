"""Filters, layers and windows give the scalar results, also where a version's checks fail."""

from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_execution, reference_of

from vdialects import api
from vdialects.interpreter import Pointer

INPUTS = Path(__file__).parent / "inputs"
RANDOM = np.random.default_rng(24)


def numbers(count, dtype):
    limits = np.iinfo(dtype)
    return RANDOM.integers(limits.min, limits.max, count, dtype, endpoint=True)


def shorts(count):
    return numbers(count, np.int16)


def stream_calls():
    for taps, n in ((1, 3), (7, 9), (20, 5)):
        yield Call("history", taps, shorts(taps), shorts(taps + n), shorts(n), shorts(n), n)
    line = shorts(30)
    yield Call("history", 4, shorts(4), line, shorts(9), Pointer(line, 10), 9)
    lowest = np.full(24, -32768, np.int16)
    yield Call("history", 18, lowest, lowest.copy(), lowest.copy(), shorts(5), 5)
    for rows, depth, bias in ((0, 3, True), (50, 3, True), (5, 37, False), (4, 0, True)):
        x, w, out = (numbers(size, np.int8) for size in (depth, rows * depth, rows))
        biases = shorts(rows).astype(np.int32) if bias else None
        yield Call("layer", rows, depth, x, w, biases, 128, -77, 11, out)
    for rows, depth, width in ((1, 0, 1), (7, 11, 3), (4, 2, 9)):
        factors = shorts(rows * depth), shorts(depth * width)
        yield Call("columns", rows, depth, width, *factors, shorts(rows * width))
    for half, step, groups in ((5, 3, 4), (1, 0, 9), (0, 1, 2), (9, 1, 0)):
        turns, data = (
            shorts(n).astype(np.float32) for n in (2 * half * step + 2, 4 * half * groups)
        )
        yield Call("butterflies", half, step, turns, data, groups)
    for n, half, span in ((36, 9, 9), (31, 9, 9), (40, 9, 4), (0, 3, 3), (5, 0, 1)):
        yield Call("wings", n, half, span, *(shorts(e).astype(np.int32) for e in (half, n + span)))
    for frames, channels in ((6, 9), (0, 3), (2, 1)):
        size, state = frames * channels, shorts(channels).astype(np.int32)
        yield Call("bank", frames, channels, shorts(size), state, shorts(size))
    dividends = np.array([0, 1, -1, 2**31 - 1, -(2**31) + 1, *numbers(14, np.int32)], np.int32)
    for divisor in (0, 1, -1, 7, -(2**31), 2**31 - 1):
        results = np.zeros(19, np.int32), np.zeros(19, np.uint32)
        yield Call("quotients", 19, dividends, divisor, *results)
    indices = np.array([255, 0, *numbers(19, np.uint8)], np.uint8)
    yield Call("curve", 21, indices, shorts(65), shorts(21))


def test_streams(target):
    source = (INPUTS / "streams.c").read_text()
    result = check_execution(source, target, list(stream_calls()), file="streams.c")
    if target == "mve":
        said = " ".join(remark.message for remark in result.remarks)
        assert "first stores" in said and "results of 48" in said and "columns packed" in said


def window_calls():
    shapes = ((0, 3, 1), (2, 5, 2), (13, 3, 1), (12, 4, 0), (9, 0, 1), (10, 2, -3), (7, 2, 2**30))
    for name in ("guarded", "skipping", "wrapping", "cut_short", "clamped", "full", "pooled"):
        for n, taps, pad in shapes:
            x, h = shorts(n) // 4, shorts(taps) // 4
            yield Call(name, n, taps, pad, x, h, np.zeros(n, np.int32))
    for name in ("repeated_ends", "mirrored_ends"):
        for n, low, high in ((0, 0, 0), (1, 0, 0), (9, 0, 8), (9, 4, 2), (9, 3, 5), (3, 7, 12)):
            yield Call(name, n, low, high, shorts(40), np.zeros(n, np.int32))
    wide = numbers(65536 + 8, np.int8)
    for rows, width, pad in ((3, 4, 5), (3, 4, 65528), (0, 4, 0), (2, 0, 65535)):
        yield Call("narrow", rows, width, pad, wide, np.zeros(rows * width, np.int32))
    for first, n, span in ((0, 10, 3), (7, 7, 2), (5, 6, 2**32 - 2), (1, 2**32 - 2, 2**31 - 1)):
        yield Call("strides", first, n, span, 3, np.zeros(3, np.int32))
    table, sizes = numbers(40, np.uint8) % 4, np.array([2, 3, *[0] * 20], np.uint8)
    yield Call("rereading", sizes, table, np.zeros(6, np.uint8))
    yield Call("rereading", sizes, table, Pointer(sizes, 0))
    yield Call("in_words", 9, shorts(18), numbers(9, np.int32))
    for n in (0, 3, 40):
        yield from (Call(name, n, np.full(n, -32768, np.int16)) for name in ("rounded", "scaled"))


@pytest.mark.parametrize("target", ["mve", "sve"])
def test_windows_keep_their_results_when_restructured(target):
    source = (INPUTS / "window_spellings.c").read_text()
    reference = reference_of(source, target, list(window_calls()), "windows.c")
    module = api.compile_source(source, "windows.c", api.Options(target, stop_after="restructure"))
    assert not reference.differences(reference.interpret(module.module))
