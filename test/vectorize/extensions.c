// RUN: vdc compile %s -t avx512 --cpu znver4 -DX86 | filecheck %s --check-prefix X86
// RUN: vdc compile %s -t avx512 --tune znver4 -DX86 | filecheck %s --check-prefix PLAIN
// RUN: vdc compile %s -t sve --features i8mm,bf16 --fast-math | filecheck %s --check-prefix SVE
// RUN: vdc compile %s -t rvv --features zvbb,zvfbfwma --fp-contract --reassociate | filecheck %s --check-prefix RVV

// Plain loops take the instructions of the extensions that they are given, and of no other.
// PLAIN-NOT: {{vpdpbusd|vpermb}}

// X86: vpdpbusd
// SVE: usdot
int mixed(const unsigned char *a, const signed char *b, long n) {
  int sum = 0;
  for (long i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

#ifdef X86
// X86: vpermb
void look_up(char *restrict to, const unsigned char *from, long n) {
  static const char digits[64] = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ+/";
  for (long i = 0; i < n; i++) to[i] = digits[from[i] & 63];
}
#else
// SVE: bfdot
// RVV: vfwmaccbf16.vv
float halves(const __bf16 *a, const __bf16 *b, long n) {
  float sum = 0;
  for (long i = 0; i < n; i++) sum += (float)a[i] * (float)b[i];
  return sum;
}

// RVV: vandn.vv
void clear(int *restrict a, const int *b, long n) {
  for (long i = 0; i < n; i++) a[i] &= ~b[i];
}
#endif
