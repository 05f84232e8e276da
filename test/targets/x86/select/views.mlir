// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// The same register with other lanes takes no instruction.

// CHECK-LABEL: {{^}}reinterpret:
// CHECK-NOT: sp
// CHECK: vpaddb %ymm0, %ymm0, %ymm0
func.func @reinterpret(%x: vector<8xi32>) -> vector<32xi8> {
  %bytes = svec.reinterpret %x : vector<32xi8>
  %r = svec.add %bytes, %bytes : vector<32xi8>
  func.return %r : vector<32xi8>
}
