// RUN: vdc compile %s -t sve --stop-after restructure -o - | filecheck %s --check-prefixes CHECK,SVE
// RUN: vdc compile %s -t mve --stop-after restructure -o - | filecheck %s --check-prefixes CHECK,MVE

// A few taps are unrolled, so that their weights leave the loop.
// CHECK-LABEL: @across
// CHECK-COUNT-1: vloop.for
// CHECK-NOT: vloop.for
void across(int n, const int *h, const int *x, int *restrict y) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int k = 0; k < 8; k++) sum += h[k] * x[i + k];
    y[i] = sum;
  }
}

// With eight vector registers, the weights and the rows' pointers would not fit.
// CHECK-LABEL: @down
// CHECK: vloop.for
// SVE-NOT: vloop.for
// MVE: vloop.for
void down(int n, const int *h, const int *x, int *restrict y) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int k = 0; k < 8; k++) sum += h[k] * x[k * n + i];
    y[i] = sum;
  }
}

// For a multiplier of one, its loop is gone.
// CHECK-LABEL: @multiplied
// CHECK: vloop.if
// CHECK-COUNT-2: vloop.for
// CHECK-NOT: vloop.for
// CHECK: } else {
// CHECK-COUNT-3: vloop.for
void multiplied(int n, int m, int taps, const int *x, const int *h, int *restrict y) {
  for (int c = 0; c < n; c++)
    for (int j = 0; j < m; j++) {
      int sum = 0;
      for (int k = 0; k < taps; k++) sum += h[k] * x[k * n + c] + j;
      y[c * m + j] = sum;
    }
}
