// RUN: vdc compile %s -t sve --remarks -o %t 2>&1 | filecheck %s --check-prefix=PLAN
// RUN: filecheck %s < %t
// RUN: vdc compile %s -t sve --features nodotprod | filecheck %s --check-prefix=OLD
// RUN: vdc compile %s -t sve --cpu neoverse-v2 | filecheck %s --check-prefix=V2
// RUN: vdc compile %s -t sve --stop-after select -o %t.mlir
// RUN: vdc compile %t.mlir -t sve | diff %t -

// A function takes Neon where that is modelled as faster, and saved IR remembers it.

#include <stddef.h>
#include <stdint.h>

// PLAN: this function uses neon
// CHECK-LABEL: {{^}}weighted:
// CHECK: umlal2 v
void weighted(size_t n, const uint8_t (*in)[4], uint8_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = (in[i][0] * 54 + in[i][1] * 183 + in[i][2] * 9 + in[i][3] * 10 + 128) >> 8;
}

// PLAN: this function uses neon
// CHECK-LABEL: {{^}}short_rows:
// CHECK: sdot v
// OLD-NOT: dot v
int short_rows(size_t rows, size_t pitch, const int8_t *a, const int8_t *b) {
  int sum = 0;
  for (size_t r = 0; r < rows; r++)
    for (int c = 0; c < 16; c++) sum += a[r * pitch + c] * b[r * pitch + c];
  return sum;
}

// Inline assembly may rely on SVE's registers.
// PLAN-NOT: uses neon
// CHECK-LABEL: {{^}}with_assembly:
// CHECK: ld3b
void with_assembly(size_t n, const uint8_t (*in)[3], uint8_t *restrict out) {
  __asm__ volatile("pfalse p0.b" ::: "p0");
  for (size_t i = 0; i < n; i++) out[i] = (in[i][0] * 54 + in[i][1] * 183 + in[i][2] * 19) >> 8;
}

// Where SVE is no wider, a search is spared the first-fault register.
// CHECK-LABEL: {{^}}length:
// CHECK: ldff1b
// V2-LABEL: {{^}}length:
// V2: cmeq v
size_t length(const char *text) {
  size_t n = 0;
  while (text[n]) n++;
  return n;
}

// In Neon, two texts that are not aligned alike would be compared by scalar code.
// V2-LABEL: {{^}}common:
// V2: ldff1b
size_t common(const char *one, const char *other) {
  size_t n = 0;
  while (one[n] == other[n]) n++;
  return n;
}
