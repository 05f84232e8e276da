// RUN: xdsl-opt %s -f 'c{target=mve}' -p 'vd-import{target=mve},vd-simplify,vd-vectorize,vd-simplify' | filecheck %s
#include <stdint.h>

// All new samples join the history before any output is computed.
// CHECK-LABEL: @history
// CHECK: svec.load
// CHECK-NEXT: vloop.ptradd
// CHECK-NEXT: svec.store
// CHECK: vloop.for
// CHECK: svec.sdot
void history(int16_t *restrict line, const int16_t *in, int32_t *restrict out, int n) {
#pragma vd schedule split(0) vectorize(1)
  for (int i = 0; i < n; i++) {
    int32_t sum = 0;
    line[i + 15] = in[i];
    for (int k = 0; k < 16; k++) sum += line[i + k];
    out[i] = sum;
  }
}

// The sums of 8 rows wait in a buffer, and are finished as vectors.
// CHECK-LABEL: @finished_together
// CHECK: vloop.alloca size(32)
// CHECK: svec.sdot
// CHECK: vloop.store
// CHECK: svec.load
// CHECK: svec.xor
void finished_together(const int8_t *x, int32_t *restrict out, int rows, int n) {
#pragma vd schedule split(0, 8) vectorize(1)
  for (int r = 0; r < rows; r++) {
    int32_t sum = 0;
    for (int k = 0; k < n; k++) sum += x[r * n + k];
    out[r] = sum ^ n;
  }
}

// A column is gathered once for all rows, if it fits the panel.
// CHECK-LABEL: @packed
// CHECK: vloop.ule {{.*}}
// CHECK: vloop.alloca size(128)
// CHECK: svec.strided_load
// CHECK: vloop.for
// CHECK-NOT: svec.strided_load
// CHECK: svec.sdot
void packed(const int16_t *a, const int16_t *b, int32_t *restrict c, int m, int n, int p) {
#pragma vd schedule pack(0, 64) vectorize(2)
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++) {
      int32_t sum = 0;
      for (int k = 0; k < p; k++) sum += a[i * p + k] * b[k * n + j];
      c[i * n + j] = sum;
    }
}
