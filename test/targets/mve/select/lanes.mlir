// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// Making vectors, moving their lanes, and reducing them to a scalar.

// CHECK-LABEL: {{^}}splat_register:
// CHECK: vdup.32 q0, r0
func.func @splat_register(%s: i32) -> vector<4xi32> {
  %splat = svec.splat %s : vector<4xi32>
  func.return %splat : vector<4xi32>
}

// CHECK-LABEL: {{^}}splat_immediate:
// CHECK: vmov.i32 q0, #255
func.func @splat_immediate() -> vector<4xi32> {
  %c255 = vloop.const 255 : i32
  %all_255 = svec.splat %c255 : vector<4xi32>
  func.return %all_255 : vector<4xi32>
}

// CHECK-LABEL: {{^}}lane_numbers:
// CHECK: vidup.u32 q0, r0, #1
func.func @lane_numbers() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  func.return %step : vector<4xi32>
}

// CHECK-LABEL: {{^}}count_up:
// CHECK: vidup.u32 q0, r0, #1
func.func @count_up(%s: i32) -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %splat = svec.splat %s : vector<4xi32>
  %add = svec.add %step, %splat : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}count_down:
// CHECK: vddup.u32 q0, r0, #1
func.func @count_down(%s: i32) -> vector<4xi32> {
  %splat = svec.splat %s : vector<4xi32>
  %step = svec.step : vector<4xi32>
  %sub = svec.sub %splat, %step : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// CHECK-LABEL: {{^}}count_in_fours:
// CHECK: vidup.u32 q0, r0, #4
func.func @count_in_fours(%s: i32) -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c2 = vloop.const 2 : i32
  %all_2 = svec.splat %c2 : vector<4xi32>
  %shl = svec.shl %step, %all_2 : vector<4xi32>
  %splat = svec.splat %s : vector<4xi32>
  %add = svec.add %shl, %splat : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}lane:
// CHECK: vmov.u16 r0, q0[5]
func.func @lane(%x: vector<8xi16>) -> i16 {
  %c5 = vloop.const 5 : i32
  %extract = svec.extract %x, %c5 : i16
  func.return %extract : i16
}

// CHECK-LABEL: {{^}}slide_in_scalar:
// CHECK: vshlc q0, r0, #32
func.func @slide_in_scalar(%x: vector<4xi32>, %s: i32) -> vector<4xi32> {
  %slide_in = svec.slide_in %x, %s : vector<4xi32>
  func.return %slide_in : vector<4xi32>
}

// CHECK-LABEL: {{^}}swap_pairs:
// CHECK: vrev32.16 q0, q0
func.func @swap_pairs(%x: vector<8xi16>) -> vector<8xi16> {
  %swizzle = svec.swizzle %x fields(2) order(10) : vector<8xi16>
  func.return %swizzle : vector<8xi16>
}

// CHECK-LABEL: {{^}}sum:
// CHECK: vaddv.u32 r0, q0
func.func @sum(%x: vector<4xi32>) -> i32 {
  %c0 = vloop.const 0 : i32
  %reduce_add = svec.reduce_add %c0, %x : i32
  func.return %reduce_add : i32
}

// CHECK-LABEL: {{^}}add_sum:
// CHECK: vaddva.u32 r0, q0
func.func @add_sum(%x: vector<4xi32>, %s: i32) -> i32 {
  %reduce_add = svec.reduce_add %s, %x : i32
  func.return %reduce_add : i32
}

// CHECK-LABEL: {{^}}add_products:
// CHECK: vmlava.u32 r0, q0, q1
func.func @add_products(%x: vector<4xi32>, %y: vector<4xi32>, %s: i32) -> i32 {
  %mul = svec.mul %x, %y : vector<4xi32>
  %reduce_add = svec.reduce_add %s, %mul : i32
  func.return %reduce_add : i32
}

// CHECK-LABEL: {{^}}reduce_extremes:
// CHECK: vminv.s32 r0, q0
// CHECK-NEXT: vmaxv.s32 r0, q1
// CHECK-NEXT: vminv.u32 r0, q2
// CHECK-NEXT: vmaxv.u32 r0, q3
func.func @reduce_extremes(
    %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>, %w: vector<4xi32>, %s: i32
) -> i32 {
  %reduce_smin = svec.reduce_smin %s, %x : i32
  %reduce_smax = svec.reduce_smax %reduce_smin, %y : i32
  %reduce_umin = svec.reduce_umin %reduce_smax, %z : i32
  %reduce_umax = svec.reduce_umax %reduce_umin, %w : i32
  func.return %reduce_umax : i32
}

// CHECK-LABEL: {{^}}dot_products:
// CHECK: vmlava.s8 r0, q0, q1
// CHECK-NEXT: vmlava.u8 r0, q0, q1
func.func @dot_products(%x: vector<16xi8>, %y: vector<16xi8>, %s: i32) -> i32 {
  %sdot = svec.sdot %s, %x, %y : i32
  %udot = svec.udot %sdot, %x, %y : i32
  func.return %udot : i32
}

// CHECK-LABEL: {{^}}long_signed_dot_product:
// CHECK: vmlalva.s16 r0, r1, q0, q1
func.func @long_signed_dot_product(%x: vector<8xi16>, %y: vector<8xi16>, %s: i64) -> i64 {
  %sdot = svec.sdot %s, %x, %y : i64
  func.return %sdot : i64
}

// CHECK-LABEL: {{^}}long_unsigned_dot_product:
// CHECK: vmlalva.u16 r0, r1, q0, q1
func.func @long_unsigned_dot_product(%x: vector<8xi16>, %y: vector<8xi16>, %s: i64) -> i64 {
  %udot = svec.udot %s, %x, %y : i64
  func.return %udot : i64
}

// CHECK-LABEL: {{^}}low_half_of_signed_dot_product:
// CHECK: vmlalva.s32 r0, r1, q0, q1
func.func @low_half_of_signed_dot_product(%x: vector<4xi32>, %y: vector<4xi32>, %s: i64) -> i32 {
  %sdot = svec.sdot %s, %x, %y : i64
  %trunc = vloop.trunc %sdot : i32
  func.return %trunc : i32
}

// CHECK-LABEL: {{^}}low_half_of_unsigned_dot_product:
// CHECK: vmlalva.u32 r0, r1, q0, q1
func.func @low_half_of_unsigned_dot_product(%x: vector<4xi32>, %y: vector<4xi32>, %s: i64) -> i32 {
  %udot = svec.udot %s, %x, %y : i64
  %trunc = vloop.trunc %udot : i32
  func.return %trunc : i32
}
