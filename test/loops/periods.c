// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-restructure' | filecheck %s

// Each copy knows its parity, so no condition is left. A scalar loop takes an odd last element.
// CHECK-LABEL: @split
// CHECK: vloop.for
// CHECK-NOT: vloop.if
// CHECK-COUNT-2: vloop.store
// CHECK: vloop.for
// CHECK: vloop.if
void split(int n, const short *x, short *restrict even, short *restrict odd) {
  for (int i = 0; i < n; i++)
    if (i % 2) odd[i / 2] = x[i];
    else even[i / 2] = x[i];
}

// A counter that wraps has no period of three.
// CHECK-LABEL: @wraps
// CHECK: vloop.urem
// CHECK-NOT: vloop.for
void wraps(unsigned long n, short *x) {
  for (unsigned long i = 0; i < n; i++) x[i] = (unsigned)i % 3 == 0;
}
