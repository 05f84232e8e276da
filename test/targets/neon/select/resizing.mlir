// RUN: xdsl-opt %s -p 'vd-compile{target=neon}' -t vd-asm | filecheck %s

// Instructions that double or halve the width of lanes, on either half of a register.

// CHECK-LABEL: {{^}}signed_sums:
// CHECK: saddl2 {{.*}}.8h
// CHECK: ssubl2 {{.*}}.8h
// CHECK: eor {{.*}}.16b
func.func @signed_sums(%x: vector<8xi16>, %y: vector<8xi16>) -> vector<4xi32> {
  %split_high = svec.split_high %x : vector<4xi16>
  %sext = svec.sext %split_high : vector<4xi32>
  %split_high_2 = svec.split_high %y : vector<4xi16>
  %sext_2 = svec.sext %split_high_2 : vector<4xi32>
  %add = svec.add %sext, %sext_2 : vector<4xi32>
  %sub = svec.sub %sext, %sext_2 : vector<4xi32>
  %xor = svec.xor %add, %sub : vector<4xi32>
  func.return %xor : vector<4xi32>
}

// CHECK-LABEL: {{^}}signed_onto_wide:
// CHECK: saddw {{.*}}.4h
// CHECK: ssubw {{.*}}.4h
func.func @signed_onto_wide(
    %s: vector<4xi32>, %x: vector<4xi16>, %y: vector<4xi16>
) -> vector<4xi32> {
  %sext = svec.sext %x : vector<4xi32>
  %add = svec.add %s, %sext : vector<4xi32>
  %sext_2 = svec.sext %y : vector<4xi32>
  %sub = svec.sub %add, %sext_2 : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// CHECK-LABEL: {{^}}signed_products:
// CHECK: smull {{.*}}.4h
// CHECK: smlal {{.*}}.4h
// CHECK: smlsl {{.*}}.4h
func.func @signed_products(
    %x: vector<4xi16>, %y: vector<4xi16>, %z: vector<4xi16>
) -> vector<4xi32> {
  %sext = svec.sext %x : vector<4xi32>
  %sext_2 = svec.sext %y : vector<4xi32>
  %mul = svec.mul %sext, %sext_2 : vector<4xi32>
  %sext_3 = svec.sext %z : vector<4xi32>
  %mul_2 = svec.mul %sext, %sext_3 : vector<4xi32>
  %add = svec.add %mul, %mul_2 : vector<4xi32>
  %mul_3 = svec.mul %sext_2, %sext_3 : vector<4xi32>
  %sub = svec.sub %add, %mul_3 : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// CHECK-LABEL: {{^}}signed_extension:
// CHECK: sshll2 {{.*}}.8h, #3
// CHECK: sshll {{.*}}.4h, #0
// CHECK: eor {{.*}}.16b
func.func @signed_extension(%x: vector<8xi16>) -> vector<4xi32> {
  %split_high = svec.split_high %x : vector<4xi16>
  %sext = svec.sext %split_high : vector<4xi32>
  %c = vloop.const 3 : i32
  %all = svec.splat %c : vector<4xi32>
  %shl = svec.shl %sext, %all : vector<4xi32>
  %split_low = svec.split_low %x : vector<4xi16>
  %sext_2 = svec.sext %split_low : vector<4xi32>
  %xor = svec.xor %shl, %sext_2 : vector<4xi32>
  func.return %xor : vector<4xi32>
}

// CHECK-LABEL: {{^}}signed_distance:
// CHECK: sabdl {{.*}}.4h
func.func @signed_distance(%x: vector<4xi16>, %y: vector<4xi16>) -> vector<4xi32> {
  %sabd = svec.sabd %x, %y : vector<4xi16>
  %zext = svec.zext %sabd : vector<4xi32>
  func.return %zext : vector<4xi32>
}

// CHECK-LABEL: {{^}}unsigned_sums:
// CHECK: uaddl2 {{.*}}.8h
// CHECK: usubl2 {{.*}}.8h
// CHECK: eor {{.*}}.16b
func.func @unsigned_sums(%x: vector<8xi16>, %y: vector<8xi16>) -> vector<4xi32> {
  %split_high = svec.split_high %x : vector<4xi16>
  %zext = svec.zext %split_high : vector<4xi32>
  %split_high_2 = svec.split_high %y : vector<4xi16>
  %zext_2 = svec.zext %split_high_2 : vector<4xi32>
  %add = svec.add %zext, %zext_2 : vector<4xi32>
  %sub = svec.sub %zext, %zext_2 : vector<4xi32>
  %xor = svec.xor %add, %sub : vector<4xi32>
  func.return %xor : vector<4xi32>
}

// CHECK-LABEL: {{^}}unsigned_onto_wide:
// CHECK: uaddw {{.*}}.4h
// CHECK: usubw {{.*}}.4h
func.func @unsigned_onto_wide(
    %s: vector<4xi32>, %x: vector<4xi16>, %y: vector<4xi16>
) -> vector<4xi32> {
  %zext = svec.zext %x : vector<4xi32>
  %add = svec.add %s, %zext : vector<4xi32>
  %zext_2 = svec.zext %y : vector<4xi32>
  %sub = svec.sub %add, %zext_2 : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// CHECK-LABEL: {{^}}unsigned_products:
// CHECK: umull {{.*}}.4h
// CHECK: umlal {{.*}}.4h
// CHECK: umlsl {{.*}}.4h
func.func @unsigned_products(
    %x: vector<4xi16>, %y: vector<4xi16>, %z: vector<4xi16>
) -> vector<4xi32> {
  %zext = svec.zext %x : vector<4xi32>
  %zext_2 = svec.zext %y : vector<4xi32>
  %mul = svec.mul %zext, %zext_2 : vector<4xi32>
  %zext_3 = svec.zext %z : vector<4xi32>
  %mul_2 = svec.mul %zext, %zext_3 : vector<4xi32>
  %add = svec.add %mul, %mul_2 : vector<4xi32>
  %mul_3 = svec.mul %zext_2, %zext_3 : vector<4xi32>
  %sub = svec.sub %add, %mul_3 : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// CHECK-LABEL: {{^}}unsigned_extension:
// CHECK: ushll2 {{.*}}.8h, #3
// CHECK: ushll {{.*}}.4h, #0
// CHECK: eor {{.*}}.16b
func.func @unsigned_extension(%x: vector<8xi16>) -> vector<4xi32> {
  %split_high = svec.split_high %x : vector<4xi16>
  %zext = svec.zext %split_high : vector<4xi32>
  %c = vloop.const 3 : i32
  %all = svec.splat %c : vector<4xi32>
  %shl = svec.shl %zext, %all : vector<4xi32>
  %split_low = svec.split_low %x : vector<4xi16>
  %zext_2 = svec.zext %split_low : vector<4xi32>
  %xor = svec.xor %shl, %zext_2 : vector<4xi32>
  func.return %xor : vector<4xi32>
}

// CHECK-LABEL: {{^}}unsigned_distance:
// CHECK: uabdl {{.*}}.4h
func.func @unsigned_distance(%x: vector<4xi16>, %y: vector<4xi16>) -> vector<4xi32> {
  %uabd = svec.uabd %x, %y : vector<4xi16>
  %zext = svec.zext %uabd : vector<4xi32>
  func.return %zext : vector<4xi32>
}

// CHECK-LABEL: {{^}}by_a_narrow_scalar:
// CHECK: sbfx {{.*}}, #0, #16
// CHECK: dup {{.*}}.8h
// CHECK: smull2 {{.*}}.8h
func.func @by_a_narrow_scalar(%x: vector<8xi16>, %s: i16) -> vector<4xi32> {
  %split_high = svec.split_high %x : vector<4xi16>
  %sext = svec.sext %split_high : vector<4xi32>
  %sext_2 = vloop.sext %s : i32
  %splat = svec.splat %sext_2 : vector<4xi32>
  %mul = svec.mul %sext, %splat : vector<4xi32>
  func.return %mul : vector<4xi32>
}

// Four vectors come from two, which come from one.
// CHECK-LABEL: {{^}}shared_steps:
// CHECK: ushll {{.*}}.8b, #0
// CHECK: ushll {{.*}}.4h, #0
// CHECK: ushll2 {{.*}}.8h, #0
// CHECK: ushll2 {{.*}}.16b, #0
// CHECK: ushll {{.*}}.4h, #0
// CHECK: ushll2 {{.*}}.8h, #0
// CHECK: st1 {{.*}}.16b
// CHECK: stp
func.func @shared_steps(%x: vector<16xi8>, %p: !vloop.ptr) {
  %zext = svec.zext %x : vector<16xi32>
  svec.store %zext, %p
  func.return
}

// CHECK-LABEL: {{^}}truncation:
// CHECK: uzp1 {{.*}}.8h
func.func @truncation(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<8xi16> {
  %trunc = svec.trunc %x : vector<4xi16>
  %trunc_2 = svec.trunc %y : vector<4xi16>
  %concat = svec.concat %trunc, %trunc_2 : vector<8xi16>
  func.return %concat : vector<8xi16>
}

// CHECK-LABEL: {{^}}one_truncation:
// CHECK: xtn {{.*}}.4s
func.func @one_truncation(%v: vector<4xi32>) -> vector<4xi16> {
  %trunc = svec.trunc %v : vector<4xi16>
  func.return %trunc : vector<4xi16>
}

// CHECK-LABEL: {{^}}upper_halves:
// CHECK: uzp2 {{.*}}.8h
// CHECK: uzp2 {{.*}}.8h
// CHECK: add {{.*}}.8h
func.func @upper_halves(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<8xi16> {
  %c = vloop.const 16 : i32
  %all = svec.splat %c : vector<4xi32>
  %lshr = svec.lshr %x, %all : vector<4xi32>
  %trunc = svec.trunc %lshr : vector<4xi16>
  %lshr_2 = svec.lshr %y, %all : vector<4xi32>
  %trunc_2 = svec.trunc %lshr_2 : vector<4xi16>
  %concat = svec.concat %trunc, %trunc_2 : vector<8xi16>
  %ashr = svec.ashr %y, %all : vector<4xi32>
  %trunc_3 = svec.trunc %ashr : vector<4xi16>
  %ashr_2 = svec.ashr %x, %all : vector<4xi32>
  %trunc_4 = svec.trunc %ashr_2 : vector<4xi16>
  %concat_2 = svec.concat %trunc_3, %trunc_4 : vector<8xi16>
  %add = svec.add %concat, %concat_2 : vector<8xi16>
  func.return %add : vector<8xi16>
}

// CHECK-LABEL: {{^}}shifted:
// CHECK: shrn {{.*}}.4s, #3
// CHECK: shrn2 {{.*}}.4s, #5
func.func @shifted(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<8xi16> {
  %c = vloop.const 3 : i32
  %all = svec.splat %c : vector<4xi32>
  %lshr = svec.lshr %x, %all : vector<4xi32>
  %trunc = svec.trunc %lshr : vector<4xi16>
  %c_2 = vloop.const 5 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %ashr = svec.ashr %y, %all_2 : vector<4xi32>
  %trunc_2 = svec.trunc %ashr : vector<4xi16>
  %concat = svec.concat %trunc, %trunc_2 : vector<8xi16>
  func.return %concat : vector<8xi16>
}

// CHECK-LABEL: {{^}}rounded:
// CHECK: rshrn {{.*}}.4s, #3
// CHECK: rshrn2 {{.*}}.4s, #5
func.func @rounded(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<8xi16> {
  %c = vloop.const 4 : i32
  %all = svec.splat %c : vector<4xi32>
  %add = svec.add %x, %all : vector<4xi32>
  %c_2 = vloop.const 3 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %lshr = svec.lshr %add, %all_2 : vector<4xi32>
  %trunc = svec.trunc %lshr : vector<4xi16>
  %c_3 = vloop.const 16 : i32
  %all_3 = svec.splat %c_3 : vector<4xi32>
  %add_2 = svec.add %y, %all_3 : vector<4xi32>
  %c_4 = vloop.const 5 : i32
  %all_4 = svec.splat %c_4 : vector<4xi32>
  %ashr = svec.ashr %add_2, %all_4 : vector<4xi32>
  %trunc_2 = svec.trunc %ashr : vector<4xi16>
  %concat = svec.concat %trunc, %trunc_2 : vector<8xi16>
  func.return %concat : vector<8xi16>
}

// CHECK-LABEL: {{^}}clamped_to_signed:
// CHECK: sqxtn {{.*}}.4s
// CHECK: sqxtn2 {{.*}}.4s
func.func @clamped_to_signed(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<8xi16> {
  %c = vloop.const -32768 : i32
  %all = svec.splat %c : vector<4xi32>
  %smax = svec.smax %x, %all : vector<4xi32>
  %c_2 = vloop.const 32767 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %smin = svec.smin %smax, %all_2 : vector<4xi32>
  %trunc = svec.trunc %smin : vector<4xi16>
  %smin_2 = svec.smin %y, %all_2 : vector<4xi32>
  %smax_2 = svec.smax %smin_2, %all : vector<4xi32>
  %trunc_2 = svec.trunc %smax_2 : vector<4xi16>
  %concat = svec.concat %trunc, %trunc_2 : vector<8xi16>
  func.return %concat : vector<8xi16>
}

// CHECK-LABEL: {{^}}clamped_to_unsigned:
// CHECK: sqxtun {{.*}}.4s
// CHECK: sqxtun2 {{.*}}.4s
func.func @clamped_to_unsigned(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<8xi16> {
  %c = vloop.const 0 : i32
  %all = svec.splat %c : vector<4xi32>
  %smax = svec.smax %x, %all : vector<4xi32>
  %c_2 = vloop.const 65535 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %smin = svec.smin %smax, %all_2 : vector<4xi32>
  %trunc = svec.trunc %smin : vector<4xi16>
  %smin_2 = svec.smin %y, %all_2 : vector<4xi32>
  %smax_2 = svec.smax %smin_2, %all : vector<4xi32>
  %trunc_2 = svec.trunc %smax_2 : vector<4xi16>
  %concat = svec.concat %trunc, %trunc_2 : vector<8xi16>
  func.return %concat : vector<8xi16>
}

// CHECK-LABEL: {{^}}limited:
// CHECK: uqxtn {{.*}}.4s
func.func @limited(%x: vector<4xi32>) -> vector<4xi16> {
  %c = vloop.const 65535 : i32
  %all = svec.splat %c : vector<4xi32>
  %umin = svec.umin %x, %all : vector<4xi32>
  %trunc = svec.trunc %umin : vector<4xi16>
  func.return %trunc : vector<4xi16>
}
