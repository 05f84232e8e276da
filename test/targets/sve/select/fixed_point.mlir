// RUN: xdsl-opt %s -p 'vd-compile{target=sve features=sve2}' -t vd-asm | filecheck %s

// SVE2's rounding and saturating instructions.

// CHECK-LABEL: {{^}}product:
// CHECK: sqrdmulh
func.func @product(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %v1 = svec.smul_fixed_round %x, %y : vector<[4]xi32>
  func.return %v1 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}half_difference:
// CHECK: shsub
func.func @half_difference(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %v1 = svec.ssub_half %x, %y : vector<[4]xi32>
  func.return %v1 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}ashr_round:
// CHECK: srshr
// CHECK: subr
// CHECK: srshl
func.func @ashr_round(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<[4]xi32>
  %v2 = svec.ashr_round %v1, %y : vector<[4]xi32>
  func.return %v2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}lshr_round:
// CHECK: urshr
// CHECK: subr
// CHECK: urshl
func.func @lshr_round(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.lshr_round %x, %k1 : vector<[4]xi32>
  %v2 = svec.lshr_round %v1, %y : vector<[4]xi32>
  func.return %v2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}sshl_sat:
// CHECK: sqshl
// CHECK: sqshl
func.func @sshl_sat(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.sshl_sat %x, %k1 : vector<[4]xi32>
  %v2 = svec.sshl_sat %v1, %y : vector<[4]xi32>
  func.return %v2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}ushl_sat:
// CHECK: uqshl
// CHECK: uqshl
func.func @ushl_sat(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ushl_sat %x, %k1 : vector<[4]xi32>
  %v2 = svec.ushl_sat %v1, %y : vector<[4]xi32>
  func.return %v2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}snarrow_sat_in_two_steps:
// CHECK: sqxtnb
// CHECK: sqxtnb
func.func @snarrow_sat_in_two_steps(%x: vector<[4]xi32>) -> vector<[4]xi8> {
  %v1 = svec.snarrow_sat %x : vector<[4]xi8>
  func.return %v1 : vector<[4]xi8>
}

// CHECK-LABEL: {{^}}snarrow_sat_after_ashr:
// CHECK: sqshrnb
func.func @snarrow_sat_after_ashr(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ashr %x, %k1 : vector<[4]xi32>
  %v2 = svec.snarrow_sat %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}snarrow_sat_after_ashr_round:
// CHECK: sqrshrnb
func.func @snarrow_sat_after_ashr_round(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<[4]xi32>
  %v2 = svec.snarrow_sat %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}sunarrow_sat_in_two_steps:
// CHECK: sqxtnb
// CHECK: sqxtunb
func.func @sunarrow_sat_in_two_steps(%x: vector<[4]xi32>) -> vector<[4]xi8> {
  %v1 = svec.sunarrow_sat %x : vector<[4]xi8>
  func.return %v1 : vector<[4]xi8>
}

// CHECK-LABEL: {{^}}sunarrow_sat_after_ashr:
// CHECK: sqshrunb
func.func @sunarrow_sat_after_ashr(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ashr %x, %k1 : vector<[4]xi32>
  %v2 = svec.sunarrow_sat %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}sunarrow_sat_after_ashr_round:
// CHECK: sqrshrunb
func.func @sunarrow_sat_after_ashr_round(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<[4]xi32>
  %v2 = svec.sunarrow_sat %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}unarrow_sat_in_two_steps:
// CHECK: uqxtnb
// CHECK: uqxtnb
func.func @unarrow_sat_in_two_steps(%x: vector<[4]xi32>) -> vector<[4]xi8> {
  %v1 = svec.unarrow_sat %x : vector<[4]xi8>
  func.return %v1 : vector<[4]xi8>
}

// CHECK-LABEL: {{^}}unarrow_sat_after_lshr:
// CHECK: uqshrnb
func.func @unarrow_sat_after_lshr(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.lshr %x, %k1 : vector<[4]xi32>
  %v2 = svec.unarrow_sat %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}unarrow_sat_after_lshr_round:
// CHECK: uqrshrnb
func.func @unarrow_sat_after_lshr_round(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.lshr_round %x, %k1 : vector<[4]xi32>
  %v2 = svec.unarrow_sat %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}truncation_after_ashr_round:
// CHECK: rshrnb
func.func @truncation_after_ashr_round(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<[4]xi32>
  %v2 = svec.trunc %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}truncation_after_lshr_round:
// CHECK: rshrnb
func.func @truncation_after_lshr_round(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.lshr_round %x, %k1 : vector<[4]xi32>
  %v2 = svec.trunc %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}
