"""Loops whose accesses AVX-512 code slides or aligns, at each distance and alignment."""

import numpy as np
from harness import Call, check_execution

STENCILS = """
#define EACH for (long i = 0; i < n; i++)
void three(long n, unsigned *room, long to) {
  unsigned *in = room + 40, *out = n < 0 ? 0 : room + to;
  EACH out[i] = in[i] + 3 * in[i + 1] + 7 * in[i + 2];
}
void in_place(long n, unsigned *a, long unused) { EACH a[i + 1] = a[i] + 3 * a[i + 1] + a[i + 2]; }
void behind(long n, unsigned *a, long unused) { EACH a[i] = a[i] + 3 * a[i + 1] + 7 * a[i + 2]; }
void between(long n, unsigned *a, long to) {
  EACH { unsigned x = a[i + 41]; a[i + to] = x * 3; a[i + 150] = a[i + 40]; }
}
"""


def test_neighbors_are_slid_only_where_no_store_reaches_them():
    room = np.random.default_rng(3).integers(0, 1 << 32, 220, np.uint32)
    calls = [Call(name, n, room, 0) for name in ("in_place", "behind") for n in (0, 1, 16, 53)]
    places = (0, *range(38, 48), 57, 58, 100)
    calls += [Call(name, 53, room, to) for name in ("three", "between") for to in places]
    result = check_execution(STENCILS, "avx512", calls, file="stencils.c")
    assert "valignd" in result.assembly


ALIGNED = """
static _Alignas(64) unsigned a[200], b[200];
static void fill(unsigned *room) { for (int i = 0; i < 200; i++) a[i] = b[i] = room[i]; }
static void show(unsigned *room) { for (int i = 0; i < 200; i++) room[i] = a[i]; }
unsigned from(unsigned *room, int first, int end) {
  unsigned sum = 0;
  fill(room);
  for (int i = first; i < end; i++) sum += a[i] += b[i];
  show(room);
  return sum;
}
void down(unsigned *room, int first, int end) {
  fill(room);
  for (int i = 190; i > 2; i--) a[i] = b[i] * 3;
  show(room);
}
void guessed(unsigned *room, int first, int end) {
  unsigned *p = room + first;
  for (int i = 1; i < 270; i++) p[i] = p[i] * 3 + end;
}
"""


def test_the_iterations_before_a_cache_line_run_once():
    room = np.random.default_rng(3).integers(0, 1 << 32, 300, np.uint32)
    ranges = ((0, 200), (1, 3), (1, 16), (5, 5), (15, 70), (17, 199))
    calls = [Call(name, room, *each) for name in ("from", "guessed") for each in ranges]
    result = check_execution(ALIGNED, "avx512", [*calls, Call("down", room, 0, 0)], file="lines.c")
    assert sum("aligned" in remark.message for remark in result.remarks) == 3
