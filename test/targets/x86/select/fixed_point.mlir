// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// High products stay in their lanes, pairs of products take vpmaddwd, and packs saturate.

// CHECK-LABEL: {{^}}smulh_round:
// CHECK: vpmuldq
// CHECK: vpmuldq
// CHECK: vpblendd
func.func @smulh_round(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<8xi32> {
  %v1 = svec.smulh_round %x, %y : vector<8xi32>
  func.return %v1 : vector<8xi32>
}

// CHECK-LABEL: {{^}}smul_fixed_wrap:
// CHECK: vpmuldq
// CHECK: vpmuldq
// CHECK: vpblendd
func.func @smul_fixed_wrap(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<8xi32> {
  %v1 = svec.smul_fixed_wrap %x, %y : vector<8xi32>
  func.return %v1 : vector<8xi32>
}

// CHECK-LABEL: {{^}}smul_fixed_round_wrap:
// CHECK: vpmuldq
// CHECK: vpmuldq
// CHECK: vpblendd
func.func @smul_fixed_round_wrap(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<8xi32> {
  %v1 = svec.smul_fixed_round_wrap %x, %y : vector<8xi32>
  func.return %v1 : vector<8xi32>
}

// CHECK-LABEL: {{^}}q15_product:
// CHECK: vpmulhrsw
// CHECK: vpcmpeqw
func.func @q15_product(%x: vector<16xi16>, %y: vector<16xi16>) -> vector<16xi16> {
  %v1 = svec.smul_fixed_round %x, %y : vector<16xi16>
  func.return %v1 : vector<16xi16>
}

// CHECK-LABEL: {{^}}q15_rounding_shift:
// CHECK: vpmulhrsw
func.func @q15_rounding_shift(%x: vector<16xi16>) -> vector<16xi16> {
  %c1 = vloop.const 3 : i16
  %k1 = svec.splat %c1 : vector<16xi16>
  %v1 = svec.ashr_round %x, %k1 : vector<16xi16>
  func.return %v1 : vector<16xi16>
}

// CHECK-LABEL: {{^}}smul_add_fixed:
// CHECK: vpmaddwd
// CHECK: vpmaddwd
// CHECK: vpackssdw
func.func @smul_add_fixed(
    %x: vector<16xi16>, %y: vector<16xi16>, %z: vector<16xi16>, %w: vector<16xi16>
) -> vector<16xi16> {
  %v1 = svec.smul_add_fixed %x, %y, %z, %w : vector<16xi16>
  func.return %v1 : vector<16xi16>
}

// CHECK-LABEL: {{^}}smul_sub_fixed:
// CHECK: vpmaddwd
// CHECK: vpmaddwd
// CHECK: vpackssdw
func.func @smul_sub_fixed(
    %x: vector<16xi16>, %y: vector<16xi16>, %z: vector<16xi16>, %w: vector<16xi16>
) -> vector<16xi16> {
  %v1 = svec.smul_sub_fixed %x, %y, %z, %w : vector<16xi16>
  func.return %v1 : vector<16xi16>
}

// CHECK-LABEL: {{^}}smul_add_fixed_round:
// CHECK: vpmaddwd
// CHECK: vpmaddwd
// CHECK: vpackssdw
func.func @smul_add_fixed_round(
    %x: vector<16xi16>, %y: vector<16xi16>, %z: vector<16xi16>, %w: vector<16xi16>
) -> vector<16xi16> {
  %v1 = svec.smul_add_fixed_round %x, %y, %z, %w : vector<16xi16>
  func.return %v1 : vector<16xi16>
}

// CHECK-LABEL: {{^}}smul_sub_fixed_round:
// CHECK: vpmaddwd
// CHECK: vpmaddwd
// CHECK: vpackssdw
func.func @smul_sub_fixed_round(
    %x: vector<16xi16>, %y: vector<16xi16>, %z: vector<16xi16>, %w: vector<16xi16>
) -> vector<16xi16> {
  %v1 = svec.smul_sub_fixed_round %x, %y, %z, %w : vector<16xi16>
  func.return %v1 : vector<16xi16>
}

// CHECK-LABEL: {{^}}complex_product_rounded:
// CHECK: vpmaddwd
// CHECK: vpmaddwd
// CHECK: vpackssdw
func.func @complex_product_rounded(%x: vector<16xi16>, %y: vector<16xi16>) -> vector<16xi16> {
  %v1 = svec.cmul_fixed %x, %y conjugates(0) rounds(1) : vector<16xi16>
  func.return %v1 : vector<16xi16>
}

// CHECK-LABEL: {{^}}complex_conjugate_product:
// CHECK: vpmaddwd
// CHECK: vpmaddwd
// CHECK: vpackssdw
func.func @complex_conjugate_product(%x: vector<16xi16>, %y: vector<16xi16>) -> vector<16xi16> {
  %v1 = svec.cmul_fixed %x, %y conjugates(1) rounds(0) : vector<16xi16>
  func.return %v1 : vector<16xi16>
}

// CHECK-LABEL: {{^}}two_of_snarrow_sat:
// CHECK: vpackssdw
// CHECK: vpermq
func.func @two_of_snarrow_sat(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<16xi16> {
  %low = svec.snarrow_sat %x : vector<8xi16>
  %high = svec.snarrow_sat %y : vector<8xi16>
  %r = svec.concat %low, %high : vector<16xi16>
  func.return %r : vector<16xi16>
}

// CHECK-LABEL: {{^}}two_of_sunarrow_sat:
// CHECK: vpackusdw
// CHECK: vpermq
func.func @two_of_sunarrow_sat(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<16xi16> {
  %low = svec.sunarrow_sat %x : vector<8xi16>
  %high = svec.sunarrow_sat %y : vector<8xi16>
  %r = svec.concat %low, %high : vector<16xi16>
  func.return %r : vector<16xi16>
}

// CHECK-LABEL: {{^}}one_vector:
// CHECK: vpackssdw
// CHECK: vpackuswb
func.func @one_vector(%x: vector<8xi32>) -> vector<8xi8> {
  %v1 = svec.sunarrow_sat %x : vector<8xi8>
  func.return %v1 : vector<8xi8>
}
