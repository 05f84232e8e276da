// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// SVE's float instructions.

// CHECK-LABEL: {{^}}arithmetic:
// CHECK: fadd z0.s, z0.s, z1.s
// CHECK-NEXT: fmul z0.s, z0.s, z2.s
// CHECK-NEXT: fsub z0.s, z0.s, z1.s
// CHECK: fdiv z0.s, p0/m, z0.s, z2.s
func.func @arithmetic(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>
) -> vector<[4]xf32> {
  %fadd = svec.fadd %x, %y : vector<[4]xf32>
  %fmul = svec.fmul %fadd, %z : vector<[4]xf32>
  %fsub = svec.fsub %fmul, %y : vector<[4]xf32>
  %fdiv = svec.fdiv %fsub, %z : vector<[4]xf32>
  func.return %fdiv : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: fminnm z0.d, p0/m, z0.d, z1.d
// CHECK-NEXT: fmaxnm z0.d, p0/m, z0.d, z2.d
// CHECK-NEXT: fmin z0.d, p0/m, z0.d, z3.d
// CHECK-NEXT: fmax z0.d, p0/m, z0.d, z4.d
func.func @extremes(
    %x: vector<[2]xf64>, %y: vector<[2]xf64>, %z: vector<[2]xf64>, %w: vector<[2]xf64>,
    %u: vector<[2]xf64>
) -> vector<[2]xf64> {
  %minnum = svec.minnum %x, %y : vector<[2]xf64>
  %maxnum = svec.maxnum %minnum, %z : vector<[2]xf64>
  %minimum = svec.minimum %maxnum, %w : vector<[2]xf64>
  %maximum = svec.maximum %minimum, %u : vector<[2]xf64>
  func.return %maximum : vector<[2]xf64>
}

// CHECK-LABEL: {{^}}merging:
// CHECK: fadd z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: fmul z0.s, p0/m, z0.s, z2.s
// CHECK-NEXT: fsub z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: fdiv z0.s, p0/m, z0.s, z2.s
func.func @merging(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>, %m: vector<[4]xi1>
) -> vector<[4]xf32> {
  %fadd = svec.fadd %x, %y mask %m else %x : vector<[4]xf32>
  %fmul = svec.fmul %fadd, %z mask %m else %fadd : vector<[4]xf32>
  %fsub = svec.fsub %fmul, %y mask %m else %fmul : vector<[4]xf32>
  %fdiv = svec.fdiv %fsub, %z mask %m else %fsub : vector<[4]xf32>
  func.return %fdiv : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}merging_extremes:
// CHECK: fminnm z0.d, p0/m, z0.d, z1.d
// CHECK-NEXT: fmaxnm z0.d, p0/m, z0.d, z2.d
// CHECK-NEXT: fmin z0.d, p0/m, z0.d, z3.d
// CHECK-NEXT: fmax z0.d, p0/m, z0.d, z4.d
func.func @merging_extremes(
    %x: vector<[2]xf64>, %y: vector<[2]xf64>, %z: vector<[2]xf64>, %w: vector<[2]xf64>,
    %u: vector<[2]xf64>, %m: vector<[2]xi1>
) -> vector<[2]xf64> {
  %minnum = svec.minnum %x, %y mask %m else %x : vector<[2]xf64>
  %maxnum = svec.maxnum %minnum, %z mask %m else %minnum : vector<[2]xf64>
  %minimum = svec.minimum %maxnum, %w mask %m else %maxnum : vector<[2]xf64>
  %maximum = svec.maximum %minimum, %u mask %m else %minimum : vector<[2]xf64>
  func.return %maximum : vector<[2]xf64>
}

// The unpredicated forms would also compute the bits between these lanes, and might raise an
// exception.
// CHECK-LABEL: {{^}}exceptions_observed:
// CHECK: fadd z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: fmul z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: fsub z0.s, p0/m, z0.s, z1.s
func.func @exceptions_observed(%p: !vloop.ptr, %q: !vloop.ptr) -> vector<[2]xf32> {
  %load = svec.load %p : vector<[2]xf32>
  %load2 = svec.load %q : vector<[2]xf32>
  %fadd = svec.fadd %load, %load2 [traps] : vector<[2]xf32>
  %fmul = svec.fmul %fadd, %load2 [traps] : vector<[2]xf32>
  %fsub = svec.fsub %fmul, %load2 [traps] : vector<[2]xf32>
  func.return %fsub : vector<[2]xf32>
}

// CHECK-LABEL: {{^}}immediates:
// CHECK: fadd z0.s, p0/m, z0.s, #0.5
// CHECK-NEXT: fsub z0.s, p0/m, z0.s, #1.0
func.func @immediates(%p: !vloop.ptr, %x: vector<[4]xf32>, %m: vector<[4]xi1>) {
  %c0p5 = vloop.const 0.5 : f32
  %all_0p5 = svec.splat %c0p5 : vector<[4]xf32>
  %fadd = svec.fadd %x, %all_0p5 mask %m : vector<[4]xf32>
  %c1 = vloop.const 1.0 : f32
  %all_1 = svec.splat %c1 : vector<[4]xf32>
  %fsub = svec.fsub %fadd, %all_1 mask %m : vector<[4]xf32>
  svec.store %fsub, %p mask %m
  func.return
}

// CHECK-LABEL: {{^}}fused:
// CHECK: fmla z0.s, p0/m, z2.s, z1.s
func.func @fused(%x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>) -> vector<[4]xf32> {
  %fma = svec.fma %y, %z, %x : vector<[4]xf32>
  func.return %fma : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}fused_negated_product:
// CHECK: fmls z0.s, p0/m, z2.s, z1.s
func.func @fused_negated_product(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>
) -> vector<[4]xf32> {
  %fneg = svec.fneg %y : vector<[4]xf32>
  %fma = svec.fma %fneg, %z, %x : vector<[4]xf32>
  func.return %fma : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}fused_negated_addend:
// CHECK: fnmls z0.s, p0/m, z2.s, z1.s
func.func @fused_negated_addend(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>
) -> vector<[4]xf32> {
  %fneg = svec.fneg %x : vector<[4]xf32>
  %fma = svec.fma %y, %z, %fneg : vector<[4]xf32>
  func.return %fma : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}signs_and_root:
// CHECK: fabs z0.s, p0/m, z0.s
// CHECK-NEXT: fsqrt z0.s, p0/m, z0.s
// CHECK-NEXT: fneg z0.s, p0/m, z0.s
func.func @signs_and_root(%x: vector<[4]xf32>) -> vector<[4]xf32> {
  %fabs = svec.fabs %x : vector<[4]xf32>
  %sqrt = svec.sqrt %fabs : vector<[4]xf32>
  %fneg = svec.fneg %sqrt : vector<[4]xf32>
  func.return %fneg : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}directed_roundings:
// CHECK: frintm z0.s, p0/m, z0.s
// CHECK: frintp z0.s, p0/m, z0.s
// CHECK: frintz z0.s, p0/m, z0.s
func.func @directed_roundings(%x: vector<[4]xf32>, %y: vector<[4]xf32>) -> vector<[4]xf32> {
  %floor = svec.floor %x : vector<[4]xf32>
  %fmul = svec.fmul %floor, %y : vector<[4]xf32>
  %ceil = svec.ceil %fmul : vector<[4]xf32>
  %fmul2 = svec.fmul %ceil, %y : vector<[4]xf32>
  %ftrunc = svec.ftrunc %fmul2 : vector<[4]xf32>
  func.return %ftrunc : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}nearest_roundings:
// CHECK: frinta z0.s, p0/m, z0.s
// CHECK: frintn z0.s, p0/m, z0.s
// CHECK: frintx z0.s, p0/m, z0.s
func.func @nearest_roundings(%x: vector<[4]xf32>, %y: vector<[4]xf32>) -> vector<[4]xf32> {
  %round = svec.round %x : vector<[4]xf32>
  %fmul = svec.fmul %round, %y : vector<[4]xf32>
  %roundeven = svec.roundeven %fmul : vector<[4]xf32>
  %fmul2 = svec.fmul %roundeven, %y : vector<[4]xf32>
  %rint = svec.rint %fmul2 : vector<[4]xf32>
  func.return %rint : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}from_integers:
// CHECK: scvtf z0.s, p0/m, z0.s
// CHECK-NEXT: ucvtf z1.s, p0/m, z1.s
func.func @from_integers(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xf32> {
  %sitofp = svec.sitofp %x : vector<[4]xf32>
  %uitofp = svec.uitofp %y : vector<[4]xf32>
  %fadd = svec.fadd %sitofp, %uitofp : vector<[4]xf32>
  func.return %fadd : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}to_integers:
// CHECK: fcvtzs z0.s, p0/m, z0.s
// CHECK-NEXT: fcvtzu z1.s, p0/m, z1.s
func.func @to_integers(%x: vector<[4]xf32>, %y: vector<[4]xf32>) -> vector<[4]xi32> {
  %fptosi = svec.fptosi %x : vector<[4]xi32>
  %fptoui = svec.fptoui %y : vector<[4]xi32>
  %add = svec.add %fptosi, %fptoui : vector<[4]xi32>
  func.return %add : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}change_width:
// CHECK: fcvt z1.d, p0/m, z1.s
// CHECK-NEXT: fmul z0.d, z1.d, z0.d
// CHECK-NEXT: fcvt z0.s, p0/m, z0.d
func.func @change_width(%p: !vloop.ptr, %x: vector<[2]xf64>) {
  %load = svec.load %p : vector<[2]xf32>
  %fpext = svec.fpext %load : vector<[2]xf64>
  %fmul = svec.fmul %fpext, %x : vector<[2]xf64>
  %fptrunc = svec.fptrunc %fmul : vector<[2]xf32>
  svec.store %fptrunc, %p
  func.return
}

// CHECK-LABEL: {{^}}complex_add:
// CHECK: fcadd z0.s, p0/m, z0.s, z1.s, #90
func.func @complex_add(%x: vector<[4]xf32>, %y: vector<[4]xf32>) -> vector<[4]xf32> {
  %cadd = svec.cadd %x, %y rotation(90) : vector<[4]xf32>
  func.return %cadd : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}complex_multiply_add:
// CHECK: fcmla z0.s, p0/m, z1.s, z2.s, #180
func.func @complex_multiply_add(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>
) -> vector<[4]xf32> {
  %cmla = svec.cmla %y, %z, %x rotation(180) : vector<[4]xf32>
  func.return %cmla : vector<[4]xf32>
}
