// RUN: xdsl-opt %s -f 'c{target=rvv}' | filecheck %s

// A product of two words is the low and the high multiplication, and no call.
// CHECK-LABEL: @unsigned_product
// CHECK-NOT: call
// CHECK: vloop.mul %a, %b : i64
// CHECK-NEXT: vloop.umulh %a, %b : i64
// CHECK-NEXT: func.return
unsigned __int128 unsigned_product(unsigned long a, unsigned long b) { return (unsigned __int128)a * b; }

// CHECK-LABEL: @signed_product
// CHECK-NOT: umulh
// CHECK: vloop.smulh %a, %b : i64
__int128 signed_product(long a, long b) { return (__int128)a * b; }

// The runtime library divides.
// CHECK-LABEL: @quotient
// CHECK: vloop.call @__divti3
__int128 quotient(__int128 a, __int128 b) { return a / b; }
