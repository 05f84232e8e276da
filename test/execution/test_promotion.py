"""Values at fixed addresses stay in registers only where nothing else reaches them."""

import numpy as np
from harness import Call, check_execution

BOUNDED = """
void below(unsigned *x, int n) {
  for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) x[i] = x[i] * 3 - x[j];
}
void above(unsigned *x, long n) {
  for (long i = n - 1; i >= 0; i--) for (long j = i + 1; j < n; j++) x[i] = x[i] * 3 - x[j];
}
void up_to_itself(unsigned *x, int n) {
  for (int i = 0; i < n; i++) for (int j = 0; j <= i; j++) x[i] = x[i] * 3 - x[j];
}
void rows(unsigned a[][8], int n, int more) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < j; k++) a[i][j] = a[i][j] * 3 - a[i][k] * a[k][j];
  for (int i = 0; i < n; i++)
    for (int k = 0; k < i + more; k++) a[i][1] = a[i][1] * 3 - a[k][1];
}
"""


def test_the_bounds_of_the_loops_tell_only_what_is_true(target):
    x = np.arange(3, 75, dtype=np.uint32)
    calls = [Call(name, x, n) for name in ("below", "above", "up_to_itself") for n in (0, 2, 11)]
    calls += [Call("rows", x, 8, more) for more in (0, 1)]
    check_execution(BOUNDED, target, calls, file="bounded.c")


CHECKED = """
void two_ways(unsigned *room, int sum, int factor, int out, int n) {
  unsigned *s = room + sum, *f = room + factor, *to = room + out;
  for (int j = 0; j < n; j++) { to[j] += *f ^ *s; *s = *s * 3 + to[j]; }
}
void read_back(unsigned *room, int sum, const unsigned *at, int n) {
  for (int j = 0; j < n; j++) {
    unsigned next = room[sum] * 3 + room[at[j] & 7];
    if (next & 2) room[sum] = next;
  }
}
"""


def test_a_cell_that_another_access_reaches_stays_in_memory(target):
    room = np.arange(1, 41, dtype=np.uint32)
    places = ((0, 1, 2), (21, 1, 2), (22, 1, 2), (0, 2, 2), (0, 21, 2), (1, 1, 2), (0, 39, 1))
    calls = [Call("two_ways", room, *each, n) for each in places for n in (0, 20)]
    calls += [Call("read_back", room, at, room, n) for at in (3, 9) for n in (0, 30)]
    result = check_execution(CHECKED, target, calls, file="checked.c")
    assert any("kept in registers" in remark.message for remark in result.remarks)


TYPES = """
union both { float f[8]; int i[8]; short s[16]; };
struct scale { int n; short shift; };
void scaled(float *out, const int *in, const struct scale *s) {
  for (int i = 0; i < s->n; i++) out[i] = in[i] >> s->shift;
}
static int through_union(union both *a, union both *b, int k) {
  a->i[k] = 1; b->f[k] = 2; b->s[2 * k] = 5; return a->i[k];
}
static int through_bytes(int *a, unsigned char *b, unsigned *c) {
  *a = 1; *b = 2; int first = *a; *c = 7; return first + *a;
}
static int through_copy(int *a, float *b) {
  float two = 2; *a = 1; __builtin_memcpy(b, &two, 4); return *a;
}
int allowed(void *room, int k) {
  void *volatile hidden = room, *same = hidden;
  return through_union(room, same, k) ^ through_bytes(room, same, same) ^ through_copy(room, same);
}
"""


def test_strict_aliasing_spares_checks_and_keeps_what_c_allows(target):
    ints, state = np.arange(40, dtype=np.int32), np.array([37, 2], np.int32)
    calls = [Call("scaled", np.zeros(40, np.float32), ints, state), Call("allowed", ints, 3)]
    result = check_execution(TYPES, target, calls, file="types.c", strict_aliasing=True)
    (remark,) = (each.message for each in result.remarks)
    assert "loop vectorized" in remark and "check" not in remark
