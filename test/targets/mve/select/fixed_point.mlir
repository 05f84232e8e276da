// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// MVE's rounding and saturating instructions.

// CHECK-LABEL: {{^}}products:
// CHECK: vqrdmulh.s32
// CHECK: vqrdmulh.s32
// CHECK: vrmulh.s32
func.func @products(%x: vector<4xi32>, %y: vector<4xi32>, %s: i32) -> vector<4xi32> {
  %v1 = svec.smul_fixed_round %x, %y : vector<4xi32>
  %splat = svec.splat %s : vector<4xi32>
  %v2 = svec.smul_fixed_round %v1, %splat : vector<4xi32>
  %v3 = svec.smulh_round %v2, %y : vector<4xi32>
  func.return %v3 : vector<4xi32>
}

// CHECK-LABEL: {{^}}product_that_wraps:
// CHECK: vqrdmulh.s32
// CHECK: vmax.s32
// CHECK: vcmp.i32
// CHECK: vpsel
func.func @product_that_wraps(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %v1 = svec.smul_fixed_round_wrap %x, %y : vector<4xi32>
  func.return %v1 : vector<4xi32>
}

// CHECK-LABEL: {{^}}half_difference:
// CHECK: vhsub.s16
// CHECK: vhsub.s16
func.func @half_difference(%x: vector<8xi16>, %y: vector<8xi16>, %s: i16) -> vector<8xi16> {
  %v1 = svec.ssub_half %x, %y : vector<8xi16>
  %splat = svec.splat %s : vector<8xi16>
  %v2 = svec.ssub_half %v1, %splat : vector<8xi16>
  func.return %v2 : vector<8xi16>
}

// CHECK-LABEL: {{^}}elements_in_wider_containers:
// CHECK: vqadd.s16
// CHECK: vqrdmulh.s16
func.func @elements_in_wider_containers(%x: vector<4xi16>, %y: vector<4xi16>) -> vector<4xi16> {
  %v1 = svec.sadd_sat %x, %y : vector<4xi16>
  %v2 = svec.smul_fixed_round %v1, %y : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}saturating_magnitude:
// CHECK: vqabs.s16
func.func @saturating_magnitude(%x: vector<8xi16>) -> vector<8xi16> {
  %c = vloop.const 0 : i16
  %zero = svec.splat %c : vector<8xi16>
  %negated = svec.ssub_sat %zero, %x : vector<8xi16>
  %r = svec.smax %x, %negated : vector<8xi16>
  func.return %r : vector<8xi16>
}

// CHECK-LABEL: {{^}}product_of_sext:
// CHECK: vmullb.s16
func.func @product_of_sext(%u: vector<4xi32>, %v: vector<4xi32>) -> vector<4xi32> {
  %x = svec.trunc %u : vector<4xi16>
  %y = svec.trunc %v : vector<4xi16>
  %a = svec.sext %x : vector<4xi32>
  %b = svec.sext %y : vector<4xi32>
  %r = svec.mul %a, %b : vector<4xi32>
  func.return %r : vector<4xi32>
}

// CHECK-LABEL: {{^}}product_of_zext:
// CHECK: vmullb.u16
func.func @product_of_zext(%u: vector<4xi32>, %v: vector<4xi32>) -> vector<4xi32> {
  %x = svec.trunc %u : vector<4xi16>
  %y = svec.trunc %v : vector<4xi16>
  %a = svec.zext %x : vector<4xi32>
  %b = svec.zext %y : vector<4xi32>
  %r = svec.mul %a, %b : vector<4xi32>
  func.return %r : vector<4xi32>
}

// CHECK-LABEL: {{^}}ashr_round:
// CHECK: vrshr.s32
// CHECK: vrshl.s32
// CHECK: vneg.s32
// CHECK: vrshl.s32
func.func @ashr_round(%x: vector<4xi32>, %s: i32, %y: vector<4xi32>) -> vector<4xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<4xi32>
  %splat = svec.splat %s : vector<4xi32>
  %v2 = svec.ashr_round %v1, %splat : vector<4xi32>
  %v3 = svec.ashr_round %v2, %y : vector<4xi32>
  func.return %v3 : vector<4xi32>
}

// CHECK-LABEL: {{^}}lshr_round:
// CHECK: vrshr.u32
// CHECK: vrshl.u32
// CHECK: vneg.s32
// CHECK: vrshl.u32
func.func @lshr_round(%x: vector<4xi32>, %s: i32, %y: vector<4xi32>) -> vector<4xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.lshr_round %x, %k1 : vector<4xi32>
  %splat = svec.splat %s : vector<4xi32>
  %v2 = svec.lshr_round %v1, %splat : vector<4xi32>
  %v3 = svec.lshr_round %v2, %y : vector<4xi32>
  func.return %v3 : vector<4xi32>
}

// CHECK-LABEL: {{^}}sshl_sat:
// CHECK: vqshl.s32
// CHECK: vqshl.s32
// CHECK: vqshl.s32
func.func @sshl_sat(%x: vector<4xi32>, %s: i32, %y: vector<4xi32>) -> vector<4xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.sshl_sat %x, %k1 : vector<4xi32>
  %splat = svec.splat %s : vector<4xi32>
  %v2 = svec.sshl_sat %v1, %splat : vector<4xi32>
  %v3 = svec.sshl_sat %v2, %y : vector<4xi32>
  func.return %v3 : vector<4xi32>
}

// CHECK-LABEL: {{^}}ushl_sat:
// CHECK: vqshl.u32
// CHECK: vqshl.u32
// CHECK: vqshl.u32
func.func @ushl_sat(%x: vector<4xi32>, %s: i32, %y: vector<4xi32>) -> vector<4xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ushl_sat %x, %k1 : vector<4xi32>
  %splat = svec.splat %s : vector<4xi32>
  %v2 = svec.ushl_sat %v1, %splat : vector<4xi32>
  %v3 = svec.ushl_sat %v2, %y : vector<4xi32>
  func.return %v3 : vector<4xi32>
}

// CHECK-LABEL: {{^}}halves_away_from_zero:
// CHECK: vqdmulh.s32
// CHECK: vqadd.s32
// CHECK: vrshl.s32
func.func @halves_away_from_zero(%x: vector<4xi32>, %s: i32) -> vector<4xi32> {
  %splat = svec.splat %s : vector<4xi32>
  %v1 = svec.ashr_round_away %x, %splat : vector<4xi32>
  func.return %v1 : vector<4xi32>
}

// CHECK-LABEL: {{^}}snarrow_sat_in_two_steps:
// CHECK: vqmovnb.s32
// CHECK: vqmovnb.s16
func.func @snarrow_sat_in_two_steps(%x: vector<4xi32>) -> vector<4xi8> {
  %v1 = svec.snarrow_sat %x : vector<4xi8>
  func.return %v1 : vector<4xi8>
}

// CHECK-LABEL: {{^}}snarrow_sat_after_ashr:
// CHECK: vqshrnb.s32
func.func @snarrow_sat_after_ashr(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr %x, %k1 : vector<4xi32>
  %v2 = svec.snarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}snarrow_sat_after_ashr_round:
// CHECK: vqrshrnb.s32
func.func @snarrow_sat_after_ashr_round(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<4xi32>
  %v2 = svec.snarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}sunarrow_sat_in_two_steps:
// CHECK: vqmovnb.s32
// CHECK: vqmovunb.s16
func.func @sunarrow_sat_in_two_steps(%x: vector<4xi32>) -> vector<4xi8> {
  %v1 = svec.sunarrow_sat %x : vector<4xi8>
  func.return %v1 : vector<4xi8>
}

// CHECK-LABEL: {{^}}sunarrow_sat_after_ashr:
// CHECK: vqshrunb.s32
func.func @sunarrow_sat_after_ashr(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr %x, %k1 : vector<4xi32>
  %v2 = svec.sunarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}sunarrow_sat_after_ashr_round:
// CHECK: vqrshrunb.s32
func.func @sunarrow_sat_after_ashr_round(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<4xi32>
  %v2 = svec.sunarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}unarrow_sat_in_two_steps:
// CHECK: vqmovnb.u32
// CHECK: vqmovnb.u16
func.func @unarrow_sat_in_two_steps(%x: vector<4xi32>) -> vector<4xi8> {
  %v1 = svec.unarrow_sat %x : vector<4xi8>
  func.return %v1 : vector<4xi8>
}

// CHECK-LABEL: {{^}}unarrow_sat_after_lshr:
// CHECK: vqshrnb.u32
func.func @unarrow_sat_after_lshr(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.lshr %x, %k1 : vector<4xi32>
  %v2 = svec.unarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}unarrow_sat_after_lshr_round:
// CHECK: vqrshrnb.u32
func.func @unarrow_sat_after_lshr_round(%x: vector<4xi32>) -> vector<4xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<4xi32>
  %v1 = svec.lshr_round %x, %k1 : vector<4xi32>
  %v2 = svec.unarrow_sat %v1 : vector<4xi16>
  func.return %v2 : vector<4xi16>
}

// CHECK-LABEL: {{^}}complex_product_rounded:
// CHECK: vqrdmlsdh.s16
// CHECK: vqrdmladhx.s16
func.func @complex_product_rounded(%x: vector<8xi16>, %y: vector<8xi16>) -> vector<8xi16> {
  %v1 = svec.cmul_fixed %x, %y conjugates(0) rounds(1) : vector<8xi16>
  func.return %v1 : vector<8xi16>
}

// CHECK-LABEL: {{^}}complex_conjugate_product:
// CHECK: vqdmladh.s16
// CHECK: vqdmlsdhx.s16
func.func @complex_conjugate_product(%x: vector<8xi16>, %y: vector<8xi16>) -> vector<8xi16> {
  %v1 = svec.cmul_fixed %x, %y conjugates(1) rounds(0) : vector<8xi16>
  func.return %v1 : vector<8xi16>
}

// CHECK-LABEL: {{^}}pairs_as_words:
// CHECK: vldrh.u16
// CHECK: vshr.u32
// CHECK: vmovnt.i32
// CHECK: vstrh.16
func.func @pairs_as_words(%from: !vloop.ptr, %to: !vloop.ptr) {
  %even = svec.load_field %from field(0) fields(2) : vector<4xi16>
  %odd = svec.load_field %from field(1) fields(2) : vector<4xi16>
  %sum = svec.add %even, %odd : vector<4xi16>
  svec.store_fields2 %sum, %even, %to
  func.return
}

// CHECK-LABEL: {{^}}bias_before_factor:
// CHECK: vmlas.s32
func.func @bias_before_factor(%x: vector<4xi32>, %b: i32, %f: i32) -> vector<4xi32> {
  %bias = svec.splat %b : vector<4xi32>
  %factor = svec.splat %f : vector<4xi32>
  %sum = svec.add %x, %bias : vector<4xi32>
  %r = svec.mul %sum, %factor : vector<4xi32>
  func.return %r : vector<4xi32>
}

// CHECK-LABEL: {{^}}product_of_tops_by_ashr:
// CHECK: vmullt.s16
func.func @product_of_tops_by_ashr(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c = vloop.const 16 : i32
  %k = svec.splat %c : vector<4xi32>
  %a = svec.ashr %x, %k : vector<4xi32>
  %b = svec.ashr %y, %k : vector<4xi32>
  %r = svec.mul %a, %b : vector<4xi32>
  func.return %r : vector<4xi32>
}

// CHECK-LABEL: {{^}}product_of_tops_by_lshr:
// CHECK: vmullt.u16
func.func @product_of_tops_by_lshr(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c = vloop.const 16 : i32
  %k = svec.splat %c : vector<4xi32>
  %a = svec.lshr %x, %k : vector<4xi32>
  %b = svec.lshr %y, %k : vector<4xi32>
  %r = svec.mul %a, %b : vector<4xi32>
  func.return %r : vector<4xi32>
}
