// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize,vd-simplify' | filecheck %s
#include <stdint.h>

static inline int32_t clip(int32_t v, unsigned bits) {
  if (bits <= 32) {
    int32_t most = (1u << (bits - 1)) - 1;
    if (v > most) return most;
    else if (v < ~most) return ~most;
  }
  return v;
}

// A clamp by early returns becomes a minimum and a maximum, also in a loop that stays scalar.
// CHECK-LABEL: @feedback
// CHECK: vloop.for
// CHECK-NOT: vloop.select
// CHECK: vloop.smax
// CHECK-NEXT: vloop.smin
// CHECK-NOT: vloop.select
void feedback(int16_t *x, int n) {
  for (int i = 0, y = 0; i < n; i++) x[i] = y = clip(x[i] + y * n, 16);
}
