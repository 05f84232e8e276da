// RUN: xdsl-opt %s | filecheck %s --check-prefixes=CHECK,WIDE
// RUN: xdsl-opt %s -f 'c{pointer_bits=32 signed_char=true}' | filecheck %s --check-prefixes=CHECK,NARROW
// RUN: xdsl-opt %s -f 'c{function=helper}' | filecheck %s --check-prefix=ALONE

// Objects keep their linkage, alignment and section. Unused static ones are dropped.
// CHECK:      vloop.global "external" @outside size 4
// CHECK-NEXT: vloop.global "weak" @gain size 2 : i64 align 64 : i64 contents "0102" section ".fast"
// CHECK-NEXT: vloop.global "public" constant @next {{.*}}pointers {{\[\[}}0 : i64, @gain, 2 : i64]]
extern int outside;
static int unused;
__attribute__((weak, aligned(64), section(".fast"))) short gain = 0x201;
short *const next = &gain + 1;

// The data model decides the width of long and the sign of char.
// WIDE:   @model(%a: !vloop.ptr<64> {llvm.noalias}, %c: i8 {llvm.zeroext}, %n: i64) -> (i16 {llvm.signext})
// NARROW: @model(%a: !vloop.ptr<32> {llvm.noalias}, %c: i8 {llvm.signext}, %n: i32) -> (i16 {llvm.signext})
short model(int a[__restrict], char c, long n) { return outside; }

// CHECK: func.func private @helper()
// ALONE-NOT: vloop.global
// ALONE:     func.func @helper()
// ALONE-NOT: func.func
__attribute__((noinline)) static void helper(void) {}

// A call says how its arguments widen, and which are named. A variadic float becomes a double.
// CHECK: @calls(%x: f32) attributes {vd.weak, vd.section = ".text.hot"}
// CHECK:   %[[DOUBLE:\w+]] = vloop.fpext %x
// CHECK:   vloop.call @report(%{{\w+}}, %[[DOUBLE]]) {extensions = ["zeroext", ""], named = 1 : i64}
void report(unsigned char level, ...);
#pragma weak calls
__attribute__((section(".text.hot"))) void calls(float x) {
  helper();
  report(1, x);
}
