// RUN: %script %S/inputs/loose_opt.py %s -p 'vd-compile{target=sve}' --split-input-file --verify-diagnostics | filecheck %s

// Another package's op may stay in a loop only if it is a plain computation with one result.

// CHECK: a LanewiseOp has one result and no regions
func.func @f(%x: i32) {
  "loose.read"(%x) : (i32) -> ()
  func.return
}

// -----

// CHECK: a LanewiseOp does not work on the type tensor<4xi32>
func.func @f(%x: i32) {
  %r = "loose.read"(%x) : (i32) -> tensor<4xi32>
  func.return
}

// -----

// CHECK: in ReadOp.lower: it builds {{.*}}.load, which is no plain computation
func.func @f(%p: !vloop.ptr<64>) -> i32 {
  %r = "loose.read"(%p) : (!vloop.ptr<64>) -> i32
  func.return %r : i32
}
