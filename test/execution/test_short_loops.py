"""Loops whose trips are few or hard to count, and the checks and sums around them."""

import numpy as np
from harness import Call, check_execution

CURSORS = """
#define SWAP(x, y) { unsigned char t = x; x = y; y = t; }
typedef unsigned char *bytes;
int ints(bytes a, int lo, int hi) {
  while (lo < hi) { SWAP(a[lo], a[hi]) lo++, hi--; }
  return lo * 99 + hi;
}
int sizes(bytes a, unsigned long lo, unsigned long hi) {
  for (; lo < hi; lo++, hi--) SWAP(a[lo], a[hi])
  return lo * 99 + hi;
}
int pointers(bytes a, int lo, int hi) {
  bytes p = a + lo, q = a + hi;
  while (p <= q) { *p ^= *q; p += 2, q -= 3; }
  return (p - a) * 99 + (q - a);
}
int steps(bytes a, int lo, int hi) {
  while (lo + 1 <= hi) { a[lo] += a[hi]; lo += 3, hi -= 2; }
  return lo * 99 + hi;
}
int chase(bytes a, int lo, int hi) {
  int n = 0; while (lo < hi) n += a[lo >> 1], lo += 3, hi += 1;
  return n + hi;
}
int tested_last(bytes a, int lo, int hi) {
  do SWAP(a[lo], a[hi]) while (++lo < --hi);
  return lo * 99 + hi;
}
int narrow(bytes a, unsigned char lo, unsigned char hi) {
  while (lo < hi) a[lo++] = a[hi--];
  return lo * 99 + hi;
}
/* Here hi may pass zero, and the loop goes on. */
int wraps(bytes a, int lo, int hi) {
  unsigned char up = lo, down = hi - 3; int n = 0;
  while (up < down) n += a[up & 63], up += 5, down -= 8;
  return n;
}
"""


def test_cursors_that_meet(target):
    a = np.arange(7, 107, dtype=np.uint8)
    names = ("ints", "sizes", "pointers", "steps", "chase", "tested_last", "narrow", "wraps")
    ends = ((3, 3), (9, 4), (3, 4), (3, 5), (4, 90), (3, 90))
    calls = [Call(name, a, *each) for name in names for each in ends]
    result = check_execution(CURSORS, target, calls, file="cursors.c", vectorize="never")
    assert sum("turned off" in remark.message for remark in result.remarks) == len(names) - 1


NESTS = """
int block(const unsigned char *p, const unsigned char *q, int pitch, int rows) {
  int sum = 7;
  for (int y = 0; y < rows; y++, p += pitch, q += 16, sum -= y)
    for (int x = 0; x < 16; x++) sum += p[x] > q[x] ? p[x] - q[x] : q[x] - p[x];
  return sum;
}
void pass(unsigned *a, unsigned long span, unsigned long gap, int groups) {
  for (; groups > 0; groups--, a += span) {
    unsigned *b = a + span * gap, *c = b + span * gap, *d = c + span;
    for (unsigned long k = 0; k < span; k++) {
      unsigned s = a[k] + b[k], t = c[k] - d[k];
      a[k] = s + t, b[k] = s - t, c[k] = s ^ t, d[k] = s * t;
    }
  }
}
void filter(unsigned *restrict past, const unsigned *restrict in, unsigned *restrict out,
            unsigned short taps, int n) {
  for (int i = 0; i < n; i++) {
    unsigned sum = 0;
    past[i + taps] = in[i];
    for (int k = 0; k <= taps; k++) sum = sum * 3 + past[i + k];
    out[i] = sum;
  }
}
"""


def test_short_inner_loops(target):
    pixels, words = (np.arange(200) * 37).astype(np.uint8), np.arange(5, 205, dtype=np.uint32)
    calls = [Call("block", pixels, pixels[::-1].copy(), 19, rows) for rows in (0, 1, 9)]
    calls += [Call("pass", words, span, gap, 3) for span in (0, 1, 3, 19) for gap in (0, 1, 3)]
    calls += [Call("filter", words, words * 3, words, taps, 45) for taps in (0, 1, 6)]
    result = check_execution(NESTS, target, calls, file="short.c")
    assert any("outer loop vectorized" in remark.message for remark in result.remarks)


SWEEPS = """
void sweeps(unsigned a[][16], int rows, int last) {
  for (int i = 0; i < rows; i++) {
    a[i][last] = i;
    for (unsigned j = 1, s = 0; j < 12; j++) a[i][j] = s = (s * s >> 3) + a[i][j];
  }
}
"""


def test_an_unknown_column_may_lie_in_another_row(target):
    a = np.arange(3, 16 * 14, dtype=np.uint32)
    calls = [Call("sweeps", a, 11, last) for last in (0, 5, 15, 16, 20, 40)]
    result = check_execution(SWEEPS, target, calls, file="sweeps.c", vectorize="always")
    assert any("outer loop vectorized" in remark.message for remark in result.remarks)
