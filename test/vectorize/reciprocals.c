// RUN: xdsl-opt %s -f 'c{target=mve}' -p 'vd-import{target=mve},vd-simplify,vd-vectorize,vd-simplify' | filecheck %s

// One division before the loop serves all lanes, and never divides by zero.
// CHECK-LABEL: @guarded
// CHECK: %[[SIZE:.*]] = vloop.umax
// CHECK: vloop.udiv %{{.*}}, %[[SIZE]]
// CHECK: vloop.vector
// CHECK-NOT: div
// CHECK: svec.umulh
void guarded(unsigned *x, unsigned d, int n) {
#pragma vd schedule parts(4)
  for (int i = 0; i < n; i++)
    if (x[i] > 9) x[i] /= d;
}
