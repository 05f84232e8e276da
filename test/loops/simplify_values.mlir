// RUN: xdsl-opt %s -p 'vd-simplify{target=sve}' | filecheck %s

!ptr = !vloop.ptr<64>

// Constants fold with the wrapping of their type.
// CHECK-LABEL: @wraps
// CHECK-NEXT: %[[R:.*]] = vloop.const -56 : i8
// CHECK-NEXT: return %[[R]]
func.func @wraps() -> i8 {
  %a = vloop.const 100 : i8
  %r = vloop.add %a, %a : i8
  func.return %r : i8
}

// An unsigned remainder by a power of two is a mask.
// CHECK-LABEL: @urem
// CHECK: %[[M:.*]] = vloop.const 7 : i32
// CHECK-NEXT: vloop.and %x, %[[M]]
func.func @urem(%x: i32) -> i32 {
  %c = vloop.const 8 : i32
  %r = vloop.urem %x, %c : i32
  func.return %r : i32
}

// So is one by a number of lanes, since vscale is a power of two.
// CHECK-LABEL: @urem_by_lanes
// CHECK-NOT: vloop.urem
// CHECK: vloop.and %x,
func.func @urem_by_lanes(%x: i64) -> i64 {
  %vscale = svec.vscale : i64
  %four = vloop.const 4 : i64
  %lanes = vloop.mul %vscale, %four : i64
  %r = vloop.urem %x, %lanes : i64
  func.return %r : i64
}

// A signed one is not: it has the sign of x.
// CHECK-LABEL: @srem
// CHECK: vloop.srem %x,
func.func @srem(%x: i32) -> i32 {
  %c = vloop.const 8 : i32
  %r = vloop.srem %x, %c : i32
  func.return %r : i32
}

// Adding 0.0 turns -0.0 into 0.0, so only adding -0.0 does nothing.
// CHECK-LABEL: @zeros
// CHECK: %[[R:.*]] = vloop.fadd %x,
// CHECK-NEXT: return %[[R]], %x
func.func @zeros(%x: f32) -> (f32, f32) {
  %plus = vloop.const 0.0 : f32
  %minus = vloop.const -0.0 : f32
  %a = vloop.fadd %x, %plus : f32
  %b = vloop.fadd %x, %minus : f32
  func.return %a, %b : f32, f32
}

// Repeated ops merge in either operand order, and keep only the flags that both have.
// CHECK-LABEL: @repeated
// CHECK-NEXT: %[[R:.*]] = vloop.add %x, %y : i32
// CHECK-NEXT: return %[[R]], %[[R]]
func.func @repeated(%x: i32, %y: i32) -> (i32, i32) {
  %a = vloop.add %x, %y [nsw] : i32
  %b = vloop.add %y, %x : i32
  func.return %a, %b : i32, i32
}

// A load gives what was just stored, past a store to another object.
// CHECK-LABEL: @forwarded
// CHECK-NOT: vloop.load
// CHECK: return %x
func.func @forwarded(%p: !ptr {llvm.noalias}, %q: !ptr, %x: i32, %y: i32) -> i32 {
  vloop.store %x, %p
  vloop.store %y, %q
  %r = vloop.load %p : i32
  func.return %r : i32
}

// But not past one that may overlap.
// CHECK-LABEL: @may_overlap
// CHECK: vloop.load %p
func.func @may_overlap(%p: !ptr, %q: !ptr, %x: i32, %y: i32) -> i32 {
  vloop.store %x, %p
  vloop.store %y, %q
  %r = vloop.load %p : i32
  func.return %r : i32
}

// A cheap condition becomes a select.
// CHECK-LABEL: @cheap
// CHECK-NOT: vloop.if
// CHECK: vloop.select %c,
func.func @cheap(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = vloop.if %c : i32 {
    %sum = vloop.add %x, %y : i32
    vloop.yield %sum
  } else {
    vloop.yield %x
  }
  func.return %r : i32
}

// A division stays under its condition, because it may trap.
// CHECK-LABEL: @guarded
// CHECK-NEXT: vloop.if %c
// CHECK-NEXT: vloop.sdiv
func.func @guarded(%c: i1, %x: i32, %y: i32) -> i32 {
  %r = vloop.if %c : i32 {
    %quotient = vloop.sdiv %x, %y : i32
    vloop.yield %quotient
  } else {
    vloop.yield %x
  }
  func.return %r : i32
}
