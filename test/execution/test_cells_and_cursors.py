"""Variables in memory keep their values when a run of vectors ends before its first iteration."""

import numpy as np
from harness import Call, check_execution

SOURCE = """
int counter, last, copy, table[16];
const int *seen;

int noted(int n, const int *p) {
  last = 5;
  for (counter = 0; counter < n; counter++) copy = *p, last = *p + 1, seen = p;
  return last * 100 + copy;
}

int partition(int n, int pivot) {
  int low = 0;
  for (int i = 0; i < 16; i++) table[i] = i * 7 & 15;
  for (int i = 0; i < n; i++)
    if (table[i] < pivot) {
      int kept = table[low];
      table[low++] = table[i], table[i] = kept;
    }
  return table[3] * 256 + table[12] * 16 + low;
}
"""


def test_a_run_of_no_iterations_and_a_cursor_in_a_table(target):
    calls = [Call("noted", n, np.array([76], np.int32)) for n in (0, 7, 8, 9, 12, 40)]
    calls += [Call("partition", n, 9) for n in (0, 16)]
    check_execution(SOURCE, target, calls, file="cells.c", vectorize="always")
