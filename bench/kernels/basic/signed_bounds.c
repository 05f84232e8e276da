// An int counter that starts at an argument and includes its limit, which may lie below the start.
// run: CALL(3, (int)n + 2, BUF(float, n + 3))

void signed_bounds(int first, int last, float *a) {
  for (int i = first; i <= last; i++) a[i] = a[i] * 0.5f + (float)i;
}
