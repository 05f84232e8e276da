// RUN: xdsl-opt %s -p 'vd-compile{target=avx512}' -t vd-asm | filecheck %s

// What AVX-512 adds: write masks, and instructions that AVX2 lacks.

// CHECK-LABEL: {{^}}merging:
// CHECK: vpaddd %zmm2, %zmm1, %zmm0{%k1}
func.func @merging(
    %x: vector<16xi32>, %y: vector<16xi32>, %z: vector<16xi32>, %m: vector<16xi1>
) -> vector<16xi32> {
  %add = svec.add %y, %z mask %m else %x : vector<16xi32>
  func.return %add : vector<16xi32>
}

// CHECK-LABEL: {{^}}leading_zeros:
// CHECK: vplzcntd %zmm0, %zmm0
func.func @leading_zeros(%x: vector<16xi32>) -> vector<16xi32> {
  %ctlz = svec.ctlz %x : vector<16xi32>
  func.return %ctlz : vector<16xi32>
}

// CHECK-LABEL: {{^}}through_unsigned_integers:
// CHECK: vcvttps2udq %zmm0, %zmm0
// CHECK: vcvtudq2ps %zmm0, %zmm0
func.func @through_unsigned_integers(%x: vector<16xf32>, %y: vector<16xi32>) -> vector<16xf32> {
  %fptoui = svec.fptoui %x : vector<16xi32>
  %add = svec.add %fptoui, %y : vector<16xi32>
  %uitofp = svec.uitofp %add : vector<16xf32>
  func.return %uitofp : vector<16xf32>
}

// CHECK-LABEL: {{^}}keep_picked:
// CHECK: vpcompressd %zmm0, %zmm0{%k1}{z}
func.func @keep_picked(%p: !vloop.ptr, %x: vector<16xi32>, %m: vector<16xi1>) {
  %compress = svec.compress %x, %m : vector<16xi32>
  %count_lanes = svec.count_lanes %m : index
  %c0 = vloop.const 0 : index
  %lane_mask = svec.lane_mask %c0, %count_lanes : vector<16xi1>
  svec.store %compress, %p mask %lane_mask
  func.return
}

// CHECK-LABEL: {{^}}spread:
// CHECK: vpexpandd %zmm0, %zmm0{%k1}{z}
func.func @spread(%x: vector<16xi32>, %y: vector<16xi32>, %m: vector<16xi1>) -> vector<16xi32> {
  %expand = svec.expand %x, %m : vector<16xi32>
  %select = svec.select %m, %expand, %y : vector<16xi32>
  func.return %select : vector<16xi32>
}

// CHECK-LABEL: {{^}}scatter:
// CHECK: kxnorw %k7, %k7, %k7
// CHECK-NEXT: vpscatterdd %zmm0, (%rdi,%zmm1,4){%k7}
func.func @scatter(%p: !vloop.ptr, %x: vector<16xi32>, %y: vector<16xi32>) {
  svec.scatter %x, %p, %y scale(4)
  func.return
}

// The op that makes the chosen value runs under the condition.
// CHECK-LABEL: {{^}}scalar_choice:
// CHECK: vcmpltss %xmm1, %xmm0, %k1
// CHECK-NEXT: vaddss %xmm0, %xmm2, %xmm2{%k1}
func.func @scalar_choice(%x: f32, %y: f32, %z: f32) -> f32 {
  %flt = vloop.flt %x, %y : i1
  %fadd = vloop.fadd %z, %x : f32
  %select = vloop.select %flt, %fadd, %z : f32
  func.return %select : f32
}

// CHECK-LABEL: {{^}}scalar_choice_by_integers:
// CHECK: setl %al
// CHECK-NEXT: kmovb %eax, %k1
// CHECK-NEXT: vmovss %xmm0, %xmm0, %xmm1{%k1}
func.func @scalar_choice_by_integers(%x: i32, %y: i32, %z: f32, %w: f32) -> f32 {
  %slt = vloop.slt %x, %y : i1
  %select = vloop.select %slt, %z, %w : f32
  func.return %select : f32
}

// Where a condition has users of both kinds, a comparison is repeated instead of copied.
// CHECK-LABEL: {{^}}equal_mostly_for_integers:
// CHECK: vcmpeqss %xmm1, %xmm0, %xmm3
// CHECK: vmovss %xmm0, %xmm0, %xmm2{%k1}
func.func @equal_mostly_for_integers(
    %p: !vloop.ptr, %x: f32, %y: f32, %z: f32, %u: i32, %s: i32, %t: i32
) -> i32 {
  %feq = vloop.feq %x, %y : i1
  %select = vloop.select %feq, %x, %z : f32
  vloop.store %select, %p
  %select2 = vloop.select %feq, %s, %t : i32
  %select3 = vloop.select %feq, %t, %u : i32
  %mul = vloop.mul %select2, %select3 : i32
  %select4 = vloop.select %feq, %u, %s : i32
  %add = vloop.add %mul, %select4 : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}less_mostly_for_integers:
// CHECK: vcmpltss %xmm1, %xmm0, %k1
// CHECK-NEXT: vmovss %xmm3, %xmm3, %xmm2{%k1}
func.func @less_mostly_for_integers(
    %p: !vloop.ptr, %x: f32, %y: f32, %z: f32, %w: f32, %u: i32, %s: i32, %t: i32
) -> i32 {
  %flt = vloop.flt %x, %y : i1
  %select = vloop.select %flt, %w, %z : f32
  vloop.store %select, %p
  %select2 = vloop.select %flt, %s, %t : i32
  %select3 = vloop.select %flt, %t, %u : i32
  %mul = vloop.mul %select2, %select3 : i32
  %select4 = vloop.select %flt, %u, %s : i32
  %add = vloop.add %mul, %select4 : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}at_most_mostly_for_integers:
// CHECK: vcmpless %xmm1, %xmm0, %k1
// CHECK-NEXT: vmovss %xmm0, %xmm0, %xmm2{%k1}
func.func @at_most_mostly_for_integers(
    %p: !vloop.ptr, %x: f32, %y: f32, %z: f32, %u: i32, %s: i32, %t: i32
) -> i32 {
  %fle = vloop.fle %x, %y : i1
  %select = vloop.select %fle, %x, %z : f32
  vloop.store %select, %p
  %select2 = vloop.select %fle, %s, %t : i32
  %select3 = vloop.select %fle, %t, %u : i32
  %mul = vloop.mul %select2, %select3 : i32
  %select4 = vloop.select %fle, %u, %s : i32
  %add = vloop.add %mul, %select4 : i32
  func.return %add : i32
}

// This one is no comparison, so it moves to a general register.
// CHECK-LABEL: {{^}}either_for_both_kinds:
// CHECK: korb %k2, %k1, %k1
// CHECK: kmovb %k1, %eax
func.func @either_for_both_kinds(
    %p: !vloop.ptr, %x: f32, %y: f32, %z: f32, %w: f32, %s: i32, %t: i32
) -> i32 {
  %flt = vloop.flt %x, %y : i1
  %flt2 = vloop.flt %y, %z : i1
  %or = vloop.or %flt, %flt2 : i1
  %select = vloop.select %or, %x, %z : f32
  %select2 = vloop.select %or, %z, %w : f32
  %fmul = vloop.fmul %select, %select2 : f32
  %select3 = vloop.select %or, %w, %y : f32
  %fadd = vloop.fadd %fmul, %select3 : f32
  vloop.store %fadd, %p
  %select4 = vloop.select %or, %s, %t : i32
  func.return %select4 : i32
}

// A constant that meets a comparison of floats is made in a k-register.
// CHECK-LABEL: {{^}}false_or_less:
// CHECK: kxorb %k1, %k1, %k1
func.func @false_or_less(%p: !vloop.ptr, %x: f32, %y: f32, %c: i1, %q: !vloop.ptr) -> f32 {
  %false = vloop.const false : i1
  %holds = vloop.if %c : i1 {
    vloop.store %x, %p
    vloop.yield %false
  } else {
    %less = vloop.flt %x, %y : i1
    vloop.yield %less
  }
  %loaded = vloop.load %q : f32
  %chosen = vloop.select %holds, %loaded, %y : f32
  func.return %chosen : f32
}
