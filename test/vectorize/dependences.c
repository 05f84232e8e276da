// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-restructure,vd-vectorize{vectorize=always},vd-simplify' | filecheck %s

// CHECK-LABEL: @known_distance
// CHECK:       vloop.loop
// CHECK:         %[[COUNT:.*]] = vloop.umin
// CHECK-NEXT:    %[[ACTIVE:.*]] = svec.lane_mask %{{.*}}, %[[COUNT]]
// CHECK:         svec.store %{{.*}} mask %[[ACTIVE]]
// CHECK-NOT:   vloop.store
void known_distance(unsigned *a, long n) {
  for (long i = 0; i < n; i++) a[i + 3] = a[i] * 5;
}

// Whole vectors if they fit, else as many lanes as do, else scalar code.
// CHECK-LABEL: @unknown_distance
// CHECK:       vloop.vector
// CHECK:       } else {
// CHECK:       vloop.loop
// CHECK:         svec.lane_mask
// CHECK:       vloop.store
void unknown_distance(unsigned *a, long k, long n) {
  for (long i = 0; i < n; i++) a[i + k] = a[i] * 5;
}

// The scalar loop reads the quotient back.
// CHECK-LABEL: @distributed
// CHECK:       svec.udiv
// CHECK:       vloop.for
// CHECK-NOT:   udiv
// CHECK:       vloop.store
void distributed(unsigned *restrict a, unsigned *restrict b, unsigned *c, long n) {
  for (long i = 0; i < n; i++) {
    a[i] /= c[i];
    b[i + 1] = b[i] * 3 + a[i];
  }
}

// CHECK-LABEL: @peeled
// CHECK:       vloop.store
// CHECK-NOT:   gather
// CHECK:       svec.store
void peeled(int *restrict a, int *b, int n) {
  for (int i = 0, last = n - 1; i < n; last = i++) a[i] = b[i] ^ b[last];
}

// CHECK-LABEL: @crossing
// CHECK:       vloop.loop
// CHECK:         vloop.umax
// CHECK:         svec.store
void crossing(unsigned *a, long m, long n) {
  for (long i = 0; i < n; i++) a[i] += a[m];
}
