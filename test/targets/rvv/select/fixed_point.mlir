// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// RVV's rounding and saturating instructions, and the mode that each needs in vxrm.

// CHECK-LABEL: {{^}}products:
// CHECK: csrwi vxrm, 0
// CHECK: vsmul.vv
// CHECK: vsmul.vx
func.func @products(%x: vector<[4]xi32>, %y: vector<[4]xi32>, %s: i32) -> vector<[4]xi32> {
  %v1 = svec.smul_fixed_round %x, %y : vector<[4]xi32>
  %splat = svec.splat %s : vector<[4]xi32>
  %v2 = svec.smul_fixed_round %v1, %splat : vector<[4]xi32>
  func.return %v2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}half_difference:
// CHECK: csrwi vxrm, 2
// CHECK: vasub.vv
// CHECK: vasub.vx
func.func @half_difference(%x: vector<[4]xi32>, %y: vector<[4]xi32>, %s: i32) -> vector<[4]xi32> {
  %v1 = svec.ssub_half %x, %y : vector<[4]xi32>
  %splat = svec.splat %s : vector<[4]xi32>
  %v2 = svec.ssub_half %v1, %splat : vector<[4]xi32>
  func.return %v2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}ashr_round:
// CHECK: csrwi vxrm, 0
// CHECK: vssra.vi
// CHECK: vssra.vx
// CHECK: vssra.vv
func.func @ashr_round(%x: vector<[4]xi32>, %s: i32, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<[4]xi32>
  %splat = svec.splat %s : vector<[4]xi32>
  %v2 = svec.ashr_round %v1, %splat : vector<[4]xi32>
  %v3 = svec.ashr_round %v2, %y : vector<[4]xi32>
  func.return %v3 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}lshr_round:
// CHECK: csrwi vxrm, 0
// CHECK: vssrl.vi
// CHECK: vssrl.vx
// CHECK: vssrl.vv
func.func @lshr_round(%x: vector<[4]xi32>, %s: i32, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.lshr_round %x, %k1 : vector<[4]xi32>
  %splat = svec.splat %s : vector<[4]xi32>
  %v2 = svec.lshr_round %v1, %splat : vector<[4]xi32>
  %v3 = svec.lshr_round %v2, %y : vector<[4]xi32>
  func.return %v3 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}halves_away_from_zero:
// CHECK: csrwi vxrm, 0
// CHECK: vmulh.vx
// CHECK: vsadd.vv
// CHECK: vssra.vx
func.func @halves_away_from_zero(%x: vector<[4]xi32>, %s: i32) -> vector<[4]xi32> {
  %splat = svec.splat %s : vector<[4]xi32>
  %v1 = svec.ashr_round_away %x, %splat : vector<[4]xi32>
  func.return %v1 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}snarrow_sat_in_two_steps:
// CHECK: vnclip.wi
// CHECK: vnclip.wi
func.func @snarrow_sat_in_two_steps(%x: vector<[4]xi32>) -> vector<[4]xi8> {
  %v1 = svec.snarrow_sat %x : vector<[4]xi8>
  func.return %v1 : vector<[4]xi8>
}

// CHECK-LABEL: {{^}}snarrow_sat_after_ashr:
// CHECK: csrwi vxrm, 2
// CHECK: vnclip.wi
func.func @snarrow_sat_after_ashr(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ashr %x, %k1 : vector<[4]xi32>
  %v2 = svec.snarrow_sat %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}snarrow_sat_after_ashr_round:
// CHECK: csrwi vxrm, 0
// CHECK: vnclip.wi
func.func @snarrow_sat_after_ashr_round(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ashr_round %x, %k1 : vector<[4]xi32>
  %v2 = svec.snarrow_sat %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}sunarrow_sat:
// CHECK: vmax.vx
// CHECK: vnclipu.wi
func.func @sunarrow_sat(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %v1 = svec.sunarrow_sat %x : vector<[4]xi16>
  func.return %v1 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}unarrow_sat_in_two_steps:
// CHECK: vnclipu.wi
// CHECK: vnclipu.wi
func.func @unarrow_sat_in_two_steps(%x: vector<[4]xi32>) -> vector<[4]xi8> {
  %v1 = svec.unarrow_sat %x : vector<[4]xi8>
  func.return %v1 : vector<[4]xi8>
}

// CHECK-LABEL: {{^}}unarrow_sat_after_lshr:
// CHECK: csrwi vxrm, 2
// CHECK: vnclipu.wi
func.func @unarrow_sat_after_lshr(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.lshr %x, %k1 : vector<[4]xi32>
  %v2 = svec.unarrow_sat %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}unarrow_sat_after_lshr_round:
// CHECK: csrwi vxrm, 0
// CHECK: vnclipu.wi
func.func @unarrow_sat_after_lshr_round(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %c1 = vloop.const 7 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.lshr_round %x, %k1 : vector<[4]xi32>
  %v2 = svec.unarrow_sat %v1 : vector<[4]xi16>
  func.return %v2 : vector<[4]xi16>
}
