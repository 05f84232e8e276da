// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{vectorize=always optimize=size},vd-simplify' | filecheck %s
#include <stddef.h>
#include <stdint.h>

// C computes in int, but ten bits are enough, so a vector holds eight lanes rather than four.
// CHECK-LABEL: @blend
// CHECK: svec.lshr {{.*}} : vector<[8]xi16>
void blend(size_t n, const uint8_t *a, uint8_t *restrict b) {
  for (size_t i = 0; i < n; i++) b[i] = (3 * a[i] + b[i]) >> 2;
}

// A clamp to the limits of the operands' type is one saturating op.
// CHECK-LABEL: @saturate
// CHECK: svec.ssub_sat {{.*}} : vector<[8]xi16>
void saturate(size_t n, const int16_t *a, int16_t *restrict b) {
  for (size_t i = 0; i < n; i++) {
    int t = a[i] - b[i];
    b[i] = t < -32768 ? -32768 : t > 32767 ? 32767 : t;
  }
}

// A clamp to other limits is not.
// CHECK-LABEL: @clamp
// CHECK-NOT: _sat
// CHECK: svec.umin
void clamp(size_t n, const uint8_t *a, uint8_t *restrict b) {
  for (size_t i = 0; i < n; i++) b[i] = a[i] + b[i] > 254 ? 254 : a[i] + b[i];
}

// Sixteen lanes of bytes add into four sums, under the mask.
// CHECK-LABEL: @dot
// CHECK: %[[ACTIVE:active\w*]] = {{.*}} lanes [16]
// CHECK: svec.sdot {{.*}} mask %[[ACTIVE]] : vector<[4]xi32>
int dot(size_t n, const int8_t *a, const int8_t *b) {
  int sum = 0;
  for (size_t i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

// Among the lanes with the best key, the earliest iteration wins.
// CHECK-LABEL: @first_largest
// CHECK: vloop.vector
// CHECK: svec.reduce_smax
// CHECK: svec.reduce_umin
int first_largest(int n, const int *a) {
  int best = 0, at = -1;
  for (int i = 0; i < n; i++)
    if (a[i] > best) best = a[i], at = i;
  return at;
}

// A lane's own maximum differs from the scalar loop's, so it must not guard a store.
// CHECK-LABEL: @mark_records
// CHECK-NOT: svec.
// CHECK: func.return
void mark_records(int n, const int *a, int *restrict marks) {
  int best = 0;
  for (int i = 0; i < n; i++)
    if (a[i] > best) best = a[i], marks[i] = 1;
}

// CHECK-LABEL: @filter
// CHECK: %[[KEPT:.*]] = svec.count_lanes
// CHECK: %[[FRONT:.*]] = svec.lane_mask %{{.*}}, %[[KEPT]]
// CHECK: %[[PACKED:.*]] = svec.compress
// CHECK: svec.store %[[PACKED]], %{{.*}} mask %[[FRONT]]
void filter(size_t n, const int *a, int *restrict kept) {
  for (size_t i = 0; i < n; i++)
    if (a[i] > 0) *kept++ = a[i];
}

// CHECK-LABEL: @running_total
// CHECK: svec.permute
void running_total(size_t n, unsigned *a) {
  unsigned sum = 0;
  for (size_t i = 0; i < n; i++) a[i] = sum += a[i];
}

// CHECK-LABEL: @swap_pairs
// CHECK: svec.load_field %[[FROM:\w+]] {{.*}} field(1) fields(2)
// CHECK-NEXT: svec.load_field %[[FROM]] {{.*}} field(0) fields(2)
// CHECK: svec.store_fields2
void swap_pairs(size_t n, const int *a, int *restrict b) {
  for (size_t i = 0; i < n; i++) b[2 * i] = a[2 * i + 1], b[2 * i + 1] = a[2 * i];
}

// The field after the last one that is read may not exist.
// CHECK-LABEL: @first_of_pairs
// CHECK-NOT: load_field
// CHECK: svec.strided_load
void first_of_pairs(size_t n, const int *a, int *restrict b) {
  for (size_t i = 0; i < n; i++) b[i] = a[2 * i];
}
