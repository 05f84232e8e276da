// RUN: xdsl-opt %s -p 'vd-compile{target=avx512 features=avx512bf16}' -t vd-asm | filecheck %s

// `vdpbf16ps` flushes denormals, so only an op that is flagged `coarse` gets it.

// CHECK-LABEL: {{^}}coarse:
// CHECK: vdpbf16ps %zmm2, %zmm1, %zmm0
func.func @coarse(%x: vector<16xf32>, %a: vector<32xbf16>, %b: vector<32xbf16>) -> f32 {
  %dot = svec.fdot %x, %a, %b [reassoc, coarse] : vector<16xf32>
  %c0 = vloop.const 0.0 : f32
  %sum = svec.reduce_fadd %c0, %dot [reassoc] : f32
  func.return %sum : f32
}

// CHECK-LABEL: {{^}}adjacent:
// CHECK: vdpbf16ps
func.func @adjacent(%x: vector<16xf32>, %a: vector<32xbf16>, %b: vector<32xbf16>) -> vector<16xf32> {
  %dot = svec.fmma %x, %a, %b rows(1) columns(1) [reassoc, coarse] : vector<16xf32>
  func.return %dot : vector<16xf32>
}

// CHECK-LABEL: {{^}}exact:
// CHECK-NOT: vdpbf16ps
func.func @exact(%x: vector<16xf32>, %a: vector<32xbf16>, %b: vector<32xbf16>) -> f32 {
  %dot = svec.fdot %x, %a, %b [reassoc] : vector<16xf32>
  %c0 = vloop.const 0.0 : f32
  %sum = svec.reduce_fadd %c0, %dot [reassoc] : f32
  func.return %sum : f32
}
