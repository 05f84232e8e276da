// RUN: xdsl-opt %s -p 'vd-select-banks{target=sve},vd-select' | filecheck %s --check-prefixes CHECK,SVE
// RUN: xdsl-opt %s -p 'vd-select-banks{target=rvv},vd-select' | filecheck %s --check-prefixes CHECK,RVV

!i8 = !gmir.type<i8>
!i64 = !gmir.type<i64>
!f64 = !gmir.type<f64>

// Integers and floats take their registers independently.
// CHECK-LABEL: @mixed
// SVE-SAME: !a64.reg<v0>, {{.*}} !a64.reg<x0>, {{.*}} !a64.reg<v1>) -> !a64.reg<v0>
// RVV-SAME: !rv.reg<fa0>, {{.*}} !rv.reg<a0>, {{.*}} !rv.reg<fa1>) -> !rv.reg<fa0>
func.func @mixed(%a: !f64, %b: !i64, %c: !f64) -> !f64 {
  gmir.return %c
}

// The ninth float is on the stack, or on RISC-V in a free integer register.
// CHECK-LABEL: @ninth
// SVE: gmir.stack_address incoming 0
// RVV-SAME: !rv.reg<a0>)
func.func @ninth(%a: !f64, %b: !f64, %c: !f64, %d: !f64, %e: !f64, %f: !f64, %g: !f64, %h: !f64, %i: !f64) -> !f64 {
  gmir.return %i
}

// Only RISC-V promises the upper bits of a narrow argument, and only for a type of C.
// CHECK-LABEL: @declared
// SVE: a64.sbfx
// RVV-NOT: rv.srai
func.func @declared(%x: !i8 {llvm.signext}) -> !i64 {
  %r = gmir.sext %x : i64
  gmir.return %r
}

// CHECK-LABEL: @signless
// SVE: a64.sbfx
// RVV: rv.srai
func.func @signless(%x: !i8) -> !i64 {
  %r = gmir.sext %x : i64
  gmir.return %r
}

// Several results go to a C struct, through a hidden first argument.
// CHECK-LABEL: @several
// SVE: a64.str {{.*}}size = b
// SVE: a64.str {{.*}}offset = 8
// RVV: rv.sb {{.*}}offset = 0
// RVV: rv.sd {{.*}}offset = 8
// CHECK-NEXT: gmir.return{{$}}
func.func @several(%x: !i8, %y: !i64) -> (!i8, !i64) {
  gmir.return %x, %y
}
