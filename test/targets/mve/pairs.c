// RUN: vdc compile %s -t mve | filecheck %s

// A pair starts at an even register, so r1 stays free and `c` is on the stack.
// CHECK-LABEL: add:
// CHECK: ldrd {{.*}}[sp, #
// CHECK: adds r0, r2,
// CHECK-NEXT: adc r1, r3,
long long add(int a, long long b, long long c) { return b + c; }

// CHECK-LABEL: multiply_add:
// CHECK: smlal r0, r1, r2, r3
// CHECK-NEXT: bx lr
long long multiply_add(long long sum, int a, int b) { return sum + (long long)a * b; }

// CHECK-LABEL: less:
// CHECK: cmp r0, r2
// CHECK-NEXT: sbcs {{r.}}, r1, r3
// CHECK-NEXT: cset r0, lt
int less(long long a, long long b) { return a < b; }

// The second float fills the gap below the double.
// CHECK-LABEL: back_fill:
// CHECK: vsub.f32 s0, s0, s1
float back_fill(float a, double b, float c) { return a - c; }

// Division needs no library: the helper is a local function.
// CHECK-LABEL: divide:
// CHECK: b vd.udiv64
// CHECK-NOT: .globl
// CHECK: vd.udiv64:
unsigned long long divide(unsigned long long a, unsigned long long b) { return a / b; }
