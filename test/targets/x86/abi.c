// RUN: vdc compile %s -t avx2 | filecheck %s
// RUN: vdc compile %s -t mve --stop-after import | filecheck %s --check-prefix OTHER

// Other files may use aligned instructions on an array of 16 bytes or more, wherever it is.
// CHECK: .globl in_section
// CHECK-NEXT: .p2align 4
// CHECK: .globl less_aligned
// CHECK-NEXT: .p2align 4
// CHECK: .globl tentative
// CHECK-NEXT: .p2align 4
// CHECK: .globl small
// CHECK-NEXT: .p2align 2
// OTHER: @in_section size 16{{.*}} align 4
__attribute__((section(".fast"))) float in_section[4] = {1};
_Alignas(8) char less_aligned[16];
short tentative[2][4];
int small[3];

// The callee may be variadic, so %al counts the floats. On Arm they stay in float registers.
// CHECK-LABEL: pass:
// CHECK: movl $1, %eax
// CHECK: unknown@PLT
// OTHER-NOT: named
double unknown();
double pass(double x) { return unknown(7, x); }

// CHECK-LABEL: pass_nothing:
// CHECK: xorl %eax, %eax
// CHECK: unknown@PLT
double pass_nothing(void) { return unknown(); }
