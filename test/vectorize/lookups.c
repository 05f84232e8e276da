// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize,vd-simplify' | filecheck %s
#include <stdint.h>

// One gather of words reads both ends of an interval.
// CHECK-LABEL: @neighbours
// CHECK: svec.gather {{.*}}align(2){{.*}}xi32>
// CHECK-NOT: svec.gather
void neighbours(const int16_t *table, const uint8_t *x, int16_t *restrict y) {
#pragma vd schedule parts([4])
  for (int i = 0; i < 99; i++) y[i] = table[x[i] + 1] - table[x[i]];
}

// The second is not always read, and may lie beyond the table.
// CHECK-LABEL: @last_point
// CHECK-COUNT-2: svec.gather {{.*}}xi16>
void last_point(const int16_t *table, const uint8_t *x, int16_t *restrict y) {
#pragma vd schedule parts([4])
  for (int i = 0; i < 99; i++) y[i] = table[x[i]] + (x[i] < 255 ? table[x[i] + 1] : 0);
}
