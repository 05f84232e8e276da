// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

int other(int);

// With nothing to save, a caller still aligns the stack, and undoes that.
// CHECK-LABEL: aligns:
// CHECK: addq $-8, %rsp
// CHECK-NEXT: .cfi_def_cfa_offset 16
// CHECK: call other@PLT
// CHECK: addq $8, %rsp
// CHECK: ret
int aligns(int x) { return other(x) + 1; }

// CHECK-LABEL: saves:
// CHECK: pushq %rbx
// CHECK-NEXT: .cfi_def_cfa_offset 16
// CHECK-NEXT: .cfi_offset %rbx, -16
// CHECK: popq %rbx
// CHECK-NEXT: .cfi_def_cfa_offset 8
int saves(int x) { return other(x) + x; }

// A frame that grows unwinds from the frame pointer.
// CHECK-LABEL: grows:
// CHECK: movq %rsp, %rbp
// CHECK-NEXT: .cfi_def_cfa_register %rbp
int grows(int n) {
  volatile int room[n];
  room[0] = n;
  return other(room[0]);
}

// An argument on the stack takes one load.
// CHECK-LABEL: seventh:
// CHECK-NEXT: .cfi_startproc
// CHECK-NEXT: endbr64
// CHECK-NEXT: movq 8(%rsp), %rax
long seventh(long a, long b, long c, long d, long e, long f, long g) { return g; }
