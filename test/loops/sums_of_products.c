// RUN: xdsl-opt %s -f 'c{target=mve}' -p 'vd-import{target=mve},vd-simplify,vd-restructure' | filecheck %s
#include <stdint.h>

// The zero point multiplies the sum of the weights, after the loop.
// CHECK-LABEL: @zero_point
// CHECK: vloop.for {{.*}} : i32, i32
// CHECK-NOT: %zero
// CHECK: vloop.yield
// CHECK: vloop.mul {{.*}}%zero
int zero_point(const int8_t *x, const int8_t *w, int zero, int n) {
  int sum = 0;
  for (int k = 0; k < n; k++) sum += (x[k] + zero) * w[k];
  return sum;
}

// Factors that are taken out of words are loaded one by one.
// CHECK-LABEL: @in_words
// CHECK: vloop.for
// CHECK-COUNT-2: vloop.load {{.*}} : i16
// CHECK-NOT: vloop.load
// CHECK: func.return
int in_words(const int32_t *x, const int32_t *w, int pairs) {
  int sum = 0;
  for (int k = 0; k < pairs; k++) {
    int32_t a = x[k], b = w[k];
    sum += (a >> 16) * (b >> 16) + (int16_t)a * (int16_t)b;
  }
  return sum;
}

// So are those that were first put into one.
// CHECK-LABEL: @through_a_word
// CHECK-NOT: vloop.or
// CHECK: func.return
int through_a_word(const int16_t *x, int pairs) {
  int sum = 0;
  for (int k = 0; k < 2 * pairs; k += 2) {
    uint32_t word = (uint32_t)x[k + 1] << 16 | (x[k] & 0xFFFF);
    sum += (int16_t)(word >> 16) * (int16_t)word;
  }
  return sum;
}

// Fewer than 2^16 products of Q15 numbers fit a word once they are shifted down.
// The half that rounds them is the start of the sum.
// CHECK-LABEL: @scaled
// CHECK: %[[HALF:.*]] = vloop.const 16384 : i64
// CHECK: carry(%{{.*}} = %[[HALF]])
// CHECK: %[[WORD:.*]] = vloop.or {{.*}} : i32
// CHECK-NEXT: vloop.sext %[[WORD]]
int64_t scaled(const int16_t *x, uint16_t n) {
  int64_t sum = 0;
  for (int k = 0; k < n; k++) sum += x[k] * x[k];
  return (sum + 16384) >> 15;
}

// Four pairs of registers and five pointers are more than there are.
// CHECK-LABEL: @crowded
// CHECK-COUNT-2: vloop.for {{.*}} : i64, i64 {
int64_t crowded(const int16_t *x, const int16_t *w, int pitch, int n) {
  int64_t a = 0, b = 0, c = 0, d = 0;
  for (int k = 0; k < n; k++) {
    a += x[k] * w[k], b += x[k] * w[k + pitch];
    c += x[k] * w[k + 2 * pitch], d += x[k] * w[k + 3 * pitch];
  }
  return (a ^ b) & (c ^ d);
}

// What is subtracted has a sum of its own, so that both are dot products.
// CHECK-LABEL: @difference
// CHECK: vloop.for {{.*}} : i32, i32
// CHECK-NOT: vloop.sub
// CHECK: vloop.yield
// CHECK: vloop.sub
int difference(const int8_t *a, const int8_t *b, const int8_t *c, const int8_t *d, int n) {
  int sum = 0;
  for (int k = 0; k < n; k++) sum += a[k] * b[k] - c[k] * d[k];
  return sum;
}
