// RUN: xdsl-opt %s -p 'vd-compile{target=rvv features=zvfbfwma}' -t vd-asm | filecheck %s

// Products of bf16, and its conversions.

// CHECK-LABEL: {{^}}fused:
// CHECK: vfwmaccbf16.vv
func.func @fused(%z: vector<[4]xf32>, %a: vector<[4]xbf16>, %b: vector<[4]xbf16>) -> vector<[4]xf32> {
  %x = svec.fpext %a : vector<[4]xf32>
  %y = svec.fpext %b : vector<[4]xf32>
  %r = svec.fma %x, %y, %z : vector<[4]xf32>
  func.return %r : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}fused_alike:
// CHECK: vfwmaccbf16.vf v8, fa0, v10
func.func @fused_alike(%z: vector<[4]xf32>, %a: vector<[4]xbf16>, %b: bf16) -> vector<[4]xf32> {
  %x = svec.fpext %a : vector<[4]xf32>
  %wide = vloop.fpext %b : f32
  %y = svec.splat %wide : vector<[4]xf32>
  %r = svec.fma %x, %y, %z : vector<[4]xf32>
  func.return %r : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}widen:
// CHECK: vfwcvtbf16.f.f.v
func.func @widen(%x: vector<[4]xbf16>) -> vector<[4]xf32> {
  %r = svec.fpext %x : vector<[4]xf32>
  func.return %r : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}narrow:
// CHECK: vfncvtbf16.f.f.w
func.func @narrow(%x: vector<[4]xf32>) -> vector<[4]xbf16> {
  %r = svec.fptrunc %x : vector<[4]xbf16>
  func.return %r : vector<[4]xbf16>
}

// CHECK-LABEL: {{^}}scalar:
// CHECK: fcvt.s.bf16
// CHECK: fcvt.bf16.s
func.func @scalar(%x: bf16) -> bf16 {
  %r = vloop.fadd %x, %x : bf16
  func.return %r : bf16
}
