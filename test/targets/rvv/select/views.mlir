// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// The same register with other lanes takes no instruction.

// CHECK-LABEL: {{^}}reinterpret:
// CHECK-NOT: sp
// CHECK: vadd.vv v8, v8, v8
func.func @reinterpret(%x: vector<[2]xi32>) -> vector<[8]xi8> {
  %bytes = svec.reinterpret %x : vector<[8]xi8>
  %r = svec.add %bytes, %bytes : vector<[8]xi8>
  func.return %r : vector<[8]xi8>
}
