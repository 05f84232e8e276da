// RUN: xdsl-opt %s -p cse | filecheck %s
// xDSL's cse merges what must give the same value, and nothing else.

// CHECK-LABEL: @loads
// CHECK: return %a, %a, %c, %d, %e
func.func @loads(%p: !vloop.ptr<64>, %x: i32) -> (i32, i32, i32, i32, i32) {
  %a = vloop.load %p : i32
  %b = vloop.load %p : i32
  vloop.store %x, %p
  %c = vloop.load %p : i32
  %d = vloop.load %p [volatile] : i32
  %e = vloop.load %p [volatile] : i32
  func.return %a, %b, %c, %d, %e : i32, i32, i32, i32, i32
}

// CHECK-LABEL: @places
// CHECK: return %a, %b
func.func @places() -> (!vloop.ptr<64>, !vloop.ptr<64>) {
  %a = vloop.alloca size(4) align(4) : !vloop.ptr<64>
  %b = vloop.alloca size(4) align(4) : !vloop.ptr<64>
  func.return %a, %b : !vloop.ptr<64>, !vloop.ptr<64>
}

// The call may set another rounding mode.
// CHECK-LABEL: @rounding
// CHECK: return %a, %b, %c, %c
func.func @rounding(%x: f32) -> (f32, f32, f32, f32) {
  %a = vloop.rint %x [dynamic] : f32
  %c = vloop.floor %x : f32
  vloop.call @set()
  %b = vloop.rint %x [dynamic] : f32
  %d = vloop.floor %x : f32
  func.return %a, %b, %c, %d : f32, f32, f32, f32
}

// These differ only in the type of a result inside.
// CHECK-LABEL: @regions
// CHECK: return %a, %b
func.func @regions(%c: i1, %x: i32) -> (i32, i32) {
  %a = vloop.if %c : i32 {
    %low = vloop.trunc %x : i8
    %wide = vloop.sext %low : i32
    vloop.yield %wide
  } else {
    vloop.yield %x
  }
  %b = vloop.if %c : i32 {
    %low = vloop.trunc %x : i16
    %wide = vloop.sext %low : i32
    vloop.yield %wide
  } else {
    vloop.yield %x
  }
  func.return %a, %b : i32, i32
}
