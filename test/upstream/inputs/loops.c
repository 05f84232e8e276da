// Loops whose vector code needs ops that upstream lacks. Each array has 3 n + 1 elements.
#define LOOP(name) long name(int *restrict x, int *restrict y, long n)

LOOP(guarded) {
  for (long i = 0; i < n; i++)
    if (x[i]) y[i] = (y[i] >> (x[i] & 7)) / x[i];
  return 0;
}
LOOP(backwards) {
  for (long i = 0; i < n; i++) y[i] = x[n - i];
  return 0;
}
LOOP(recurrence) {
  int last = 5;
  for (long i = 0; i < n; i++) y[i] = x[i] - last, last = x[i];
  return last;
}
LOOP(records) {
  for (long i = 0; i < n; i++) y[2 * i] = x[3 * i + 1], y[2 * i + 1] = x[3 * i] * 0.5f;
  return 0;
}
LOOP(dot) {
  int sum = 0;
  for (long i = 0; i < 4 * n; i++) sum += ((signed char *)x)[i] * ((signed char *)y)[i];
  return sum;
}
LOOP(table) {
  static const short squares[] = {0, 1, 4, 9, 16, 25, 36, 49};
  for (long i = 0; i < n; i++) y[i] = squares[x[i] & 7];
  return 0;
}
LOOP(search) {
  for (long i = 0; i < n; i++)
    if (x[i] < 0) return i;
  return -1;
}
LOOP(keep) {
  long kept = 0;
  for (long i = 0; i < n; i++)
    if (x[i] > 40) y[kept++] = x[i];
  return kept;
}
