// RUN: vdc compile %s -t sve --remarks -o /dev/null 2>&1 | filecheck %s

// Of two inner loops, the one that needs the column before is left to a nest of its own.
// CHECK: columns.c:6:{{.*}} outer loop vectorized
void sweeps(float a[restrict 64][64], float b[restrict 64][64]) {
  for (long i = 1; i < 64; i++) {
    for (long j = 1; j < 64; j++) a[j][i] += a[j - 1][i];
    for (long j = 1; j < 64; j++) b[j][i] += b[j][i - 1];
  }
}

// A store to the diagonal stays in its own column, so the columns can take the lanes.
// CHECK: columns.c:15:{{.*}} outer loop vectorized
void identity(float m[64][64]) {
  for (long i = 0; i < 64; i++) {
    for (long j = 0; j < 64; j++) m[j][i] = 0;
    m[i][i] = 1;
  }
}
