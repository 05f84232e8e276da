// RUN: vdc compile %s -t avx2 --stop-after legalize | filecheck %s
// RUN: vdc compile %s -t avx2 --trapping-math --vectorize always | filecheck %s --check-prefix=TRAPS

// An inactive lane divides by one, so it raises neither "invalid" nor "division by zero".
// CHECK: gmir.select {{.*}} : v{{[0-9]+}}i{{16|32}}
// CHECK: gmir.fdiv {{.*}} [traps]
// Where "inexact" is observed too, no float divides, even once the division is narrowed.
// TRAPS-NOT: vdivp
// TRAPS: div
// TRAPS-NOT: vdivp
void divide(int n, unsigned short *restrict q, const unsigned short *a, const unsigned short *b) {
  for (int i = 0; i < n; i++) q[i] = b[i] ? a[i] / b[i] : 0;
}
