// RUN: vdc compile %s -t avx2 | filecheck %s --check-prefixes CHECK,AVX2
// RUN: vdc compile %s -t avx512 | filecheck %s --check-prefixes CHECK,AVX512
#include <math.h>
#include <stddef.h>
#include <stdint.h>
#define EACH for (size_t i = 0; i < n; i++)

// CHECK-LABEL: zip:
// AVX2: vpunpcklwd
// AVX2-NEXT: vpunpckhwd
// AVX512: vpermt2w
void zip(size_t n, const int16_t *a, const int16_t *b, int16_t *restrict c) {
  EACH c[2 * i] = a[i], c[2 * i + 1] = b[i];
}

// The second vector starts one element early, so that nothing past the last lane is read.
// With AVX-512 it would then straddle two cache lines, so a mask ends it instead.
// CHECK-LABEL: gaps:
// AVX2: vmovups 28(
// AVX2-NEXT: vpblendd $170
// AVX2-NEXT: vpermps
// AVX512: vmovdqu32 64({{.*}}{z}
// AVX512-NEXT: vpermt2
void gaps(size_t n, const float *a, float *restrict c) { EACH c[i] = a[2 * i]; }

// CHECK-LABEL: repeats:
// CHECK-NOT: gather
// CHECK: vperm
void repeats(size_t n, const float *a, float *restrict c) { EACH c[i] = a[i / 2]; }

// CHECK-LABEL: sparse:
// AVX2: vpmovmskb
// AVX2: tzcnt
// AVX2: blsr
// AVX512: vmovdqu8 %zmm{{.*}}{%k{{\d}}}
void sparse(size_t n, const uint8_t *a, uint8_t *restrict c) { EACH if (a[i]) c[i] = a[i]; }

// The vector that the next trip needs stays in a register.
// CHECK-LABEL: carried:
// CHECK: {{^}}.L{{\w+}}:
// CHECK-NEXT: vpaddd (%r{{.*}}), %ymm0, %ymm0
// CHECK-NEXT: vmovups %ymm0, 32(
void carried(size_t n, const int32_t *b, int32_t *restrict a) { EACH a[i + 8] = a[i] + b[i]; }

// CHECK-LABEL: count:
// CHECK: popcnt
size_t count(size_t n, const char *text) {
  size_t lines = 0;
  EACH lines += text[i] == '\n';
  return lines;
}

// CHECK-LABEL: larger:
// AVX512: vrangess $5
float larger(float a, float b) { return fmaxf(a, b); }
