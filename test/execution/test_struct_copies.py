"""Structs with fields of several sizes are copied whole, also in place, and one field changes."""

import numpy as np
from harness import Call, check_execution

from vdialects.interpreter import Pointer

SOURCE = """
struct s { unsigned a; unsigned short b; unsigned char c, d; };
struct bytes { unsigned short a; unsigned char b, c; unsigned short d, e; };
#define COPY(name, S, change) void name(int n, const struct S *in, struct S *out) { \\
  for (int i = 0; i < n; i++) { struct S e = in[i]; change; out[i] = e; } }
COPY(wide, s, e.a += 7)
COPY(middle, s, e.b *= 3)
COPY(narrow, s, e.d = e.c ^ 1)
COPY(swapped, s, e.a++; e.c = in[i].d; e.d = in[i].c)
COPY(halves, bytes, e.e -= e.a)
"""


def test_runs_as_the_scalar_loop_does(target):
    random, calls = np.random.default_rng(3), []
    for name in ("wide", "middle", "narrow", "swapped", "halves"):
        for distance in (400, 0, 8):
            words = random.integers(0, 2**32, 200, np.uint32)
            calls.append(Call(name, 37, words, Pointer(words, distance)))
    result = check_execution(SOURCE, target, calls, file="f.c", vectorize="always")
    assert sum("layout" in remark.message for remark in result.remarks) >= 2
