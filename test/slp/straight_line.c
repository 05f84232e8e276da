// RUN: xdsl-opt %s -p 'vd-import{target=avx2},vd-simplify,vd-restructure,vd-vectorize' | filecheck %s

// Commuted operands are lined up, and a difference packs with sums.
// CHECK-LABEL: @butterfly
// CHECK: svec.negate_fields {{.*}} fields(2) picks(1) : vector<4xf64>
// CHECK: svec.fadd
// CHECK-NEXT: svec.store
// CHECK-NOT: store
void butterfly(double *restrict c, const double *a, const double *b) {
  c[0] = a[0] + b[0], c[1] = a[1] - b[1], c[2] = b[2] + a[2], c[3] = a[3] - b[3];
}

// A run that is longer than a register is split.
// CHECK-LABEL: @twelve
// CHECK: svec.fmul {{.*}} : vector<8xf32>
// CHECK: svec.fmul {{.*}} : vector<4xf32>
void twelve(float *a, float k) {
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 4; j++) a[4 * i + j] *= k;
}

// Each store may change what the next statement loads.
// CHECK-LABEL: @may_overlap
// CHECK-NOT: svec
// CHECK: func.return
void may_overlap(float *a, const float *b) {
  a[0] += b[0], a[1] += b[1], a[2] += b[2], a[3] += b[3];
}

// Putting unrelated scalars together costs more than storing them.
// CHECK-LABEL: @unrelated
// CHECK-NOT: svec
// CHECK: func.return
void unrelated(int *a, int w, int x, int y, int z) { a[0] = w, a[1] = x, a[2] = y, a[3] = z; }
