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
