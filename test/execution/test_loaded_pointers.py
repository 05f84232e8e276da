"""Loops that go through the pointers which they load."""

import numpy as np
from harness import Call, check_execution

SOURCE = """
__attribute__((noinline)) static void gather(int *restrict out, int *const *from, int n) {
  for (int i = 0; i < n; i++) out[i] = *from[i] + 1;
}
__attribute__((noinline)) static void scatter(int **restrict to, const int *restrict x, int n) {
  for (int i = 0; i < n; i++) *to[i] = x[i] * 3;
}
__attribute__((noinline)) static void chained(int *restrict out, int **from, int n) {
  for (int i = 1; i < n; i += 2) from[i] = out + i - 1;
  for (int i = 0; i < n; i++) out[i] = *from[i] + 5;
}
void shuffle(int *out, int *x, int n) {
  int *places[64];
  for (int i = 0; i < n; i++) places[i] = x + i * 7 % 13;
  gather(out, places, n), scatter(places, out, n), chained(out, places, n);
}
"""


def test_gathers_and_scatters(target):
    calls = [Call("shuffle", *np.arange(128, dtype="i4").reshape(2, 64), n) for n in (0, 3, 37)]
    check_execution(SOURCE, target, calls, file="test.c", vectorize="always")
