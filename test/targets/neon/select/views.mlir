// RUN: xdsl-opt %s -p 'vd-compile{target=neon}' -t vd-asm | filecheck %s

// The same register with other lanes takes no instruction.

// CHECK-LABEL: {{^}}reinterpret:
// CHECK-NOT: sp
// CHECK: add v0.16b, v0.16b, v0.16b
func.func @reinterpret(%x: vector<4xi32>) -> vector<16xi8> {
  %bytes = svec.reinterpret %x : vector<16xi8>
  %r = svec.add %bytes, %bytes : vector<16xi8>
  func.return %r : vector<16xi8>
}
