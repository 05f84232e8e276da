// RUN: vdc explain %s -t neon | filecheck %s

// Few taps leave the lanes to the outputs. Many take them themselves, for a block of outputs.
// CHECK: Vectorized: across the loop at line 7, {{.*}} fewer than {{.*}} else by the next plan
// CHECK: Vectorized: across the loop at line 9, {{.*}} iterations of the loop at line 7 at a time
void filter(int n, int taps, const short *h, const short *x, short *restrict y) {
  for (int i = 0; i < n; i++) {
    long sum = 0;
    for (int k = 0; k < taps; k++) sum += h[k] * x[i + k];
    y[i] = sum >> 15;
  }
}

// The ranges of two columns overlap, so the test is for their places in a row.
// CHECK: columns that are values made from {{.*}} apart lie in one row
void eliminate(long rows, long pitch, long from, long to, float *m) {
  for (long i = 0; i < rows; i++) m[i * pitch + to] += m[i * pitch + from] * 3 + 1;
}
