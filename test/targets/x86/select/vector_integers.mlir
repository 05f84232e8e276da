// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// Vectors of integers, and what stands in for the instructions that AVX2 lacks.

// CHECK-LABEL: {{^}}basic:
// CHECK: vpaddd %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vpand %ymm2, %ymm0, %ymm0
// CHECK-NEXT: vpsubd %ymm3, %ymm0, %ymm0
// CHECK-NEXT: vpor %ymm4, %ymm0, %ymm0
// CHECK-NEXT: vpxor %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vpmulld %ymm2, %ymm0, %ymm0
func.func @basic(
    %x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>, %w: vector<8xi32>, %u: vector<8xi32>
) -> vector<8xi32> {
  %add = svec.add %x, %y : vector<8xi32>
  %and = svec.and %add, %z : vector<8xi32>
  %sub = svec.sub %and, %w : vector<8xi32>
  %or = svec.or %sub, %u : vector<8xi32>
  %xor = svec.xor %or, %y : vector<8xi32>
  %mul = svec.mul %xor, %z : vector<8xi32>
  func.return %mul : vector<8xi32>
}

// CHECK-LABEL: {{^}}and_inverted:
// CHECK: vpandn %ymm0, %ymm1, %ymm0
func.func @and_inverted(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<8xi32> {
  %cm1 = vloop.const -1 : i32
  %all_m1 = svec.splat %cm1 : vector<8xi32>
  %xor = svec.xor %y, %all_m1 : vector<8xi32>
  %and = svec.and %x, %xor : vector<8xi32>
  func.return %and : vector<8xi32>
}

// CHECK-LABEL: {{^}}magnitude:
// CHECK: vpabsd %ymm0, %ymm0
func.func @magnitude(%x: vector<8xi32>) -> vector<8xi32> {
  %abs = svec.abs %x : vector<8xi32>
  func.return %abs : vector<8xi32>
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: vpminsw %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vpmaxuw %ymm2, %ymm0, %ymm0
// CHECK-NEXT: vpmaxsw %ymm3, %ymm0, %ymm0
// CHECK-NEXT: vpminuw %ymm4, %ymm0, %ymm0
func.func @extremes(
    %x: vector<16xi16>, %y: vector<16xi16>, %z: vector<16xi16>, %w: vector<16xi16>,
    %u: vector<16xi16>
) -> vector<16xi16> {
  %smin = svec.smin %x, %y : vector<16xi16>
  %umax = svec.umax %smin, %z : vector<16xi16>
  %smax = svec.smax %umax, %w : vector<16xi16>
  %umin = svec.umin %smax, %u : vector<16xi16>
  func.return %umin : vector<16xi16>
}

// CHECK-LABEL: {{^}}extremes_of_quadwords:
// CHECK: vpcmpgtq %ymm1, %ymm0, %ymm5
// CHECK-NEXT: vblendvpd %ymm5, %ymm1, %ymm0, %ymm1
// CHECK: vpcmpgtq %ymm6, %ymm5, %ymm5
// CHECK-NEXT: vblendvpd %ymm5, %ymm1, %ymm2, %ymm1
// CHECK-NEXT: vpcmpgtq %ymm3, %ymm1, %ymm2
// CHECK-NEXT: vblendvpd %ymm2, %ymm1, %ymm3, %ymm1
// CHECK: vpcmpgtq %ymm0, %ymm2, %ymm0
// CHECK-NEXT: vblendvpd %ymm0, %ymm4, %ymm1, %ymm0
func.func @extremes_of_quadwords(
    %x: vector<4xi64>, %y: vector<4xi64>, %z: vector<4xi64>, %w: vector<4xi64>, %u: vector<4xi64>
) -> vector<4xi64> {
  %smin = svec.smin %x, %y : vector<4xi64>
  %umax = svec.umax %smin, %z : vector<4xi64>
  %smax = svec.smax %umax, %w : vector<4xi64>
  %umin = svec.umin %smax, %u : vector<4xi64>
  func.return %umin : vector<4xi64>
}

// CHECK-LABEL: {{^}}saturating:
// CHECK: vpaddsb %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vpaddusb %ymm2, %ymm0, %ymm0
// CHECK-NEXT: vpsubsb %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vpsubusb %ymm2, %ymm0, %ymm0
func.func @saturating(%x: vector<32xi8>, %y: vector<32xi8>, %z: vector<32xi8>) -> vector<32xi8> {
  %sadd_sat = svec.sadd_sat %x, %y : vector<32xi8>
  %uadd_sat = svec.uadd_sat %sadd_sat, %z : vector<32xi8>
  %ssub_sat = svec.ssub_sat %uadd_sat, %y : vector<32xi8>
  %usub_sat = svec.usub_sat %ssub_sat, %z : vector<32xi8>
  func.return %usub_sat : vector<32xi8>
}

// CHECK-LABEL: {{^}}mean:
// CHECK: vpavgb %ymm1, %ymm0, %ymm0
func.func @mean(%x: vector<32xi8>, %y: vector<32xi8>) -> vector<32xi8> {
  %uavg_up = svec.uavg_up %x, %y : vector<32xi8>
  func.return %uavg_up : vector<32xi8>
}

// CHECK-LABEL: {{^}}times_two:
// CHECK: vpaddd %ymm0, %ymm0, %ymm0
func.func @times_two(%x: vector<8xi32>) -> vector<8xi32> {
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<8xi32>
  %shl = svec.shl %x, %all_1 : vector<8xi32>
  func.return %shl : vector<8xi32>
}

// CHECK-LABEL: {{^}}shifts:
// CHECK: vpsllvd %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vpsrlvd %ymm2, %ymm0, %ymm0
// CHECK-NEXT: vpsravd %ymm3, %ymm0, %ymm0
func.func @shifts(
    %x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>, %w: vector<8xi32>
) -> vector<8xi32> {
  %shl = svec.shl %x, %y : vector<8xi32>
  %lshr = svec.lshr %shl, %z : vector<8xi32>
  %ashr = svec.ashr %lshr, %w : vector<8xi32>
  func.return %ashr : vector<8xi32>
}

// CHECK-LABEL: {{^}}shifts_by_immediate:
// CHECK: vpslld $3, %ymm0, %ymm0
// CHECK: vpsrld $5, %ymm0, %ymm0
// CHECK: vpsrad $7, %ymm0, %ymm0
func.func @shifts_by_immediate(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<8xi32> {
  %c3 = vloop.const 3 : i32
  %all_3 = svec.splat %c3 : vector<8xi32>
  %shl = svec.shl %x, %all_3 : vector<8xi32>
  %add = svec.add %shl, %y : vector<8xi32>
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<8xi32>
  %lshr = svec.lshr %add, %all_5 : vector<8xi32>
  %sub = svec.sub %lshr, %y : vector<8xi32>
  %c7 = vloop.const 7 : i32
  %all_7 = svec.splat %c7 : vector<8xi32>
  %ashr = svec.ashr %sub, %all_7 : vector<8xi32>
  func.return %ashr : vector<8xi32>
}

// CHECK-LABEL: {{^}}shifts_of_words_by_scalar:
// CHECK: vpsllw %xmm1, %ymm0, %ymm0
// CHECK: vpsrlw %xmm2, %ymm0, %ymm0
// CHECK-NEXT: vpsraw %xmm1, %ymm0, %ymm0
func.func @shifts_of_words_by_scalar(%x: vector<16xi16>, %s: i16, %t: i16) -> vector<16xi16> {
  %splat = svec.splat %s : vector<16xi16>
  %splat2 = svec.splat %t : vector<16xi16>
  %shl = svec.shl %x, %splat : vector<16xi16>
  %lshr = svec.lshr %shl, %splat2 : vector<16xi16>
  %ashr = svec.ashr %lshr, %splat : vector<16xi16>
  func.return %ashr : vector<16xi16>
}

// Bytes move as words, and the bits of their neighbours are cleared.
// CHECK-LABEL: {{^}}shift_of_bytes:
// CHECK: vpsrlw $3, %ymm0, %ymm0
// CHECK: vpand %ymm1, %ymm0, %ymm0
func.func @shift_of_bytes(%x: vector<32xi8>) -> vector<32xi8> {
  %c3 = vloop.const 3 : i8
  %all_3 = svec.splat %c3 : vector<32xi8>
  %lshr = svec.lshr %x, %all_3 : vector<32xi8>
  func.return %lshr : vector<32xi8>
}

// CHECK-LABEL: {{^}}times_seven:
// CHECK: vpslld $3, %ymm0, %ymm1
// CHECK-NEXT: vpsubd %ymm0, %ymm1, %ymm0
func.func @times_seven(%x: vector<8xi32>) -> vector<8xi32> {
  %c7 = vloop.const 7 : i32
  %all_7 = svec.splat %c7 : vector<8xi32>
  %mul = svec.mul %x, %all_7 : vector<8xi32>
  func.return %mul : vector<8xi32>
}

// CHECK-LABEL: {{^}}product_of_small_numbers:
// CHECK: vpmaddwd %ymm1, %ymm0, %ymm0
func.func @product_of_small_numbers(%a: vector<8xi16>, %b: vector<8xi8>) -> vector<8xi32> {
  %sext = svec.sext %a : vector<8xi32>
  %zext = svec.zext %b : vector<8xi32>
  %mul = svec.mul %sext, %zext : vector<8xi32>
  func.return %mul : vector<8xi32>
}

// With the upper word of one factor cleared, the sign of the other adds nothing.
// CHECK-LABEL: {{^}}product_with_a_short_scalar:
// CHECK: vpand
// CHECK: vpmaddwd
func.func @product_with_a_short_scalar(%a: vector<8xi16>, %h: i16) -> vector<8xi32> {
  %sext = svec.sext %a : vector<8xi32>
  %tap = vloop.sext %h : i32
  %taps = svec.splat %tap : vector<8xi32>
  %mul = svec.mul %sext, %taps : vector<8xi32>
  func.return %mul : vector<8xi32>
}

// CHECK-LABEL: {{^}}products_of_doublewords:
// CHECK: vpmuldq %ymm3, %ymm2, %ymm2
// CHECK: vpmuludq %ymm1, %ymm0, %ymm0
func.func @products_of_doublewords(%a: vector<4xi32>, %b: vector<4xi32>) -> vector<4xi64> {
  %sext = svec.sext %a : vector<4xi64>
  %sext2 = svec.sext %b : vector<4xi64>
  %mul = svec.mul %sext, %sext2 : vector<4xi64>
  %zext = svec.zext %a : vector<4xi64>
  %zext2 = svec.zext %b : vector<4xi64>
  %mul2 = svec.mul %zext, %zext2 : vector<4xi64>
  %xor = svec.xor %mul, %mul2 : vector<4xi64>
  func.return %xor : vector<4xi64>
}

// CHECK-LABEL: {{^}}product_of_quadwords:
// CHECK: vpmuludq %ymm1, %ymm0, %ymm2
// CHECK: vpmuludq %ymm1, %ymm3, %ymm3
// CHECK: vpmuludq %ymm1, %ymm0, %ymm0
func.func @product_of_quadwords(%x: vector<4xi64>, %y: vector<4xi64>) -> vector<4xi64> {
  %mul = svec.mul %x, %y : vector<4xi64>
  func.return %mul : vector<4xi64>
}

// CHECK-LABEL: {{^}}product_of_bytes:
// CHECK: vpmullw %ymm1, %ymm0, %ymm3
// CHECK: vpmullw %ymm1, %ymm0, %ymm0
func.func @product_of_bytes(%x: vector<32xi8>, %y: vector<32xi8>) -> vector<32xi8> {
  %mul = svec.mul %x, %y : vector<32xi8>
  func.return %mul : vector<32xi8>
}

// CHECK-LABEL: {{^}}upper_products_of_words:
// CHECK: vpmulhw %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vpmulhuw %ymm2, %ymm0, %ymm0
func.func @upper_products_of_words(
    %x: vector<16xi16>, %y: vector<16xi16>, %z: vector<16xi16>
) -> vector<16xi16> {
  %smulh = svec.smulh %x, %y : vector<16xi16>
  %umulh = svec.umulh %smulh, %z : vector<16xi16>
  func.return %umulh : vector<16xi16>
}

// CHECK-LABEL: {{^}}upper_products_of_doublewords:
// CHECK: vpshufd $245
// CHECK: vpmuldq
// CHECK: vpmuldq
// CHECK: vpblendd $170
// CHECK: vpmuludq
// CHECK: vpmuludq
// CHECK: vpblendd $170
func.func @upper_products_of_doublewords(
    %x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>
) -> vector<8xi32> {
  %smulh = svec.smulh %x, %y : vector<8xi32>
  %umulh = svec.umulh %smulh, %z : vector<8xi32>
  func.return %umulh : vector<8xi32>
}

// CHECK-LABEL: {{^}}upper_product_of_bytes:
// CHECK: vpmullw %ymm4, %ymm3, %ymm3
// CHECK: vpmullw %ymm1, %ymm0, %ymm0
func.func @upper_product_of_bytes(%x: vector<32xi8>, %y: vector<32xi8>) -> vector<32xi8> {
  %umulh = svec.umulh %x, %y : vector<32xi8>
  func.return %umulh : vector<32xi8>
}

// CHECK-LABEL: {{^}}dot_product_of_words:
// CHECK: vpmaddwd %ymm2, %ymm1, %ymm1
// CHECK-NEXT: vpaddd %ymm1, %ymm0, %ymm0
func.func @dot_product_of_words(%x: vector<8xi32>, %a: vector<16xi16>, %b: vector<16xi16>) -> i32 {
  %sdot = svec.sdot %x, %a, %b : vector<8xi32>
  %c0 = vloop.const 0 : i32
  %reduce_add = svec.reduce_add %c0, %sdot : i32
  func.return %reduce_add : i32
}

// CHECK-LABEL: {{^}}sum_of_bytes:
// CHECK: vpsadbw %ymm2, %ymm1, %ymm1
// CHECK-NEXT: vpaddd %ymm1, %ymm0, %ymm0
func.func @sum_of_bytes(%x: vector<8xi32>, %a: vector<32xi8>) -> i32 {
  %c1 = vloop.const 1 : i8
  %all_1 = svec.splat %c1 : vector<32xi8>
  %udot = svec.udot %x, %a, %all_1 : vector<8xi32>
  %c0 = vloop.const 0 : i32
  %reduce_add = svec.reduce_add %c0, %udot : i32
  func.return %reduce_add : i32
}

// CHECK-LABEL: {{^}}extend:
// CHECK: vpmovsxwd %xmm0, %ymm0
// CHECK-NEXT: vpmovzxbd %xmm1, %ymm1
func.func @extend(%a: vector<8xi16>, %b: vector<8xi8>) -> vector<8xi32> {
  %sext = svec.sext %a : vector<8xi32>
  %zext = svec.zext %b : vector<8xi32>
  %xor = svec.xor %sext, %zext : vector<8xi32>
  func.return %xor : vector<8xi32>
}

// CHECK-LABEL: {{^}}truncate:
// CHECK: vpshufb %ymm1, %ymm0, %ymm0
func.func @truncate(%x: vector<8xi32>) -> vector<8xi16> {
  %trunc = svec.trunc %x : vector<8xi16>
  func.return %trunc : vector<8xi16>
}
