// RUN: xdsl-opt %s -p 'vd-legalize{target=sve}' | filecheck %s --check-prefixes CHECK,SVE
// RUN: xdsl-opt %s -p 'vd-legalize{target=rvv}' | filecheck %s --check-prefixes CHECK,RVV

!i8 = !gmir.type<i8>
!i64 = !gmir.type<i64>
!p64 = !gmir.type<p64>
!vector = !gmir.type<nxv4i32>

// CHECK-LABEL: @pointers(%p: !gmir.type<i64>,
// CHECK-NEXT: gmir.add %p, %n : i64
func.func @pointers(%p: !p64, %n: !i64) -> !p64 {
  %r = gmir.ptradd %p, %n : p64
  gmir.return %r
}

// A narrow op is done in 32 bits, on operands extended as it reads them.
// CHECK-LABEL: @widened
// CHECK-NEXT: %[[X:.*]] = gmir.sext %x : i32
// CHECK-NEXT: %[[Y:.*]] = gmir.sext %y : i32
// CHECK-NEXT: %[[R:.*]] = gmir.sdiv %[[X]], %[[Y]] : i32
// CHECK-NEXT: gmir.trunc %[[R]] : i8
func.func @widened(%x: !i8, %y: !i8) -> !i8 {
  %r = gmir.sdiv %x, %y : i8
  gmir.return %r
}

// An op is expanded only where the target lacks it.
// CHECK-LABEL: @expanded
// SVE-NEXT: gmir.udiv
// SVE-NEXT: gmir.mul
// SVE-NEXT: gmir.sub
// RVV-NEXT: gmir.urem
func.func @expanded(%x: !i64, %y: !i64) -> !i64 {
  %r = gmir.urem %x, %y : i64
  gmir.return %r
}

// SVE keeps only the inactive lanes of an operand, so any other pass-through needs a select.
// CHECK-LABEL: @passthrough
// SVE-NEXT: %[[SUM:.*]] = gmir.add %x, %x mask %m : nxv4i32
// SVE-NEXT: gmir.select %m, %[[SUM]], %old
// RVV-NEXT: gmir.add %x, %x mask %m else %old
func.func @passthrough(%m: !gmir.type<nxv4i1>, %x: !vector, %old: !vector) -> !vector {
  %r = gmir.add %x, %x mask %m else %old : nxv4i32
  gmir.return %r
}

// RVV narrows by half at a time.
// CHECK-LABEL: @narrowed
// SVE-NEXT: gmir.trunc %x : nxv4i8
// RVV-NEXT: %[[HALF:.*]] = gmir.trunc %x : nxv4i16
// RVV-NEXT: gmir.trunc %[[HALF]] : nxv4i8
func.func @narrowed(%x: !vector) -> !gmir.type<nxv4i8> {
  %r = gmir.trunc %x : nxv4i8
  gmir.return %r
}

// CHECK-LABEL: @strided
// SVE: gmir.step
// SVE: gmir.gather %p,
// RVV-NEXT: gmir.strided_load %p, %stride
func.func @strided(%p: !p64, %stride: !i64) -> !gmir.type<nxv2f64> {
  %r = gmir.strided_load %p, %stride : nxv2f64
  gmir.return %r
}
