// RUN: xdsl-opt %s -p 'vd-import{target=avx2},vd-simplify,vd-restructure' | filecheck %s

// The loop that fills the row is unrolled, and then nothing is left of the array.
// CHECK-LABEL: @scratch
// CHECK-NOT: alloca
// CHECK: vloop.for
// CHECK-NOT: vloop.for
void scratch(long n, const short *p, long pitch, int *restrict out) {
  for (long y = 0; y < n; y++) {
    int row[8];
    for (int x = 0; x < 8; x++) row[x] = p[y * pitch + x] + x;
    out[y] = row[0] * row[7] - row[1] * row[6] + row[2] * row[5] - row[3] * row[4];
  }
}

// Partial sums that last through the outer loop keep their own loop, which has the lanes.
// CHECK-LABEL: @partial_sums
// CHECK-COUNT-2: vloop.for
int partial_sums(long n, const int *p) {
  int sums[8] = {0};
  for (long y = 0; y < n; y++)
    for (int x = 0; x < 8; x++) sums[x] += p[8 * y + x];
  return sums[0] ^ sums[7];
}

// An array whose address gets out keeps its stores.
// CHECK-LABEL: @escapes
// CHECK: alloca
// CHECK-COUNT-2: vloop.store
void escapes(long k, int **out) {
  int row[8];
  row[k] = 1;
  *out = row;
}
