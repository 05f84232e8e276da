// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// RVV's float instructions, with a vector (.vv) or a scalar (.vf) as second operand.

// CHECK-LABEL: {{^}}arithmetic:
// CHECK: vfadd.vv v8, v8, v10
// CHECK-NEXT: vfmul.vv v8, v8, v12
// CHECK-NEXT: vfsub.vv v8, v8, v10
// CHECK-NEXT: vfdiv.vv v8, v8, v12
func.func @arithmetic(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>
) -> vector<[4]xf32> {
  %fadd = svec.fadd %x, %y : vector<[4]xf32>
  %fmul = svec.fmul %fadd, %z : vector<[4]xf32>
  %fsub = svec.fsub %fmul, %y : vector<[4]xf32>
  %fdiv = svec.fdiv %fsub, %z : vector<[4]xf32>
  func.return %fdiv : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}arithmetic_with_scalar:
// CHECK: vfadd.vf v8, v8, fa0
// CHECK-NEXT: vfmul.vf v8, v8, fa0
// CHECK-NEXT: vfsub.vf v8, v8, fa0
// CHECK-NEXT: vfdiv.vf v8, v8, fa0
func.func @arithmetic_with_scalar(%x: vector<[4]xf32>, %s: f32) -> vector<[4]xf32> {
  %splat = svec.splat %s : vector<[4]xf32>
  %fadd = svec.fadd %x, %splat : vector<[4]xf32>
  %fmul = svec.fmul %fadd, %splat : vector<[4]xf32>
  %fsub = svec.fsub %fmul, %splat : vector<[4]xf32>
  %fdiv = svec.fdiv %fsub, %splat : vector<[4]xf32>
  func.return %fdiv : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}scalar_first:
// CHECK: vfrsub.vf v8, v8, fa0
// CHECK-NEXT: vfrdiv.vf v8, v8, fa1
func.func @scalar_first(%x: vector<[4]xf32>, %s: f32, %t: f32) -> vector<[4]xf32> {
  %splat = svec.splat %t : vector<[4]xf32>
  %splat2 = svec.splat %s : vector<[4]xf32>
  %fsub = svec.fsub %splat2, %x : vector<[4]xf32>
  %fdiv = svec.fdiv %splat, %fsub : vector<[4]xf32>
  func.return %fdiv : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}extremes_and_sign:
// CHECK: vfmin.vv v8, v8, v10
// CHECK-NEXT: vfmax.vv v8, v8, v12
// CHECK-NEXT: vfsgnj.vv v8, v8, v14
func.func @extremes_and_sign(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>, %w: vector<[4]xf32>
) -> vector<[4]xf32> {
  %minnum = svec.minnum %x, %y : vector<[4]xf32>
  %maxnum = svec.maxnum %minnum, %z : vector<[4]xf32>
  %copysign = svec.copysign %maxnum, %w : vector<[4]xf32>
  func.return %copysign : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}extremes_and_sign_with_scalar:
// CHECK: vfmin.vf v8, v8, fa0
// CHECK-NEXT: vfmax.vf v8, v8, fa1
// CHECK-NEXT: vfsgnj.vf v8, v8, fa0
func.func @extremes_and_sign_with_scalar(%x: vector<[4]xf32>, %s: f32, %t: f32) -> vector<[4]xf32> {
  %splat = svec.splat %s : vector<[4]xf32>
  %splat2 = svec.splat %t : vector<[4]xf32>
  %minnum = svec.minnum %x, %splat : vector<[4]xf32>
  %maxnum = svec.maxnum %minnum, %splat2 : vector<[4]xf32>
  %copysign = svec.copysign %maxnum, %splat : vector<[4]xf32>
  func.return %copysign : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}signs_and_root:
// CHECK: vfsgnjx.vv v8, v8, v8
// CHECK-NEXT: vfsqrt.v v8, v8
// CHECK-NEXT: vfsgnjn.vv v8, v8, v8
func.func @signs_and_root(%x: vector<[4]xf32>) -> vector<[4]xf32> {
  %fabs = svec.fabs %x : vector<[4]xf32>
  %sqrt = svec.sqrt %fabs : vector<[4]xf32>
  %fneg = svec.fneg %sqrt : vector<[4]xf32>
  func.return %fneg : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}fused:
// CHECK: vfmacc.vv v8, v12, v10
func.func @fused(%x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>) -> vector<[4]xf32> {
  %fma = svec.fma %y, %z, %x : vector<[4]xf32>
  func.return %fma : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}fused_negated_product:
// CHECK: vfnmsac.vv v8, v12, v10
func.func @fused_negated_product(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>
) -> vector<[4]xf32> {
  %fneg = svec.fneg %y : vector<[4]xf32>
  %fma = svec.fma %fneg, %z, %x : vector<[4]xf32>
  func.return %fma : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}fused_negated_addend:
// CHECK: vfmsac.vv v8, v12, v10
func.func @fused_negated_addend(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>
) -> vector<[4]xf32> {
  %fneg = svec.fneg %x : vector<[4]xf32>
  %fma = svec.fma %y, %z, %fneg : vector<[4]xf32>
  func.return %fma : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}fused_with_scalar:
// CHECK: vfmacc.vf v8, fa0, v10
func.func @fused_with_scalar(%x: vector<[4]xf32>, %y: vector<[4]xf32>, %s: f32) -> vector<[4]xf32> {
  %splat = svec.splat %s : vector<[4]xf32>
  %fma = svec.fma %y, %splat, %x : vector<[4]xf32>
  func.return %fma : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}fused_with_scalar_negated_product:
// CHECK: vfnmsac.vf v8, fa0, v10
func.func @fused_with_scalar_negated_product(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %s: f32
) -> vector<[4]xf32> {
  %fneg = svec.fneg %y : vector<[4]xf32>
  %splat = svec.splat %s : vector<[4]xf32>
  %fma = svec.fma %fneg, %splat, %x : vector<[4]xf32>
  func.return %fma : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}fused_with_scalar_negated_addend:
// CHECK: vfmsac.vf v8, fa0, v10
func.func @fused_with_scalar_negated_addend(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %s: f32
) -> vector<[4]xf32> {
  %splat = svec.splat %s : vector<[4]xf32>
  %fneg = svec.fneg %x : vector<[4]xf32>
  %fma = svec.fma %y, %splat, %fneg : vector<[4]xf32>
  func.return %fma : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}from_integers:
// CHECK: vfcvt.f.x.v v8, v8
// CHECK: vfwcvt.f.xu.v v12, v10
func.func @from_integers(%x: vector<[4]xi32>, %y: vector<[4]xi16>) -> vector<[4]xf32> {
  %sitofp = svec.sitofp %x : vector<[4]xf32>
  %uitofp = svec.uitofp %y : vector<[4]xf32>
  %fadd = svec.fadd %sitofp, %uitofp : vector<[4]xf32>
  func.return %fadd : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}to_integers:
// CHECK: vfcvt.rtz.x.f.v v8, v8
// CHECK-NEXT: vfcvt.rtz.xu.f.v v10, v10
func.func @to_integers(%x: vector<[4]xf32>, %y: vector<[4]xf32>) -> vector<[4]xi32> {
  %fptosi = svec.fptosi %x : vector<[4]xi32>
  %fptoui = svec.fptoui %y : vector<[4]xi32>
  %add = svec.add %fptosi, %fptoui : vector<[4]xi32>
  func.return %add : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}change_width:
// CHECK: vfwcvt.f.f.v v12, v10
// CHECK: vfncvt.f.f.w v8, v10
func.func @change_width(%x: vector<[2]xf64>, %a: vector<[2]xf32>) -> vector<[2]xf32> {
  %fpext = svec.fpext %a : vector<[2]xf64>
  %fmul = svec.fmul %fpext, %x : vector<[2]xf64>
  %fptrunc = svec.fptrunc %fmul : vector<[2]xf32>
  func.return %fptrunc : vector<[2]xf32>
}
