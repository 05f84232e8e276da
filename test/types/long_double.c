// RUN: xdsl-opt %s -f 'c{target=sve}' | filecheck %s --check-prefix=BINARY128
// RUN: xdsl-opt %s -f 'c{target=mve}' | filecheck %s --check-prefix=DOUBLE
// RUN: xdsl-opt %s -f 'c{target=avx2}' -p vd-compile -t vd-asm | filecheck %s --check-prefix=X87

// An operator is a routine of the runtime, unless the type is a double.
// BINARY128: vloop.call @__addtf3(%{{.*}}) : vector<2xi64>
// DOUBLE: vloop.fadd %a, %b : f64

// The x87's stack holds a number only across a return. The file gets the routines that it calls.
// X87-LABEL: sum:
// X87: call __addxf3
// X87: fstpt
// X87: fldt
// X87: ret
// X87-NOT: .globl
// X87: __addxf3:
// X87: fadd %st(1), %st
// X87-NOT: xf3:
long double sum(long double a, long double b) { return a + b; }
