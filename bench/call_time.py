"""Times a call of loaded code on 16 floats, beside `np.add` on the same arrays."""

from __future__ import annotations

import argparse
import sys
import timeit
from pathlib import Path

import numpy as np

from vdialects import api

_SAXPY = Path(__file__).parents[1] / "examples" / "saxpy.mlir"
_C = """
void add(const float *x, const float *y, float *restrict out, long n) {
  for (long i = 0; i < n; i++) out[i] = x[i] + y[i];
}
float last(long n, const float x[static n]) { return x[n - 1]; }
"""
_CALLS = ("mlir.saxpy(2.5, x, y)", "c.add(x, y, out, 16)", "c.last(16, x)")
_RIVALS = ("np.add(x, y)", "np.add(x, y, out)")
_RUNS, _REPEATS = 20_000, 15


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--ratio", type=float, default=5, help="fail from this ratio on (default: 5)"
    )
    limit = parser.parse_args().ratio
    x, y, out = np.zeros((3, 16), np.float32)
    mlir, c = api.load(_SAXPY.read_text(), _SAXPY.name), api.load(_C, "calls.c")
    names = {"np": np, "mlir": mlir, "c": c, "x": x, "y": y, "out": out}
    seconds = {
        call: min(timeit.repeat(call, globals=names, number=_RUNS, repeat=_REPEATS)) / _RUNS
        for call in (*_RIVALS, *_CALLS)
    }
    rival = min(seconds[call] for call in _RIVALS)
    for call, taken in seconds.items():
        print(f"{call:24}{taken * 1e6:6.2f} us{taken / rival:7.2f}")
    return int(max(seconds[call] for call in _CALLS) >= limit * rival)


if __name__ == "__main__":
    sys.exit(main())
