"""Each feature of a single loop also works in a loop that has other loops inside."""

from pathlib import Path

import numpy as np
from harness import Call, check_execution

SOURCE = (Path(__file__).parent / "inputs" / "combinations.c").read_text()
RANDOM = np.random.default_rng(19)


def floats(count):
    return RANDOM.uniform(-2, 2, count).astype(np.float32)


def shorts(*shape):
    return RANDOM.integers(-200, 200, shape).astype(np.int16)


def calls():
    for n, taps in ((0, 3), (3, 0), (1, 1), (37, 5), (70, 3)):
        for name in ("count_in_place", "best_match", "rising_edge"):
            yield Call(name, n, taps, floats(taps), floats(n + taps))
        yield Call("hits", n, taps, floats(taps), floats(n + taps), np.zeros(2 * n, np.int32))
        yield Call("running_total", n, taps, shorts(taps), shorts(n + taps), np.zeros(n, np.uint32))
        yield Call("stereo_clips", n, taps, shorts(taps), shorts(n + taps, 2), shorts(n, 2))


def test_outer_loops_with_other_features(target):
    result = check_execution(SOURCE, target, list(calls()), file="k.c", vectorize="always")
    outer = [remark for remark in result.remarks if "outer loop vectorized" in str(remark)]
    # Loops with exits read ahead only in arrays of a known size on MVE.
    assert len(outer) == (5 if target == "mve" else 6), "\n".join(map(str, result.remarks))
