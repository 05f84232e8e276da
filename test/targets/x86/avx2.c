// RUN: xdsl-opt %s -p 'vd-compile{target=avx2 vectorize=always}' -t vd-asm | filecheck %s

// A conditional store writes only its own lanes: it is never a load, a blend and a store.
// CHECK-LABEL: guarded:
// CHECK-NOT: blend
// CHECK: vcmp{{\w+}}ps {{.*}}, [[M:%ymm\d+]]
// CHECK-NOT: blend
// CHECK: vmaskmovps %ymm{{\d+}}, [[M]], (
// CHECK-NOT: blend
// CHECK: ret
void guarded(float *restrict out, const float *in) {
  for (int i = 0; i < 8; i++) if (in[i] > 0) out[i] = in[i];
}

// Bytes have no masked access. Nothing reads what this writes, so the last vector may overlap.
// CHECK-LABEL: invert:
// CHECK: vmovups %ymm{{\d+}}, -32(%rdi,%rdx)
// CHECK: .size invert
void invert(unsigned char *restrict out, const unsigned char *in, unsigned long n) {
  for (unsigned long i = 0; i < n; i++) out[i] = ~in[i];
}

// In place, no iteration may run twice: the rest takes a narrower vector, then scalar code.
// CHECK-LABEL: in_place:
// CHECK: vmovups %ymm
// CHECK-NOT: -32(
// CHECK: vmovups %xmm
// CHECK: movb
void in_place(unsigned char *a, unsigned long n) {
  for (unsigned long i = 0; i < n; i++) a[i] += 3;
}

// A callee may use legacy SSE, so the upper halves are cleared first.
// CHECK-LABEL: before_call:
// CHECK: %ymm
// CHECK: vzeroupper
// CHECK-NEXT: jmp other@PLT
void other(void);
void before_call(int *a) {
  for (int i = 0; i < 64; i++) a[i] += 3;
  other();
}
