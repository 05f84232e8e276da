// RUN: vdc compile %s -t avx2 -o /dev/stdout | filecheck %s

// Lanes that are loaded and stored backwards need not be reversed in between.
// CHECK-LABEL: scale:
// CHECK-NOT:   vperm
// CHECK:       vmulps
// CHECK-NOT:   vperm
// CHECK:       ret
void scale(const float *a, float *restrict b) {
  for (int i = 63; i >= 0; i--) b[i] = a[i] * 3;
}
