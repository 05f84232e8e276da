// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// AArch64's scalar float instructions.

// CHECK-LABEL: {{^}}small_constant:
// CHECK: fmov s0, #1.5
func.func @small_constant() -> f32 {
  %c1p5 = vloop.const 1.5 : f32
  func.return %c1p5 : f32
}

// CHECK-LABEL: {{^}}other_constant:
// CHECK: mov w8, #1148846080
// CHECK-NEXT: fmov s0, w8
func.func @other_constant() -> f32 {
  %c1000 = vloop.const 1000.0 : f32
  func.return %c1000 : f32
}

// CHECK-LABEL: {{^}}arithmetic:
// CHECK: fadd s0, s0, s1
// CHECK-NEXT: fmul s0, s0, s2
// CHECK-NEXT: fsub s0, s0, s1
// CHECK-NEXT: fdiv s0, s0, s2
func.func @arithmetic(%x: f32, %y: f32, %z: f32) -> f32 {
  %fadd = vloop.fadd %x, %y : f32
  %fmul = vloop.fmul %fadd, %z : f32
  %fsub = vloop.fsub %fmul, %y : f32
  %fdiv = vloop.fdiv %fsub, %z : f32
  func.return %fdiv : f32
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: fminnm d0, d0, d1
// CHECK-NEXT: fmaxnm d0, d0, d2
// CHECK-NEXT: fmin d0, d0, d3
// CHECK-NEXT: fmax d0, d0, d4
func.func @extremes(%x: f64, %y: f64, %z: f64, %w: f64, %u: f64) -> f64 {
  %minnum = vloop.minnum %x, %y : f64
  %maxnum = vloop.maxnum %minnum, %z : f64
  %minimum = vloop.minimum %maxnum, %w : f64
  %maximum = vloop.maximum %minimum, %u : f64
  func.return %maximum : f64
}

// CHECK-LABEL: {{^}}signs_and_root:
// CHECK: fabs s0, s0
// CHECK-NEXT: fsqrt s0, s0
// CHECK-NEXT: fneg s0, s0
func.func @signs_and_root(%x: f32) -> f32 {
  %fabs = vloop.fabs %x : f32
  %sqrt = vloop.sqrt %fabs : f32
  %fneg = vloop.fneg %sqrt : f32
  func.return %fneg : f32
}

// CHECK-LABEL: {{^}}directed_roundings:
// CHECK: frintm s0, s0
// CHECK: frintp s0, s0
// CHECK: frintz s0, s0
func.func @directed_roundings(%x: f32, %y: f32) -> f32 {
  %floor = vloop.floor %x : f32
  %fmul = vloop.fmul %floor, %y : f32
  %ceil = vloop.ceil %fmul : f32
  %fmul2 = vloop.fmul %ceil, %y : f32
  %ftrunc = vloop.ftrunc %fmul2 : f32
  func.return %ftrunc : f32
}

// CHECK-LABEL: {{^}}nearest_roundings:
// CHECK: frinta s0, s0
// CHECK: frintn s0, s0
// CHECK: frintx s0, s0
func.func @nearest_roundings(%x: f32, %y: f32) -> f32 {
  %round = vloop.round %x : f32
  %fmul = vloop.fmul %round, %y : f32
  %roundeven = vloop.roundeven %fmul : f32
  %fmul2 = vloop.fmul %roundeven, %y : f32
  %rint = vloop.rint %fmul2 : f32
  func.return %rint : f32
}

// CHECK-LABEL: {{^}}fused:
// CHECK: fmadd s0, s0, s1, s2
func.func @fused(%x: f32, %y: f32, %z: f32) -> f32 {
  %fma = vloop.fma %x, %y, %z : f32
  func.return %fma : f32
}

// CHECK-LABEL: {{^}}fused_negated_product:
// CHECK: fmsub s0, s0, s1, s2
func.func @fused_negated_product(%x: f32, %y: f32, %z: f32) -> f32 {
  %fneg = vloop.fneg %x : f32
  %fma = vloop.fma %fneg, %y, %z : f32
  func.return %fma : f32
}

// CHECK-LABEL: {{^}}fused_negated_addend:
// CHECK: fnmsub s0, s0, s1, s2
func.func @fused_negated_addend(%x: f32, %y: f32, %z: f32) -> f32 {
  %fneg = vloop.fneg %z : f32
  %fma = vloop.fma %x, %y, %fneg : f32
  func.return %fma : f32
}

// CHECK-LABEL: {{^}}wider:
// CHECK: fcvt d0, s0
func.func @wider(%a: f32) -> f64 {
  %fpext = vloop.fpext %a : f64
  func.return %fpext : f64
}

// CHECK-LABEL: {{^}}narrower:
// CHECK: fcvt s0, d0
func.func @narrower(%x: f64) -> f32 {
  %fptrunc = vloop.fptrunc %x : f32
  func.return %fptrunc : f32
}

// CHECK-LABEL: {{^}}from_half:
// CHECK: fcvt s0, h0
func.func @from_half(%a: f16) -> f32 {
  %fpext = vloop.fpext %a : f32
  func.return %fpext : f32
}

// CHECK-LABEL: {{^}}to_half:
// CHECK: fcvt h0, s0
func.func @to_half(%x: f32) -> f16 {
  %fptrunc = vloop.fptrunc %x : f16
  func.return %fptrunc : f16
}

// CHECK-LABEL: {{^}}from_integers:
// CHECK: scvtf s0, w0
// CHECK-NEXT: ucvtf s1, x1
func.func @from_integers(%x: i32, %y: i64) -> f32 {
  %sitofp = vloop.sitofp %x : f32
  %uitofp = vloop.uitofp %y : f32
  %fadd = vloop.fadd %sitofp, %uitofp : f32
  func.return %fadd : f32
}

// A lane is in a float register already, and is converted there.
// CHECK-LABEL: {{^}}from_lanes:
// CHECK: lastb s0, p0, z0.s
// CHECK-NEXT: scvtf s0, s0
// CHECK: lastb s1, p0, z1.s
// CHECK-NEXT: ucvtf s1, s1
func.func @from_lanes(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> f32 {
  %c1 = vloop.const 1 : i32
  %extract = svec.extract %x, %c1 : i32
  %sitofp = vloop.sitofp %extract : f32
  %c2 = vloop.const 2 : i32
  %extract2 = svec.extract %y, %c2 : i32
  %uitofp = vloop.uitofp %extract2 : f32
  %fadd = vloop.fadd %sitofp, %uitofp : f32
  func.return %fadd : f32
}

// CHECK-LABEL: {{^}}to_integers:
// CHECK: fcvtzs w8, d0
// CHECK-NEXT: fcvtzu w9, d1
func.func @to_integers(%x: f64, %y: f64) -> i32 {
  %fptosi = vloop.fptosi %x : i32
  %fptoui = vloop.fptoui %y : i32
  %add = vloop.add %fptosi, %fptoui : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}same_bits:
// CHECK: fmov w0, s0
func.func @same_bits(%x: f32) -> i32 {
  %bitcast = vloop.bitcast %x : i32
  func.return %bitcast : i32
}
