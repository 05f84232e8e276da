// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify' | filecheck %s

// A division in the test runs at least once, so it may leave the loop. One after the test may not.
// CHECK-LABEL: @bounded_by_a_quotient
// CHECK: vloop.sdiv %n, %parts
// CHECK: vloop.if
// CHECK: vloop.sdiv %n, %scale
// CHECK: vloop.for
void bounded_by_a_quotient(int *a, int n, int parts, int scale) {
  for (int i = 0; i < n / parts; i++) a[i] = n / scale;
}

// One under an invariant condition takes that condition along.
// CHECK-LABEL: @dilated
// CHECK: vloop.sdiv %taps, %every
// CHECK: vloop.for
// CHECK-NOT: vloop.sdiv
void dilated(int *a, int n, int taps, int every) {
  for (int i = 0; i < n; i++) a[i] *= every > 1 ? taps / every : taps;
}
