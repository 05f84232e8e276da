"""Loops that call a function which does not return."""

from test_frames import HOSTED, failures

from vdialects import api

SOURCE = """
_Noreturn void too_large(long at, int value);
void negative(int value) __attribute__((noreturn));
void scale(long n, const int *in, int *restrict out) {
  for (long i = 0; i < n; i++) {
    int x = in[i];
    if (x > 1000) too_large(i, x + 1);
    out[i] = 3 * x;
    x >= 0 ? (void)0 : negative(x);
  }
}
"""
MAIN = """
#include <setjmp.h>
void scale(long, const int *, int *);
static jmp_buf back;
static int in[100], out[100], said;
void too_large(long at, int value) { said = at * 10000 + value; longjmp(back, 1); }
void negative(int value) { said = value; longjmp(back, 1); }
static int is_wrong(int at, int value, int expected, int stored) {
  for (int i = 0; i < 100; i++) in[i] = i == at ? value : i, out[i] = 1;
  said = 0;
  if (!setjmp(back)) scale(99, in, out);
  for (int i = 0; i < 100; i++)
    if (out[i] != (i < stored ? 3 * in[i] : 1)) return 1;
  return said != expected;
}
int main(void) {
  for (int at = 0; at < 99; at++)
    if (is_wrong(at, 2000, at * 10000 + 2001, at) || is_wrong(at, -7, -7, at + 1)) return 1;
  return is_wrong(99, -7, 0, 99);
}
"""


@HOSTED
def test_the_call_sees_the_stores_before_it_and_no_others(target, tmp_path):
    result = api.compile_source(SOURCE, "scale.c", api.Options(target, vectorize="always"))
    assert any("up to the exit" in remark.message for remark in result.remarks)
    assert not failures(target, MAIN, {"scale": result.assembly}, tmp_path)
