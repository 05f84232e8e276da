// RUN: xdsl-opt %s -p 'vd-compile{target=sve features=i8mm,bf16}' -t vd-asm | filecheck %s

// The dot and matrix products of I8MM and BF16.

// CHECK-LABEL: {{^}}mixed:
// CHECK: usdot z0.s, z1.b, z2.b
func.func @mixed(%x: vector<[4]xi32>, %a: vector<[16]xi8>, %b: vector<[16]xi8>) -> i32 {
  %dot = svec.usdot %x, %a, %b : vector<[4]xi32>
  %c0 = vloop.const 0 : i32
  %sum = svec.reduce_add %c0, %dot : i32
  func.return %sum : i32
}

// CHECK-LABEL: {{^}}signed_tile:
// CHECK: smmla z0.s, z1.b, z2.b
func.func @signed_tile(%x: vector<[4]xi32>, %a: vector<[16]xi8>, %b: vector<[16]xi8>) -> vector<[4]xi32> {
  %mma = svec.smma %x, %a, %b rows(2) columns(2) : vector<[4]xi32>
  func.return %mma : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}unsigned_tile:
// CHECK: ummla z0.s, z1.b, z2.b
func.func @unsigned_tile(%x: vector<[4]xi32>, %a: vector<[16]xi8>, %b: vector<[16]xi8>) -> vector<[4]xi32> {
  %mma = svec.umma %x, %a, %b rows(2) columns(2) : vector<[4]xi32>
  func.return %mma : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}mixed_tile:
// CHECK: usmmla z0.s, z1.b, z2.b
func.func @mixed_tile(%x: vector<[4]xi32>, %a: vector<[16]xi8>, %b: vector<[16]xi8>) -> vector<[4]xi32> {
  %mma = svec.usmma %x, %a, %b rows(2) columns(2) : vector<[4]xi32>
  func.return %mma : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}two_registers:
// CHECK-COUNT-2: smmla
func.func @two_registers(%x: vector<[8]xi32>, %a: vector<[32]xi8>, %b: vector<[32]xi8>) -> vector<[8]xi32> {
  %mma = svec.smma %x, %a, %b rows(2) columns(2) : vector<[8]xi32>
  func.return %mma : vector<[8]xi32>
}

// CHECK-LABEL: {{^}}one_fixed_tile:
// CHECK: smmla
func.func @one_fixed_tile(%x: vector<4xi32>, %a: vector<16xi8>, %b: vector<16xi8>) -> vector<4xi32> {
  %mma = svec.smma %x, %a, %b rows(2) columns(2) : vector<4xi32>
  func.return %mma : vector<4xi32>
}

// CHECK-LABEL: {{^}}coarse:
// CHECK: bfdot z0.s, z1.h, z2.h
func.func @coarse(%x: vector<[4]xf32>, %a: vector<[8]xbf16>, %b: vector<[8]xbf16>) -> f32 {
  %dot = svec.fdot %x, %a, %b [reassoc, coarse] : vector<[4]xf32>
  %c0 = vloop.const 0.0 : f32
  %sum = svec.reduce_fadd %c0, %dot [reassoc] : f32
  func.return %sum : f32
}

// CHECK-LABEL: {{^}}coarse_tile:
// CHECK: bfmmla z0.s, z1.h, z2.h
func.func @coarse_tile(%x: vector<[4]xf32>, %a: vector<[8]xbf16>, %b: vector<[8]xbf16>) -> vector<[4]xf32> {
  %dot = svec.fmma %x, %a, %b rows(2) columns(2) [reassoc, coarse] : vector<[4]xf32>
  func.return %dot : vector<[4]xf32>
}

// `bfdot` rounds to odd and flushes denormals, so it needs the flag `coarse`.
// CHECK-LABEL: {{^}}exact:
// CHECK: bfmlalb z0.s, z1.h, z2.h
// CHECK-NEXT: bfmlalt z0.s, z1.h, z2.h
func.func @exact(%x: vector<[4]xf32>, %a: vector<[8]xbf16>, %b: vector<[8]xbf16>) -> f32 {
  %dot = svec.fdot %x, %a, %b [reassoc] : vector<[4]xf32>
  %c0 = vloop.const 0.0 : f32
  %sum = svec.reduce_fadd %c0, %dot [reassoc] : f32
  func.return %sum : f32
}

// CHECK-LABEL: {{^}}fused:
// CHECK: bfmlalb z0.s, z1.h, z2.h
func.func @fused(%z: vector<[4]xf32>, %a: vector<[4]xbf16>, %b: vector<[4]xbf16>) -> vector<[4]xf32> {
  %x = svec.fpext %a : vector<[4]xf32>
  %y = svec.fpext %b : vector<[4]xf32>
  %r = svec.fma %x, %y, %z : vector<[4]xf32>
  func.return %r : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}widen:
// CHECK: lsl z0.s, z0.s, #16
func.func @widen(%x: vector<[4]xbf16>) -> vector<[4]xf32> {
  %r = svec.fpext %x : vector<[4]xf32>
  func.return %r : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}narrow:
// CHECK: bfcvt z0.h
func.func @narrow(%x: vector<[4]xf32>) -> vector<[4]xbf16> {
  %r = svec.fptrunc %x : vector<[4]xbf16>
  func.return %r : vector<[4]xbf16>
}
