// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-restructure' | filecheck %s
#include <stddef.h>
#include <stdint.h>

// Accumulators that are only added up afterwards become one.
// CHECK-LABEL: @four_sums
// CHECK: vloop.for {{.*}} carry(%{{\w+}} = %{{\w+}}) : i32 {
// CHECK-COUNT-1: vloop.load
// CHECK-NOT: vloop.load
int four_sums(size_t n, const int *a) {
  int s = 0, t = 0, u = 0, v = 0;
  for (size_t i = 0; i < n; i++) s += a[4 * i], t += a[4 * i + 1], u += a[4 * i + 2], v += a[4 * i + 3];
  return (s + t) + (u + v);
}

// A chain of float additions keeps its order, so it needs no flag.
// CHECK-LABEL: @in_order
// CHECK-COUNT-1: vloop.fadd
// CHECK-NOT: vloop.fadd
float in_order(size_t n, const float *a) {
  float s = 0;
  for (size_t i = 0; i < n; i++) s = s + a[3 * i] + a[3 * i + 1] + a[3 * i + 2];
  return s;
}

// This sum has another order than the rolled loop would.
// CHECK-LABEL: @in_pairs
// CHECK-COUNT-2: vloop.fadd
float in_pairs(size_t n, const float *a) {
  float s = 0;
  for (size_t i = 0; i < n; i++) s += a[2 * i] + a[2 * i + 1];
  return s;
}

// The index and indexed loads roll up too.
// CHECK-LABEL: @look_up
// CHECK-COUNT-1: vloop.store
// CHECK-NOT: vloop.store
void look_up(size_t n, const uint8_t *keys, const int *table, int *out) {
  for (size_t i = 0; i < n; i++) {
    out[2 * i] = table[keys[2 * i]] + (int)(2 * i);
    out[2 * i + 1] = (int)(2 * i + 1) + table[keys[2 * i + 1]];
  }
}

// Both loads come before a store that may overwrite the second.
// CHECK-LABEL: @loads_first
// CHECK-COUNT-2: vloop.store
void loads_first(size_t n, const int *a, int *b) {
  for (size_t i = 0; i < n; i++) {
    int x = a[2 * i], y = a[2 * i + 1];
    b[2 * i] = x, b[2 * i + 1] = y;
  }
}
