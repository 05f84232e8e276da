"""Variables in memory keep their values when a run of vectors ends before its first iteration."""

import numpy as np
from harness import Call, check_execution, check_stages

SOURCE = """
int counter, last, copy, table[16];
char flag;
const int *source;

int noted(int n, const int *p) {
  source = p;
  for (counter = 0; counter < n; counter++) copy = *source, last = *source * 3, flag = 9;
  source = 0;
  return last * 1000 + copy * 10 + flag;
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
NOTED = [Call("noted", n, np.array([76], np.int32)) for n in (0, 1, 2, 8, 40)]


def test_no_stage_stores_an_undefined_value():
    """In machine code, its register may happen to hold the right one."""
    check_stages(SOURCE, "avx2", NOTED, file="cells.c", vectorize="always")


def test_a_run_of_no_iterations_and_a_cursor_in_a_table(target):
    calls = [*NOTED, *(Call("partition", n, 9) for n in (0, 16))]
    check_execution(SOURCE, target, calls, file="cells.c", vectorize="always")
