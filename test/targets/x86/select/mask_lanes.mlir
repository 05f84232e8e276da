// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// With AVX2, a mask is a vector whose lanes are all ones or all zeros.

// CHECK-LABEL: {{^}}integer_comparisons:
// CHECK: vpcmpeqd %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vpcmpgtd %ymm1, %ymm2, %ymm1
// CHECK-NEXT: vpxor %ymm1, %ymm0, %ymm0
// CHECK-NEXT: ret
func.func @integer_comparisons(
    %x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>
) -> vector<8xi32> {
  %eq = svec.eq %x, %y : vector<8xi1>
  %slt = svec.slt %y, %z : vector<8xi1>
  %xor = svec.xor %eq, %slt : vector<8xi1>
  %sext = svec.sext %xor : vector<8xi32>
  func.return %sext : vector<8xi32>
}

// CHECK-LABEL: {{^}}float_comparisons:
// CHECK: vcmpeqps %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vcmpltps %ymm2, %ymm1, %ymm1
// CHECK: vcmpleps %ymm3, %ymm2, %ymm1
func.func @float_comparisons(
    %x: vector<8xf32>, %y: vector<8xf32>, %z: vector<8xf32>, %w: vector<8xf32>
) -> vector<8xi32> {
  %feq = svec.feq %x, %y : vector<8xi1>
  %flt = svec.flt %y, %z : vector<8xi1>
  %xor = svec.xor %feq, %flt : vector<8xi1>
  %fle = svec.fle %z, %w : vector<8xi1>
  %xor2 = svec.xor %xor, %fle : vector<8xi1>
  %sext = svec.sext %xor2 : vector<8xi32>
  func.return %sext : vector<8xi32>
}

// CHECK-LABEL: {{^}}negated_float_comparisons:
// CHECK: vcmpneqps %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vcmpnltps %ymm2, %ymm1, %ymm1
// CHECK: vcmpnleps %ymm3, %ymm2, %ymm1
func.func @negated_float_comparisons(
    %x: vector<8xf32>, %y: vector<8xf32>, %z: vector<8xf32>, %w: vector<8xf32>
) -> vector<8xi32> {
  %feq = svec.feq %x, %y : vector<8xi1>
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<8xi1>
  %xor = svec.xor %feq, %all : vector<8xi1>
  %flt = svec.flt %y, %z : vector<8xi1>
  %xor2 = svec.xor %flt, %all : vector<8xi1>
  %or = svec.or %xor, %xor2 : vector<8xi1>
  %fle = svec.fle %z, %w : vector<8xi1>
  %xor3 = svec.xor %fle, %all : vector<8xi1>
  %or2 = svec.or %or, %xor3 : vector<8xi1>
  %sext = svec.sext %or2 : vector<8xi32>
  func.return %sext : vector<8xi32>
}

// CHECK-LABEL: {{^}}logic:
// CHECK: vpandn %ymm0, %ymm4, %ymm0
// CHECK: vpand %ymm1, %ymm0, %ymm0
func.func @logic(
    %p: !vloop.ptr, %x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>, %w: vector<8xi32>
) -> vector<8xi32> {
  %slt = svec.slt %x, %y : vector<8xi1>
  svec.store %x, %p mask %slt
  %slt2 = svec.slt %y, %z : vector<8xi1>
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<8xi1>
  %xor = svec.xor %slt, %all : vector<8xi1>
  %and = svec.and %slt2, %xor : vector<8xi1>
  %eq = svec.eq %z, %w : vector<8xi1>
  %and2 = svec.and %and, %eq : vector<8xi1>
  %sext = svec.sext %and2 : vector<8xi32>
  func.return %sext : vector<8xi32>
}

// A mask of doublewords chooses between quadwords, and the other way round.
// CHECK-LABEL: {{^}}wider_mask:
// CHECK: vpcmpgtd %xmm0, %xmm1, %xmm0
// CHECK-NEXT: vpmovsxdq %xmm0, %ymm0
// CHECK-NEXT: vblendvpd %ymm0, %ymm2, %ymm3, %ymm0
func.func @wider_mask(
    %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi64>, %w: vector<4xi64>
) -> vector<4xi64> {
  %slt = svec.slt %x, %y : vector<4xi1>
  %select = svec.select %slt, %z, %w : vector<4xi64>
  func.return %select : vector<4xi64>
}

// CHECK-LABEL: {{^}}narrower_mask:
// CHECK: vpcmpgtq %ymm0, %ymm1, %ymm0
// CHECK: vblendvps %xmm0, %xmm2, %xmm3, %xmm0
func.func @narrower_mask(
    %x: vector<4xi64>, %y: vector<4xi64>, %a: vector<4xi32>, %b: vector<4xi32>
) -> vector<4xi32> {
  %slt = svec.slt %x, %y : vector<4xi1>
  %select = svec.select %slt, %a, %b : vector<4xi32>
  func.return %select : vector<4xi32>
}

// CHECK-LABEL: {{^}}first_lanes:
// CHECK: vpbroadcastd %xmm1, %ymm1
// CHECK: vpcmpgtd %ymm2, %ymm1, %ymm1
// CHECK-NEXT: vmaskmovps %ymm0, %ymm1, (%rdi)
func.func @first_lanes(%p: !vloop.ptr, %x: vector<8xi32>, %s: i32) {
  %c7 = vloop.const 7 : i32
  %and = vloop.and %s, %c7 : i32
  %c0 = vloop.const 0 : i32
  %lane_mask = svec.lane_mask %c0, %and : vector<8xi1>
  svec.store %x, %p mask %lane_mask
  func.return
}

// CHECK-LABEL: {{^}}under_flags:
// CHECK: vpmovzxbd (%rsi)
// CHECK-NOT: vpxor
// CHECK: vpcmpgtd
// CHECK-NEXT: vmaskmovps
func.func @under_flags(%p: !vloop.ptr, %q: !vloop.ptr, %x: vector<8xi32>) {
  %flags = svec.load %q : vector<8xi8>
  %c0 = vloop.const 0 : i8
  %all_0 = svec.splat %c0 : vector<8xi8>
  %ne = svec.ne %flags, %all_0 : vector<8xi1>
  svec.store %x, %p mask %ne
  func.return
}

// CHECK-LABEL: {{^}}first_of_each_pair:
// CHECK: vmaskmovps %ymm0, %ymm1, (%rdi)
func.func @first_of_each_pair(%p: !vloop.ptr, %x: vector<8xi32>) {
  %field_mask = svec.field_mask fields(2) picks(10) : vector<8xi1>
  svec.store %x, %p mask %field_mask
  func.return
}

// CHECK-LABEL: {{^}}opposite:
// CHECK: vpcmpeqd %ymm0, %ymm1, %ymm0
// CHECK: vpxor %ymm1, %ymm0, %ymm0
func.func @opposite(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<8xi32> {
  %eq = svec.eq %x, %y : vector<8xi1>
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<8xi1>
  %xor = svec.xor %eq, %all : vector<8xi1>
  %sext = svec.sext %xor : vector<8xi32>
  func.return %sext : vector<8xi32>
}

// CHECK-LABEL: {{^}}one_where_true:
// CHECK: vpcmpgtd %ymm0, %ymm1, %ymm0
// CHECK: vpand %ymm1, %ymm0, %ymm0
func.func @one_where_true(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<8xi32> {
  %slt = svec.slt %x, %y : vector<8xi1>
  %zext = svec.zext %slt : vector<8xi32>
  func.return %zext : vector<8xi32>
}

// CHECK-LABEL: {{^}}count_where_true:
// CHECK: vpcmpgtd %ymm0, %ymm1, %ymm0
// CHECK-NEXT: vpsubd %ymm0, %ymm2, %ymm0
func.func @count_where_true(
    %x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>
) -> vector<8xi32> {
  %slt = svec.slt %x, %y : vector<8xi1>
  %zext = svec.zext %slt : vector<8xi32>
  %add = svec.add %z, %zext : vector<8xi32>
  func.return %add : vector<8xi32>
}

// CHECK-LABEL: {{^}}zero_where_false:
// CHECK: vpcmpgtd %ymm0, %ymm1, %ymm0
// CHECK-NEXT: vpand %ymm2, %ymm0, %ymm0
func.func @zero_where_false(
    %x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>
) -> vector<8xi32> {
  %slt = svec.slt %x, %y : vector<8xi1>
  %c0 = vloop.const 0 : i32
  %all_0 = svec.splat %c0 : vector<8xi32>
  %select = svec.select %slt, %z, %all_0 : vector<8xi32>
  func.return %select : vector<8xi32>
}

// CHECK-LABEL: {{^}}zero_where_true:
// CHECK: vpcmpgtd %ymm0, %ymm1, %ymm0
// CHECK-NEXT: vpandn %ymm2, %ymm0, %ymm0
func.func @zero_where_true(
    %x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>
) -> vector<8xi32> {
  %slt = svec.slt %x, %y : vector<8xi1>
  %c0 = vloop.const 0 : i32
  %all_0 = svec.splat %c0 : vector<8xi32>
  %select = svec.select %slt, %all_0, %z : vector<8xi32>
  func.return %select : vector<8xi32>
}

// CHECK-LABEL: {{^}}add_where_true:
// CHECK: vpand %ymm3, %ymm0, %ymm0
// CHECK-NEXT: vpaddd %ymm0, %ymm2, %ymm0
func.func @add_where_true(
    %x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>, %w: vector<8xi32>
) -> vector<8xi32> {
  %slt = svec.slt %x, %y : vector<8xi1>
  %add = svec.add %z, %w : vector<8xi32>
  %select = svec.select %slt, %add, %z : vector<8xi32>
  func.return %select : vector<8xi32>
}

// CHECK-LABEL: {{^}}choose:
// CHECK: vpblendvb %ymm0, %ymm2, %ymm3, %ymm0
func.func @choose(
    %x: vector<32xi8>, %y: vector<32xi8>, %z: vector<32xi8>, %w: vector<32xi8>
) -> vector<32xi8> {
  %slt = svec.slt %x, %y : vector<32xi1>
  %select = svec.select %slt, %z, %w : vector<32xi8>
  func.return %select : vector<32xi8>
}

// CHECK-LABEL: {{^}}choose_known_lanes:
// CHECK: vpblendd $7, %ymm0, %ymm1, %ymm0
func.func @choose_known_lanes(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<8xi32> {
  %step = svec.step : vector<8xi32>
  %c3 = vloop.const 3 : i32
  %all_3 = svec.splat %c3 : vector<8xi32>
  %slt = svec.slt %step, %all_3 : vector<8xi1>
  %select = svec.select %slt, %x, %y : vector<8xi32>
  func.return %select : vector<8xi32>
}

// CHECK-LABEL: {{^}}any_lane:
// CHECK: vmovmskps %ymm0, %eax
// CHECK-NEXT: testl %eax, %eax
// CHECK-NEXT: setne %al
func.func @any_lane(%x: vector<8xi32>, %y: vector<8xi32>) -> i1 {
  %slt = svec.slt %x, %y : vector<8xi1>
  %any = svec.any %slt : i1
  func.return %any : i1
}

// CHECK-LABEL: {{^}}count:
// CHECK: vmovmskps %ymm0, %eax
// CHECK-NEXT: popcntl %eax, %eax
func.func @count(%x: vector<8xi32>, %y: vector<8xi32>) -> index {
  %slt = svec.slt %x, %y : vector<8xi1>
  %count_lanes = svec.count_lanes %slt : index
  func.return %count_lanes : index
}

// CHECK-LABEL: {{^}}first_true:
// CHECK: vpmovmskb %ymm0, %eax
// CHECK-NEXT: tzcntl %eax, %ecx
func.func @first_true(%x: vector<32xi8>, %y: vector<32xi8>) -> index {
  %eq = svec.eq %x, %y : vector<32xi1>
  %first_lane = svec.first_lane %eq : index
  %c32 = vloop.const 32 : index
  %umin = vloop.umin %first_lane, %c32 : index
  func.return %umin : index
}

// `pext` picks from the numbers of the lanes.
// CHECK-LABEL: {{^}}keep_picked:
// CHECK: pdepq %rdx, %rax, %rdx
// CHECK: pextq %rdx, %rcx, %rcx
// CHECK: vpermps %ymm0, %ymm1, %ymm0
func.func @keep_picked(%p: !vloop.ptr, %x: vector<8xi32>, %y: vector<8xi32>) {
  %slt = svec.slt %x, %y : vector<8xi1>
  %compress = svec.compress %x, %slt : vector<8xi32>
  %count_lanes = svec.count_lanes %slt : index
  %c0 = vloop.const 0 : index
  %lane_mask = svec.lane_mask %c0, %count_lanes : vector<8xi1>
  svec.store %compress, %p mask %lane_mask
  func.return
}
