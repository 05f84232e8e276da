// RUN: xdsl-opt %s -p 'vd-compile{target=neon}' -t vd-asm | filecheck %s

// The instructions that round or saturate. Those that end in 2 narrow into an upper half.

// CHECK-LABEL: {{^}}product:
// CHECK: sqrdmulh
func.func @product(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %v1 = svec.smul_fixed_round %x, %y : vector<4xi32>
  func.return %v1 : vector<4xi32>
}

// CHECK-LABEL: {{^}}half_difference:
// CHECK: shsub
func.func @half_difference(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %v1 = svec.ssub_half %x, %y : vector<4xi32>
  func.return %v1 : vector<4xi32>
}

// CHECK-LABEL: {{^}}saturating_negation:
// CHECK: sqneg
func.func @saturating_negation(%x: vector<8xi16>) -> vector<8xi16> {
  %c = vloop.const 0 : i16
  %zero = svec.splat %c : vector<8xi16>
  %r = svec.ssub_sat %zero, %x : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}saturating_magnitude:
// CHECK: sqabs
func.func @saturating_magnitude(%x: vector<8xi16>) -> vector<8xi16> {
  %c = vloop.const 0 : i16
  %zero = svec.splat %c : vector<8xi16>
  %negated = svec.ssub_sat %zero, %x : vector<8xi16>
  %r = svec.smax %x, %negated : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}ashr_round:
// CHECK: srshr
// CHECK: neg
// CHECK: srshl
func.func @ashr_round(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<4xi32>
  %v2 = svec.ashr_round %v1, %y : vector<4xi32>
  func.return %v2 : vector<4xi32>
}

// CHECK-LABEL: {{^}}lshr_round:
// CHECK: urshr
// CHECK: neg
// CHECK: urshl
func.func @lshr_round(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.lshr_round %x, %k1 : vector<4xi32>
  %v2 = svec.lshr_round %v1, %y : vector<4xi32>
  func.return %v2 : vector<4xi32>
}

// CHECK-LABEL: {{^}}sshl_sat:
// CHECK: sqshl
// CHECK: sqshl
func.func @sshl_sat(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.sshl_sat %x, %k1 : vector<4xi32>
  %v2 = svec.sshl_sat %v1, %y : vector<4xi32>
  func.return %v2 : vector<4xi32>
}

// CHECK-LABEL: {{^}}ushl_sat:
// CHECK: uqshl
// CHECK: uqshl
func.func @ushl_sat(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ushl_sat %x, %k1 : vector<4xi32>
  %v2 = svec.ushl_sat %v1, %y : vector<4xi32>
  func.return %v2 : vector<4xi32>
}

// CHECK-LABEL: {{^}}snarrow_sat_in_two_steps:
// CHECK: sqxtn
// CHECK: sqxtn
func.func @snarrow_sat_in_two_steps(%x: vector<4xi32>) -> vector<4xi8> {
  %v1 = svec.snarrow_sat %x : vector<4xi8>
  func.return %v1 : vector<4xi8>
}

// CHECK-LABEL: {{^}}snarrow_sat_after_ashr:
// CHECK: sqshrn
func.func @snarrow_sat_after_ashr(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr %x, %k1 : vector<4xi32>
  %v2 = svec.snarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}snarrow_sat_after_ashr_round:
// CHECK: sqrshrn
func.func @snarrow_sat_after_ashr_round(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<4xi32>
  %v2 = svec.snarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}sunarrow_sat_in_two_steps:
// CHECK: sqxtn
// CHECK: sqxtun
func.func @sunarrow_sat_in_two_steps(%x: vector<4xi32>) -> vector<4xi8> {
  %v1 = svec.sunarrow_sat %x : vector<4xi8>
  func.return %v1 : vector<4xi8>
}

// CHECK-LABEL: {{^}}sunarrow_sat_after_ashr:
// CHECK: sqshrun
func.func @sunarrow_sat_after_ashr(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr %x, %k1 : vector<4xi32>
  %v2 = svec.sunarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}sunarrow_sat_after_ashr_round:
// CHECK: sqrshrun
func.func @sunarrow_sat_after_ashr_round(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<4xi32>
  %v2 = svec.sunarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}unarrow_sat_in_two_steps:
// CHECK: uqxtn
// CHECK: uqxtn
func.func @unarrow_sat_in_two_steps(%x: vector<4xi32>) -> vector<4xi8> {
  %v1 = svec.unarrow_sat %x : vector<4xi8>
  func.return %v1 : vector<4xi8>
}

// CHECK-LABEL: {{^}}unarrow_sat_after_lshr:
// CHECK: uqshrn
func.func @unarrow_sat_after_lshr(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.lshr %x, %k1 : vector<4xi32>
  %v2 = svec.unarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}unarrow_sat_after_lshr_round:
// CHECK: uqrshrn
func.func @unarrow_sat_after_lshr_round(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.lshr_round %x, %k1 : vector<4xi32>
  %v2 = svec.unarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}truncation_after_ashr_round:
// CHECK: rshrn
func.func @truncation_after_ashr_round(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<4xi32>
  %v2 = svec.trunc %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}truncation_after_lshr_round:
// CHECK: rshrn
func.func @truncation_after_lshr_round(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.lshr_round %x, %k1 : vector<4xi32>
  %v2 = svec.trunc %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}upper_snarrow_sat:
// CHECK: sqxtn2
func.func @upper_snarrow_sat(%x: vector<4xi16>, %y: vector<4xi32>) -> vector<8xi16> {
  %high = svec.snarrow_sat %y : vector<4xi16>
  %r = svec.concat %x, %high : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}upper_snarrow_sat_after_ashr:
// CHECK: sqshrn2
func.func @upper_snarrow_sat_after_ashr(%x: vector<4xi16>, %y: vector<4xi32>) -> vector<8xi16> {
  %c = vloop.const 7 : i32
  %k = svec.splat %c : vector<4xi32>
  %s = svec.ashr %y, %k : vector<4xi32>
  %high = svec.snarrow_sat %s : vector<4xi16>
  %r = svec.concat %x, %high : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}upper_snarrow_sat_after_ashr_round:
// CHECK: sqrshrn2
func.func @upper_snarrow_sat_after_ashr_round(
    %x: vector<4xi16>, %y: vector<4xi32>
) -> vector<8xi16> {
  %c = vloop.const 7 : i32
  %k = svec.splat %c : vector<4xi32>
  %s = svec.ashr_round %y, %k : vector<4xi32>
  %high = svec.snarrow_sat %s : vector<4xi16>
  %r = svec.concat %x, %high : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}upper_sunarrow_sat:
// CHECK: sqxtun2
func.func @upper_sunarrow_sat(%x: vector<4xi16>, %y: vector<4xi32>) -> vector<8xi16> {
  %high = svec.sunarrow_sat %y : vector<4xi16>
  %r = svec.concat %x, %high : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}upper_sunarrow_sat_after_ashr:
// CHECK: sqshrun2
func.func @upper_sunarrow_sat_after_ashr(%x: vector<4xi16>, %y: vector<4xi32>) -> vector<8xi16> {
  %c = vloop.const 7 : i32
  %k = svec.splat %c : vector<4xi32>
  %s = svec.ashr %y, %k : vector<4xi32>
  %high = svec.sunarrow_sat %s : vector<4xi16>
  %r = svec.concat %x, %high : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}upper_sunarrow_sat_after_ashr_round:
// CHECK: sqrshrun2
func.func @upper_sunarrow_sat_after_ashr_round(
    %x: vector<4xi16>, %y: vector<4xi32>
) -> vector<8xi16> {
  %c = vloop.const 7 : i32
  %k = svec.splat %c : vector<4xi32>
  %s = svec.ashr_round %y, %k : vector<4xi32>
  %high = svec.sunarrow_sat %s : vector<4xi16>
  %r = svec.concat %x, %high : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}upper_unarrow_sat:
// CHECK: uqxtn2
func.func @upper_unarrow_sat(%x: vector<4xi16>, %y: vector<4xi32>) -> vector<8xi16> {
  %high = svec.unarrow_sat %y : vector<4xi16>
  %r = svec.concat %x, %high : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}upper_unarrow_sat_after_lshr:
// CHECK: uqshrn2
func.func @upper_unarrow_sat_after_lshr(%x: vector<4xi16>, %y: vector<4xi32>) -> vector<8xi16> {
  %c = vloop.const 7 : i32
  %k = svec.splat %c : vector<4xi32>
  %s = svec.lshr %y, %k : vector<4xi32>
  %high = svec.unarrow_sat %s : vector<4xi16>
  %r = svec.concat %x, %high : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}upper_unarrow_sat_after_lshr_round:
// CHECK: uqrshrn2
func.func @upper_unarrow_sat_after_lshr_round(
    %x: vector<4xi16>, %y: vector<4xi32>
) -> vector<8xi16> {
  %c = vloop.const 7 : i32
  %k = svec.splat %c : vector<4xi32>
  %s = svec.lshr_round %y, %k : vector<4xi32>
  %high = svec.unarrow_sat %s : vector<4xi16>
  %r = svec.concat %x, %high : vector<8xi16>
  func.return %r : vector<8xi16>
}
