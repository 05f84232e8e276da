// RUN: xdsl-opt %s --split-input-file --verify-diagnostics | filecheck %s

// The rules that all opcodes share: operands, properties, flags, masks and values.

// CHECK: {{^}}vloop.add: takes 2 inputs and 2 more operands at most
func.func @f(%i: i32) {
  %r = "vloop.add"(%i) : (i32) -> i32
  func.return
}

// -----

// CHECK: {{^}}svec.store: takes 2 inputs and 1 more operands at most
func.func @f(%v: vector<4xi32>, %p: !vloop.ptr<64>, %m: vector<4xi1>) {
  svec.store %v, %p mask %m else %v
  func.return
}

// -----

// CHECK: {{^}}svec.any: takes 1 inputs and 0 more operands at most
func.func @f(%m: vector<4xi1>) {
  %r = svec.any %m mask %m : i1
  func.return
}

// -----

// CHECK: {{^}}vloop.add: has 1 results, no regions and no successors
func.func @f(%i: i32) {
  vloop.add %i, %i
  func.return
}

// -----

// CHECK: {{^}}vloop.store: has 0 results
func.func @f(%i: i32, %p: !vloop.ptr<64>) {
  %r = vloop.store %i, %p : i32
  func.return
}

// -----

// CHECK: {{^}}vloop.undef: has 1 results, no regions
func.func @f() {
  %r = "vloop.undef"() ({}) : () -> i32
  func.return
}

// -----

// CHECK: {{^}}svec.gather: needs the property scale
func.func @f(%p: !vloop.ptr<64>, %v: vector<4xi32>) {
  %r = svec.gather %p, %v : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}vloop.undef: has no property bits
func.func @f() {
  %r = "vloop.undef"() <{bits = #builtin.int<8>}> : () -> i32
  func.return
}

// -----

// CHECK: {{^}}vloop.const: its property value must be a number
func.func @f() {
  %r = "vloop.const"() <{value = "one"}> : () -> i32
  func.return
}

// -----

// CHECK: {{^}}vloop.xor: has no flag nsw
func.func @f(%i: i32) {
  %r = vloop.xor %i, %i [nsw] : i32
  func.return
}

// -----

// CHECK: {{^}}vloop.fneg: does not work on the type f80
func.func @f(%h: f80) {
  %r = vloop.fneg %h : f80
  func.return
}

// -----

// CHECK: {{^}}vloop.abs: does not work on the type !gmir.type<i32>
func.func @f(%gi: !gmir.type<i32>) {
  %r = vloop.abs %gi : i32
  gmir.return
}

// -----

// CHECK: {{^}}gmir.abs: does not work on the type i32
func.func @f(%i: i32) {
  %r = gmir.abs %i : i32
  gmir.return
}

// -----

// A copy works on machine types only when both of its sides have one.
// CHECK: {{^}}gmir.copy: does not work on the type !gmir.slot<0>
func.func @f(%slot: !gmir.slot<0>) {
  %r = gmir.copy %slot : i32
  gmir.return
}

// -----

// CHECK: {{^}}vloop.add: on these types the op is svec.add
func.func @f(%v: vector<4xi32>) {
  %r = vloop.add %v, %v : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.add: on these types the op is vloop.add
func.func @f(%i: i32) {
  %r = svec.add %i, %i : i32
  func.return
}

// -----

// CHECK: {{^}}svec.add: needs a mask with the lanes of its vectors
func.func @f(%v: vector<4xi32>, %n: vector<[4]xi1>) {
  %r = svec.add %v, %v mask %n : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}vloop.load: needs a mask with the lanes of its vectors
func.func @f(%p: !vloop.ptr<64>, %c: i1) {
  %r = vloop.load %p mask %c : i32
  func.return
}

// -----

// CHECK: {{^}}svec.reduce_add: needs a mask with the lanes of its vectors
func.func @f(%i: i32, %v: vector<4xi32>) {
  %r = svec.reduce_add %i, %v mask %v : i32
  func.return
}

// -----

// CHECK: {{^}}svec.add: needs a pass-through value of its result's type
func.func @f(%v: vector<4xi32>, %m: vector<4xi1>, %x: vector<4xf32>) {
  %r = svec.add %v, %v mask %m else %x : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}vloop.const: its value is no signed bit pattern of i8
func.func @f() {
  %r = "vloop.const"() <{value = #builtin.int<255>}> : () -> i8
  func.return
}

// -----

// CHECK: {{^}}vloop.load: bits must be 8, 16 or 32
func.func @f(%p: !vloop.ptr<64>) {
  %r = vloop.load %p bits(32) : f64
  func.return
}

// -----

// CHECK: {{^}}vloop.load: bits must be 8, 16 or 32
func.func @f(%p: !vloop.ptr<64>) {
  %r = vloop.load %p bits(24) : i32
  func.return
}

// -----

// CHECK: {{^}}vloop.store: bits must be 8, 16 or 32, and below the width
func.func @f(%i: i32, %p: !vloop.ptr<64>) {
  vloop.store %i, %p bits(32)
  func.return
}

// -----

// CHECK: {{^}}vloop.alloca: align must be a power of two
func.func @f() {
  %r = vloop.alloca size(4) align(0) : !vloop.ptr<64>
  func.return
}

// -----

// CHECK: {{^}}svec.gather: scale must be a power of two
func.func @f(%p: !vloop.ptr<64>, %v: vector<4xi32>) {
  %r = svec.gather %p, %v scale(12) : vector<4xi32>
  func.return
}

// -----

// CHECK: {{^}}svec.choose_count: lanes must be a power of two
func.func @f(%i: i32) {
  %r = svec.choose_count %i lanes(-4) : i32
  func.return
}

// -----

// CHECK: {{^}}vloop.alloca: size must not be negative
func.func @f() {
  %r = vloop.alloca size(-1) align(1) : !vloop.ptr<64>
  func.return
}

// -----

// CHECK: {{^}}svec.swizzle: its lanes must be whole records of 2, 4 or 8 fields
func.func @f(%v: vector<4xf32>) {
  %r = svec.swizzle %v fields(8) order(0) : vector<4xf32>
  func.return
}

// -----

// CHECK: {{^}}svec.cadd: rotation must be one of 90, 270
func.func @f(%v: vector<4xf32>) {
  %r = svec.cadd %v, %v rotation(180) : vector<4xf32>
  func.return
}

// -----

// CHECK: {{^}}svec.swizzle: order must have a digit below 2 for each field
func.func @f(%v: vector<4xf32>) {
  %r = svec.swizzle %v fields(2) order(20) : vector<4xf32>
  func.return
}

// -----

// CHECK: {{^}}vloop.load: takes no align: a scalar is aligned to its size
func.func @f(%p: !vloop.ptr) {
  %r = vloop.load %p align(1) : i32
  func.return
}

// -----

// CHECK: {{^}}svec.load_first_faulting: takes no pass-through value
func.func @f(%p: !vloop.ptr, %m: vector<4xi1>, %v: vector<4xf32>) {
  %r = svec.load_first_faulting %p mask %m else %v : vector<4xf32>
  func.return
}

// -----

// CHECK: {{^}}svec.loaded_count: needs the result of a load_first_faulting
func.func @f(%v: vector<4xf32>) {
  %r = svec.loaded_count %v : i32
  func.return
}

// -----

// CHECK: {{^}}gmir.copy: v8f32 may not fit nxv4f32
func.func @f(%v: !gmir.type<v8f32>) {
  %r = gmir.copy %v : nxv4f32
  func.return
}

// -----

// CHECK: {{^}}svec.bitcast: takes no mask between a fixed and a scalable vector
func.func @f(%v: vector<4xf32>, %m: vector<[4]xi1>) {
  %r = svec.bitcast %v mask %m : vector<[4]xf32>
  func.return
}
