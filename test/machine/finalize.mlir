// RUN: xdsl-opt %s -p 'vd-finalize{target=rvv}' | filecheck %s

// Empty blocks go, and the branch is turned round so that leaving the loop falls through.
// CHECK-LABEL: @inverted
// CHECK: ^loop:
// CHECK-NEXT: rv.addi
// CHECK-NEXT: rv.b {{.*}} cc = ne, ^loop, ^leave
// CHECK-NEXT: ^leave:
func.func @inverted() attributes {vd.form = "framed"} {
  gmir.jump ^loop
^loop:
  rv.addi d = a0, a = a0, imm = -1
  rv.b a = a0, b = zero, cc = eq, ^leave, ^again
^again:
  gmir.jump ^loop
^leave:
  rv.ret
}

// A loop that tests first is entered at its bottom, so that each trip has one branch.
// CHECK-LABEL: @rotated
// CHECK-NEXT: rv.j ^test
// CHECK-NEXT: ^body:
// CHECK: ^test:
// CHECK-NEXT: rv.b {{.*}} cc = ne, ^body, ^leave
func.func @rotated() attributes {vd.form = "framed"} {
  gmir.jump ^test
^test:
  rv.b a = a0, b = zero, cc = eq, ^leave, ^body
^body:
  rv.ld d = a0, base = a0, offset = 0
  gmir.jump ^test
^leave:
  rv.ret
}
