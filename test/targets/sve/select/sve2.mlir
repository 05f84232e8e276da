// RUN: xdsl-opt %s -p 'vd-compile{target=sve features=sve2}' -t vd-asm | filecheck %s

// SVE2. An unpacked element is the even one of a pair, which the "bottom" instructions take.

// CHECK-LABEL: {{^}}means:
// CHECK: shadd z0.b, p0/m, z0.b, z1.b
// CHECK-NEXT: uhadd z0.b, p0/m, z0.b, z2.b
// CHECK-NEXT: srhadd z0.b, p0/m, z0.b, z1.b
// CHECK-NEXT: urhadd z0.b, p0/m, z0.b, z2.b
func.func @means(%x: vector<[16]xi8>, %y: vector<[16]xi8>, %z: vector<[16]xi8>) -> vector<[16]xi8> {
  %savg = svec.savg %x, %y : vector<[16]xi8>
  %uavg = svec.uavg %savg, %z : vector<[16]xi8>
  %savg_up = svec.savg_up %uavg, %y : vector<[16]xi8>
  %uavg_up = svec.uavg_up %savg_up, %z : vector<[16]xi8>
  func.return %uavg_up : vector<[16]xi8>
}

// CHECK-LABEL: {{^}}fixed_point_product:
// CHECK: sqdmulh z0.h, z0.h, z1.h
func.func @fixed_point_product(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %smul_fixed = svec.smul_fixed %x, %y : vector<[8]xi16>
  func.return %smul_fixed : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}complex_add:
// CHECK: cadd z0.h, z0.h, z1.h, #270
func.func @complex_add(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi16> {
  %cadd = svec.cadd %x, %y rotation(270) : vector<[8]xi16>
  func.return %cadd : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}complex_multiply_add:
// CHECK: cmla z0.h, z1.h, z2.h, #90
func.func @complex_multiply_add(
    %x: vector<[8]xi16>, %y: vector<[8]xi16>, %z: vector<[8]xi16>
) -> vector<[8]xi16> {
  %cmla = svec.cmla %y, %z, %x rotation(90) : vector<[8]xi16>
  func.return %cmla : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}signed_long:
// CHECK: saddlb z2.s, z0.h, z1.h
// CHECK-NEXT: ssublb z3.s, z0.h, z1.h
// CHECK: smullb z0.s, z0.h, z1.h
func.func @signed_long(%a: vector<[4]xi16>, %b: vector<[4]xi16>) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %sext2 = svec.sext %b : vector<[4]xi32>
  %add = svec.add %sext, %sext2 : vector<[4]xi32>
  %sub = svec.sub %sext, %sext2 : vector<[4]xi32>
  %xor = svec.xor %add, %sub : vector<[4]xi32>
  %mul = svec.mul %sext, %sext2 : vector<[4]xi32>
  %xor2 = svec.xor %xor, %mul : vector<[4]xi32>
  func.return %xor2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}unsigned_long:
// CHECK: uaddlb z2.s, z0.h, z1.h
// CHECK-NEXT: usublb z3.s, z0.h, z1.h
// CHECK: umullb z0.s, z0.h, z1.h
func.func @unsigned_long(%a: vector<[4]xi16>, %b: vector<[4]xi16>) -> vector<[4]xi32> {
  %zext = svec.zext %a : vector<[4]xi32>
  %zext2 = svec.zext %b : vector<[4]xi32>
  %add = svec.add %zext, %zext2 : vector<[4]xi32>
  %sub = svec.sub %zext, %zext2 : vector<[4]xi32>
  %xor = svec.xor %add, %sub : vector<[4]xi32>
  %mul = svec.mul %zext, %zext2 : vector<[4]xi32>
  %xor2 = svec.xor %xor, %mul : vector<[4]xi32>
  func.return %xor2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}signed_wide:
// CHECK: saddwb z0.s, z0.s, z1.h
// CHECK-NEXT: ssubwb z0.s, z0.s, z2.h
func.func @signed_wide(
    %x: vector<[4]xi32>, %a: vector<[4]xi16>, %b: vector<[4]xi16>
) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %add = svec.add %x, %sext : vector<[4]xi32>
  %sext2 = svec.sext %b : vector<[4]xi32>
  %sub = svec.sub %add, %sext2 : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}unsigned_wide:
// CHECK: uaddwb z0.s, z0.s, z1.h
// CHECK-NEXT: usubwb z0.s, z0.s, z2.h
func.func @unsigned_wide(
    %x: vector<[4]xi32>, %a: vector<[4]xi16>, %b: vector<[4]xi16>
) -> vector<[4]xi32> {
  %zext = svec.zext %a : vector<[4]xi32>
  %add = svec.add %x, %zext : vector<[4]xi32>
  %zext2 = svec.zext %b : vector<[4]xi32>
  %sub = svec.sub %add, %zext2 : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}signed_products_added:
// CHECK: smlalb z0.s, z3.h, z4.h
// CHECK-NEXT: smlslb z0.s, z1.h, z2.h
func.func @signed_products_added(
    %x: vector<[4]xi32>, %u: vector<[4]xi16>, %v: vector<[4]xi16>, %a: vector<[4]xi16>,
    %b: vector<[4]xi16>
) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %sext2 = svec.sext %b : vector<[4]xi32>
  %mul = svec.mul %sext, %sext2 : vector<[4]xi32>
  %add = svec.add %x, %mul : vector<[4]xi32>
  %sext3 = svec.sext %u : vector<[4]xi32>
  %sext4 = svec.sext %v : vector<[4]xi32>
  %mul2 = svec.mul %sext3, %sext4 : vector<[4]xi32>
  %sub = svec.sub %add, %mul2 : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}unsigned_products_added:
// CHECK: umlalb z0.s, z3.h, z4.h
// CHECK-NEXT: umlslb z0.s, z1.h, z2.h
func.func @unsigned_products_added(
    %x: vector<[4]xi32>, %u: vector<[4]xi16>, %v: vector<[4]xi16>, %a: vector<[4]xi16>,
    %b: vector<[4]xi16>
) -> vector<[4]xi32> {
  %zext = svec.zext %a : vector<[4]xi32>
  %zext2 = svec.zext %b : vector<[4]xi32>
  %mul = svec.mul %zext, %zext2 : vector<[4]xi32>
  %add = svec.add %x, %mul : vector<[4]xi32>
  %zext3 = svec.zext %u : vector<[4]xi32>
  %zext4 = svec.zext %v : vector<[4]xi32>
  %mul2 = svec.mul %zext3, %zext4 : vector<[4]xi32>
  %sub = svec.sub %add, %mul2 : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}shift_long:
// CHECK: sshllb z0.s, z0.h, #3
// CHECK-NEXT: ushllb z1.s, z1.h, #5
func.func @shift_long(%a: vector<[4]xi16>, %b: vector<[4]xi16>) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %c3 = vloop.const 3 : i32
  %all_3 = svec.splat %c3 : vector<[4]xi32>
  %shl = svec.shl %sext, %all_3 : vector<[4]xi32>
  %zext = svec.zext %b : vector<[4]xi32>
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<[4]xi32>
  %shl2 = svec.shl %zext, %all_5 : vector<[4]xi32>
  %xor = svec.xor %shl, %shl2 : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}clamp_to_unsigned:
// CHECK: sqxtunb z0.b, z0.h
func.func @clamp_to_unsigned(%x: vector<[8]xi16>) -> vector<[8]xi16> {
  %c0 = vloop.const 0 : i16
  %all_0 = svec.splat %c0 : vector<[8]xi16>
  %smax = svec.smax %x, %all_0 : vector<[8]xi16>
  %c255 = vloop.const 255 : i16
  %all_255 = svec.splat %c255 : vector<[8]xi16>
  %smin = svec.smin %smax, %all_255 : vector<[8]xi16>
  func.return %smin : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}clamp_to_unsigned_from_above:
// CHECK: sqxtunb z0.b, z0.h
func.func @clamp_to_unsigned_from_above(%x: vector<[8]xi16>) -> vector<[8]xi16> {
  %c255 = vloop.const 255 : i16
  %all_255 = svec.splat %c255 : vector<[8]xi16>
  %smin = svec.smin %x, %all_255 : vector<[8]xi16>
  %c0 = vloop.const 0 : i16
  %all_0 = svec.splat %c0 : vector<[8]xi16>
  %smax = svec.smax %smin, %all_0 : vector<[8]xi16>
  func.return %smax : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}clamp_unsigned:
// CHECK: uqxtnb z0.h, z0.s
func.func @clamp_unsigned(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c0xFFFF = vloop.const 0xFFFF : i32
  %all_0xFFFF = svec.splat %c0xFFFF : vector<[4]xi32>
  %umin = svec.umin %x, %all_0xFFFF : vector<[4]xi32>
  func.return %umin : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}store_clamped:
// CHECK: sqxtnb z0.b, z0.h
// CHECK: st1b { z0.h }, p0, [x0]
func.func @store_clamped(%p: !vloop.ptr, %x: vector<[8]xi16>) {
  %cm128 = vloop.const -128 : i16
  %all_m128 = svec.splat %cm128 : vector<[8]xi16>
  %smax = svec.smax %x, %all_m128 : vector<[8]xi16>
  %c127 = vloop.const 127 : i16
  %all_127 = svec.splat %c127 : vector<[8]xi16>
  %smin = svec.smin %smax, %all_127 : vector<[8]xi16>
  %trunc = svec.trunc %smin : vector<[8]xi8>
  svec.store %trunc, %p
  func.return
}

// CHECK-LABEL: {{^}}clamp_from_above:
// CHECK: sqxtnb z0.b, z0.h
func.func @clamp_from_above(%x: vector<[8]xi16>) -> vector<[8]xi8> {
  %c127 = vloop.const 127 : i16
  %all_127 = svec.splat %c127 : vector<[8]xi16>
  %smin = svec.smin %x, %all_127 : vector<[8]xi16>
  %cm128 = vloop.const -128 : i16
  %all_m128 = svec.splat %cm128 : vector<[8]xi16>
  %smax = svec.smax %smin, %all_m128 : vector<[8]xi16>
  %trunc = svec.trunc %smax : vector<[8]xi8>
  func.return %trunc : vector<[8]xi8>
}

// CHECK-LABEL: {{^}}rounding_shift:
// CHECK: rshrnb z0.b, z0.h, #4
func.func @rounding_shift(%x: vector<[8]xi16>) -> vector<[8]xi8> {
  %c8 = vloop.const 8 : i16
  %all_8 = svec.splat %c8 : vector<[8]xi16>
  %add = svec.add %x, %all_8 : vector<[8]xi16>
  %c4 = vloop.const 4 : i16
  %all_4 = svec.splat %c4 : vector<[8]xi16>
  %lshr = svec.lshr %add, %all_4 : vector<[8]xi16>
  %trunc = svec.trunc %lshr : vector<[8]xi8>
  func.return %trunc : vector<[8]xi8>
}

// The sign is shifted into bits that the truncation drops.
// CHECK-LABEL: {{^}}signed_rounding_shift:
// CHECK: rshrnb z0.b, z0.h, #4
func.func @signed_rounding_shift(%x: vector<[8]xi16>) -> vector<[8]xi8> {
  %c8 = vloop.const 8 : i16
  %all_8 = svec.splat %c8 : vector<[8]xi16>
  %add = svec.add %x, %all_8 : vector<[8]xi16>
  %c4 = vloop.const 4 : i16
  %all_4 = svec.splat %c4 : vector<[8]xi16>
  %ashr = svec.ashr %add, %all_4 : vector<[8]xi16>
  %trunc = svec.trunc %ashr : vector<[8]xi8>
  func.return %trunc : vector<[8]xi8>
}

// CHECK-LABEL: {{^}}upper_half_of_sum:
// CHECK: addhnb z0.b, z0.h, z1.h
func.func @upper_half_of_sum(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi8> {
  %add = svec.add %x, %y : vector<[8]xi16>
  %c8 = vloop.const 8 : i16
  %all_8 = svec.splat %c8 : vector<[8]xi16>
  %lshr = svec.lshr %add, %all_8 : vector<[8]xi16>
  %trunc = svec.trunc %lshr : vector<[8]xi8>
  func.return %trunc : vector<[8]xi8>
}

// CHECK-LABEL: {{^}}signed_upper_half_of_sum:
// CHECK: addhnb z0.b, z0.h, z1.h
func.func @signed_upper_half_of_sum(%x: vector<[8]xi16>, %y: vector<[8]xi16>) -> vector<[8]xi8> {
  %add = svec.add %x, %y : vector<[8]xi16>
  %c8 = vloop.const 8 : i16
  %all_8 = svec.splat %c8 : vector<[8]xi16>
  %ashr = svec.ashr %add, %all_8 : vector<[8]xi16>
  %trunc = svec.trunc %ashr : vector<[8]xi8>
  func.return %trunc : vector<[8]xi8>
}
