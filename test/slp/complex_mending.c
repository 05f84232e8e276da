// RUN: vdc compile %s -t sve --stop-after skip-idle-blocks | filecheck %s
// RUN: vdc compile %s -t sve -fcx-limited-range --stop-after import | filecheck %s --check-prefix=LIMITED

// A vector without a product of two NaNs branches over the search for infinities.
// CHECK-COUNT-4: svec.fmul
// CHECK-NOT: svec.fabs
// CHECK: svec.any
// CHECK-NEXT: vloop.if
// CHECK: svec.fabs
// LIMITED-COUNT-4: vloop.fmul
// LIMITED-NOT: vloop.feq
void multiply(long n, float _Complex *restrict a, const float _Complex *b) {
  for (long i = 0; i < n; i++) a[i] *= b[i];
}
