// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// Float instructions, which serve scalars and vectors alike.

// CHECK-LABEL: {{^}}constant:
// CHECK: vmulss {{.*}}(%rip), %xmm0, %xmm0
func.func @constant(%x: f32) -> f32 {
  %c1p5 = vloop.const 1.5 : f32
  %fmul = vloop.fmul %x, %c1p5 : f32
  func.return %fmul : f32
}

// CHECK-LABEL: {{^}}arithmetic:
// CHECK: vaddps %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vmulps %ymm2, %ymm0, %ymm0
// CHECK-NEXT: vsubps %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vdivps %ymm2, %ymm0, %ymm0
// CHECK-NEXT: vsqrtps %ymm0, %ymm0
func.func @arithmetic(%x: vector<8xf32>, %y: vector<8xf32>, %z: vector<8xf32>) -> vector<8xf32> {
  %fadd = svec.fadd %x, %y : vector<8xf32>
  %fmul = svec.fmul %fadd, %z : vector<8xf32>
  %fsub = svec.fsub %fmul, %y : vector<8xf32>
  %fdiv = svec.fdiv %fsub, %z : vector<8xf32>
  %sqrt = svec.sqrt %fdiv : vector<8xf32>
  func.return %sqrt : vector<8xf32>
}

// CHECK-LABEL: {{^}}fused:
// CHECK: vfnmadd231ps %ymm2, %ymm1, %ymm0
func.func @fused(%x: vector<8xf32>, %y: vector<8xf32>, %z: vector<8xf32>) -> vector<8xf32> {
  %fneg = svec.fneg %y : vector<8xf32>
  %fma = svec.fma %fneg, %z, %x : vector<8xf32>
  func.return %fma : vector<8xf32>
}

// CHECK-LABEL: {{^}}negate:
// CHECK: vxorps %ymm1, %ymm0, %ymm0
func.func @negate(%x: vector<8xf32>) -> vector<8xf32> {
  %fneg = svec.fneg %x : vector<8xf32>
  func.return %fneg : vector<8xf32>
}

// CHECK-LABEL: {{^}}magnitude:
// CHECK: vandps %ymm1, %ymm0, %ymm0
func.func @magnitude(%x: vector<8xf32>) -> vector<8xf32> {
  %fabs = svec.fabs %x : vector<8xf32>
  func.return %fabs : vector<8xf32>
}

// CHECK-LABEL: {{^}}copy_sign:
// CHECK: vandpd %xmm2, %xmm0, %xmm0
// CHECK: vandpd %xmm2, %xmm1, %xmm1
// CHECK-NEXT: vorpd %xmm1, %xmm0, %xmm0
func.func @copy_sign(%x: f64, %y: f64) -> f64 {
  %copysign = vloop.copysign %x, %y : f64
  func.return %copysign : f64
}

// CHECK-LABEL: {{^}}directed_roundings:
// CHECK: vroundps $9, %ymm0, %ymm0
// CHECK: vroundps $10, %ymm0, %ymm0
// CHECK: vroundps $11, %ymm0, %ymm0
func.func @directed_roundings(%x: vector<8xf32>, %y: vector<8xf32>) -> vector<8xf32> {
  %floor = svec.floor %x : vector<8xf32>
  %fmul = svec.fmul %floor, %y : vector<8xf32>
  %ceil = svec.ceil %fmul : vector<8xf32>
  %fmul2 = svec.fmul %ceil, %y : vector<8xf32>
  %ftrunc = svec.ftrunc %fmul2 : vector<8xf32>
  func.return %ftrunc : vector<8xf32>
}

// CHECK-LABEL: {{^}}nearest_roundings:
// CHECK: vroundsd $8, %xmm0, %xmm0, %xmm0
// CHECK: vroundsd $4, %xmm0, %xmm0, %xmm0
func.func @nearest_roundings(%x: f64, %y: f64) -> f64 {
  %roundeven = vloop.roundeven %x : f64
  %fmul = vloop.fmul %roundeven, %y : f64
  %rint = vloop.rint %fmul : f64
  func.return %rint : f64
}

// The instruction gives its second operand for a NaN. Here that is the bound.
// CHECK-LABEL: {{^}}bounds_that_ignore_nan:
// CHECK: vminps %ymm1, %ymm0, %ymm0
// CHECK: vmaxps %ymm1, %ymm0, %ymm0
func.func @bounds_that_ignore_nan(%x: vector<8xf32>) -> vector<8xf32> {
  %c2 = vloop.const 2.0 : f32
  %all_2 = svec.splat %c2 : vector<8xf32>
  %minnum = svec.minnum %x, %all_2 : vector<8xf32>
  %cm1 = vloop.const -1.0 : f32
  %all_m1 = svec.splat %cm1 : vector<8xf32>
  %maxnum = svec.maxnum %minnum, %all_m1 : vector<8xf32>
  func.return %maxnum : vector<8xf32>
}

// CHECK-LABEL: {{^}}bounds_that_pass_nan_on:
// CHECK: vminps %ymm0, %ymm1, %ymm0
// CHECK: vmaxps %ymm0, %ymm1, %ymm0
func.func @bounds_that_pass_nan_on(%x: vector<8xf32>) -> vector<8xf32> {
  %c2 = vloop.const 2.0 : f32
  %all_2 = svec.splat %c2 : vector<8xf32>
  %minimum = svec.minimum %x, %all_2 : vector<8xf32>
  %cm1 = vloop.const -1.0 : f32
  %all_m1 = svec.splat %cm1 : vector<8xf32>
  %maximum = svec.maximum %minimum, %all_m1 : vector<8xf32>
  func.return %maximum : vector<8xf32>
}

// CHECK-LABEL: {{^}}extremes_of_plain_numbers:
// CHECK: vminss %xmm1, %xmm0, %xmm0
// CHECK-NEXT: vmaxss %xmm2, %xmm0, %xmm0
// CHECK-NEXT: vminss %xmm3, %xmm0, %xmm0
// CHECK-NEXT: vmaxss %xmm4, %xmm0, %xmm0
func.func @extremes_of_plain_numbers(%x: f32, %y: f32, %z: f32, %w: f32, %u: f32) -> f32 {
  %minnum = vloop.minnum %x, %y [nnan, nsz] : f32
  %maxnum = vloop.maxnum %minnum, %z [nnan, nsz] : f32
  %minimum = vloop.minimum %maxnum, %w [nnan, nsz] : f32
  %maximum = vloop.maximum %minimum, %u [nnan, nsz] : f32
  func.return %maximum : f32
}

// Without those flags, zeros and NaNs take more instructions.
// CHECK-LABEL: {{^}}minnum:
// CHECK: vminss %xmm1, %xmm0, %xmm2
// CHECK: vblendvps %xmm1, %xmm2, %xmm0, %xmm0
func.func @minnum(%x: f32, %y: f32) -> f32 {
  %minnum = vloop.minnum %x, %y : f32
  func.return %minnum : f32
}

// CHECK-LABEL: {{^}}maxnum:
// CHECK: vmaxss %xmm1, %xmm0, %xmm2
// CHECK: vblendvps %xmm1, %xmm2, %xmm0, %xmm0
func.func @maxnum(%x: f32, %y: f32) -> f32 {
  %maxnum = vloop.maxnum %x, %y : f32
  func.return %maxnum : f32
}

// CHECK-LABEL: {{^}}minimum:
// CHECK: vminss %xmm1, %xmm0, %xmm2
// CHECK-NEXT: vminss %xmm0, %xmm1, %xmm0
// CHECK-NEXT: vorps %xmm0, %xmm2, %xmm0
func.func @minimum(%x: f32, %y: f32) -> f32 {
  %minimum = vloop.minimum %x, %y : f32
  func.return %minimum : f32
}

// CHECK-LABEL: {{^}}maximum:
// CHECK: vmaxss %xmm1, %xmm0, %xmm2
// CHECK-NEXT: vmaxss %xmm0, %xmm1, %xmm0
func.func @maximum(%x: f32, %y: f32) -> f32 {
  %maximum = vloop.maximum %x, %y : f32
  func.return %maximum : f32
}

// CHECK-LABEL: {{^}}lesser:
// CHECK: vminss %xmm1, %xmm0, %xmm0
func.func @lesser(%x: f32, %y: f32) -> f32 {
  %flt = vloop.flt %x, %y : i1
  %select = vloop.select %flt, %x, %y : f32
  func.return %select : f32
}

// CHECK-LABEL: {{^}}greater:
// CHECK: vmaxss %xmm1, %xmm0, %xmm0
func.func @greater(%x: f32, %y: f32) -> f32 {
  %flt = vloop.flt %y, %x : i1
  %select = vloop.select %flt, %x, %y : f32
  func.return %select : f32
}

// CHECK-LABEL: {{^}}change_width:
// CHECK: vcvtss2sd %xmm1, %xmm1, %xmm1
// CHECK: vcvtsd2ss %xmm0, %xmm0, %xmm0
func.func @change_width(%x: f64, %a: f32) -> f32 {
  %fpext = vloop.fpext %a : f64
  %fmul = vloop.fmul %fpext, %x : f64
  %fptrunc = vloop.fptrunc %fmul : f32
  func.return %fptrunc : f32
}

// CHECK-LABEL: {{^}}halves:
// CHECK: vcvtph2ps %xmm1, %ymm1
// CHECK: vcvtps2ph $4, %ymm0, %xmm0
func.func @halves(%x: vector<8xf32>, %a: vector<8xf16>) -> vector<8xf16> {
  %fpext = svec.fpext %a : vector<8xf32>
  %fmul = svec.fmul %fpext, %x : vector<8xf32>
  %fptrunc = svec.fptrunc %fmul : vector<8xf16>
  func.return %fptrunc : vector<8xf16>
}

// CHECK-LABEL: {{^}}through_integers:
// CHECK: vcvttps2dq %ymm0, %ymm0
// CHECK: vcvtdq2ps %ymm0, %ymm0
func.func @through_integers(%x: vector<8xf32>, %y: vector<8xi32>) -> vector<8xf32> {
  %fptosi = svec.fptosi %x : vector<8xi32>
  %add = svec.add %fptosi, %y : vector<8xi32>
  %sitofp = svec.sitofp %add : vector<8xf32>
  func.return %sitofp : vector<8xf32>
}

// CHECK-LABEL: {{^}}same_bits:
// CHECK: vmovd %xmm0, %eax
func.func @same_bits(%x: f32) -> i32 {
  %bitcast = vloop.bitcast %x : i32
  func.return %bitcast : i32
}

// CHECK-LABEL: {{^}}subtract_and_add:
// CHECK: vaddsubps %ymm1, %ymm0, %ymm0
func.func @subtract_and_add(%x: vector<8xf32>, %y: vector<8xf32>) -> vector<8xf32> {
  %negate_fields = svec.negate_fields %y fields(2) picks(10) : vector<8xf32>
  %fadd = svec.fadd %x, %negate_fields : vector<8xf32>
  func.return %fadd : vector<8xf32>
}

// CHECK-LABEL: {{^}}fused_subtract_and_add:
// CHECK: vfmaddsub231ps %ymm2, %ymm1, %ymm0
func.func @fused_subtract_and_add(
    %x: vector<8xf32>, %y: vector<8xf32>, %z: vector<8xf32>
) -> vector<8xf32> {
  %negate_fields = svec.negate_fields %x fields(2) picks(10) : vector<8xf32>
  %fma = svec.fma %y, %z, %negate_fields : vector<8xf32>
  func.return %fma : vector<8xf32>
}

// CHECK-LABEL: {{^}}fused_add_and_subtract:
// CHECK: vfmsubadd231ps %ymm2, %ymm1, %ymm0
func.func @fused_add_and_subtract(
    %x: vector<8xf32>, %y: vector<8xf32>, %z: vector<8xf32>
) -> vector<8xf32> {
  %negate_fields = svec.negate_fields %x fields(2) picks(1) : vector<8xf32>
  %fma = svec.fma %y, %z, %negate_fields : vector<8xf32>
  func.return %fma : vector<8xf32>
}

// CHECK-LABEL: {{^}}conjugate:
// CHECK: vxorps %ymm1, %ymm0, %ymm0
func.func @conjugate(%x: vector<8xf32>) -> vector<8xf32> {
  %negate_fields = svec.negate_fields %x fields(2) picks(1) : vector<8xf32>
  func.return %negate_fields : vector<8xf32>
}
