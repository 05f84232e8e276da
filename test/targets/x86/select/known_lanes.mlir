// RUN: xdsl-opt %s --split-input-file -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// A vector that is computed from `step` and constants alone is one constant in memory. Its bytes
// are extended or repeated as they are loaded, and zeros at the end are not listed.

// CHECK-LABEL: {{^}}lane_numbers:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 0, 1, 2, 3{{$}}
func.func @lane_numbers() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  func.return %step : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}sum:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 5, 6, 7, 8{{$}}
func.func @sum() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<4xi32>
  %add = svec.add %step, %all_5 : vector<4xi32>
  func.return %add : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}difference:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 9, 8, 7, 6{{$}}
func.func @difference() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c9 = vloop.const 9 : i32
  %all_9 = svec.splat %c9 : vector<4xi32>
  %sub = svec.sub %all_9, %step : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}product:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 0, 1, 4, 9{{$}}
func.func @product() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %step2 = svec.step : vector<4xi32>
  %mul = svec.mul %step, %step2 : vector<4xi32>
  func.return %mul : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}signed_quotient:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 244, 250, 252, 253{{$}}
func.func @signed_quotient() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %add = svec.add %step, %all_1 : vector<4xi32>
  %cm12 = vloop.const -12 : i32
  %all_m12 = svec.splat %cm12 : vector<4xi32>
  %sdiv = svec.sdiv %all_m12, %add : vector<4xi32>
  func.return %sdiv : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}unsigned_quotient:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 12, 6, 4, 3{{$}}
func.func @unsigned_quotient() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %add = svec.add %step, %all_1 : vector<4xi32>
  %c12 = vloop.const 12 : i32
  %all_12 = svec.splat %c12 : vector<4xi32>
  %udiv = svec.udiv %all_12, %add : vector<4xi32>
  func.return %udiv : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}signed_remainder:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 255, 255, 253, 254{{$}}
func.func @signed_remainder() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c2 = vloop.const 2 : i32
  %all_2 = svec.splat %c2 : vector<4xi32>
  %add = svec.add %step, %all_2 : vector<4xi32>
  %cm7 = vloop.const -7 : i32
  %all_m7 = svec.splat %cm7 : vector<4xi32>
  %srem = svec.srem %all_m7, %add : vector<4xi32>
  func.return %srem : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}unsigned_remainder:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 1, 1, 3, 2{{$}}
func.func @unsigned_remainder() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c2 = vloop.const 2 : i32
  %all_2 = svec.splat %c2 : vector<4xi32>
  %add = svec.add %step, %all_2 : vector<4xi32>
  %c7 = vloop.const 7 : i32
  %all_7 = svec.splat %c7 : vector<4xi32>
  %urem = svec.urem %all_7, %add : vector<4xi32>
  func.return %urem : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}low_bit:
// CHECK: vpbroadcastq vd.constant.0(%rip)
// CHECK: .byte 0, 0, 0, 0, 1{{$}}
func.func @low_bit() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %and = svec.and %step, %all_1 : vector<4xi32>
  func.return %and : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}set_bit:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 1, 1, 3, 3{{$}}
func.func @set_bit() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %or = svec.or %step, %all_1 : vector<4xi32>
  func.return %or : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}flipped_bit:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 1, 0, 3, 2{{$}}
func.func @flipped_bit() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %xor = svec.xor %step, %all_1 : vector<4xi32>
  func.return %xor : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}powers_of_two:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 1, 2, 4, 8{{$}}
func.func @powers_of_two() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %shl = svec.shl %all_1, %step : vector<4xi32>
  func.return %shl : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}halved:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 64, 32, 16, 8{{$}}
func.func @halved() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c64 = vloop.const 64 : i32
  %all_64 = svec.splat %c64 : vector<4xi32>
  %lshr = svec.lshr %all_64, %step : vector<4xi32>
  func.return %lshr : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}halved_with_sign:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 192, 224, 240, 248{{$}}
func.func @halved_with_sign() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %cm64 = vloop.const -64 : i32
  %all_m64 = svec.splat %cm64 : vector<4xi32>
  %ashr = svec.ashr %all_m64, %step : vector<4xi32>
  func.return %ashr : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}signed_minimum:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 254, 255{{$}}
func.func @signed_minimum() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %cm2 = vloop.const -2 : i32
  %all_m2 = svec.splat %cm2 : vector<4xi32>
  %add = svec.add %step, %all_m2 : vector<4xi32>
  %c0 = vloop.const 0 : i32
  %all_0 = svec.splat %c0 : vector<4xi32>
  %smin = svec.smin %add, %all_0 : vector<4xi32>
  func.return %smin : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}signed_maximum:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 255, 255, 0, 1{{$}}
func.func @signed_maximum() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %cm2 = vloop.const -2 : i32
  %all_m2 = svec.splat %cm2 : vector<4xi32>
  %add = svec.add %step, %all_m2 : vector<4xi32>
  %cm1 = vloop.const -1 : i32
  %all_m1 = svec.splat %cm1 : vector<4xi32>
  %smax = svec.smax %add, %all_m1 : vector<4xi32>
  func.return %smax : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}unsigned_minimum:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 5, 5, 0, 1{{$}}
func.func @unsigned_minimum() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %cm2 = vloop.const -2 : i32
  %all_m2 = svec.splat %cm2 : vector<4xi32>
  %add = svec.add %step, %all_m2 : vector<4xi32>
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<4xi32>
  %umin = svec.umin %add, %all_5 : vector<4xi32>
  func.return %umin : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}unsigned_maximum:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 254, 255, 5, 5{{$}}
func.func @unsigned_maximum() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %cm2 = vloop.const -2 : i32
  %all_m2 = svec.splat %cm2 : vector<4xi32>
  %add = svec.add %step, %all_m2 : vector<4xi32>
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<4xi32>
  %umax = svec.umax %add, %all_5 : vector<4xi32>
  func.return %umax : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}magnitude:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 2, 1, 0, 1{{$}}
func.func @magnitude() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %cm2 = vloop.const -2 : i32
  %all_m2 = svec.splat %cm2 : vector<4xi32>
  %add = svec.add %step, %all_m2 : vector<4xi32>
  %abs = svec.abs %add : vector<4xi32>
  func.return %abs : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}set_bits:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 0, 1, 1, 2{{$}}
func.func @set_bits() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %ctpop = svec.ctpop %step : vector<4xi32>
  func.return %ctpop : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}sign_extended:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 254, 255, 0, 1{{$}}
func.func @sign_extended() -> vector<4xi32> {
  %step = svec.step : vector<4xi16>
  %cm2 = vloop.const -2 : i16
  %all_m2 = svec.splat %cm2 : vector<4xi16>
  %add = svec.add %step, %all_m2 : vector<4xi16>
  %sext = svec.sext %add : vector<4xi32>
  func.return %sext : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}zero_extended:
// CHECK: vpmovsxwd vd.constant.0(%rip)
// CHECK: .byte 254, 0, 255, 0, 0, 0, 1{{$}}
func.func @zero_extended() -> vector<4xi32> {
  %step = svec.step : vector<4xi8>
  %cm2 = vloop.const -2 : i8
  %all_m2 = svec.splat %cm2 : vector<4xi8>
  %add = svec.add %step, %all_m2 : vector<4xi8>
  %zext = svec.zext %add : vector<4xi32>
  func.return %zext : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}truncated:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 7, 8, 9, 10{{$}}
func.func @truncated() -> vector<4xi32> {
  %step = svec.step : vector<4xi64>
  %c7 = vloop.const 7 : i64
  %all_7 = svec.splat %c7 : vector<4xi64>
  %add = svec.add %step, %all_7 : vector<4xi64>
  %trunc = svec.trunc %add : vector<4xi32>
  func.return %trunc : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}chosen:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 0, 9, 2, 3{{$}}
func.func @chosen() -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %eq = svec.eq %step, %all_1 : vector<4xi1>
  %step2 = svec.step : vector<4xi32>
  %c9 = vloop.const 9 : i32
  %all_9 = svec.splat %c9 : vector<4xi32>
  %select = svec.select %eq, %all_9, %step2 : vector<4xi32>
  func.return %select : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}joined:
// CHECK: vpbroadcastq vd.constant.0(%rip)
// CHECK: .byte 0, 0, 0, 0, 1{{$}}
func.func @joined() -> vector<4xi32> {
  %step = svec.step : vector<2xi32>
  %step2 = svec.step : vector<2xi32>
  %concat = svec.concat %step, %step2 : vector<4xi32>
  func.return %concat : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}low_half:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 0, 1, 4, 9{{$}}
func.func @low_half() -> vector<4xi32> {
  %step = svec.step : vector<8xi32>
  %step2 = svec.step : vector<8xi32>
  %mul = svec.mul %step, %step2 : vector<8xi32>
  %split_low = svec.split_low %mul : vector<4xi32>
  func.return %split_low : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}high_half:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 16, 25, 36, 49{{$}}
func.func @high_half() -> vector<4xi32> {
  %step = svec.step : vector<8xi32>
  %step2 = svec.step : vector<8xi32>
  %mul = svec.mul %step, %step2 : vector<8xi32>
  %split_high = svec.split_high %mul : vector<4xi32>
  func.return %split_high : vector<4xi32>
}

// -----

// CHECK-LABEL: {{^}}equal:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 0, 255{{$}}
func.func @equal(%p: !vloop.ptr, %x: vector<4xi32>) {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %eq = svec.eq %step, %all_1 : vector<4xi1>
  svec.store %x, %p mask %eq
  func.return
}

// -----

// CHECK-LABEL: {{^}}unequal:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 255, 0, 255, 255{{$}}
func.func @unequal(%p: !vloop.ptr, %x: vector<4xi32>) {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %ne = svec.ne %step, %all_1 : vector<4xi1>
  svec.store %x, %p mask %ne
  func.return
}

// -----

// CHECK-LABEL: {{^}}less:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 255{{$}}
func.func @less(%p: !vloop.ptr, %x: vector<4xi32>) {
  %step = svec.step : vector<4xi32>
  %cm2 = vloop.const -2 : i32
  %all_m2 = svec.splat %cm2 : vector<4xi32>
  %add = svec.add %step, %all_m2 : vector<4xi32>
  %step2 = svec.step : vector<4xi32>
  %cm1 = vloop.const -1 : i32
  %all_m1 = svec.splat %cm1 : vector<4xi32>
  %mul = svec.mul %step2, %all_m1 : vector<4xi32>
  %slt = svec.slt %add, %mul : vector<4xi1>
  svec.store %x, %p mask %slt
  func.return
}

// -----

// CHECK-LABEL: {{^}}at_most:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 255, 255{{$}}
func.func @at_most(%p: !vloop.ptr, %x: vector<4xi32>) {
  %step = svec.step : vector<4xi32>
  %cm2 = vloop.const -2 : i32
  %all_m2 = svec.splat %cm2 : vector<4xi32>
  %add = svec.add %step, %all_m2 : vector<4xi32>
  %step2 = svec.step : vector<4xi32>
  %cm1 = vloop.const -1 : i32
  %all_m1 = svec.splat %cm1 : vector<4xi32>
  %mul = svec.mul %step2, %all_m1 : vector<4xi32>
  %sle = svec.sle %add, %mul : vector<4xi1>
  svec.store %x, %p mask %sle
  func.return
}

// -----

// CHECK-LABEL: {{^}}below:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 0, 0, 255, 255{{$}}
func.func @below(%p: !vloop.ptr, %x: vector<4xi32>) {
  %step = svec.step : vector<4xi32>
  %cm2 = vloop.const -2 : i32
  %all_m2 = svec.splat %cm2 : vector<4xi32>
  %add = svec.add %step, %all_m2 : vector<4xi32>
  %step2 = svec.step : vector<4xi32>
  %ult = svec.ult %add, %step2 : vector<4xi1>
  svec.store %x, %p mask %ult
  func.return
}

// -----

// CHECK-LABEL: {{^}}not_above:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 255, 255{{$}}
func.func @not_above(%p: !vloop.ptr, %x: vector<4xi32>) {
  %step = svec.step : vector<4xi32>
  %step2 = svec.step : vector<4xi32>
  %mul = svec.mul %step, %step2 : vector<4xi32>
  %step3 = svec.step : vector<4xi32>
  %ule = svec.ule %mul, %step3 : vector<4xi1>
  svec.store %x, %p mask %ule
  func.return
}

// -----

// CHECK-LABEL: {{^}}first_three:
// CHECK: vpmovsxbd vd.constant.0(%rip)
// CHECK: .byte 255, 255, 255{{$}}
func.func @first_three(%p: !vloop.ptr, %x: vector<4xi32>) {
  %c0 = vloop.const 0 : i32
  %c3 = vloop.const 3 : i32
  %lane_mask = svec.lane_mask %c0, %c3 : vector<4xi1>
  svec.store %x, %p mask %lane_mask
  func.return
}

// -----

// A mask of one width that another needs is a second constant.
// CHECK-LABEL: {{^}}mask_at_two_widths:
// CHECK-NOT: vpcmp
// CHECK: vmaskmovps %xmm0, %xmm2, (%rdi)
// CHECK-NOT: vpmovsxdq
// CHECK: vmaskmovpd %ymm1, %ymm0, (%rsi)
func.func @mask_at_two_widths(
    %p: !vloop.ptr, %q: !vloop.ptr, %x: vector<4xi32>, %y: vector<4xi64>
) {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %eq = svec.eq %step, %all_1 : vector<4xi1>
  svec.store %x, %p mask %eq
  svec.store %y, %q mask %eq
  func.return
}
