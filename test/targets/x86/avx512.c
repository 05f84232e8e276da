// RUN: xdsl-opt %s -p 'vd-compile{target=avx512}' -t vd-asm | filecheck %s

// Whole vectors with memory operands, then one masked step and no scalar remainder.
// CHECK-LABEL: add:
// CHECK: .p2align 6,,
// CHECK: vpaddd (%r{{\w+}},%r{{\w+}},4), %zmm
// CHECK: bzhil
// CHECK-NEXT: kmovw %e{{\w+}}, [[K:%k[1-7]]]
// CHECK: vmovdqu32 %zmm{{.*}}{[[K]]}
// CHECK-NOT: addl
// CHECK: vzeroupper
// CHECK-NEXT: ret
void add(int *restrict a, const int *b, const int *c, unsigned long n) {
  for (unsigned long i = 0; i < n; i++) a[i] = b[i] + c[i];
}

// A choice becomes the write mask of the op that makes the chosen value. A constant that is used
// once is an embedded broadcast.
// CHECK-LABEL: merge:
// CHECK: vcmp{{\w+}}ps {{.*}}, [[M:%k[1-7]]]
// CHECK: vmulps vd.constant.{{\d+}}(%rip){1to16}, {{.*}}{[[M]]}
// CHECK-NOT: blend
// CHECK: ret
void merge(float *a) {
  for (int i = 0; i < 16; i++) a[i] = a[i] < 0 ? a[i] * 0.1f : a[i];
}

// A masked scalar op saves the branch. Code without wide vectors needs no vzeroupper.
// CHECK-LABEL: scalar:
// CHECK: vcmpltss {{.*}}, [[S:%k[1-7]]]
// CHECK-NOT: kmov
// CHECK: vaddss {{.*}}{[[S]]}
// CHECK-NOT: vzeroupper
// CHECK: ret
float scalar(float x, float y, float z) { return x < y ? z + x : z; }

// The tail takes every other element with two masked loads too, since a gather is slow.
// CHECK-LABEL: evens:
// CHECK-NOT:   gather
// CHECK:       ret
void evens(unsigned long n, const float *a, float *restrict b) {
  for (unsigned long i = 0; i < n; i++) b[i] = a[2 * i];
}
