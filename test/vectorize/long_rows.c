// RUN: vdc compile %s -t avx512 --remarks -o /dev/null 2>&1 | filecheck %s

// Each pass over `y` would come from beyond the first cache, so its sums stay in registers instead.
// CHECK: long_rows.c:7:{{.*}} with the loop at line 6 moved inside it
void convolve(const float *x, const float *h, float *restrict y) {
  for (long k = 0; k < 16000; k++)
    for (long i = 0; i < 16000; i++) y[i] += x[i + k] * h[k];
}
