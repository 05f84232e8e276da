// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// The scalar floating-point unit's instructions.

// CHECK-LABEL: {{^}}constant:
// CHECK: vmov.f32 s0, #1.5
func.func @constant() -> f32 {
  %c1p5 = vloop.const 1.5 : f32
  func.return %c1p5 : f32
}

// CHECK-LABEL: {{^}}arithmetic:
// CHECK: vadd.f32 s0, s0, s1
// CHECK-NEXT: vmul.f32 s0, s0, s2
// CHECK-NEXT: vsub.f32 s0, s0, s1
// CHECK-NEXT: vdiv.f32 s0, s0, s2
func.func @arithmetic(%x: f32, %y: f32, %z: f32) -> f32 {
  %fadd = vloop.fadd %x, %y : f32
  %fmul = vloop.fmul %fadd, %z : f32
  %fsub = vloop.fsub %fmul, %y : f32
  %fdiv = vloop.fdiv %fsub, %z : f32
  func.return %fdiv : f32
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: vminnm.f64 d0, d0, d1
// CHECK-NEXT: vmaxnm.f64 d0, d0, d2
func.func @extremes(%x: f64, %y: f64, %z: f64) -> f64 {
  %minnum = vloop.minnum %x, %y : f64
  %maxnum = vloop.maxnum %minnum, %z : f64
  func.return %maxnum : f64
}

// CHECK-LABEL: {{^}}signs_and_root:
// CHECK: vabs.f32 s0, s0
// CHECK-NEXT: vsqrt.f32 s0, s0
// CHECK-NEXT: vneg.f32 s0, s0
func.func @signs_and_root(%x: f32) -> f32 {
  %fabs = vloop.fabs %x : f32
  %sqrt = vloop.sqrt %fabs : f32
  %fneg = vloop.fneg %sqrt : f32
  func.return %fneg : f32
}

// CHECK-LABEL: {{^}}directed_roundings:
// CHECK: vrintm.f32 s0, s0
// CHECK: vrintp.f32 s0, s0
// CHECK: vrintz.f32 s0, s0
func.func @directed_roundings(%x: f32, %y: f32) -> f32 {
  %floor = vloop.floor %x : f32
  %fmul = vloop.fmul %floor, %y : f32
  %ceil = vloop.ceil %fmul : f32
  %fmul2 = vloop.fmul %ceil, %y : f32
  %ftrunc = vloop.ftrunc %fmul2 : f32
  func.return %ftrunc : f32
}

// CHECK-LABEL: {{^}}nearest_roundings:
// CHECK: vrinta.f32 s0, s0
// CHECK: vrintn.f32 s0, s0
// CHECK: vrintx.f32 s0, s0
func.func @nearest_roundings(%x: f32, %y: f32) -> f32 {
  %round = vloop.round %x : f32
  %fmul = vloop.fmul %round, %y : f32
  %roundeven = vloop.roundeven %fmul : f32
  %fmul2 = vloop.fmul %roundeven, %y : f32
  %rint = vloop.rint %fmul2 : f32
  func.return %rint : f32
}

// CHECK-LABEL: {{^}}fused:
// CHECK: vfma.f32 s0, s1, s2
func.func @fused(%x: f32, %y: f32, %z: f32) -> f32 {
  %fma = vloop.fma %y, %z, %x : f32
  func.return %fma : f32
}

// CHECK-LABEL: {{^}}fused_negated_product:
// CHECK: vfms.f32 s0, s1, s2
func.func @fused_negated_product(%x: f32, %y: f32, %z: f32) -> f32 {
  %fneg = vloop.fneg %y : f32
  %fma = vloop.fma %fneg, %z, %x : f32
  func.return %fma : f32
}

// CHECK-LABEL: {{^}}fused_negated_addend:
// CHECK: vfnms.f32 s0, s1, s2
func.func @fused_negated_addend(%x: f32, %y: f32, %z: f32) -> f32 {
  %fneg = vloop.fneg %x : f32
  %fma = vloop.fma %y, %z, %fneg : f32
  func.return %fma : f32
}

// CHECK-LABEL: {{^}}change_width:
// CHECK: vcvt.f64.f32 d1, s2
// CHECK: vcvt.f32.f64 s0, d0
func.func @change_width(%x: f64, %a: f32) -> f32 {
  %fpext = vloop.fpext %a : f64
  %fmul = vloop.fmul %fpext, %x : f64
  %fptrunc = vloop.fptrunc %fmul : f32
  func.return %fptrunc : f32
}

// CHECK-LABEL: {{^}}halves:
// CHECK: vcvtb.f32.f16 s1, s1
// CHECK: vcvtb.f16.f32 s0, s0
func.func @halves(%x: f32, %a: f16) -> f16 {
  %fpext = vloop.fpext %a : f32
  %fmul = vloop.fmul %fpext, %x : f32
  %fptrunc = vloop.fptrunc %fmul : f16
  func.return %fptrunc : f16
}

// CHECK-LABEL: {{^}}from_integers:
// CHECK: vcvt.f32.s32 s0, s0
// CHECK-NEXT: vcvt.f32.u32 s1, s1
func.func @from_integers(%x: i32, %y: i32) -> f32 {
  %sitofp = vloop.sitofp %x : f32
  %uitofp = vloop.uitofp %y : f32
  %fadd = vloop.fadd %sitofp, %uitofp : f32
  func.return %fadd : f32
}

// CHECK-LABEL: {{^}}to_integers:
// CHECK: vcvt.s32.f64 s0, d0
// CHECK-NEXT: vcvt.u32.f64 s1, d1
func.func @to_integers(%x: f64, %y: f64) -> i32 {
  %fptosi = vloop.fptosi %x : i32
  %fptoui = vloop.fptoui %y : i32
  %add = vloop.add %fptosi, %fptoui : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}same_bits:
// CHECK: vmov r0, s0
func.func @same_bits(%x: f32) -> i32 {
  %bitcast = vloop.bitcast %x : i32
  func.return %bitcast : i32
}

// A lane of a vector is a float register too.
// CHECK-LABEL: {{^}}lane:
// CHECK: vmov.f32 s0, s2
func.func @lane(%x: vector<4xf32>) -> f32 {
  %c2 = vloop.const 2 : i32
  %extract = svec.extract %x, %c2 : f32
  func.return %extract : f32
}
