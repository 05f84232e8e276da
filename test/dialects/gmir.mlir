// RUN: xdsl-opt %s | xdsl-opt | filecheck %s
// RUN: xdsl-opt %s --print-op-generic | xdsl-opt | filecheck %s

// Each piece of gmir's syntax survives printing and parsing, in custom and in generic form.

// Result types go without their `!gmir.type<>`.
func.func @types(%p: !gmir.type<p64(gpr)>, %m: !gmir.type<nxv2i1>) {
  %a = gmir.load %p mask %m : nxv2p64
  %b = gmir.const 1.5 : f32(fpr)
  %c = gmir.splat %b : v4f32(vector)
  %d = gmir.copy %b : f32(gpr)
  %e = gmir.undef : !gmir.slot<3>
  %f = gmir.stack_address incoming 16 : p64
  %g = gmir.call @g(%d) {extensions = [""]} : i8(gpr)
  gmir.cfi "def_cfa_offset 16"
  gmir.return
}
// CHECK: func.func @types(%p: !gmir.type<p64(gpr)>, %m: !gmir.type<nxv2i1>) {
// CHECK-NEXT: %a = gmir.load %p mask %m : nxv2p64
// CHECK-NEXT: %b = gmir.const 1.5 : f32(fpr)
// CHECK-NEXT: %c = gmir.splat %b : v4f32(vector)
// CHECK-NEXT: %d = gmir.copy %b : f32(gpr)
// CHECK-NEXT: %e = gmir.undef : !gmir.slot<3>
// CHECK-NEXT: %f = gmir.stack_address incoming 16 : p64
// CHECK-NEXT: %g = gmir.call @g(%d) {extensions = [""]} : i8(gpr)
// CHECK-NEXT: gmir.cfi "def_cfa_offset 16"
// CHECK-NEXT: gmir.return
// CHECK-NEXT: }

func.func @table(%n: !gmir.type<i64>) {
  gmir.switch %n, ^even, ^odd, ^even
^even:
  gmir.return
^odd:
  gmir.return
}
// CHECK: gmir.switch %n, ^even, ^odd, ^even

func.func @blocks(%n: !gmir.type<i32>, %c: !gmir.type<i1>) -> !gmir.type<i32> {
  gmir.jump ^head(%n)
^head(%i: !gmir.type<i32>):
  gmir.branch %c, ^again, ^leave
^again:
  gmir.jump ^head(%i)
^leave:
  gmir.jump ^end
^end:
  gmir.return %i
}
// CHECK: func.func @blocks(%n: !gmir.type<i32>, %c: !gmir.type<i1>) -> !gmir.type<i32> {
// CHECK-NEXT: gmir.jump ^head(%n)
// CHECK-NEXT: ^head(%i: !gmir.type<i32>):
// CHECK-NEXT: gmir.branch %c, ^again, ^leave
// CHECK-NEXT: ^again:
// CHECK-NEXT: gmir.jump ^head(%i)
// CHECK-NEXT: ^leave:
// CHECK-NEXT: gmir.jump ^end
// CHECK-NEXT: ^end:
// CHECK-NEXT: gmir.return %i
// CHECK-NEXT: }
