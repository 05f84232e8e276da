// RUN: xdsl-opt %s -p 'vd-compile{target=sve vector_bits=256}' -t vd-asm | filecheck %s

// With one vector length, a number of bytes may be a number of whole vectors.

// CHECK-LABEL: {{^}}two_vectors_ahead:
// CHECK: ld1w { z0.s }, p0/z, [x0, #2, mul vl]
func.func @two_vectors_ahead(%p: !vloop.ptr) -> vector<[4]xi32> {
  %c64 = vloop.const 64 : index
  %ptradd = vloop.ptradd %p, %c64 : !vloop.ptr
  %load = svec.load %ptradd : vector<[4]xi32>
  func.return %load : vector<[4]xi32>
}
