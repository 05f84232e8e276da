// RUN: xdsl-opt %s --split-input-file --verify-diagnostics | filecheck %s

// CHECK: svec.concat: nxv4f32 is not half of v8f32
func.func @f(%a: vector<[4]xf32>) {
  %r = svec.concat %a, %a : vector<8xf32>
  func.return
}

// -----

// CHECK: svec.split_high: v2i8 is not half of v5i8
func.func @f(%a: vector<5xi8>) {
  %r = svec.split_high %a : vector<2xi8>
  func.return
}

// -----

// CHECK: svec.zip_low: mixes the types v4i8, nxv4i8, v4i8
func.func @f(%a: vector<4xi8>, %b: vector<[4]xi8>) {
  %r = svec.zip_low %a, %b : vector<4xi8>
  func.return
}

// -----

// CHECK: svec.splice: works on integers, not on f32
func.func @f(%a: vector<4xi8>, %k: f32) {
  %r = svec.splice %a, %a, %k : vector<4xi8>
  func.return
}

// -----

// CHECK: svec.insert: v4i8 holds no i32
func.func @f(%a: vector<4xi8>, %k: i32) {
  %r = svec.insert %a, %k, %k : vector<4xi8>
  func.return
}

// -----

// CHECK: svec.extract_vector: nxv4i8 holds no i16
func.func @f(%a: vector<[4]xi8>, %k: i32) {
  %r = svec.extract_vector %a, %k : vector<2xi16>
  func.return
}

// -----

// CHECK: svec.bitcast: takes no mask between a fixed and a scalable vector
func.func @f(%a: vector<4xi32>, %m: vector<[4]xi1>) {
  %r = svec.bitcast %a mask %m : vector<[4]xi32>
  func.return
}

// -----

// CHECK: vloop.load: takes no align
func.func @f(%p: !vloop.ptr) {
  %r = vloop.load %p align(1) : i32
  func.return
}

// -----

// CHECK: gmir.copy: v8i32 may not fit nxv4i32
func.func @f(%a: !gmir.type<v8i32>) {
  %r = gmir.copy %a : nxv4i32
  gmir.return
}

// -----

// CHECK: gmir.copy: nxv4i32 may not fit v8i32
func.func @f(%a: !gmir.type<nxv4i32>) {
  %r = gmir.copy %a : v8i32
  gmir.return
}

// -----

// A fixed vector may go where it fits at the shortest length, or at the one known length.
// CHECK: func.func @fits
// CHECK: gmir.copy %a : nxv4i32
// CHECK: gmir.copy %b : nxv4i32
// CHECK: gmir.copy %s : v8i32
builtin.module attributes {vd.vscale = 2} {
  func.func @fits(%a: !gmir.type<v3i32>, %b: !gmir.type<v8i32>) {
    %r = gmir.copy %a : nxv4i32
    %s = gmir.copy %b : nxv4i32
    %t = gmir.copy %s : v8i32
    gmir.return
  }
}
