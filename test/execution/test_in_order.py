"""Pipelined loops, and fixed-point code for which a Cortex-M has instructions of its own."""

import numpy as np
import pytest
from harness import Call, check_execution

from vdialects import api

LOOPS = """
float smooth(int n, float *restrict a, const float *b, const float *c) {
  float y = 0;
  for (int i = 0; i < n; i++) a[i] = y = y * 0.5f + b[i] * c[i];
  return y;
}
float in_place(int n, float *a) {
  float y = 0, *b = a + 1;
  for (int i = 0; i < n - 1; i++) b[i] = y = y * 0.5f + a[i] * a[i];
  return y;
}
unsigned hash(int n, const unsigned char *p) {
  unsigned h = 1, last = 0;
  for (int i = 0; i < n; i++) last = p[i], h = (h ^ last) * 16777619u;
  return h + last;
}
unsigned until_zero(const unsigned char *p) {
  unsigned h = 1, c;
  do c = *p++, h = h * h * 31 + c; while (c);
  return h;
}
void cube(int n, int *restrict a, const int *b) {
  for (int i = 0; i < n; i++) a[i] = b[i] * b[i] * b[i] + 3;
}
"""
FIXED_POINT = """
#define LO(x) ((short)(x))
#define HI(x) ((short)((x) >> 16))
typedef unsigned long long u64;
static int clamp(long long x) {
  return x > 2147483647 ? 2147483647 : x < -2147483648 ? -2147483648 : x;
}
void all(int a, int b, int count, u64 *out) {
  u64 s = out[0], t = s;
  out[1] = (unsigned)(LO(a) * HI(b)) + (unsigned)(HI(a) * LO(b)) + count;
  out[2] = (unsigned)(LO(b) * LO(count)) - (unsigned)(HI(b) * HI(count));
  s += LO(a) * LO(b), s += HI(a) * HI(b);
  out[3] = s;
  out[4] = t + (long long)HI(a) * LO(count) + (int)((unsigned)a * b);
  out[5] = (int)((long long)a * HI(b) >> 16);
  out[6] = clamp((long long)a + b), out[7] = clamp((long long)a - b);
  out[8] = t << count, out[9] = s >> count, out[10] = (long long)t >> count;
  out[12] = (long long)(HI(a) * HI(count)) + LO(a) * LO(b) + HI(b) * count;
  out[13] = (long long)((a >> 20) * (b >> 14)) + (long long)a * b;
  out[11] = t + ((unsigned)a >> 16) * (b & 0xFFFF);
}
"""


@pytest.mark.parametrize("vectorize", ["never", "auto"])
@pytest.mark.parametrize("name", ["rvv", "mve"])
def test_a_pipelined_loop_runs_each_trip_once(name, vectorize):
    calls = []
    for n in (0, 1, 2, 3, 32, 64, 101):
        numbers = np.arange(n) % 7 + 1
        floats, words = numbers.astype(np.float32) / 8, numbers.astype(np.int32)
        calls += [
            Call("smooth", n, floats.copy(), floats, floats.copy()),
            Call("in_place", n, floats / 4),
            Call("hash", n, numbers.astype(np.uint8)),
            Call("until_zero", np.append(numbers, 0).astype(np.uint8)),
            Call("cube", n, words.copy(), words),
        ]
    check_execution(LOOPS, name, calls, file="c.c", vectorize=vectorize)


def test_fixed_point_instructions_are_exact_at_the_limits():
    words = (-(2**31), 2**31 - 1, -0x7FFF8000, 0x12345678, -1)
    pairs = [(a, b) for a in words for b in words]
    calls = [
        Call("all", a, b, (0, 1, 31, 32, 33, 63)[n % 6], np.full(14, 2**64 - 2**31 - n, np.uint64))
        for n, (a, b) in enumerate(pairs)
    ]
    assembly = check_execution(FIXED_POINT, "mve", calls, file="c.c").assembly
    assert all(name in assembly for name in ("smlal", "smulwt", "qadd", "qsub", "asrl", "lsll"))


def test_explain_marks_the_unrolled_scalar_loop_that_is_emitted():
    source = "void f(int n, double *a) { for (int i = 0; i < n; i++) a[i] += 1; }"
    result = api.compile_source(source, "c.c", api.Options("mve", explain=True))
    plain, unrolled = next(each.decision for each in result.remarks if each.decision).plans
    assert (plain.chosen, unrolled.chosen) == (False, True)
    assert unrolled.cycles_per_iteration < plain.cycles_per_iteration
    assert result.assembly.count("vadd.f64") == unrolled.parts[0].vectors + 1
