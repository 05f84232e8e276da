"""Blocks that share their vectors give the scalar results, also where they depend on each other."""

from pathlib import Path

import numpy as np
from harness import Call, check_execution

from vdialects.interpreter import Pointer

SOURCE = (Path(__file__).parent / "inputs/stacks.c").read_text()


def calls():
    random = np.random.default_rng(5)

    def numbers(count, dtype):
        return random.integers(np.iinfo(dtype).min, np.iinfo(dtype).max, count, dtype, True)

    for blocks, pitch in ((0, 4), (3, 24), (5, 41), (5, 8), (4, 0)):
        picture, costs = numbers(400, np.uint8), np.zeros(blocks, np.uint32)
        yield Call("transform", blocks, picture, pitch, np.zeros(400, np.uint8), costs)
        yield Call("transform", blocks, picture, pitch, Pointer(picture, 8), costs)
        floats = numbers(400, np.int16).astype(np.float32)
        yield Call("tiles", blocks, floats, 40, np.zeros(400, np.float32), pitch)
        factors = numbers(18 * blocks, np.uint8), numbers(32 * blocks, np.int8)
        yield Call("scaled", blocks, *factors, numbers(blocks, np.uint32))
        yield Call("behind", blocks, numbers(16 * blocks + 32, np.uint8))
    extremes = np.repeat(np.array([0, 255], np.uint8), 45), np.full(160, -128, np.int8)
    yield Call("scaled", 5, *extremes, np.ones(5, np.uint32))


def test_stacked_blocks(target):
    result = check_execution(SOURCE, target, list(calls()), file="stacks.c")
    stacked = sum("share each vector" in remark.message for remark in result.remarks)
    assert stacked >= {"avx512": 2, "avx2": 1}.get(target, 0)
