// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-restructure' | filecheck %s

// A short constant loop is unrolled, so that the loop around it is innermost.
// CHECK-LABEL: @short_inner
// CHECK: vloop.for
// CHECK-NOT: vloop.for
void short_inner(int *restrict a, int *b, long n) {
  for (long i = 0; i < n; i++)
    for (long k = 0; k < 3; k++) a[i] += b[i + k];
}

// An invariant condition chooses between two loops.
// CHECK-LABEL: @unswitched
// CHECK: vloop.if
// CHECK: vloop.for
// CHECK-NOT: vloop.if
// CHECK: } else {
// CHECK: vloop.for
void unswitched(int *a, int *b, int first, long n) {
  for (long i = 0; i < n; i++)
    if (first) a[i] = 1;
    else b[i] = 2;
}

// A stride of one gets a loop of its own, which does not use the stride.
// CHECK-LABEL: @unit_stride
// CHECK: vloop.if
// CHECK: vloop.for
// CHECK-NOT: %stride
// CHECK: } else {
// CHECK: vloop.for
void unit_stride(int *restrict a, int *b, long stride, long n) {
  for (long i = 0; i < n; i++) a[i] = b[i * stride];
}
