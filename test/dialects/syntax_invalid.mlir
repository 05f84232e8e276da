// RUN: xdsl-opt %s --split-input-file --parsing-diagnostics | filecheck %s

// Custom syntax that is wrong gets an error at its place.

// CHECK: {{^ +}}vloop.add takes 2 inputs
func.func @f(%i: i32) {
  %r = vloop.add %i : i32
  func.return
}

// -----

// CHECK: {{^ +}}%later is not defined above this use
func.func @f(%i: i32) {
  %r = vloop.add %i, %later : i32
  func.return
}

// -----

// CHECK: {{^ +}}expected a value
func.func @f(%v: vector<4xi32>) {
  %r = svec.add %v, %v mask : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^ +}}256 does not fit i8
func.func @f() {
  %r = vloop.const 256 : i8
  func.return
}

// -----

// CHECK: {{^ +}}1.5 does not fit i32
func.func @f() {
  %r = vloop.const 1.5 : i32
  func.return
}

// -----

// CHECK: {{^ +}}expected the constant's type
func.func @f() {
  %r = vloop.const 1
  func.return
}

// -----

// CHECK: {{^ +}}a pointer has 32 or 64 bits
func.func @f() {
  %r = vloop.undef : !vloop.ptr<16>
  func.return
}

// -----

// CHECK: {{^ +}}'v4i24' is no low-level type
func.func @f() {
  %r = gmir.undef : v4i24
  gmir.return
}

// -----

// CHECK: {{^ +}}expected a type
func.func @f() {
  %r = gmir.undef : !gmir.type<>
  gmir.return
}

// -----

// CHECK: {{^ +}}expected names for the index, the count and the active lanes
func.func @f(%i: i32) {
  vloop.vector %k = %i until %i lanes 4 {}
  func.return
}
