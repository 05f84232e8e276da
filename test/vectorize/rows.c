// RUN: vdc compile %s -t sve --remarks -o /dev/null 2>&1 | filecheck %s

// The other row starts where this loop ends, whatever the width.
// CHECK: rows.c:6:{{.*}} loop vectorized{{.*}} folded (
void below(int width, float *a) {
  for (int x = 0; x < width; x++) a[width + x] = a[x] + 1;
}

// One element less, and the last iteration reads what the first wrote.
// CHECK: rows.c:12:{{.*}} loop vectorized{{.*}} behind 1 run-time checks
void nearly(int width, float *a) {
  for (int x = 0; x < width; x++) a[width - 1 + x] = a[x] + 1;
}
