// RUN: xdsl-opt %s -p 'vd-compile{target=avx512}' -t vd-asm | filecheck %s

// With AVX-512, a mask is in a k-register, with zeros above its lanes.

// CHECK-LABEL: {{^}}integer_comparisons:
// CHECK: vpcmpeqd %zmm1, %zmm0, %k1
// CHECK: vpcmpneqd %zmm2, %zmm1, %k2
// CHECK: vpcmpltd %zmm3, %zmm2, %k2
// CHECK: vpcmpled %zmm4, %zmm3, %k2
// CHECK: vpcmpltud %zmm5, %zmm4, %k2
// CHECK: vpcmpleud %zmm0, %zmm5, %k2
func.func @integer_comparisons(
    %x: vector<16xi32>, %y: vector<16xi32>, %z: vector<16xi32>, %w: vector<16xi32>,
    %u: vector<16xi32>, %v: vector<16xi32>
) -> vector<16xi1> {
  %eq = svec.eq %x, %y : vector<16xi1>
  %ne = svec.ne %y, %z : vector<16xi1>
  %xor = svec.xor %eq, %ne : vector<16xi1>
  %slt = svec.slt %z, %w : vector<16xi1>
  %xor2 = svec.xor %xor, %slt : vector<16xi1>
  %sle = svec.sle %w, %u : vector<16xi1>
  %xor3 = svec.xor %xor2, %sle : vector<16xi1>
  %ult = svec.ult %u, %v : vector<16xi1>
  %xor4 = svec.xor %xor3, %ult : vector<16xi1>
  %ule = svec.ule %v, %x : vector<16xi1>
  %xor5 = svec.xor %xor4, %ule : vector<16xi1>
  func.return %xor5 : vector<16xi1>
}

// CHECK-LABEL: {{^}}float_comparisons:
// CHECK: vcmpeqps %zmm1, %zmm0, %k1
// CHECK: vcmpltps %zmm2, %zmm1, %k2
// CHECK: vcmpleps %zmm3, %zmm2, %k2
func.func @float_comparisons(
    %x: vector<16xf32>, %y: vector<16xf32>, %z: vector<16xf32>, %w: vector<16xf32>
) -> vector<16xi1> {
  %feq = svec.feq %x, %y : vector<16xi1>
  %flt = svec.flt %y, %z : vector<16xi1>
  %xor = svec.xor %feq, %flt : vector<16xi1>
  %fle = svec.fle %z, %w : vector<16xi1>
  %xor2 = svec.xor %xor, %fle : vector<16xi1>
  func.return %xor2 : vector<16xi1>
}

// CHECK-LABEL: {{^}}negated_float_comparisons:
// CHECK: vcmpneqps %zmm1, %zmm0, %k1
// CHECK: vcmpnltps %zmm2, %zmm1, %k2
// CHECK: vcmpnleps %zmm3, %zmm2, %k2
func.func @negated_float_comparisons(
    %x: vector<16xf32>, %y: vector<16xf32>, %z: vector<16xf32>, %w: vector<16xf32>
) -> vector<16xi1> {
  %feq = svec.feq %x, %y : vector<16xi1>
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<16xi1>
  %xor = svec.xor %feq, %all : vector<16xi1>
  %flt = svec.flt %y, %z : vector<16xi1>
  %xor2 = svec.xor %flt, %all : vector<16xi1>
  %or = svec.or %xor, %xor2 : vector<16xi1>
  %fle = svec.fle %z, %w : vector<16xi1>
  %xor3 = svec.xor %fle, %all : vector<16xi1>
  %or2 = svec.or %or, %xor3 : vector<16xi1>
  func.return %or2 : vector<16xi1>
}

// CHECK-LABEL: {{^}}integer_comparisons_under_a_mask:
// CHECK: vpcmpeqd %zmm1, %zmm0, %k1{%k1}
// CHECK: vpcmpneqd %zmm2, %zmm1, %k1{%k1}
// CHECK: vpcmpltd %zmm3, %zmm2, %k1{%k1}
// CHECK: vpcmpled %zmm4, %zmm3, %k1{%k1}
// CHECK: vpcmpltud %zmm5, %zmm4, %k1{%k1}
// CHECK: vpcmpleud %zmm0, %zmm5, %k1{%k1}
func.func @integer_comparisons_under_a_mask(
    %x: vector<16xi32>, %y: vector<16xi32>, %z: vector<16xi32>, %w: vector<16xi32>,
    %u: vector<16xi32>, %v: vector<16xi32>, %m: vector<16xi1>
) -> vector<16xi1> {
  %eq = svec.eq %x, %y : vector<16xi1>
  %and = svec.and %m, %eq : vector<16xi1>
  %ne = svec.ne %y, %z : vector<16xi1>
  %and2 = svec.and %and, %ne : vector<16xi1>
  %slt = svec.slt %z, %w : vector<16xi1>
  %and3 = svec.and %and2, %slt : vector<16xi1>
  %sle = svec.sle %w, %u : vector<16xi1>
  %and4 = svec.and %and3, %sle : vector<16xi1>
  %ult = svec.ult %u, %v : vector<16xi1>
  %and5 = svec.and %and4, %ult : vector<16xi1>
  %ule = svec.ule %v, %x : vector<16xi1>
  %and6 = svec.and %and5, %ule : vector<16xi1>
  func.return %and6 : vector<16xi1>
}

// CHECK-LABEL: {{^}}float_comparisons_under_a_mask:
// CHECK: vcmpeqps %zmm1, %zmm0, %k1{%k1}
// CHECK: vcmpltps %zmm2, %zmm1, %k1{%k1}
// CHECK: vcmpleps %zmm3, %zmm2, %k1{%k1}
func.func @float_comparisons_under_a_mask(
    %x: vector<16xf32>, %y: vector<16xf32>, %z: vector<16xf32>, %w: vector<16xf32>,
    %m: vector<16xi1>
) -> vector<16xi1> {
  %feq = svec.feq %x, %y : vector<16xi1>
  %and = svec.and %m, %feq : vector<16xi1>
  %flt = svec.flt %y, %z : vector<16xi1>
  %and2 = svec.and %and, %flt : vector<16xi1>
  %fle = svec.fle %z, %w : vector<16xi1>
  %and3 = svec.and %and2, %fle : vector<16xi1>
  func.return %and3 : vector<16xi1>
}

// CHECK-LABEL: {{^}}logic:
// CHECK: kandw %k2, %k1, %k2
// CHECK: korw %k3, %k2, %k2
// CHECK: kxorw %k1, %k2, %k1
func.func @logic(%m: vector<16xi1>, %n: vector<16xi1>, %k: vector<16xi1>) -> vector<16xi1> {
  %and = svec.and %m, %n : vector<16xi1>
  %or = svec.or %and, %k : vector<16xi1>
  %xor = svec.xor %or, %m : vector<16xi1>
  func.return %xor : vector<16xi1>
}

// CHECK-LABEL: {{^}}first_but_not_second:
// CHECK: kandnw %k1, %k2, %k1
func.func @first_but_not_second(%m: vector<16xi1>, %n: vector<16xi1>) -> vector<16xi1> {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<16xi1>
  %xor = svec.xor %n, %all : vector<16xi1>
  %and = svec.and %m, %xor : vector<16xi1>
  func.return %and : vector<16xi1>
}

// CHECK-LABEL: {{^}}opposite:
// CHECK: knotw %k1, %k1
func.func @opposite(%m: vector<16xi1>) -> vector<16xi1> {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<16xi1>
  %xor = svec.xor %m, %all : vector<16xi1>
  func.return %xor : vector<16xi1>
}

// CHECK-LABEL: {{^}}all_true:
// CHECK: kxnorw %k1, %k1, %k1
func.func @all_true() -> vector<16xi1> {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<16xi1>
  func.return %all : vector<16xi1>
}

// CHECK-LABEL: {{^}}first_lanes:
// CHECK: bzhil %edi, %eax, %eax
// CHECK: kmovw %eax, %k1
func.func @first_lanes(%s: i32) -> vector<16xi1> {
  %c15 = vloop.const 15 : i32
  %and = vloop.and %s, %c15 : i32
  %c0 = vloop.const 0 : i32
  %lane_mask = svec.lane_mask %c0, %and : vector<16xi1>
  func.return %lane_mask : vector<16xi1>
}

// CHECK-LABEL: {{^}}load_and_store:
// CHECK: kmovw (%rdi), %k1
// CHECK-NEXT: kmovw %k1, (%rsi)
func.func @load_and_store(%p: !vloop.ptr, %q: !vloop.ptr) {
  %load_mask = svec.load_mask %p : vector<16xi1>
  svec.store_mask %load_mask, %q
  func.return
}

// CHECK-LABEL: {{^}}any_lane:
// CHECK: kortestw %k2, %k1
// CHECK: setne %al
func.func @any_lane(%m: vector<16xi1>, %n: vector<16xi1>) -> i1 {
  %or = svec.or %m, %n : vector<16xi1>
  %any = svec.any %or : i1
  func.return %any : i1
}

// CHECK-LABEL: {{^}}count:
// CHECK: kmovq %k1, %rax
// CHECK: popcntq %rax, %rax
func.func @count(%m: vector<16xi1>) -> index {
  %count_lanes = svec.count_lanes %m : index
  func.return %count_lanes : index
}

// CHECK-LABEL: {{^}}first_true:
// CHECK: kmovq %k1, %rax
// CHECK: tzcntq %rax, %rcx
func.func @first_true(%m: vector<16xi1>) -> index {
  %first_lane = svec.first_lane %m : index
  %c16 = vloop.const 16 : index
  %umin = vloop.umin %first_lane, %c16 : index
  func.return %umin : index
}

// CHECK-LABEL: {{^}}all_ones_where_true:
// CHECK: vpmovm2d %k1, %zmm0
func.func @all_ones_where_true(%m: vector<16xi1>) -> vector<16xi32> {
  %sext = svec.sext %m : vector<16xi32>
  func.return %sext : vector<16xi32>
}

// CHECK-LABEL: {{^}}one_where_true:
// CHECK: vmovdqu32 %zmm0, %zmm0{%k1}{z}
func.func @one_where_true(%m: vector<16xi1>) -> vector<16xi32> {
  %zext = svec.zext %m : vector<16xi32>
  func.return %zext : vector<16xi32>
}

// CHECK-LABEL: {{^}}zero_where_false:
// CHECK: vmovdqu32 %zmm0, %zmm0{%k1}{z}
func.func @zero_where_false(%x: vector<16xi32>, %m: vector<16xi1>) -> vector<16xi32> {
  %c0 = vloop.const 0 : i32
  %all_0 = svec.splat %c0 : vector<16xi32>
  %select = svec.select %m, %x, %all_0 : vector<16xi32>
  func.return %select : vector<16xi32>
}

// CHECK-LABEL: {{^}}choose:
// CHECK: vpblendmd %zmm0, %zmm1, %zmm0{%k1}
func.func @choose(%x: vector<16xi32>, %y: vector<16xi32>, %m: vector<16xi1>) -> vector<16xi32> {
  %select = svec.select %m, %x, %y : vector<16xi32>
  func.return %select : vector<16xi32>
}

// CHECK-LABEL: {{^}}halves:
// CHECK: kshiftrw $8, %k1, %k1
// CHECK: kxorb %k1, %k2, %k1
func.func @halves(%m: vector<16xi1>) -> vector<8xi1> {
  %split_low = svec.split_low %m : vector<8xi1>
  %split_high = svec.split_high %m : vector<8xi1>
  %xor = svec.xor %split_low, %split_high : vector<8xi1>
  func.return %xor : vector<8xi1>
}

// The bits above four lanes must be cleared.
// CHECK-LABEL: {{^}}short_half:
// CHECK: kandb %k2, %k1, %k1
func.func @short_half(%m: vector<8xi1>) -> vector<4xi1> {
  %split_low = svec.split_low %m : vector<4xi1>
  func.return %split_low : vector<4xi1>
}

// CHECK-LABEL: {{^}}join:
// CHECK: kunpckbw %k1, %k2, %k1
func.func @join(%m: vector<8xi1>, %n: vector<8xi1>) -> vector<16xi1> {
  %concat = svec.concat %m, %n : vector<16xi1>
  func.return %concat : vector<16xi1>
}
