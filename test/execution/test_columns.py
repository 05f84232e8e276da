"""Passes over columns, channels and taps give the scalar results, also where their checks fail."""

from pathlib import Path

import numpy as np
from harness import Call, check_execution

from vdialects.interpreter import Pointer

SOURCE = (Path(__file__).parent / "inputs/columns.c").read_text()


def calls():
    random = np.random.default_rng(7)

    def numbers(count, dtype):
        return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, count, dtype, True)

    for first, span, half in ((0, 4, 2), (1, 2, 1), (0, 2, 2), (0, 3, 0), (2, 1, 3), (41, 5, 1)):
        yield Call("wings", first, 41, span, half, numbers(96, np.int32) >> 4)
    for pitch, columns in ((3, (0, 2)), (3, (2, 0)), (2, (0, 2)), (2, (1, 1)), (-2, (0, 1))):
        yield Call("eliminate", 10, pitch, *columns, numbers(56, np.uint32))
    for channels, multiplier, every in ((11, 1, 0), (3, 5, 2), (4, 0, 1), (0, 1, 3)):
        inputs = (numbers(4 * channels * each, np.int8) for each in (1, multiplier))
        out = np.zeros(channels * multiplier, np.int32)
        yield Call("depthwise", channels, multiplier, 4, every, *inputs, out)
    for width in (3, 16, 21):
        taps, size = np.array([-128, 127, *numbers(6, np.int8)], np.int8), 2 * width
        across = numbers(size + 7, np.uint8), np.zeros(size, np.int16)
        down = numbers(9 * width, np.int16), np.zeros(size, np.int32)
        yield Call("eight_taps", 2, width, taps, *across, *down)
    for n, taps in ((19, 3), (6, 40), (0, 2)):
        yield Call("filter", n, taps, *(numbers(e, np.int8) for e in (taps, n + taps, n)))
    shared = numbers(60, np.int8)
    yield Call("filter", 9, 35, numbers(35, np.int8), shared, Pointer(shared, 4))
    signs = numbers(21, np.int8).astype(np.int32) // 50
    yield Call("by_sign", 21, signs, 1, np.zeros(21, np.int32), np.zeros(21, np.int32))
    yield Call("spread_bytes", 301, numbers(151, np.uint8), numbers(301, np.uint8))
    for rows, width, limit in ((5, 7, 9), (-5, -7, 9), (5, 0, 9), (7, 5, 300), (7, 5, -300)):
        yield Call("dense", rows, width, limit, numbers(35, np.int8), np.zeros(35, np.int8))
    for phase in range(3):
        results = np.zeros(20, np.int32), np.zeros(20, np.int32)
        yield Call("from_a_table", 20, phase, numbers(21, np.uint8) | 252, *results)
    for x in (numbers(42, np.int16), np.repeat(np.array([-32768, 32767], np.int16), 21)):
        yield Call("differences", 21, x, np.full(42, -32768, np.int16))


def test_columns_channels_and_taps(target):
    check_execution(SOURCE, target, list(calls()), file="columns.c", vectorize="always")
