// RUN: xdsl-opt %s -f 'c{target=mve}' -p 'vd-import{target=mve},vd-simplify,vd-vectorize{vectorize=always}' | filecheck %s

// Fixed-point arithmetic keeps the narrowest lanes. `test/proofs` has each spelling.

#include <stdint.h>

// The instruction clamps where the source wraps, so a test excludes the lowest factor.
// CHECK-LABEL: @fixed_factor
// CHECK: vloop.if
// CHECK: svec.smul_fixed_round %{{.*}} : vector<4xi32>
void fixed_factor(int32_t *a, int32_t gain, int n) {
  for (int i = 0; i < n; i++) a[i] = ((int64_t)a[i] * gain + (1 << 30)) >> 31;
}

// A factor that varies cannot be tested before the loop.
// CHECK-LABEL: @varying_factor
// CHECK: svec.smul_fixed_round_wrap %{{.*}} : vector<4xi32>
void varying_factor(int32_t *restrict a, const int32_t *gain, int n) {
  for (int i = 0; i < n; i++) a[i] = ((int64_t)a[i] * gain[i] + (1 << 30)) >> 31;
}

// A product that is shifted by any count takes two words.
// CHECK-LABEL: @two_words
// CHECK-NOT: xi64>
// CHECK: svec.smulh %{{.*}} : vector<4xi32>
// CHECK-NOT: xi64>
// CHECK: func.return
void two_words(int32_t *a, int32_t gain, int count, int n) {
  for (int i = 0; i < n; i++) a[i] = (int64_t)a[i] * gain >> count;
}

static int16_t q15(int64_t v) { return v >> 15 > 32767 ? 32767 : v >> 15 < -32768 ? -32768 : v >> 15; }

// The real part adds, so one factor is conjugated.
// CHECK-LABEL: @conjugate_product
// CHECK: svec.cmul_fixed {{.*}} conjugates(1) rounds(0) : vector<8xi16>
void conjugate_product(int16_t *restrict a, const int16_t *b, int n) {
  for (int i = 0; i < n; i++, a += 2, b += 2) {
    int64_t re = a[0], im = a[1];
    a[0] = q15(re * b[0] + im * b[1]);
    a[1] = q15(b[0] * im - b[1] * re);
  }
}

// Each lane keeps a sum that sticks at the limit.
// CHECK-LABEL: @capped_sum
// CHECK: svec.uadd_sat %{{.*}} : vector<8xi16>
uint16_t capped_sum(const uint16_t *a, int n) {
  uint16_t sum = 0;
  for (int i = 0; i < n; i++) sum = sum + a[i] > 65535 ? 65535 : sum + a[i];
  return sum;
}
