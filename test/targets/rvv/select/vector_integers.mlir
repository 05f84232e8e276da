// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// RVV's integer instructions, with a vector (.vv), a scalar (.vx) or an immediate (.vi) as second
// operand.

// CHECK-LABEL: {{^}}basic:
// CHECK: vadd.vv v8, v8, v10
// CHECK-NEXT: vand.vv v8, v8, v12
// CHECK-NEXT: vsub.vv v8, v8, v14
// CHECK-NEXT: vor.vv v8, v8, v16
// CHECK-NEXT: vxor.vv v8, v8, v10
func.func @basic(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>,
    %u: vector<[4]xi32>
) -> vector<[4]xi32> {
  %add = svec.add %x, %y : vector<[4]xi32>
  %and = svec.and %add, %z : vector<[4]xi32>
  %sub = svec.sub %and, %w : vector<[4]xi32>
  %or = svec.or %sub, %u : vector<[4]xi32>
  %xor = svec.xor %or, %y : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}basic_with_scalar:
// CHECK: vadd.vx v8, v8, a4
// CHECK-NEXT: vand.vx v8, v8, a3
// CHECK-NEXT: vsub.vx v8, v8, a5
// CHECK-NEXT: vor.vx v8, v8, a4
// CHECK-NEXT: vxor.vx v8, v8, a3
func.func @basic_with_scalar(%x: vector<[4]xi32>, %u: i32, %s: i32, %t: i32) -> vector<[4]xi32> {
  %splat = svec.splat %s : vector<[4]xi32>
  %splat2 = svec.splat %t : vector<[4]xi32>
  %splat3 = svec.splat %u : vector<[4]xi32>
  %add = svec.add %x, %splat : vector<[4]xi32>
  %and = svec.and %add, %splat2 : vector<[4]xi32>
  %sub = svec.sub %and, %splat3 : vector<[4]xi32>
  %or = svec.or %sub, %splat : vector<[4]xi32>
  %xor = svec.xor %or, %splat2 : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}basic_with_immediate:
// CHECK: vadd.vi v8, v8, 15
// CHECK-NEXT: vand.vi v8, v8, -16
// CHECK: vor.vi v8, v8, 6
// CHECK: vxor.vi v8, v8, 9
func.func @basic_with_immediate(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c15 = vloop.const 15 : i32
  %all_15 = svec.splat %c15 : vector<[4]xi32>
  %add = svec.add %x, %all_15 : vector<[4]xi32>
  %cm16 = vloop.const -16 : i32
  %all_m16 = svec.splat %cm16 : vector<[4]xi32>
  %and = svec.and %add, %all_m16 : vector<[4]xi32>
  %mul = svec.mul %and, %y : vector<[4]xi32>
  %c6 = vloop.const 6 : i32
  %all_6 = svec.splat %c6 : vector<[4]xi32>
  %or = svec.or %mul, %all_6 : vector<[4]xi32>
  %mul2 = svec.mul %or, %y : vector<[4]xi32>
  %c9 = vloop.const 9 : i32
  %all_9 = svec.splat %c9 : vector<[4]xi32>
  %xor = svec.xor %mul2, %all_9 : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}subtract_from_immediate:
// CHECK: vrsub.vi v8, v8, 9
func.func @subtract_from_immediate(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c9 = vloop.const 9 : i32
  %all_9 = svec.splat %c9 : vector<[4]xi32>
  %sub = svec.sub %all_9, %x : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}subtract_from_scalar:
// CHECK: vrsub.vx v8, v8, a5
func.func @subtract_from_scalar(%x: vector<[4]xi32>, %s: i32) -> vector<[4]xi32> {
  %splat = svec.splat %s : vector<[4]xi32>
  %sub = svec.sub %splat, %x : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}products:
// CHECK: vmul.vv v8, v8, v10
// CHECK-NEXT: vmulh.vv v8, v8, v12
// CHECK-NEXT: vmulhu.vv v8, v8, v10
// CHECK-NEXT: vsmul.vv v8, v8, v12
func.func @products(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>
) -> vector<[4]xi32> {
  %mul = svec.mul %x, %y : vector<[4]xi32>
  %smulh = svec.smulh %mul, %z : vector<[4]xi32>
  %umulh = svec.umulh %smulh, %y : vector<[4]xi32>
  %smul_fixed = svec.smul_fixed %umulh, %z : vector<[4]xi32>
  func.return %smul_fixed : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}products_with_scalar:
// CHECK: vmul.vx v8, v8, a5
// CHECK-NEXT: vmulh.vx v8, v8, a5
// CHECK-NEXT: vmulhu.vx v8, v8, a5
// CHECK-NEXT: vsmul.vx v8, v8, a5
func.func @products_with_scalar(%x: vector<[4]xi32>, %s: i32) -> vector<[4]xi32> {
  %splat = svec.splat %s : vector<[4]xi32>
  %mul = svec.mul %x, %splat : vector<[4]xi32>
  %smulh = svec.smulh %mul, %splat : vector<[4]xi32>
  %umulh = svec.umulh %smulh, %splat : vector<[4]xi32>
  %smul_fixed = svec.smul_fixed %umulh, %splat : vector<[4]xi32>
  func.return %smul_fixed : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}quotients:
// CHECK: vdiv.vv v8, v8, v10
// CHECK-NEXT: vdivu.vv v8, v8, v12
// CHECK-NEXT: vrem.vv v8, v8, v14
// CHECK-NEXT: vremu.vv v8, v8, v16
func.func @quotients(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>,
    %u: vector<[4]xi32>
) -> vector<[4]xi32> {
  %sdiv = svec.sdiv %x, %y : vector<[4]xi32>
  %udiv = svec.udiv %sdiv, %z : vector<[4]xi32>
  %srem = svec.srem %udiv, %w : vector<[4]xi32>
  %urem = svec.urem %srem, %u : vector<[4]xi32>
  func.return %urem : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}quotients_by_scalar:
// CHECK: vdiv.vx v8, v8, a5
// CHECK-NEXT: vdivu.vx v8, v8, a4
// CHECK-NEXT: vrem.vx v8, v8, a5
// CHECK-NEXT: vremu.vx v8, v8, a4
func.func @quotients_by_scalar(%x: vector<[4]xi32>, %s: i32, %t: i32) -> vector<[4]xi32> {
  %splat = svec.splat %s : vector<[4]xi32>
  %splat2 = svec.splat %t : vector<[4]xi32>
  %sdiv = svec.sdiv %x, %splat : vector<[4]xi32>
  %udiv = svec.udiv %sdiv, %splat2 : vector<[4]xi32>
  %srem = svec.srem %udiv, %splat : vector<[4]xi32>
  %urem = svec.urem %srem, %splat2 : vector<[4]xi32>
  func.return %urem : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}shifts:
// CHECK: vsll.vv v8, v8, v10
// CHECK-NEXT: vsrl.vv v8, v8, v12
// CHECK-NEXT: vsra.vv v8, v8, v14
func.func @shifts(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>
) -> vector<[4]xi32> {
  %shl = svec.shl %x, %y : vector<[4]xi32>
  %lshr = svec.lshr %shl, %z : vector<[4]xi32>
  %ashr = svec.ashr %lshr, %w : vector<[4]xi32>
  func.return %ashr : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}shifts_by_scalar:
// CHECK: vsll.vx v8, v8, a5
// CHECK-NEXT: vsrl.vx v8, v8, a4
// CHECK-NEXT: vsra.vx v8, v8, a5
func.func @shifts_by_scalar(%x: vector<[4]xi32>, %s: i32, %t: i32) -> vector<[4]xi32> {
  %splat = svec.splat %s : vector<[4]xi32>
  %splat2 = svec.splat %t : vector<[4]xi32>
  %shl = svec.shl %x, %splat : vector<[4]xi32>
  %lshr = svec.lshr %shl, %splat2 : vector<[4]xi32>
  %ashr = svec.ashr %lshr, %splat : vector<[4]xi32>
  func.return %ashr : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}shifts_by_immediate:
// CHECK: vsll.vi v8, v8, 3
// CHECK: vsrl.vi v8, v8, 5
// CHECK: vsra.vi v8, v8, 31
func.func @shifts_by_immediate(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c3 = vloop.const 3 : i32
  %all_3 = svec.splat %c3 : vector<[4]xi32>
  %shl = svec.shl %x, %all_3 : vector<[4]xi32>
  %add = svec.add %shl, %y : vector<[4]xi32>
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<[4]xi32>
  %lshr = svec.lshr %add, %all_5 : vector<[4]xi32>
  %sub = svec.sub %lshr, %y : vector<[4]xi32>
  %c31 = vloop.const 31 : i32
  %all_31 = svec.splat %c31 : vector<[4]xi32>
  %ashr = svec.ashr %sub, %all_31 : vector<[4]xi32>
  func.return %ashr : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: vmin.vv v8, v8, v10
// CHECK-NEXT: vmaxu.vv v8, v8, v12
// CHECK-NEXT: vmax.vv v8, v8, v14
// CHECK-NEXT: vminu.vv v8, v8, v16
func.func @extremes(
    %x: vector<[8]xi16>, %y: vector<[8]xi16>, %z: vector<[8]xi16>, %w: vector<[8]xi16>,
    %u: vector<[8]xi16>
) -> vector<[8]xi16> {
  %smin = svec.smin %x, %y : vector<[8]xi16>
  %umax = svec.umax %smin, %z : vector<[8]xi16>
  %smax = svec.smax %umax, %w : vector<[8]xi16>
  %umin = svec.umin %smax, %u : vector<[8]xi16>
  func.return %umin : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}extremes_with_scalar:
// CHECK: vmin.vx v8, v8, a0
// CHECK-NEXT: vmaxu.vx v8, v8, a1
// CHECK-NEXT: vmax.vx v8, v8, a0
// CHECK-NEXT: vminu.vx v8, v8, a1
func.func @extremes_with_scalar(%x: vector<[8]xi16>, %s: i16, %t: i16) -> vector<[8]xi16> {
  %splat = svec.splat %s : vector<[8]xi16>
  %splat2 = svec.splat %t : vector<[8]xi16>
  %smin = svec.smin %x, %splat : vector<[8]xi16>
  %umax = svec.umax %smin, %splat2 : vector<[8]xi16>
  %smax = svec.smax %umax, %splat : vector<[8]xi16>
  %umin = svec.umin %smax, %splat2 : vector<[8]xi16>
  func.return %umin : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}saturating:
// CHECK: vsadd.vv v8, v8, v10
// CHECK-NEXT: vsaddu.vv v8, v8, v12
// CHECK-NEXT: vssub.vv v8, v8, v10
// CHECK-NEXT: vssubu.vv v8, v8, v12
func.func @saturating(
    %x: vector<[16]xi8>, %y: vector<[16]xi8>, %z: vector<[16]xi8>
) -> vector<[16]xi8> {
  %sadd_sat = svec.sadd_sat %x, %y : vector<[16]xi8>
  %uadd_sat = svec.uadd_sat %sadd_sat, %z : vector<[16]xi8>
  %ssub_sat = svec.ssub_sat %uadd_sat, %y : vector<[16]xi8>
  %usub_sat = svec.usub_sat %ssub_sat, %z : vector<[16]xi8>
  func.return %usub_sat : vector<[16]xi8>
}

// CHECK-LABEL: {{^}}saturating_with_scalar:
// CHECK: vsadd.vx v8, v8, a0
// CHECK-NEXT: vsaddu.vx v8, v8, a0
// CHECK-NEXT: vssub.vx v8, v8, a0
// CHECK-NEXT: vssubu.vx v8, v8, a0
func.func @saturating_with_scalar(%x: vector<[16]xi8>, %s: i8) -> vector<[16]xi8> {
  %splat = svec.splat %s : vector<[16]xi8>
  %sadd_sat = svec.sadd_sat %x, %splat : vector<[16]xi8>
  %uadd_sat = svec.uadd_sat %sadd_sat, %splat : vector<[16]xi8>
  %ssub_sat = svec.ssub_sat %uadd_sat, %splat : vector<[16]xi8>
  %usub_sat = svec.usub_sat %ssub_sat, %splat : vector<[16]xi8>
  func.return %usub_sat : vector<[16]xi8>
}

// CHECK-LABEL: {{^}}saturating_with_immediate:
// CHECK: vsadd.vi v8, v8, -3
// CHECK-NEXT: vsaddu.vi v8, v8, 15
func.func @saturating_with_immediate(%x: vector<[16]xi8>) -> vector<[16]xi8> {
  %cm3 = vloop.const -3 : i8
  %all_m3 = svec.splat %cm3 : vector<[16]xi8>
  %sadd_sat = svec.sadd_sat %x, %all_m3 : vector<[16]xi8>
  %c15 = vloop.const 15 : i8
  %all_15 = svec.splat %c15 : vector<[16]xi8>
  %uadd_sat = svec.uadd_sat %sadd_sat, %all_15 : vector<[16]xi8>
  func.return %uadd_sat : vector<[16]xi8>
}

// The rounding mode in vxrm tells these apart: 2 is down, and 0 is to nearest, ties up.
// CHECK-LABEL: {{^}}means:
// CHECK: csrwi vxrm, 2
// CHECK-NEXT: vaadd.vv v8, v8, v10
// CHECK-NEXT: vaaddu.vv v8, v8, v12
// CHECK-NEXT: csrwi vxrm, 0
// CHECK-NEXT: vaadd.vv v8, v8, v10
// CHECK-NEXT: vaaddu.vv v8, v8, v12
func.func @means(%x: vector<[16]xi8>, %y: vector<[16]xi8>, %z: vector<[16]xi8>) -> vector<[16]xi8> {
  %savg = svec.savg %x, %y : vector<[16]xi8>
  %uavg = svec.uavg %savg, %z : vector<[16]xi8>
  %savg_up = svec.savg_up %uavg, %y : vector<[16]xi8>
  %uavg_up = svec.uavg_up %savg_up, %z : vector<[16]xi8>
  func.return %uavg_up : vector<[16]xi8>
}

// CHECK-LABEL: {{^}}means_with_scalar:
// CHECK: csrwi vxrm, 2
// CHECK-NEXT: vaadd.vx v8, v8, a0
// CHECK-NEXT: vaaddu.vx v8, v8, a0
// CHECK-NEXT: csrwi vxrm, 0
// CHECK-NEXT: vaadd.vx v8, v8, a0
// CHECK-NEXT: vaaddu.vx v8, v8, a0
func.func @means_with_scalar(%x: vector<[16]xi8>, %s: i8) -> vector<[16]xi8> {
  %splat = svec.splat %s : vector<[16]xi8>
  %savg = svec.savg %x, %splat : vector<[16]xi8>
  %uavg = svec.uavg %savg, %splat : vector<[16]xi8>
  %savg_up = svec.savg_up %uavg, %splat : vector<[16]xi8>
  %uavg_up = svec.uavg_up %savg_up, %splat : vector<[16]xi8>
  func.return %uavg_up : vector<[16]xi8>
}

// CHECK-LABEL: {{^}}multiply_add:
// CHECK: vmacc.vv v8, v12, v10
// CHECK-NEXT: vnmsac.vv v8, v16, v14
func.func @multiply_add(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>,
    %u: vector<[4]xi32>
) -> vector<[4]xi32> {
  %mul = svec.mul %y, %z : vector<[4]xi32>
  %add = svec.add %x, %mul : vector<[4]xi32>
  %mul2 = svec.mul %w, %u : vector<[4]xi32>
  %sub = svec.sub %add, %mul2 : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}multiply_add_with_scalar:
// CHECK: vmacc.vx v8, a4, v10
// CHECK-NEXT: vnmsac.vx v8, a5, v12
func.func @multiply_add_with_scalar(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %s: i32, %t: i32
) -> vector<[4]xi32> {
  %splat = svec.splat %s : vector<[4]xi32>
  %mul = svec.mul %y, %splat : vector<[4]xi32>
  %add = svec.add %x, %mul : vector<[4]xi32>
  %splat2 = svec.splat %t : vector<[4]xi32>
  %mul2 = svec.mul %z, %splat2 : vector<[4]xi32>
  %sub = svec.sub %add, %mul2 : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// Inactive lanes are kept under the policy `mu`.
// CHECK-LABEL: {{^}}merging:
// CHECK: vsetvli t6, zero, e32, m2, ta, mu
// CHECK-NEXT: vadd.vv v8, v10, v12, v0.t
func.func @merging(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %m: vector<[4]xi1>
) -> vector<[4]xi32> {
  %add = svec.add %y, %z mask %m else %x : vector<[4]xi32>
  func.return %add : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}same_bits:
// CHECK: vadd.vi v8, v8, 1
// CHECK-NEXT: ret
func.func @same_bits(%x: vector<[4]xf32>) -> vector<[4]xi32> {
  %bitcast = svec.bitcast %x : vector<[4]xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<[4]xi32>
  %add = svec.add %bitcast, %all_1 : vector<[4]xi32>
  func.return %add : vector<[4]xi32>
}
