// RUN: xdsl-opt %s -p 'vd-compile{target=avx512}' -t vd-asm | filecheck %s

// AVX-512 narrows a single vector with saturation, by any ratio.

// CHECK-LABEL: {{^}}snarrow_sat:
// CHECK: vpmovsdb
func.func @snarrow_sat(%x: vector<16xi32>) -> vector<16xi8> {
  %v1 = svec.snarrow_sat %x : vector<16xi8>
  func.return %v1 : vector<16xi8>
}

// CHECK-LABEL: {{^}}unarrow_sat:
// CHECK: vpmovusdb
func.func @unarrow_sat(%x: vector<16xi32>) -> vector<16xi8> {
  %v1 = svec.unarrow_sat %x : vector<16xi8>
  func.return %v1 : vector<16xi8>
}

// CHECK-LABEL: {{^}}sunarrow_sat:
// CHECK: vpmaxsd
// CHECK: vpmovusdb
func.func @sunarrow_sat(%x: vector<16xi32>) -> vector<16xi8> {
  %v1 = svec.sunarrow_sat %x : vector<16xi8>
  func.return %v1 : vector<16xi8>
}
