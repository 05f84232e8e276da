// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify' | filecheck %s

// CHECK-LABEL: @overwritten
// CHECK: vloop.store %b, %q
// CHECK-NEXT: vloop.store %b, %p
// CHECK-NOT: vloop.store
void overwritten(int *restrict p, int *q, int a, int b) {
  *p = a;
  *q = b;
  *p = b;
}

// CHECK-LABEL: @perhaps_read
// CHECK: vloop.store %a, %p
// CHECK: vloop.load
void perhaps_read(int *p, int *q, int a) {
  *p = a;
  *p = *q;
}

// The start value is stored only where the loop does not run.
// CHECK-LABEL: @summed
// CHECK-NOT: vloop.store
// CHECK: vloop.for
// CHECK: } else {
// CHECK-NEXT: vloop.yield %start
// CHECK: vloop.store
void summed(int *restrict p, const int *x, int start, long n) {
  *p = start;
  for (long i = 0; i < n; i++) *p += x[i];
}
