// RUN: xdsl-opt %s -f vd-mlir --split-input-file --verify-diagnostics --parsing-diagnostics | filecheck %s

// The upstream ops that our reader defines refuse a generic form that their syntax could not give.

// CHECK: error: invalid affine.parallel: it takes indices and one region
func.func @f() {
  "affine.parallel"() : () -> ()
  func.return
}

// -----

// CHECK: error: invalid scf.forall: it has one region
func.func @f() {
  "scf.forall"() : () -> ()
  func.return
}

// -----

// CHECK: error: invalid vector.mask: it takes a mask, perhaps a pass-through value, and a region
func.func @f() {
  "vector.mask"() : () -> ()
  func.return
}

// -----

// CHECK: error: invalid vector.fma: it has no regions and no successors
func.func @f(%v: vector<4xf32>) {
  %r = "vector.fma"(%v, %v, %v) ({}) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
  func.return
}

// -----

// CHECK: error: invalid vector.fma: it has the wrong number of operands
func.func @f(%v: vector<4xf32>) {
  %r = "vector.fma"(%v) : (vector<4xf32>) -> vector<4xf32>
  func.return
}

// -----

// CHECK: error: invalid vector.fma: it needs a vector<4xf32>, not a f32
func.func @f(%v: vector<4xf32>, %x: f32) {
  %r = "vector.fma"(%v, %v, %x) : (vector<4xf32>, vector<4xf32>, f32) -> vector<4xf32>
  func.return
}

// -----

// CHECK: error: invalid vector.fma: its results do not agree with its operands
func.func @f(%v: vector<4xf32>) {
  %r = "vector.fma"(%v, %v, %v) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> f32
  func.return
}

// -----

// CHECK: error: invalid func.call_indirect: its first operand must be a function of the type () -> ()
func.func @f(%x: i32) {
  "func.call_indirect"(%x) : (i32) -> ()
  func.return
}

// -----

// CHECK: error: invalid vector.print: it takes one value at most, and gives none
func.func @f(%x: i32) {
  "vector.print"(%x, %x) : (i32, i32) -> ()
  func.return
}
