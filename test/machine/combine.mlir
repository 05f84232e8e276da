// RUN: xdsl-opt %s -p 'vd-combine{target=sve}' | filecheck %s

!i32 = !gmir.type<i32>
!i1 = !gmir.type<i1>

// CHECK-LABEL: @shift
// CHECK: %[[C:.*]] = gmir.const 3 : i32
// CHECK-NEXT: gmir.shl %x, %[[C]]
func.func @shift(%x: !i32) -> !i32 {
  %c = gmir.const 8 : i32
  %r = gmir.mul %x, %c : i32
  gmir.return %r
}

// CHECK-LABEL: @urem
// CHECK: %[[C:.*]] = gmir.const 15 : i32
// CHECK-NEXT: gmir.and %x, %[[C]]
func.func @urem(%x: !i32) -> !i32 {
  %c = gmir.const 16 : i32
  %r = gmir.urem %x, %c : i32
  gmir.return %r
}

// x / 10 is x * 0xCCCCCCCD >> 35.
// CHECK-LABEL: @reciprocal
// CHECK: %[[FACTOR:.*]] = gmir.const -858993459 : i32
// CHECK-NEXT: %[[HIGH:.*]] = gmir.umulh %x, %[[FACTOR]]
// CHECK-NEXT: %[[SHIFT:.*]] = gmir.const 3 : i32
// CHECK-NEXT: gmir.lshr %[[HIGH]], %[[SHIFT]]
func.func @reciprocal(%x: !i32) -> !i32 {
  %c = gmir.const 10 : i32
  %r = gmir.udiv %x, %c : i32
  gmir.return %r
}

// A second branch on one condition is decided by the first.
// CHECK-LABEL: @decided
// CHECK-NEXT: gmir.branch %c,
// CHECK-NOT: gmir.branch
// CHECK-NOT: gmir.return %z
func.func @decided(%c: !i1, %x: !i32, %y: !i32, %z: !i32) -> !i32 {
  gmir.branch %c, ^again, ^no
^again:
  gmir.branch %c, ^yes, ^never
^never:
  gmir.return %z
^yes:
  gmir.return %x
^no:
  gmir.return %y
}
