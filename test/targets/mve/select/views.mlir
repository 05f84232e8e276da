// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// The same register with other lanes takes no instruction.

// CHECK-LABEL: {{^}}reinterpret:
// CHECK-NOT: sp
// CHECK: vadd.i8 q0, q0, q0
func.func @reinterpret(%x: vector<4xi32>) -> vector<16xi8> {
  %bytes = svec.reinterpret %x : vector<16xi8>
  %r = svec.add %bytes, %bytes : vector<16xi8>
  func.return %r : vector<16xi8>
}
