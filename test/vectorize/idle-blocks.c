// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{optimize=size},vd-simplify,vd-skip-idle-blocks' | filecheck %s

// CHECK-LABEL: @roots
// CHECK:       %[[ANY:.*]] = svec.any
// CHECK-NEXT:  vloop.if %[[ANY]] {
// CHECK:         svec.sqrt
// CHECK:         svec.fdiv
// CHECK:         svec.store
// CHECK:       }
void roots(float *restrict x, float *a, float *b, long n) {
  for (long i = 0; i < n; i++)
    if (b[i] >= 0) x[i] = __builtin_sqrtf(b[i]) / a[i];
}

// CHECK-LABEL: @otherwise
// CHECK:       %[[COSTLY:.*]] = vloop.if
// CHECK:         svec.fdiv
// CHECK:       } else {
// CHECK-NEXT:    svec.undef
// CHECK:       svec.select %{{.*}}, %{{.*}}, %[[COSTLY]]
void otherwise(float *restrict x, float *a, long n) {
  for (long i = 0; i < n; i++) x[i] = a[i] < 9 ? a[i] : 1 / __builtin_sqrtf(a[i]);
}

// CHECK-LABEL: @cheap
// CHECK-NOT:   svec.any
void cheap(float *restrict x, float *a, long n) {
  for (long i = 0; i < n; i++)
    if (a[i] >= 0) x[i] = a[i] * a[i];
}
