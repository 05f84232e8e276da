// RUN: xdsl-opt %s -p 'vd-select-banks{target=sve}' | filecheck %s --check-prefixes CHECK,SVE
// RUN: xdsl-opt %s -p 'vd-select-banks{target=rvv}' | filecheck %s --check-prefixes CHECK,RVV

!i64 = !gmir.type<i64>
!f32 = !gmir.type<f32>

// CHECK-LABEL: @usual(%p: !gmir.type<i64(gpr)>, %x: !gmir.type<f32(fpr)>)
// CHECK-NEXT: gmir.splat %x : nxv4f32(vector)
// SVE-NEXT: gmir.feq %v, %v : nxv4i1(predicate)
// RVV-NEXT: gmir.feq %v, %v : nxv4i1(vector)
func.func @usual(%p: !i64, %x: !f32) {
  %v = gmir.splat %x : nxv4f32
  %m = gmir.feq %v, %v : nxv4i1
  gmir.store %v, %p mask %m
  gmir.return
}

// An integer goes from a reduction to memory without visiting a general register.
// CHECK-LABEL: @stored
// SVE: %sum = gmir.reduce_add %start, %v : i64(fpr)
// SVE-NEXT: gmir.store %sum, %p
// RVV: %sum = gmir.reduce_add %{{.*}}, %v : i64(vector)
// RVV-NEXT: gmir.store %sum, %p
func.func @stored(%p: !i64, %start: !i64) {
  %v = gmir.load %p : nxv2i64
  %sum = gmir.reduce_add %start, %v : i64
  gmir.store %sum, %p
  gmir.return
}

// On RVV a sum in order stays in a vector register round the loop, and is copied only outside.
// CHECK-LABEL: @carried
// SVE-NOT: gmir.copy
// RVV-NEXT: gmir.copy %start : f32(vector)
// RVV: ^loop(%sum: !gmir.type<f32(vector)>):
// RVV-NOT: gmir.copy
// RVV: ^leave:
// RVV-NEXT: gmir.copy %next : f32(fpr)
func.func @carried(%p: !i64, %start: !f32, %c: !gmir.type<i1>) -> !f32 {
  gmir.jump ^loop(%start)
^loop(%sum: !f32):
  %v = gmir.load %p : nxv4f32
  %next = gmir.reduce_fadd %sum, %v : f32
  gmir.branch %c, ^again, ^leave
^again:
  gmir.jump ^loop(%next)
^leave:
  gmir.return %next
}
