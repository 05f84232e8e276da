"""The examples compile and run on every target."""

from pathlib import Path

import numpy as np
import pytest
from harness import Call, check_execution

EXAMPLES = Path(__file__).parent.parent / "examples"
_N = 77
_SIGNED = np.arange(_N) * 7919 % 1001 - 500
_FLOATS = (_SIGNED / 3).astype(np.float32)
_SAMPLES = (_SIGNED * 60).astype(np.int16)

CALLS = {
    "saxpy.mlir": Call("saxpy", 2.5, _FLOATS, _FLOATS[::-1].copy()),
    "dot.mlir": Call("dot", _FLOATS, _FLOATS[::-1].copy()),
    "threshold.mlir": Call("threshold", 2, _SIGNED.astype(np.int32), np.zeros(_N, np.int32)),
    "gain.c": Call("apply_gain", np.zeros(_N, np.int16), _SAMPLES, 512, _N),
}


@pytest.mark.parametrize("name", CALLS)
def test_example_gives_the_scalar_result(name, target):
    check_execution((EXAMPLES / name).read_text(), target, [CALLS[name]], file=name)
