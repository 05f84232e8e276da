// RUN: vdc compile %s -t rvv --vectorize never | filecheck %s
// RUN: vdc compile %s -t mve --vectorize never | filecheck %s --check-prefix=MVE
// RUN: vdc compile %s -t rvv --vectorize never --optimize size | filecheck %s --check-prefix=SIZE

// A trip loads for the next one before it stores. The first loads and the last store stand alone.
// CHECK-LABEL: apart:
// CHECK: flw
// CHECK: [[LOOP:.L0_[0-9]+]]:
// CHECK: flw
// CHECK: fsw
// CHECK: bne {{.*}}, [[LOOP]]
// CHECK-NOT: flw
// CHECK: fsw
// CHECK: ret

// The hardware counts the trips after the first.
// MVE-LABEL: apart:
// MVE: vldm
// MVE: sub{{s?}} [[LEFT:r[0-9]+]], {{r[0-9]+}}, #1
// MVE-NEXT: wls lr, [[LEFT]]
// MVE: le lr

// SIZE-LABEL: apart:
// SIZE: fsw
// SIZE-NOT: fsw
// SIZE: ret
void apart(unsigned long n, float *restrict a, const float *b, const float *c) {
  float y = 0;
  for (unsigned long i = 0; i < n; i++) a[i] = y = y * 0.5f + b[i] * c[i];
}

// The store may change what the next trip loads.
// CHECK-LABEL: may_overlap:
// CHECK-NOT: flw
// CHECK: {{.L1_[0-9]+}}:
// CHECK: flw
void may_overlap(unsigned long n, float *a, const float *b, const float *c) {
  float y = 0;
  for (unsigned long i = 0; i < n; i++) a[i] = y = y * 0.5f + b[i] * c[i];
}
