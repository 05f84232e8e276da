// RUN: vdc compile %s -t neon --remarks -o %t 2>&1 | filecheck %s --check-prefix=PLAN
// RUN: filecheck %s < %t

// Plans for a target without masks.

#include <stddef.h>
#include <stdint.h>

// The bytes fill a register, and the wider values take several. The last vector overlaps, and a
// run that is too short for one gets fewer lanes.
// PLAN: 1 x 16 lanes, then the last 16 lanes, overlapping; 1 x 8 lanes, {{.*}}scalar code for fewer
// CHECK-LABEL: {{^}}scaled:
// CHECK: umull v{{.*}}.8b
// CHECK: umull2 v{{.*}}.16b
void scaled(size_t n, const uint8_t *a, const uint8_t *b, uint8_t *restrict c) {
  for (size_t i = 0; i < n; i++) c[i] = (a[i] * b[i]) >> 7;
}

// In place, no element may be done twice.
// PLAN: 1 x 16 lanes, then 1 x 8 lanes, then {{.*}}scalar code (
void in_place(size_t n, uint8_t *a) {
  for (size_t i = 0; i < n; i++) a[i] += 3;
}

// A constant count needs no test before a step, however few its lanes.
// PLAN: 1 x 4 lanes, then 1 x 2 lanes, then scalar code
void six(float *a) {
  for (int i = 0; i < 6; i++) a[i] = a[i] * a[i] + 1;
}

// A store for each lane would gain nothing, so the scalar loop is unrolled with its branches.
// PLAN: scalar code is cheaper
// CHECK-LABEL: {{^}}conditional:
// CHECK-COUNT-2: tbnz
void conditional(size_t n, const int32_t *a, int32_t *restrict b) {
  for (size_t i = 0; i < n; i++)
    if (a[i] >= 0) b[i] = a[i];
}

// Only the furthest of the two loads needs to be aligned, since the other stays behind it.
// PLAN: 16 lanes up to the exit
// CHECK-LABEL: {{^}}first_descent:
// CHECK: cmhi v{{.*}}.16b
size_t first_descent(const uint8_t *a) {
  size_t i = 0;
  while (a[i] <= a[i + 1]) i++;
  return i;
}
