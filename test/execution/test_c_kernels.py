"""What only C brings to the back end: pointer loops, exits, wrapping counters and structs."""

import numpy as np
import pytest
from generation import MODES, SIZES, Suite, exhaustive, quick_only
from harness import Call, check_execution, check_stages

SOURCE = """
#include <stddef.h>
#include <stdint.h>
#include <string.h>

void walk(int16_t *to, const int16_t *from, size_t n) {
  for (const int16_t *end = from + n; from != end;) *to++ = *from++ >> 1;
}
void count_down(float *x, int n) { while (n-- > 0) x[n] *= 0.5f; }
void at_least_once(uint8_t *x, int n) { int i = 0; do x[i] += 3; while (++i < n); }
void inclusive(int32_t *x, unsigned n) { for (unsigned i = 1; i <= n; i++) x[i] ^= i; }
void wrapping(int32_t *table, uint8_t at, int n) { for (int i = 0; i < n; i++) table[at++] = i; }
void saturate(uint8_t *restrict x, const uint8_t *y, int n) {
  for (int i = 0; i < n; i++) { int sum = x[i] + y[i]; x[i] = sum > 255 ? 255 : sum; }
}
void average(uint8_t *restrict x, const uint8_t *y, int n) {
  for (int i = 0; i < n; i++) x[i] = (x[i] + y[i] + 1) >> 1;
}
void skip(int32_t *x, int n) {
  for (int i = 0; i < n; i++) { if (x[i] & 1 || x[i] < 0) continue; x[i] /= 6; }
}
void choose(int32_t *x, int n) {
  for (int i = 0; i < n; i++)
    switch (x[i] & 7) { case 0: x[i] = 1; case 1: x[i] ^= 2; break; case 5: break;
                        default: x[i] = i; }
}
int stop_early(int32_t *x, int n) {
  int i, sum = 0;
  for (i = 0; i < n; i++) { if ((x[i] & 63) == 9) break; sum += x[i] & 255; x[i] = sum; }
  return sum + i;
}
_Bool contains(const uint8_t *x, int n) {
  for (int i = 0; i < n; i++) if (x[i] == 7) return 1;
  return 0;
}
void own_bound(int32_t *x, int32_t *n) { for (int i = 0; i < *n; i++) x[i] = 20; }

struct point { int16_t x, y; float weight; };
void move(struct point *p, int n) {
  for (int i = 0; i < n; i++) { p[i].x ^= p[i].y; p[i].weight = p[i].y; }
}
uint32_t through_the_stack(const uint8_t *x, int n) {
  struct { uint8_t tag; uint32_t words[8]; } a, b;
  a.tag = n;
  memset(a.words, 1, sizeof a.words);
  memcpy(a.words, x, n < 32 ? n : 32);
  b = a;
  return b.words[n & 7] + b.tag;
}
static const char *const names[] = {"zero", "one", "two"};
unsigned char letter(int k) { return names[k % 3][k % 4] - 128; }
long long widen(signed char a, unsigned char b, short c, unsigned short d,
                int e, unsigned f, _Bool g) {
  return (long long)a + b + c + d + e + f + g;
}
"""


@pytest.fixture
def calls(target):
    s = Suite(target)
    for n in SIZES:
        both = s.data("i16", n + 5)
        for to, source in [(both, s.data("i16", n)), (both[5:], both), (both, both[5:])]:
            s.call("walk", to, source, n)
        s.call("count_down", s.data("f32", n), n)
        s.call("at_least_once", s.data("i8", max(n, 1)), n)
        s.call("inclusive", s.data("i32", n + 1), n)
        s.call("wrapping", s.data("i32", 256), 250, n)
        for name in ("saturate", "average"):
            s.call(name, s.data("i8", n), s.data("i8", n), n)
        for name in ("skip", "choose", "stop_early"):
            s.call(name, s.data("i32", n), n)
        for name in ("contains", "through_the_stack"):
            s.call(name, s.data("i8", n), n)
        bounded = np.full(max(n, 30), n, np.int32)
        s.call("own_bound", bounded, bounded[10:])
        s.call("move", s.data("i32", 2 * n), n)
        s.call("letter", n)
        s.call("widen", *(s.data(t, 1)[0] for t in ["i8", "i8", "i16", "i16", "i32", "i32", "i1"]))
    s.call("count_down", s.data("f32", 1), -5)
    return s.calls


@pytest.mark.parametrize("mode", quick_only(MODES, "small"))
def test_execution(target, calls, mode):
    check_execution(SOURCE, target, calls, file="kernels.c", **MODES[mode])


@exhaustive
def test_each_stage(target, calls):
    check_stages(SOURCE, target, calls, file="kernels.c", vectorize="always")


def test_a_callee_can_rely_on_the_extension_of_narrow_arguments(target):
    header = "long long sum(signed char a, unsigned short b, int c, unsigned d, _Bool e)"
    check_execution(
        f"{header}; long long narrow(long long x) {{ return sum(x, x, x, x, x & 1); }}",
        target,
        [Call("narrow", x) for x in (0x1234_5678_9ABC_DEF1, -0x1234_5678_9ABC_DEF0)],
        file="narrow.c",
        support=f"{header} {{ return (long long)a + b + c + (int)d + e; }}",
        externals={"sum": lambda a, b, c, d, e: a + b % 2**16 + c + d + e},
    )
