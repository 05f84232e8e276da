// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// MVE's integer instructions. Many take a general register as their second operand.

// CHECK-LABEL: {{^}}basic:
// CHECK: vadd.i32 q0, q0, q1
// CHECK-NEXT: vand q0, q0, q2
// CHECK-NEXT: vsub.i32 q0, q0, q3
// CHECK-NEXT: vorr q0, q0, q1
// CHECK-NEXT: veor q0, q0, q2
// CHECK-NEXT: vmul.i32 q0, q0, q3
func.func @basic(
    %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>, %w: vector<4xi32>
) -> vector<4xi32> {
  %add = svec.add %x, %y : vector<4xi32>
  %and = svec.and %add, %z : vector<4xi32>
  %sub = svec.sub %and, %w : vector<4xi32>
  %or = svec.or %sub, %y : vector<4xi32>
  %xor = svec.xor %or, %z : vector<4xi32>
  %mul = svec.mul %xor, %w : vector<4xi32>
  func.return %mul : vector<4xi32>
}

// CHECK-LABEL: {{^}}basic_with_scalar:
// CHECK: vmul.i32 q0, q0, r1
// CHECK-NEXT: vsub.i32 q0, q0, r0
// CHECK-NEXT: vadd.i32 q0, q0, r1
func.func @basic_with_scalar(%x: vector<4xi32>, %s: i32, %t: i32) -> vector<4xi32> {
  %splat = svec.splat %s : vector<4xi32>
  %splat2 = svec.splat %t : vector<4xi32>
  %mul = svec.mul %x, %splat2 : vector<4xi32>
  %sub = svec.sub %mul, %splat : vector<4xi32>
  %add = svec.add %sub, %splat2 : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}merging:
// CHECK: vpt.s32 gt, q1, q0
// CHECK-NEXT: vaddt.i32 q0, q1, q2
func.func @merging(%x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>) -> vector<4xi32> {
  %slt = svec.slt %x, %y : vector<4xi1>
  %add = svec.add %y, %z mask %slt else %x : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}negate:
// CHECK: vneg.s32 q0, q0
func.func @negate(%x: vector<4xi32>) -> vector<4xi32> {
  %c0 = vloop.const 0 : i32
  %all_0 = svec.splat %c0 : vector<4xi32>
  %sub = svec.sub %all_0, %x : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// CHECK-LABEL: {{^}}negate_saturating:
// CHECK: vqneg.s16 q0, q0
func.func @negate_saturating(%x: vector<8xi16>) -> vector<8xi16> {
  %c0 = vloop.const 0 : i16
  %all_0 = svec.splat %c0 : vector<8xi16>
  %ssub_sat = svec.ssub_sat %all_0, %x : vector<8xi16>
  func.return %ssub_sat : vector<8xi16>
}

// CHECK-LABEL: {{^}}invert:
// CHECK: vmvn q0, q0
func.func @invert(%x: vector<4xi32>) -> vector<4xi32> {
  %cm1 = vloop.const -1 : i32
  %all_m1 = svec.splat %cm1 : vector<4xi32>
  %xor = svec.xor %x, %all_m1 : vector<4xi32>
  func.return %xor : vector<4xi32>
}

// CHECK-LABEL: {{^}}inverted_operand:
// CHECK: vbic q0, q0, q1
// CHECK-NEXT: vorn q0, q0, q2
func.func @inverted_operand(
    %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>
) -> vector<4xi32> {
  %cm1 = vloop.const -1 : i32
  %all_m1 = svec.splat %cm1 : vector<4xi32>
  %xor = svec.xor %y, %all_m1 : vector<4xi32>
  %and = svec.and %x, %xor : vector<4xi32>
  %xor2 = svec.xor %z, %all_m1 : vector<4xi32>
  %or = svec.or %and, %xor2 : vector<4xi32>
  func.return %or : vector<4xi32>
}

// CHECK-LABEL: {{^}}magnitude:
// CHECK: vabs.s8 q0, q0
func.func @magnitude(%x: vector<16xi8>) -> vector<16xi8> {
  %abs = svec.abs %x : vector<16xi8>
  func.return %abs : vector<16xi8>
}

// CHECK-LABEL: {{^}}leading_zeros:
// CHECK: vclz.i32 q0, q0
func.func @leading_zeros(%x: vector<4xi32>) -> vector<4xi32> {
  %ctlz = svec.ctlz %x : vector<4xi32>
  func.return %ctlz : vector<4xi32>
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: vmin.s16 q0, q0, q1
// CHECK-NEXT: vmax.u16 q0, q0, q2
// CHECK-NEXT: vmax.s16 q0, q0, q3
// CHECK-NEXT: vmin.u16 q0, q0, q1
func.func @extremes(
    %x: vector<8xi16>, %y: vector<8xi16>, %z: vector<8xi16>, %w: vector<8xi16>
) -> vector<8xi16> {
  %smin = svec.smin %x, %y : vector<8xi16>
  %umax = svec.umax %smin, %z : vector<8xi16>
  %smax = svec.smax %umax, %w : vector<8xi16>
  %umin = svec.umin %smax, %y : vector<8xi16>
  func.return %umin : vector<8xi16>
}

// CHECK-LABEL: {{^}}upper_products:
// CHECK: vmulh.s16 q0, q0, q1
// CHECK-NEXT: vmulh.u16 q0, q0, q2
// CHECK-NEXT: vqdmulh.s16 q0, q0, q1
func.func @upper_products(
    %x: vector<8xi16>, %y: vector<8xi16>, %z: vector<8xi16>
) -> vector<8xi16> {
  %smulh = svec.smulh %x, %y : vector<8xi16>
  %umulh = svec.umulh %smulh, %z : vector<8xi16>
  %smul_fixed = svec.smul_fixed %umulh, %y : vector<8xi16>
  func.return %smul_fixed : vector<8xi16>
}

// CHECK-LABEL: {{^}}fixed_point_product_with_scalar:
// CHECK: vqdmulh.s16 q0, q0, r0
func.func @fixed_point_product_with_scalar(%x: vector<8xi16>, %s: i16) -> vector<8xi16> {
  %splat = svec.splat %s : vector<8xi16>
  %smul_fixed = svec.smul_fixed %x, %splat : vector<8xi16>
  func.return %smul_fixed : vector<8xi16>
}

// CHECK-LABEL: {{^}}saturating:
// CHECK: vqadd.s8 q0, q0, q1
// CHECK-NEXT: vqadd.u8 q0, q0, q2
// CHECK-NEXT: vqsub.s8 q0, q0, q1
// CHECK-NEXT: vqsub.u8 q0, q0, q2
func.func @saturating(%x: vector<16xi8>, %y: vector<16xi8>, %z: vector<16xi8>) -> vector<16xi8> {
  %sadd_sat = svec.sadd_sat %x, %y : vector<16xi8>
  %uadd_sat = svec.uadd_sat %sadd_sat, %z : vector<16xi8>
  %ssub_sat = svec.ssub_sat %uadd_sat, %y : vector<16xi8>
  %usub_sat = svec.usub_sat %ssub_sat, %z : vector<16xi8>
  func.return %usub_sat : vector<16xi8>
}

// CHECK-LABEL: {{^}}saturating_with_scalar:
// CHECK: vqadd.s8 q0, q0, r0
// CHECK-NEXT: vqadd.u8 q0, q0, r0
// CHECK-NEXT: vqsub.s8 q0, q0, r0
// CHECK-NEXT: vqsub.u8 q0, q0, r0
func.func @saturating_with_scalar(%x: vector<16xi8>, %s: i8) -> vector<16xi8> {
  %splat = svec.splat %s : vector<16xi8>
  %sadd_sat = svec.sadd_sat %x, %splat : vector<16xi8>
  %uadd_sat = svec.uadd_sat %sadd_sat, %splat : vector<16xi8>
  %ssub_sat = svec.ssub_sat %uadd_sat, %splat : vector<16xi8>
  %usub_sat = svec.usub_sat %ssub_sat, %splat : vector<16xi8>
  func.return %usub_sat : vector<16xi8>
}

// CHECK-LABEL: {{^}}means:
// CHECK: vhadd.s8 q0, q0, q1
// CHECK-NEXT: vhadd.u8 q0, q0, q2
// CHECK-NEXT: vrhadd.s8 q0, q0, q1
// CHECK-NEXT: vrhadd.u8 q0, q0, q2
func.func @means(%x: vector<16xi8>, %y: vector<16xi8>, %z: vector<16xi8>) -> vector<16xi8> {
  %savg = svec.savg %x, %y : vector<16xi8>
  %uavg = svec.uavg %savg, %z : vector<16xi8>
  %savg_up = svec.savg_up %uavg, %y : vector<16xi8>
  %uavg_up = svec.uavg_up %savg_up, %z : vector<16xi8>
  func.return %uavg_up : vector<16xi8>
}

// CHECK-LABEL: {{^}}means_with_scalar:
// CHECK: vhadd.s8 q0, q0, r0
// CHECK-NEXT: vhadd.u8 q0, q0, r0
func.func @means_with_scalar(%x: vector<16xi8>, %s: i8) -> vector<16xi8> {
  %splat = svec.splat %s : vector<16xi8>
  %savg = svec.savg %x, %splat : vector<16xi8>
  %uavg = svec.uavg %savg, %splat : vector<16xi8>
  func.return %uavg : vector<16xi8>
}

// CHECK-LABEL: {{^}}distances:
// CHECK: vabd.s8 q0, q0, q1
// CHECK-NEXT: vabd.u8 q0, q0, q2
func.func @distances(%x: vector<16xi8>, %y: vector<16xi8>, %z: vector<16xi8>) -> vector<16xi8> {
  %sabd = svec.sabd %x, %y : vector<16xi8>
  %uabd = svec.uabd %sabd, %z : vector<16xi8>
  func.return %uabd : vector<16xi8>
}

// CHECK-LABEL: {{^}}add_product_with_scalar:
// CHECK: vmla.s32 q0, q1, r0
func.func @add_product_with_scalar(%x: vector<4xi32>, %y: vector<4xi32>, %s: i32) -> vector<4xi32> {
  %splat = svec.splat %s : vector<4xi32>
  %mul = svec.mul %y, %splat : vector<4xi32>
  %add = svec.add %x, %mul : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}add_scalar_to_product:
// CHECK: vmlas.s32 q0, q1, r0
func.func @add_scalar_to_product(%x: vector<4xi32>, %y: vector<4xi32>, %s: i32) -> vector<4xi32> {
  %mul = svec.mul %x, %y : vector<4xi32>
  %splat = svec.splat %s : vector<4xi32>
  %add = svec.add %mul, %splat : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}shifts_by_immediate:
// CHECK: vshl.i32 q0, q0, #3
// CHECK: vshr.u32 q0, q0, #5
// CHECK: vshr.s32 q0, q0, #7
func.func @shifts_by_immediate(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %c3 = vloop.const 3 : i32
  %all_3 = svec.splat %c3 : vector<4xi32>
  %shl = svec.shl %x, %all_3 : vector<4xi32>
  %add = svec.add %shl, %y : vector<4xi32>
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<4xi32>
  %lshr = svec.lshr %add, %all_5 : vector<4xi32>
  %sub = svec.sub %lshr, %y : vector<4xi32>
  %c7 = vloop.const 7 : i32
  %all_7 = svec.splat %c7 : vector<4xi32>
  %ashr = svec.ashr %sub, %all_7 : vector<4xi32>
  func.return %ashr : vector<4xi32>
}

// A shift by a negative amount goes right.
// CHECK-LABEL: {{^}}shifts:
// CHECK: vshl.u32 q0, q0, q1
// CHECK-NEXT: vneg.s32 q1, q2
// CHECK-NEXT: vshl.u32 q0, q0, q1
// CHECK-NEXT: vshl.s32 q0, q0, q1
func.func @shifts(%x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>) -> vector<4xi32> {
  %shl = svec.shl %x, %y : vector<4xi32>
  %lshr = svec.lshr %shl, %z : vector<4xi32>
  %ashr = svec.ashr %lshr, %z : vector<4xi32>
  func.return %ashr : vector<4xi32>
}

// CHECK-LABEL: {{^}}shifts_by_scalar:
// CHECK: vshl.u32 q0, r0
// CHECK-NEXT: rsb r0, r1, #0
// CHECK-NEXT: vshl.u32 q0, r0
// CHECK-NEXT: vshl.s32 q0, r0
func.func @shifts_by_scalar(%x: vector<4xi32>, %s: i32, %t: i32) -> vector<4xi32> {
  %splat = svec.splat %s : vector<4xi32>
  %splat2 = svec.splat %t : vector<4xi32>
  %splat3 = svec.splat %t : vector<4xi32>
  %shl = svec.shl %x, %splat : vector<4xi32>
  %lshr = svec.lshr %shl, %splat2 : vector<4xi32>
  %ashr = svec.ashr %lshr, %splat3 : vector<4xi32>
  func.return %ashr : vector<4xi32>
}

// CHECK-LABEL: {{^}}sign_extend:
// CHECK: vmovlb.s8 q0, q0
// CHECK-NEXT: vmovlb.s16 q0, q0
// CHECK-NEXT: bx lr
func.func @sign_extend(%x: vector<4xi32>) -> vector<4xi32> {
  %trunc = svec.trunc %x : vector<4xi8>
  %sext = svec.sext %trunc : vector<4xi32>
  func.return %sext : vector<4xi32>
}

// CHECK-LABEL: {{^}}zero_extend:
// CHECK: vmovlb.u16 q0, q0
func.func @zero_extend(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %trunc = svec.trunc %x : vector<4xi16>
  %trunc2 = svec.trunc %y : vector<4xi16>
  %add = svec.add %trunc, %trunc2 : vector<4xi16>
  %zext = svec.zext %add : vector<4xi32>
  func.return %zext : vector<4xi32>
}

// CHECK-LABEL: {{^}}same_bits:
// CHECK: vadd.i32 q0, q0, q1
// CHECK-NEXT: bx lr
func.func @same_bits(%x: vector<4xf32>, %y: vector<4xi32>) -> vector<4xi32> {
  %bitcast = svec.bitcast %x : vector<4xi32>
  %add = svec.add %bitcast, %y : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}complex_add:
// CHECK: vcadd.i16 q0, q0, q1, #270
func.func @complex_add(%x: vector<8xi16>, %y: vector<8xi16>) -> vector<8xi16> {
  %cadd = svec.cadd %x, %y rotation(270) : vector<8xi16>
  func.return %cadd : vector<8xi16>
}
