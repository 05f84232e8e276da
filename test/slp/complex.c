// RUN: vdc compile %s -t sve --fast-math | filecheck %s --check-prefix=SVE
// RUN: vdc compile %s -t mve --fast-math --optimize size | filecheck %s --check-prefix=MVE
// RUN: vdc compile %s -t avx2 --fast-math -D ONLY_PRODUCT | filecheck %s --check-prefix=AVX2
// RUN: vdc compile %s -t mve --optimize size -D ONLY_PRODUCT | filecheck %s --check-prefix=STRICT
// RUN: vdc compile %s -t avx2 -D ONLY_PRODUCT | filecheck %s --check-prefix=ADDSUB
#include <complex.h>
#include <stddef.h>

typedef float _Complex number;

// Without contraction each product is rounded.
// AVX2-LABEL: multiply:
// AVX2: vfmaddsub
// STRICT-COUNT-2: vcmul.f32
// STRICT-NEXT: vadd.f32
// ADDSUB-NOT: vfm
// ADDSUB: vaddsubps
// ADDSUB-NOT: vfm
void multiply(size_t n, const float *a, const float *b, float *restrict c) {
  for (size_t i = 0; i < 2 * n; i += 2) {
    c[i] = a[i] * b[i] - a[i + 1] * b[i + 1];
    c[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
  }
}

#ifndef ONLY_PRODUCT
// SVE-LABEL: subtract_rotated:
// SVE: fcadd {{.*}}, #270
// MVE-LABEL: subtract_rotated:
// MVE: vcadd.f32 {{.*}}, #270
void subtract_rotated(size_t n, const float *a, const float *b, float *restrict c) {
  for (size_t i = 0; i < n; i++) {
    c[2 * i] = b[2 * i + 1] + a[2 * i];
    c[2 * i + 1] = a[2 * i + 1] - b[2 * i];
  }
}

// The conjugate is the first factor of the instruction, wherever it stands in the source.
// MVE-LABEL: by_conjugate:
// MVE-DAG: vldrw.u32 [[A:q.]], [r1]
// MVE-DAG: vldrw.u32 [[B:q.]], [r2]
// MVE: vcmul.f32 [[C:q.]], [[B]], [[A]], #270
// MVE: vcmla.f32 [[C]], [[B]], [[A]], #0
void by_conjugate(size_t n, const number *a, const number *b, number *restrict c) {
  for (size_t i = 0; i < n; i++) c[i] = a[i] * conjf(b[i]);
}

// Each half of the product has its own accumulator.
// SVE-LABEL: conjugate_dot:
// SVE-DAG: fcmla {{.*}}, #270
// SVE-DAG: fcmla {{.*}}, #0
// MVE-LABEL: conjugate_dot:
// MVE-DAG: vcmla{{.*}}, #270
// MVE-DAG: vcmla{{.*}}, #0
void conjugate_dot(size_t n, const number *a, const number *b, number *restrict result) {
  number sum = 0;
  for (size_t i = 0; i < n; i++) sum += conjf(a[i]) * b[i];
  *result = sum;
}
#endif
