// RUN: vdc compile %s -t sve --vector-bits 256 | filecheck %s --check-prefixes CHECK,SVE
// RUN: vdc compile %s -t rvv --vector-bits 256 | filecheck %s --check-prefixes CHECK,RVV

// A trip count that the lanes divide needs no tail, and nothing asks for the vector length.
// CHECK-LABEL: whole:
// CHECK-NOT: {{whilelo|cntw|vlenb|vsetvli a}}
// SVE: ld1w
// RVV: vle32.v
// CHECK-NOT: {{whilelo|cntw|vlenb|vsetvli a}}
// CHECK: ret
void whole(int *restrict a, const int *b) {
  for (int i = 0; i < 64; i++) a[i] += b[i];
}

// What fits one vector is no loop.
// CHECK-LABEL: few:
// CHECK-NOT: .L
// SVE: fmul z
// RVV: vfmul.vv
// CHECK-NOT: .L
// CHECK: ret
void few(const float *a, float *restrict b) {
  for (int i = 0; i < 7; i++) b[i] = a[i] * a[i];
}
