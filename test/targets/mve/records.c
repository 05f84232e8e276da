// RUN: vdc compile %s -t mve -o - | filecheck %s

// No stage of vld2 can be predicated, so the tail gathers.
// CHECK-LABEL: power:
// CHECK:       vld20.32 {[[RE:q[0-7]]], [[IM:q[0-7]]]}, [[[AT:r[0-9]+]]]
// CHECK-NEXT:  vld21.32 {[[RE]], [[IM]]}, [[[AT]]]
// CHECK:       dlstp.32
// CHECK:       vldrw.u32 {{q[0-7]}}, [{{r[0-9]+}}, {{q[0-7]}}]
void power(unsigned n, float *restrict out, float *z) {
  for (unsigned i = 0; i < n; i++) out[i] = z[2 * i] * z[2 * i] + z[2 * i + 1] * z[2 * i + 1];
}

// CHECK-LABEL: keep:
// CHECK:       itt gt
// CHECK-NEXT:  strgt
// CHECK-NEXT:  addgt
// CHECK-NEXT:  le lr
unsigned keep(unsigned n, int *restrict out, int *in) {
  unsigned kept = 0;
  for (unsigned i = 0; i < n; i++)
    if (in[i] > 0) out[kept++] = in[i];
  return kept;
}
