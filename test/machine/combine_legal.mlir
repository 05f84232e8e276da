// RUN: xdsl-opt %s -p 'vd-combine{target=sve legal=true}' | filecheck %s --check-prefixes CHECK,SVE
// RUN: xdsl-opt %s -p 'vd-combine{target=rvv legal=true}' | filecheck %s --check-prefixes CHECK,RVV

!f32 = !gmir.type<f32>
!i64 = !gmir.type<i64>
!vector = !gmir.type<nxv4i32>
!mask = !gmir.type<nxv4i1>

// CHECK-LABEL: @contracted
// CHECK-NEXT: gmir.fma %x, %y, %z
func.func @contracted(%x: !f32, %y: !f32, %z: !f32) -> !f32 {
  %product = gmir.fmul %x, %y [contract] : f32
  %r = gmir.fadd %z, %product [contract] : f32
  gmir.return %r
}

// Fusing changes the rounding, so both ops must allow it.
// CHECK-LABEL: @exact
// CHECK-NEXT: gmir.fmul
// CHECK-NEXT: gmir.fadd
func.func @exact(%x: !f32, %y: !f32, %z: !f32) -> !f32 {
  %product = gmir.fmul %x, %y : f32
  %r = gmir.fadd %z, %product [contract] : f32
  gmir.return %r
}

// An extension joins its load only where the target has such a load, and not past a store.
// CHECK-LABEL: @extending_load
// SVE-NEXT: gmir.load %p bits(8) [signed] : nxv4i32
// SVE-NEXT: gmir.store %other, %p
// RVV-NEXT: gmir.load %p : nxv4i8
// RVV: gmir.sext
func.func @extending_load(%p: !i64, %other: !vector) -> !vector {
  %narrow = gmir.load %p : nxv4i8
  gmir.store %other, %p
  %r = gmir.sext %narrow : nxv4i32
  gmir.return %r
}

// CHECK-LABEL: @truncating_store
// SVE-NEXT: gmir.store %x, %p bits(16)
// RVV-NEXT: gmir.trunc
func.func @truncating_store(%p: !i64, %x: !vector) {
  %narrow = gmir.trunc %x : nxv4i16
  gmir.store %narrow, %p
  gmir.return
}

// A select becomes the mask of the op that it chooses.
// CHECK-LABEL: @merged
// CHECK-NEXT: %[[R:.*]] = gmir.add %x, %y mask %m else %x
// CHECK-NEXT: gmir.return %[[R]]
func.func @merged(%m: !mask, %x: !vector, %y: !vector) -> !vector {
  %sum = gmir.add %x, %y : nxv4i32
  %r = gmir.select %m, %sum, %x : nxv4i32
  gmir.return %r
}
