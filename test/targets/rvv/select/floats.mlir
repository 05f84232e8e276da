// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// RISC-V's scalar float instructions.

// CHECK-LABEL: {{^}}constant:
// CHECK: li a5, 1069547520
// CHECK-NEXT: fmv.w.x fa0, a5
func.func @constant() -> f32 {
  %c1p5 = vloop.const 1.5 : f32
  func.return %c1p5 : f32
}

// CHECK-LABEL: {{^}}arithmetic:
// CHECK: fadd.s fa5, fa0, fa1
// CHECK-NEXT: fmul.s fa5, fa5, fa2
// CHECK-NEXT: fsub.s fa5, fa5, fa1
// CHECK-NEXT: fdiv.s fa0, fa5, fa2
func.func @arithmetic(%x: f32, %y: f32, %z: f32) -> f32 {
  %fadd = vloop.fadd %x, %y : f32
  %fmul = vloop.fmul %fadd, %z : f32
  %fsub = vloop.fsub %fmul, %y : f32
  %fdiv = vloop.fdiv %fsub, %z : f32
  func.return %fdiv : f32
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: fmin.d fa5, fa0, fa1
// CHECK-NEXT: fmax.d fa0, fa5, fa2
func.func @extremes(%x: f64, %y: f64, %z: f64) -> f64 {
  %minnum = vloop.minnum %x, %y : f64
  %maxnum = vloop.maxnum %minnum, %z : f64
  func.return %maxnum : f64
}

// CHECK-LABEL: {{^}}signs_and_root:
// CHECK: fabs.s fa5, fa0
// CHECK-NEXT: fsqrt.s fa5, fa5
// CHECK: fsgnj.s fa0, fa5, fa2
func.func @signs_and_root(%x: f32, %y: f32, %z: f32) -> f32 {
  %fabs = vloop.fabs %x : f32
  %sqrt = vloop.sqrt %fabs : f32
  %fneg = vloop.fneg %sqrt : f32
  %fadd = vloop.fadd %fneg, %y : f32
  %copysign = vloop.copysign %fadd, %z : f32
  func.return %copysign : f32
}

// CHECK-LABEL: {{^}}negate:
// CHECK: fneg.s fa0, fa0
func.func @negate(%x: f32) -> f32 {
  %fneg = vloop.fneg %x : f32
  func.return %fneg : f32
}

// CHECK-LABEL: {{^}}fused:
// CHECK: fmadd.s fa0, fa0, fa1, fa2
func.func @fused(%x: f32, %y: f32, %z: f32) -> f32 {
  %fma = vloop.fma %x, %y, %z : f32
  func.return %fma : f32
}

// CHECK-LABEL: {{^}}fused_negated_product:
// CHECK: fnmsub.s fa0, fa0, fa1, fa2
func.func @fused_negated_product(%x: f32, %y: f32, %z: f32) -> f32 {
  %fneg = vloop.fneg %x : f32
  %fma = vloop.fma %fneg, %y, %z : f32
  func.return %fma : f32
}

// CHECK-LABEL: {{^}}fused_negated_addend:
// CHECK: fmsub.s fa0, fa0, fa1, fa2
func.func @fused_negated_addend(%x: f32, %y: f32, %z: f32) -> f32 {
  %fneg = vloop.fneg %z : f32
  %fma = vloop.fma %x, %y, %fneg : f32
  func.return %fma : f32
}

// CHECK-LABEL: {{^}}change_width:
// CHECK: fcvt.d.s fa5, fa1
// CHECK: fcvt.s.d fa0, fa5
func.func @change_width(%x: f64, %a: f32) -> f32 {
  %fpext = vloop.fpext %a : f64
  %fmul = vloop.fmul %fpext, %x : f64
  %fptrunc = vloop.fptrunc %fmul : f32
  func.return %fptrunc : f32
}

// CHECK-LABEL: {{^}}from_integers:
// CHECK: fcvt.s.w fa5, a5
// CHECK-NEXT: fcvt.s.lu fa4, a1
func.func @from_integers(%x: i32, %y: i64) -> f32 {
  %sitofp = vloop.sitofp %x : f32
  %uitofp = vloop.uitofp %y : f32
  %fadd = vloop.fadd %sitofp, %uitofp : f32
  func.return %fadd : f32
}

// CHECK-LABEL: {{^}}to_integers:
// CHECK: fcvt.w.d a5, fa0, rtz
// CHECK-NEXT: fcvt.wu.d a4, fa1, rtz
func.func @to_integers(%x: f64, %y: f64) -> i32 {
  %fptosi = vloop.fptosi %x : i32
  %fptoui = vloop.fptoui %y : i32
  %add = vloop.add %fptosi, %fptoui : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}same_bits:
// CHECK: fmv.x.w a5, fa0
// CHECK: fmv.w.x fa0, a5
func.func @same_bits(%x: f32) -> f32 {
  %bitcast = vloop.bitcast %x : i32
  %c1 = vloop.const 1 : i32
  %add = vloop.add %bitcast, %c1 : i32
  %bitcast2 = vloop.bitcast %add : f32
  func.return %bitcast2 : f32
}
