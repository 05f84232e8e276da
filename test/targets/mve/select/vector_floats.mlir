// RUN: xdsl-opt %s -p 'vd-compile{target=mve flush_denormals=true}' -t vd-asm | filecheck %s

// MVE's float instructions, without the tests for denormals that ../guards.mlir shows.

// CHECK-LABEL: {{^}}arithmetic:
// CHECK: vadd.f32 q0, q0, q1
// CHECK-NEXT: vmul.f32 q0, q0, q2
// CHECK-NEXT: vsub.f32 q0, q0, q1
func.func @arithmetic(%x: vector<4xf32>, %y: vector<4xf32>, %z: vector<4xf32>) -> vector<4xf32> {
  %fadd = svec.fadd %x, %y : vector<4xf32>
  %fmul = svec.fmul %fadd, %z : vector<4xf32>
  %fsub = svec.fsub %fmul, %y : vector<4xf32>
  func.return %fsub : vector<4xf32>
}

// A scalar operand comes from a general register.
// CHECK-LABEL: {{^}}arithmetic_with_scalar:
// CHECK: vmov r0, s4
// CHECK-NEXT: vadd.f32 q0, q0, r0
// CHECK-NEXT: vmul.f32 q0, q0, r0
// CHECK-NEXT: vsub.f32 q0, q0, r0
func.func @arithmetic_with_scalar(%x: vector<4xf32>, %s: f32) -> vector<4xf32> {
  %splat = svec.splat %s : vector<4xf32>
  %fadd = svec.fadd %x, %splat : vector<4xf32>
  %fmul = svec.fmul %fadd, %splat : vector<4xf32>
  %fsub = svec.fsub %fmul, %splat : vector<4xf32>
  func.return %fsub : vector<4xf32>
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: vminnm.f32 q0, q0, q1
// CHECK-NEXT: vmaxnm.f32 q0, q0, q2
func.func @extremes(%x: vector<4xf32>, %y: vector<4xf32>, %z: vector<4xf32>) -> vector<4xf32> {
  %minnum = svec.minnum %x, %y : vector<4xf32>
  %maxnum = svec.maxnum %minnum, %z : vector<4xf32>
  func.return %maxnum : vector<4xf32>
}

// CHECK-LABEL: {{^}}signs:
// CHECK: vabs.f32 q0, q0
// CHECK: vneg.f32 q0, q0
func.func @signs(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xf32> {
  %fabs = svec.fabs %x : vector<4xf32>
  %fmul = svec.fmul %fabs, %y : vector<4xf32>
  %fneg = svec.fneg %fmul : vector<4xf32>
  func.return %fneg : vector<4xf32>
}

// CHECK-LABEL: {{^}}directed_roundings:
// CHECK: vrintm.f32 q0, q0
// CHECK: vrintp.f32 q0, q0
// CHECK: vrintz.f32 q0, q0
func.func @directed_roundings(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xf32> {
  %floor = svec.floor %x : vector<4xf32>
  %fmul = svec.fmul %floor, %y : vector<4xf32>
  %ceil = svec.ceil %fmul : vector<4xf32>
  %fmul2 = svec.fmul %ceil, %y : vector<4xf32>
  %ftrunc = svec.ftrunc %fmul2 : vector<4xf32>
  func.return %ftrunc : vector<4xf32>
}

// CHECK-LABEL: {{^}}nearest_roundings:
// CHECK: vrinta.f32 q0, q0
// CHECK: vrintn.f32 q0, q0
func.func @nearest_roundings(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xf32> {
  %round = svec.round %x : vector<4xf32>
  %fmul = svec.fmul %round, %y : vector<4xf32>
  %roundeven = svec.roundeven %fmul : vector<4xf32>
  func.return %roundeven : vector<4xf32>
}

// CHECK-LABEL: {{^}}fused:
// CHECK: vfma.f32 q0, q1, q2
func.func @fused(%x: vector<4xf32>, %y: vector<4xf32>, %z: vector<4xf32>) -> vector<4xf32> {
  %fma = svec.fma %y, %z, %x : vector<4xf32>
  func.return %fma : vector<4xf32>
}

// CHECK-LABEL: {{^}}fused_negated_product:
// CHECK: vfms.f32 q0, q1, q2
func.func @fused_negated_product(
    %x: vector<4xf32>, %y: vector<4xf32>, %z: vector<4xf32>
) -> vector<4xf32> {
  %fneg = svec.fneg %y : vector<4xf32>
  %fma = svec.fma %fneg, %z, %x : vector<4xf32>
  func.return %fma : vector<4xf32>
}

// CHECK-LABEL: {{^}}fused_scalar_factor:
// CHECK: vfma.f32 q0, q1, r0
func.func @fused_scalar_factor(%x: vector<4xf32>, %y: vector<4xf32>, %s: f32) -> vector<4xf32> {
  %splat = svec.splat %s : vector<4xf32>
  %fma = svec.fma %y, %splat, %x : vector<4xf32>
  func.return %fma : vector<4xf32>
}

// CHECK-LABEL: {{^}}fused_scalar_addend:
// CHECK: vfmas.f32 q0, q1, r0
func.func @fused_scalar_addend(%x: vector<4xf32>, %y: vector<4xf32>, %s: f32) -> vector<4xf32> {
  %splat = svec.splat %s : vector<4xf32>
  %fma = svec.fma %x, %y, %splat : vector<4xf32>
  func.return %fma : vector<4xf32>
}

// CHECK-LABEL: {{^}}from_integers:
// CHECK: vcvt.f32.s32 q0, q0
// CHECK-NEXT: vcvt.f32.u32 q1, q1
func.func @from_integers(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xf32> {
  %sitofp = svec.sitofp %x : vector<4xf32>
  %uitofp = svec.uitofp %y : vector<4xf32>
  %fadd = svec.fadd %sitofp, %uitofp : vector<4xf32>
  func.return %fadd : vector<4xf32>
}

// CHECK-LABEL: {{^}}to_integers:
// CHECK: vcvt.s32.f32 q0, q0
// CHECK-NEXT: vcvt.u32.f32 q1, q1
func.func @to_integers(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xi32> {
  %fptosi = svec.fptosi %x : vector<4xi32>
  %fptoui = svec.fptoui %y : vector<4xi32>
  %add = svec.add %fptosi, %fptoui : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}halves:
// CHECK: vcvtb.f32.f16 q1, q1
// CHECK: vcvtb.f16.f32 q0, q0
func.func @halves(%p: !vloop.ptr, %x: vector<4xf32>) {
  %load = svec.load %p : vector<4xf16>
  %fpext = svec.fpext %load : vector<4xf32>
  %fmul = svec.fmul %fpext, %x : vector<4xf32>
  %fptrunc = svec.fptrunc %fmul : vector<4xf16>
  svec.store %fptrunc, %p
  func.return
}

// CHECK-LABEL: {{^}}complex_multiply:
// CHECK: vcmul.f32 q2, q0, q1, #0
// CHECK-NEXT: vcmla.f32 q2, q0, q1, #90
func.func @complex_multiply(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xf32> {
  %cmul = svec.cmul %x, %y rotation(0) : vector<4xf32>
  %cmla = svec.cmla %x, %y, %cmul rotation(90) : vector<4xf32>
  func.return %cmla : vector<4xf32>
}
