// RUN: xdsl-opt %s -p 'vd-compile{target=neon features=i8mm,bf16}' -t vd-asm | filecheck %s

// The dot and matrix products of I8MM and BF16.

// CHECK-LABEL: {{^}}mixed:
// CHECK: usdot v0.4s, v1.16b, v2.16b
func.func @mixed(%x: vector<4xi32>, %a: vector<16xi8>, %b: vector<16xi8>) -> i32 {
  %dot = svec.usdot %x, %a, %b : vector<4xi32>
  %c0 = vloop.const 0 : i32
  %sum = svec.reduce_add %c0, %dot : i32
  func.return %sum : i32
}

// CHECK-LABEL: {{^}}signed_tile:
// CHECK: smmla v0.4s, v1.16b, v2.16b
func.func @signed_tile(%x: vector<4xi32>, %a: vector<16xi8>, %b: vector<16xi8>) -> vector<4xi32> {
  %mma = svec.smma %x, %a, %b rows(2) columns(2) : vector<4xi32>
  func.return %mma : vector<4xi32>
}

// CHECK-LABEL: {{^}}unsigned_tile:
// CHECK: ummla v0.4s, v1.16b, v2.16b
func.func @unsigned_tile(%x: vector<4xi32>, %a: vector<16xi8>, %b: vector<16xi8>) -> vector<4xi32> {
  %mma = svec.umma %x, %a, %b rows(2) columns(2) : vector<4xi32>
  func.return %mma : vector<4xi32>
}

// CHECK-LABEL: {{^}}mixed_tile:
// CHECK: usmmla v0.4s, v1.16b, v2.16b
func.func @mixed_tile(%x: vector<4xi32>, %a: vector<16xi8>, %b: vector<16xi8>) -> vector<4xi32> {
  %mma = svec.usmma %x, %a, %b rows(2) columns(2) : vector<4xi32>
  func.return %mma : vector<4xi32>
}

// CHECK-LABEL: {{^}}coarse:
// CHECK: bfdot v0.4s, v1.8h, v2.8h
func.func @coarse(%x: vector<4xf32>, %a: vector<8xbf16>, %b: vector<8xbf16>) -> f32 {
  %dot = svec.fdot %x, %a, %b [reassoc, coarse] : vector<4xf32>
  %c0 = vloop.const 0.0 : f32
  %sum = svec.reduce_fadd %c0, %dot [reassoc] : f32
  func.return %sum : f32
}

// CHECK-LABEL: {{^}}coarse_tile:
// CHECK: bfmmla v0.4s, v1.8h, v2.8h
func.func @coarse_tile(%x: vector<4xf32>, %a: vector<8xbf16>, %b: vector<8xbf16>) -> vector<4xf32> {
  %dot = svec.fmma %x, %a, %b rows(2) columns(2) [reassoc, coarse] : vector<4xf32>
  func.return %dot : vector<4xf32>
}

// CHECK-LABEL: {{^}}exact:
// CHECK: bfmlalb
// CHECK-NEXT: bfmlalt
func.func @exact(%x: vector<4xf32>, %a: vector<8xbf16>, %b: vector<8xbf16>) -> f32 {
  %dot = svec.fdot %x, %a, %b [reassoc] : vector<4xf32>
  %c0 = vloop.const 0.0 : f32
  %sum = svec.reduce_fadd %c0, %dot [reassoc] : f32
  func.return %sum : f32
}

// CHECK-LABEL: {{^}}narrow:
// CHECK: bfcvtn v0.4h, v0.4s
func.func @narrow(%x: vector<4xf32>) -> vector<4xbf16> {
  %r = svec.fptrunc %x : vector<4xbf16>
  func.return %r : vector<4xbf16>
}
