// RUN: vdc compile %s -t avx2 | filecheck %s

// In Horner's scheme each step overwrites the running value, and leaves the coefficient alone.
// CHECK-LABEL: horner:
// CHECK: vfmadd213ps
// CHECK-NEXT: vfmadd213ps
// CHECK-NEXT: vfmadd213ps
void horner(unsigned long n, const float *restrict x, float *restrict y) {
  for (unsigned long i = 0; i < n; i++) {
    float p = __builtin_fmaf(x[i], 2, 3);
    p = __builtin_fmaf(p, x[i], 4), p = __builtin_fmaf(p, x[i], 5);
    y[i] = __builtin_fmaf(p, x[i], 6);
  }
}

// The scalar rest starts at the same index whether or not a vector ran, so nothing jumps to it.
// CHECK-LABEL: rest:
// CHECK-NOT: jmp
// CHECK: ret
void rest(unsigned long n, unsigned char *restrict a, const unsigned char *b) {
  for (unsigned long i = 0; i < n; i++) a[i] = (3 * a[i] + b[i] + 2) >> 2;
}
