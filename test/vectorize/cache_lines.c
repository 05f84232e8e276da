// RUN: xdsl-opt %s -p 'vd-import{target=avx512},vd-simplify,vd-vectorize,vd-simplify' | filecheck %s

// Two of the three loads would straddle cache lines, so the lanes of one are slid instead.
// CHECK-LABEL: @smooth
// CHECK:       vloop.for
// CHECK:       svec.load
// CHECK-NOT:   svec.load
// CHECK:       svec.slide_in
// CHECK-NOT:   svec.load
// CHECK:       svec.store
void smooth(const float *a, float *restrict b) {
#pragma vd schedule vectorize(0) parts(1 x 16, scalar)
  for (long i = 0; i < 128; i++) b[i] = a[i] + a[i + 1] + a[i + 2];
}

// The fifteen iterations before the second line of `x` get a masked vector of their own.
// CHECK-LABEL: @aligned
// CHECK:       %[[HEAD:.*]] = vloop.const 15 : i64
// CHECK:       vloop.vector {{.*}} %[[HEAD]]
// CHECK:       vloop.for
_Alignas(64) float x[1024];
void aligned(void) {
  for (long i = 1; i < 1024; i++) x[i] *= 3;
}

// One of the two arrays is never aligned.
// CHECK-LABEL: @reversed
// CHECK-NOT:   vector<16xf32>
// CHECK:       svec.store
// CHECK-NOT:   vector<16xf32>
void reversed(long n, const float *restrict from, float *restrict to) {
  for (long i = 0; i < n; i++) to[i] = from[n - 1 - i];
}
