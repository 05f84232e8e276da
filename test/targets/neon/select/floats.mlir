// RUN: xdsl-opt %s -p 'vd-compile{target=neon}' -t vd-asm | filecheck %s

// Float arithmetic, conversions and reductions.

// CHECK-LABEL: {{^}}plain:
// CHECK: fadd {{.*}}.4s
// CHECK: fmul {{.*}}.4s
// CHECK: fsub {{.*}}.4s
// CHECK: fdiv {{.*}}.4s
func.func @plain(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xf32> {
  %fadd = svec.fadd %x, %y : vector<4xf32>
  %fmul = svec.fmul %fadd, %y : vector<4xf32>
  %fsub = svec.fsub %fmul, %y : vector<4xf32>
  %fdiv = svec.fdiv %fsub, %y : vector<4xf32>
  func.return %fdiv : vector<4xf32>
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: fminnm {{.*}}.2d
// CHECK: fabs {{.*}}.2d
// CHECK: fmaxnm {{.*}}.2d
// CHECK: fmin {{.*}}.2d
// CHECK: fmax {{.*}}.2d
func.func @extremes(%x: vector<2xf64>, %y: vector<2xf64>) -> vector<2xf64> {
  %minnum = svec.minnum %x, %y : vector<2xf64>
  %fabs = svec.fabs %y : vector<2xf64>
  %maxnum = svec.maxnum %minnum, %fabs : vector<2xf64>
  %minimum = svec.minimum %maxnum, %x : vector<2xf64>
  %maximum = svec.maximum %minimum, %y : vector<2xf64>
  func.return %maximum : vector<2xf64>
}

// CHECK-LABEL: {{^}}one_operand:
// CHECK: fabs {{.*}}.4s
// CHECK: fsqrt {{.*}}.4s
// CHECK: fneg {{.*}}.4s
func.func @one_operand(%x: vector<4xf32>) -> vector<4xf32> {
  %fabs = svec.fabs %x : vector<4xf32>
  %sqrt = svec.sqrt %fabs : vector<4xf32>
  %fneg = svec.fneg %sqrt : vector<4xf32>
  func.return %fneg : vector<4xf32>
}

// CHECK-LABEL: {{^}}roundings:
// CHECK: frintm {{.*}}.4s
// CHECK: frintp {{.*}}.4s
// CHECK: fadd {{.*}}.4s
// CHECK: frintz {{.*}}.4s
// CHECK: frinta {{.*}}.4s
// CHECK: fadd {{.*}}.4s
// CHECK: fadd {{.*}}.4s
// CHECK: frintn {{.*}}.4s
// CHECK: frintx {{.*}}.4s
// CHECK: fadd {{.*}}.4s
// CHECK: fadd {{.*}}.4s
func.func @roundings(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xf32> {
  %floor = svec.floor %x : vector<4xf32>
  %ceil = svec.ceil %x : vector<4xf32>
  %fadd = svec.fadd %floor, %ceil : vector<4xf32>
  %ftrunc = svec.ftrunc %x : vector<4xf32>
  %round = svec.round %y : vector<4xf32>
  %fadd_2 = svec.fadd %ftrunc, %round : vector<4xf32>
  %fadd_3 = svec.fadd %fadd, %fadd_2 : vector<4xf32>
  %roundeven = svec.roundeven %y : vector<4xf32>
  %rint = svec.rint %y : vector<4xf32>
  %fadd_4 = svec.fadd %roundeven, %rint : vector<4xf32>
  %fadd_5 = svec.fadd %fadd_3, %fadd_4 : vector<4xf32>
  func.return %fadd_5 : vector<4xf32>
}

// CHECK-LABEL: {{^}}distance_with_sign:
// CHECK: fabd {{.*}}.4s
// CHECK: movi {{.*}}.4s, #128, lsl #24
// CHECK: bit {{.*}}.16b
func.func @distance_with_sign(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xf32> {
  %fsub = svec.fsub %x, %y : vector<4xf32>
  %fabs = svec.fabs %fsub : vector<4xf32>
  %copysign = svec.copysign %fabs, %y : vector<4xf32>
  func.return %copysign : vector<4xf32>
}

// CHECK-LABEL: {{^}}fused:
// CHECK: fmla {{.*}}.4s
// CHECK: fmls {{.*}}.4s
func.func @fused(%x: vector<4xf32>, %y: vector<4xf32>, %z: vector<4xf32>) -> vector<4xf32> {
  %fneg = svec.fneg %x : vector<4xf32>
  %fma = svec.fma %x, %y, %z : vector<4xf32>
  %fma_2 = svec.fma %fneg, %z, %fma : vector<4xf32>
  func.return %fma_2 : vector<4xf32>
}

// A scalar factor needs no splat.
// CHECK-LABEL: {{^}}by_one_lane:
// CHECK: fmla {{.*}}.s[0]
// CHECK: fmls {{.*}}.s[0]
// CHECK: fmul {{.*}}.s[0]
func.func @by_one_lane(%x: vector<4xf32>, %y: vector<4xf32>, %s: f32) -> vector<4xf32> {
  %fneg = svec.fneg %y : vector<4xf32>
  %splat = svec.splat %s : vector<4xf32>
  %fma = svec.fma %x, %splat, %y : vector<4xf32>
  %fma_2 = svec.fma %fneg, %splat, %fma : vector<4xf32>
  %fmul = svec.fmul %fma_2, %splat : vector<4xf32>
  func.return %fmul : vector<4xf32>
}

// CHECK-LABEL: {{^}}conversions:
// CHECK: movi {{.*}}.4s, #255
// CHECK: and {{.*}}.16b
// CHECK: scvtf {{.*}}.4s
// CHECK: fcvtzs {{.*}}.4s
// CHECK: ucvtf {{.*}}.4s
// CHECK: fcvtzu {{.*}}.4s
func.func @conversions(%x: vector<4xi32>) -> vector<4xi32> {
  %c = vloop.const 255 : i32
  %all = svec.splat %c : vector<4xi32>
  %and = svec.and %x, %all : vector<4xi32>
  %sitofp = svec.sitofp %and : vector<4xf32>
  %fptosi = svec.fptosi %sitofp : vector<4xi32>
  %uitofp = svec.uitofp %fptosi : vector<4xf32>
  %fptoui = svec.fptoui %uitofp : vector<4xi32>
  func.return %fptoui : vector<4xi32>
}

// CHECK-LABEL: {{^}}widths:
// CHECK: fcvtl {{.*}}.2s
// CHECK: ldr
// CHECK: fmul {{.*}}.2d
// CHECK: fcvtn {{.*}}.2d
// CHECK: fcvtl2 {{.*}}.4s
// CHECK: fmul {{.*}}.2d
// CHECK: fcvtn2 {{.*}}.2d
func.func @widths(%x: vector<4xf32>) -> vector<4xf32> {
  %split_low = svec.split_low %x : vector<2xf32>
  %fpext = svec.fpext %split_low : vector<2xf64>
  %c = vloop.const 0.1 : f64
  %all = svec.splat %c : vector<2xf64>
  %fmul = svec.fmul %fpext, %all : vector<2xf64>
  %fptrunc = svec.fptrunc %fmul : vector<2xf32>
  %split_high = svec.split_high %x : vector<2xf32>
  %fpext_2 = svec.fpext %split_high : vector<2xf64>
  %fmul_2 = svec.fmul %fpext_2, %all : vector<2xf64>
  %fptrunc_2 = svec.fptrunc %fmul_2 : vector<2xf32>
  %concat = svec.concat %fptrunc, %fptrunc_2 : vector<4xf32>
  func.return %concat : vector<4xf32>
}

// CHECK-LABEL: {{^}}saturating:
// CHECK: fcvtzs {{.*}}.4s
// CHECK: fcvtzu {{.*}}.4s
// CHECK: eor {{.*}}.16b
func.func @saturating(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xi32> {
  %fptosi_sat = svec.fptosi_sat %x : vector<4xi32>
  %fptoui_sat = svec.fptoui_sat %y : vector<4xi32>
  %xor = svec.xor %fptosi_sat, %fptoui_sat : vector<4xi32>
  func.return %xor : vector<4xi32>
}

// CHECK-LABEL: {{^}}same_bits:
// CHECK: fadd {{.*}}.4s
func.func @same_bits(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xi32> {
  %fadd = svec.fadd %x, %y : vector<4xf32>
  %bitcast = svec.bitcast %fadd : vector<4xi32>
  func.return %bitcast : vector<4xi32>
}

// CHECK-LABEL: {{^}}sum:
// CHECK: faddp {{.*}}.4s
// CHECK: faddp {{.*}}.2s
// CHECK: fadd
func.func @sum(%x: vector<4xf32>, %s: f32) -> f32 {
  %reduce_fadd = svec.reduce_fadd %s, %x [reassoc] : f32
  func.return %reduce_fadd : f32
}

// CHECK-LABEL: {{^}}reductions:
// CHECK: fminnmv {{.*}}.4s
// CHECK: fminnm
// CHECK: fmaxnmv {{.*}}.4s
// CHECK: fmaxnm
// CHECK: fcvt
// CHECK: fminp {{.*}}.2d
// CHECK: fmin
// CHECK: fmaxp {{.*}}.2d
// CHECK: fmax
// CHECK: fadd
func.func @reductions(%x: vector<4xf32>, %y: vector<2xf64>, %s: f32, %d: f64) -> f64 {
  %reduce_minnum = svec.reduce_minnum %s, %x : f32
  %reduce_maxnum = svec.reduce_maxnum %reduce_minnum, %x : f32
  %fpext = vloop.fpext %reduce_maxnum : f64
  %reduce_minimum = svec.reduce_minimum %d, %y : f64
  %reduce_maximum = svec.reduce_maximum %reduce_minimum, %y : f64
  %fadd = vloop.fadd %fpext, %reduce_maximum : f64
  func.return %fadd : f64
}

// Armv8.0 cannot move just 16 bits between the files.
// CHECK-LABEL: {{^}}half_without_fp16:
// CHECK: fmov
// CHECK: eor {{.*}}, #4294934528
// CHECK: fmov
func.func @half_without_fp16(%x: f16) -> f16 {
  %fneg = vloop.fneg %x : f16
  func.return %fneg : f16
}
