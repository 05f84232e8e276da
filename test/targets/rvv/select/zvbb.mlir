// RUN: xdsl-opt %s -p 'vd-compile{target=rvv features=zvbb}' -t vd-asm | filecheck %s

// Zvbb's bit counts, rotations and reversals.

// CHECK-LABEL: {{^}}counts:
// CHECK: vclz.v
// CHECK: vctz.v
// CHECK: vcpop.v
func.func @counts(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %a = svec.ctlz %x : vector<[4]xi32>
  %b = svec.cttz %a : vector<[4]xi32>
  %r = svec.ctpop %b : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}and_not:
// CHECK: vandn.vv v8, v8, v10
func.func @and_not(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %ones = vloop.const -1 : i32
  %all = svec.splat %ones : vector<[4]xi32>
  %not = svec.xor %y, %all : vector<[4]xi32>
  %r = svec.and %x, %not : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}widening_shift:
// CHECK: vwsll.vi
func.func @widening_shift(%x: vector<[4]xi16>) -> vector<[4]xi32> {
  %c19_i32 = vloop.const 19 : i32
  %all_19 = svec.splat %c19_i32 : vector<[4]xi32>
  %wide = svec.zext %x : vector<[4]xi32>
  %r = svec.shl %wide, %all_19 : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}rotate_by_constant:
// CHECK: vror.vi v8, v8, 27
func.func @rotate_by_constant(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c5_i32 = vloop.const 5 : i32
  %all_5 = svec.splat %c5_i32 : vector<[4]xi32>
  %c27_i32 = vloop.const 27 : i32
  %all_27 = svec.splat %c27_i32 : vector<[4]xi32>
  %up = svec.shl %x, %all_5 : vector<[4]xi32>
  %down = svec.lshr %x, %all_27 : vector<[4]xi32>
  %r = svec.or %up, %down : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}rotate_by_lanes:
// CHECK: vrol.vv
func.func @rotate_by_lanes(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c0_i32 = vloop.const 0 : i32
  %all_0 = svec.splat %c0_i32 : vector<[4]xi32>
  %c31_i32 = vloop.const 31 : i32
  %all_31 = svec.splat %c31_i32 : vector<[4]xi32>
  %minus = svec.sub %all_0, %y : vector<[4]xi32>
  %left = svec.and %y, %all_31 : vector<[4]xi32>
  %right = svec.and %minus, %all_31 : vector<[4]xi32>
  %up = svec.shl %x, %left : vector<[4]xi32>
  %down = svec.lshr %x, %right : vector<[4]xi32>
  %r = svec.or %up, %down : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}rotate_alike:
// CHECK: vrol.vx
func.func @rotate_alike(%x: vector<[4]xi32>, %n: i32) -> vector<[4]xi32> {
  %c0 = vloop.const 0 : i32
  %c31 = vloop.const 31 : i32
  %minus = vloop.sub %c0, %n : i32
  %l = vloop.and %n, %c31 : i32
  %m = vloop.and %minus, %c31 : i32
  %left = svec.splat %l : vector<[4]xi32>
  %right = svec.splat %m : vector<[4]xi32>
  %up = svec.shl %x, %left : vector<[4]xi32>
  %down = svec.lshr %x, %right : vector<[4]xi32>
  %r = svec.or %up, %down : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}bits_of_bytes:
// CHECK: vbrev8.v
func.func @bits_of_bytes(%x: vector<[4]xi16>) -> vector<[4]xi16> {
  %c1_i16 = vloop.const 1 : i16
  %all_1 = svec.splat %c1_i16 : vector<[4]xi16>
  %c21845_i16 = vloop.const 21845 : i16
  %all_21845 = svec.splat %c21845_i16 : vector<[4]xi16>
  %low1 = svec.and %x, %all_21845 : vector<[4]xi16>
  %up1 = svec.shl %low1, %all_1 : vector<[4]xi16>
  %high1 = svec.lshr %x, %all_1 : vector<[4]xi16>
  %down1 = svec.and %high1, %all_21845 : vector<[4]xi16>
  %a = svec.or %up1, %down1 : vector<[4]xi16>
  %c2_i16 = vloop.const 2 : i16
  %all_2 = svec.splat %c2_i16 : vector<[4]xi16>
  %c13107_i16 = vloop.const 13107 : i16
  %all_13107 = svec.splat %c13107_i16 : vector<[4]xi16>
  %low2 = svec.and %a, %all_13107 : vector<[4]xi16>
  %up2 = svec.shl %low2, %all_2 : vector<[4]xi16>
  %high2 = svec.lshr %a, %all_2 : vector<[4]xi16>
  %down2 = svec.and %high2, %all_13107 : vector<[4]xi16>
  %b = svec.or %up2, %down2 : vector<[4]xi16>
  %c4_i16 = vloop.const 4 : i16
  %all_4 = svec.splat %c4_i16 : vector<[4]xi16>
  %c3855_i16 = vloop.const 3855 : i16
  %all_3855 = svec.splat %c3855_i16 : vector<[4]xi16>
  %low4 = svec.and %b, %all_3855 : vector<[4]xi16>
  %up4 = svec.shl %low4, %all_4 : vector<[4]xi16>
  %high4 = svec.lshr %b, %all_4 : vector<[4]xi16>
  %down4 = svec.and %high4, %all_3855 : vector<[4]xi16>
  %r = svec.or %up4, %down4 : vector<[4]xi16>
  func.return %r : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}all_bits:
// CHECK: vbrev.v
func.func @all_bits(%x: vector<[4]xi16>) -> vector<[4]xi16> {
  %c1_i16 = vloop.const 1 : i16
  %all_1 = svec.splat %c1_i16 : vector<[4]xi16>
  %c21845_i16 = vloop.const 21845 : i16
  %all_21845 = svec.splat %c21845_i16 : vector<[4]xi16>
  %low1 = svec.and %x, %all_21845 : vector<[4]xi16>
  %up1 = svec.shl %low1, %all_1 : vector<[4]xi16>
  %high1 = svec.lshr %x, %all_1 : vector<[4]xi16>
  %down1 = svec.and %high1, %all_21845 : vector<[4]xi16>
  %a = svec.or %up1, %down1 : vector<[4]xi16>
  %c2_i16 = vloop.const 2 : i16
  %all_2 = svec.splat %c2_i16 : vector<[4]xi16>
  %c13107_i16 = vloop.const 13107 : i16
  %all_13107 = svec.splat %c13107_i16 : vector<[4]xi16>
  %low2 = svec.and %a, %all_13107 : vector<[4]xi16>
  %up2 = svec.shl %low2, %all_2 : vector<[4]xi16>
  %high2 = svec.lshr %a, %all_2 : vector<[4]xi16>
  %down2 = svec.and %high2, %all_13107 : vector<[4]xi16>
  %b = svec.or %up2, %down2 : vector<[4]xi16>
  %c4_i16 = vloop.const 4 : i16
  %all_4 = svec.splat %c4_i16 : vector<[4]xi16>
  %c3855_i16 = vloop.const 3855 : i16
  %all_3855 = svec.splat %c3855_i16 : vector<[4]xi16>
  %low4 = svec.and %b, %all_3855 : vector<[4]xi16>
  %up4 = svec.shl %low4, %all_4 : vector<[4]xi16>
  %high4 = svec.lshr %b, %all_4 : vector<[4]xi16>
  %down4 = svec.and %high4, %all_3855 : vector<[4]xi16>
  %c = svec.or %up4, %down4 : vector<[4]xi16>
  %c8_i16 = vloop.const 8 : i16
  %all_8 = svec.splat %c8_i16 : vector<[4]xi16>
  %c255_i16 = vloop.const 255 : i16
  %all_255 = svec.splat %c255_i16 : vector<[4]xi16>
  %low8 = svec.and %c, %all_255 : vector<[4]xi16>
  %up8 = svec.shl %low8, %all_8 : vector<[4]xi16>
  %high8 = svec.lshr %c, %all_8 : vector<[4]xi16>
  %down8 = svec.and %high8, %all_255 : vector<[4]xi16>
  %r = svec.or %up8, %down8 : vector<[4]xi16>
  func.return %r : vector<[4]xi16>
}
