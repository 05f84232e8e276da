// RUN: xdsl-opt %s -p 'vd-compile{target=sve features=sve2}' -t vd-asm | filecheck %s

// Between widening and narrowing, two registers hold the even and the odd lanes.

// CHECK-LABEL: {{^}}saturating:
// CHECK-DAG: smullb
// CHECK-DAG: smullt
// CHECK-DAG: sqshrnb
// CHECK: sqshrnt
func.func @saturating(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %a = svec.sext %x : vector<[8]xi32>
  %b = svec.sext %y : vector<[8]xi32>
  %c12_i32 = vloop.const 12 : i32
  %all_12 = svec.splat %c12_i32 : vector<[8]xi32>
  %p = svec.mul %a, %b : vector<[8]xi32>
  %w = svec.ashr %p, %all_12 : vector<[8]xi32>
  %r = svec.snarrow_sat %w : vector<[8]xi16>
  func.return %r : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}signed_weights:
// CHECK-DAG: smullt
// CHECK-DAG: smlalt
// CHECK: trn2
func.func @signed_weights(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %a = svec.sext %x : vector<[8]xi32>
  %b = svec.sext %y : vector<[8]xi32>
  %c77_i32 = vloop.const 77 : i32
  %all_77 = svec.splat %c77_i32 : vector<[8]xi32>
  %c29_i32 = vloop.const 29 : i32
  %all_29 = svec.splat %c29_i32 : vector<[8]xi32>
  %c16_i32 = vloop.const 16 : i32
  %all_16 = svec.splat %c16_i32 : vector<[8]xi32>
  %p = svec.mul %a, %all_77 : vector<[8]xi32>
  %q = svec.mul %b, %all_29 : vector<[8]xi32>
  %s = svec.add %p, %q : vector<[8]xi32>
  %w = svec.ashr %s, %all_16 : vector<[8]xi32>
  %r = svec.trunc %w : vector<[8]xi16>
  func.return %r : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}unsigned_weights:
// CHECK-DAG: umullt
// CHECK-DAG: umlalt
// CHECK: trn2
func.func @unsigned_weights(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %a = svec.zext %x : vector<[8]xi32>
  %b = svec.zext %y : vector<[8]xi32>
  %c77_i32 = vloop.const 77 : i32
  %all_77 = svec.splat %c77_i32 : vector<[8]xi32>
  %c29_i32 = vloop.const 29 : i32
  %all_29 = svec.splat %c29_i32 : vector<[8]xi32>
  %c16_i32 = vloop.const 16 : i32
  %all_16 = svec.splat %c16_i32 : vector<[8]xi32>
  %p = svec.mul %a, %all_77 : vector<[8]xi32>
  %q = svec.mul %b, %all_29 : vector<[8]xi32>
  %s = svec.add %p, %q : vector<[8]xi32>
  %w = svec.lshr %s, %all_16 : vector<[8]xi32>
  %r = svec.trunc %w : vector<[8]xi16>
  func.return %r : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}signed_shift:
// CHECK-DAG: asr z{{[0-9]+}}.s, z0.s, #16
// CHECK: shrnt
func.func @signed_shift(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %a = svec.sext %x : vector<[8]xi32>
  %b = svec.sext %y : vector<[8]xi32>
  %c3_i32 = vloop.const 3 : i32
  %all_3 = svec.splat %c3_i32 : vector<[8]xi32>
  %p = svec.mul %a, %a : vector<[8]xi32>
  %q = svec.mul %p, %a : vector<[8]xi32>
  %w = svec.ashr %q, %all_3 : vector<[8]xi32>
  %r = svec.trunc %w : vector<[8]xi16>
  func.return %r : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}unsigned_shift:
// CHECK-DAG: lsr z{{[0-9]+}}.s, z0.s, #16
// CHECK: shrnt
func.func @unsigned_shift(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %a = svec.zext %x : vector<[8]xi32>
  %b = svec.zext %y : vector<[8]xi32>
  %c3_i32 = vloop.const 3 : i32
  %all_3 = svec.splat %c3_i32 : vector<[8]xi32>
  %p = svec.mul %a, %b : vector<[8]xi32>
  %q = svec.mul %p, %a : vector<[8]xi32>
  %w = svec.lshr %q, %all_3 : vector<[8]xi32>
  %r = svec.trunc %w : vector<[8]xi16>
  func.return %r : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}plain_narrowing:
// CHECK: trn1
func.func @plain_narrowing(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %a = svec.zext %x : vector<[8]xi32>
  %b = svec.zext %y : vector<[8]xi32>
  %p = svec.mul %a, %b : vector<[8]xi32>
  %w = svec.umax %p, %a : vector<[8]xi32>
  %r = svec.trunc %w : vector<[8]xi16>
  func.return %r : vector<[8]xi16>
}

// A shuffle sees the order of the lanes.
// CHECK-LABEL: {{^}}order_matters:
// CHECK-NOT: smullt
func.func @order_matters(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %a = svec.sext %x : vector<[8]xi32>
  %b = svec.sext %y : vector<[8]xi32>
  %p = svec.mul %a, %b : vector<[8]xi32>
  %w = svec.reverse %p : vector<[8]xi32>
  %r = svec.trunc %w : vector<[8]xi16>
  func.return %r : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}signed_pairs:
// CHECK: sadalp z0.d, p0/m, z1.s
func.func @signed_pairs(%x: vector<[2]xi64>, %a: vector<[4]xi32>, %b: vector<[4]xi32>) -> i64 {
  %c1_i32 = vloop.const 1 : i32
  %all_1 = svec.splat %c1_i32 : vector<[4]xi32>
  %dot = svec.sdot %x, %a, %all_1 : vector<[2]xi64>
  %c0 = vloop.const 0 : i64
  %sum = svec.reduce_add %c0, %dot : i64
  func.return %sum : i64
}

// CHECK-LABEL: {{^}}unsigned_products:
// CHECK: umlalb
// CHECK-NEXT: umlalt
func.func @unsigned_products(%x: vector<[2]xi64>, %a: vector<[4]xi32>, %b: vector<[4]xi32>) -> i64 {
  %dot = svec.udot %x, %a, %b : vector<[2]xi64>
  %c0 = vloop.const 0 : i64
  %sum = svec.reduce_add %c0, %dot : i64
  func.return %sum : i64
}

// CHECK-LABEL: {{^}}adjacent_signed:
// CHECK: smlalt
func.func @adjacent_signed(%x: vector<[2]xi64>, %a: vector<[4]xi32>, %b: vector<[4]xi32>) -> vector<[2]xi64> {
  %mma = svec.smma %x, %a, %b rows(1) columns(1) : vector<[2]xi64>
  func.return %mma : vector<[2]xi64>
}

// CHECK-LABEL: {{^}}adjacent_unsigned:
// CHECK: umlalt
func.func @adjacent_unsigned(%x: vector<[2]xi64>, %a: vector<[4]xi32>, %b: vector<[4]xi32>) -> vector<[2]xi64> {
  %mma = svec.umma %x, %a, %b rows(1) columns(1) : vector<[2]xi64>
  func.return %mma : vector<[2]xi64>
}

// CHECK-LABEL: {{^}}shifted_sums:
// CHECK: ssra z0.h, z1.h, #3
// CHECK: usra z0.h, z1.h, #3
func.func @shifted_sums(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %c3_i16 = vloop.const 3 : i16
  %all_3 = svec.splat %c3_i16 : vector<[8]xi16>
  %s = svec.ashr %y, %all_3 : vector<[8]xi16>
  %a = svec.add %x, %s : vector<[8]xi16>
  %u = svec.lshr %y, %all_3 : vector<[8]xi16>
  %r = svec.add %a, %u : vector<[8]xi16>
  func.return %r : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}funnel:
// CHECK: lsl
// CHECK-NEXT: sri z0.h, z1.h, #13
func.func @funnel(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %c3_i16 = vloop.const 3 : i16
  %all_3 = svec.splat %c3_i16 : vector<[8]xi16>
  %c13_i16 = vloop.const 13 : i16
  %all_13 = svec.splat %c13_i16 : vector<[8]xi16>
  %up = svec.shl %x, %all_3 : vector<[8]xi16>
  %down = svec.lshr %y, %all_13 : vector<[8]xi16>
  %r = svec.or %up, %down : vector<[8]xi16>
  func.return %r : vector<[8]xi16>
}
