"""Loops that read their bound and their pointers from a struct, which their stores may reach."""

import numpy as np
from harness import Call, check_execution, check_stages

SOURCE = """
struct job { long n; long *in, *out; long gain; struct job *next; };
static inline void bounded(struct job *j) {
  for (long i = 0; i < j->n; i++) j->out[i] = j->in[i] ^ j->gain;
}
static inline void chained(struct job *j, long n) {
  for (long i = 0; i < n; i++) { j->out[i] = j->next->in[i] ^ j->gain; j->n++; }
}
/* The job lies `at` words into `room`, and writes from word `to` on. */
#define JOB struct job *j = (struct job *)(room + at); *j = (struct job){n, in, room + to, 1, 0};
#define DONE long left = j->n; j->in = j->out = 0; j->next = 0; return left;
long run_bounded(long *room, long at, long to, long *in, long n) { JOB bounded(j); DONE }
long run_chained(long *room, long at, long to, long *in, long n) {
  JOB if (n) j->next = j; chained(j, n); DONE
}
"""


def test_a_store_that_reaches_the_bound_ends_the_loop(target):
    word = np.int32 if target == "mve" else np.int64
    room, ones = np.zeros(80, word), np.ones(60, word)
    calls = [
        Call(name, room, at, to, ones, n)
        for name in ("run_bounded", "run_chained")
        for at, to, n in ((0, 5, 50), (70, 0, 37), (0, 5, 0))
    ]
    # The tenth store makes the bound zero.
    calls.append(Call("run_bounded", room, 9, 0, ones, 50))
    result = check_execution(SOURCE, target, calls, file="jobs.c", vectorize="always")
    assert sum("loop vectorized" in remark.message for remark in result.remarks) == 2
    if target == "sve":
        check_stages(SOURCE, target, calls[1:3] + calls[4:], file="jobs.c", vectorize="always")


FILTER = """
struct state { long n, taps, *h, peak; };
static inline void filter(struct state *s, const long *x, long *y) {
  for (long i = 0; i < s->n; i++) {
    long sum = 0;
    for (long k = 0; k < s->taps; k++) sum += s->h[k] & x[i + k];
    y[i] = sum;
    if (sum > s->peak) s->peak = sum;
  }
}
/* Without taps there are no coefficients. The output starts `to` words into `room`. */
long run(long *room, long at, long to, long n, long taps, long *h, const long *x) {
  struct state *s = (struct state *)(room + at);
  *s = (struct state){n, taps, taps ? h : 0, 0};
  filter(s, x, room + to);
  s->h = 0;
  return s->peak;
}
"""


def test_a_nest_reads_its_state_once_unless_it_overwrites_it(target):
    word = np.int32 if target == "mve" else np.int64
    room, h, x = np.zeros(60, word), np.full(4, 3, word), np.arange(50, dtype=word)
    # In the last two, a store reaches the count, and then the taps.
    cases = (
        (0, 4, 41, 3),
        (0, 4, 9, 0),
        (0, 4, 0, 2),
        (45, 0, 37, 4),
        (20, 0, 40, 1),
        (0, 1, 1, 3),
    )
    calls = [Call("run", room, *case, h, x) for case in cases]
    result = check_execution(FILTER, target, calls, file="filter.c", vectorize="always")
    assert any("outer loop vectorized" in remark.message for remark in result.remarks)
