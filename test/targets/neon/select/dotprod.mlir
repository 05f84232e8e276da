// RUN: xdsl-opt %s -p 'vd-compile{target=neon features=dotprod}' -t vd-asm | filecheck %s

// With dotprod, four products of bytes take one instruction.

// CHECK-LABEL: {{^}}into_words:
// CHECK: sdot {{.*}}.16b
// CHECK: udot {{.*}}.16b
func.func @into_words(%s: vector<4xi32>, %x: vector<16xi8>, %y: vector<16xi8>) -> vector<4xi32> {
  %sdot = svec.sdot %s, %x, %y : vector<4xi32>
  %udot = svec.udot %sdot, %x, %y : vector<4xi32>
  func.return %udot : vector<4xi32>
}

// CHECK-LABEL: {{^}}into_doublewords:
// CHECK: movi {{.*}}.2d, #0
// CHECK: udot {{.*}}.16b
// CHECK: uadalp {{.*}}.4s
func.func @into_doublewords(
    %s: vector<2xi64>, %x: vector<16xi8>, %y: vector<16xi8>
) -> vector<2xi64> {
  %udot = svec.udot %s, %x, %y : vector<2xi64>
  func.return %udot : vector<2xi64>
}

// CHECK-LABEL: {{^}}half_a_register:
// CHECK: sdot {{.*}}.8b
func.func @half_a_register(%s: vector<2xi32>, %x: vector<8xi8>, %y: vector<8xi8>) -> vector<2xi32> {
  %sdot = svec.sdot %s, %x, %y : vector<2xi32>
  func.return %sdot : vector<2xi32>
}

// CHECK-LABEL: {{^}}as_a_matrix:
// CHECK: sdot {{.*}}.16b
// CHECK: udot {{.*}}.16b
func.func @as_a_matrix(%s: vector<4xi32>, %x: vector<16xi8>, %y: vector<16xi8>) -> vector<4xi32> {
  %smma = svec.smma %s, %x, %y rows(1) columns(1) : vector<4xi32>
  %umma = svec.umma %smma, %x, %y rows(1) columns(1) : vector<4xi32>
  func.return %umma : vector<4xi32>
}
