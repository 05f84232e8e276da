// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// Making vectors, moving their lanes, and reducing them to a scalar.

// CHECK-LABEL: {{^}}splat_register:
// CHECK: vmovd %edi, %xmm0
// CHECK-NEXT: vpbroadcastd %xmm0, %ymm0
func.func @splat_register(%s: i32) -> vector<8xi32> {
  %splat = svec.splat %s : vector<8xi32>
  func.return %splat : vector<8xi32>
}

// CHECK-LABEL: {{^}}lane:
// CHECK: vextracti128 $1, %ymm0, %xmm0
// CHECK-NEXT: vpextrd $1, %xmm0, %eax
func.func @lane(%x: vector<8xi32>) -> i32 {
  %c5 = vloop.const 5 : i32
  %extract = svec.extract %x, %c5 : i32
  func.return %extract : i32
}

// CHECK-LABEL: {{^}}any_lane:
// CHECK: vpermps %ymm0, %ymm1, %ymm0
func.func @any_lane(%x: vector<8xi32>, %i: index) -> i32 {
  %extract = svec.extract %x, %i : i32
  func.return %extract : i32
}

// CHECK-LABEL: {{^}}slide_in_scalar:
// CHECK: vpalignr $12, %xmm1, %xmm0, %xmm0
func.func @slide_in_scalar(%x: vector<4xi32>, %s: i32) -> vector<4xi32> {
  %slide_in = svec.slide_in %x, %s : vector<4xi32>
  func.return %slide_in : vector<4xi32>
}

// CHECK-LABEL: {{^}}backwards:
// CHECK: vpshufd $27, %xmm0, %xmm0
func.func @backwards(%x: vector<4xi32>) -> vector<4xi32> {
  %reverse = svec.reverse %x : vector<4xi32>
  func.return %reverse : vector<4xi32>
}

// CHECK-LABEL: {{^}}permute:
// CHECK: vpermps %ymm0, %ymm1, %ymm0
func.func @permute(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<8xi32> {
  %c7 = vloop.const 7 : i32
  %all_7 = svec.splat %c7 : vector<8xi32>
  %and = svec.and %y, %all_7 : vector<8xi32>
  %permute = svec.permute %x, %and : vector<8xi32>
  func.return %permute : vector<8xi32>
}

// CHECK-LABEL: {{^}}permute_in_known_order:
// CHECK: vpshufd $177, %xmm0, %xmm0
func.func @permute_in_known_order(%x: vector<4xi32>) -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c1 = vloop.const 1 : i32
  %all_1 = svec.splat %c1 : vector<4xi32>
  %xor = svec.xor %step, %all_1 : vector<4xi32>
  %permute = svec.permute %x, %xor : vector<4xi32>
  func.return %permute : vector<4xi32>
}

// CHECK-LABEL: {{^}}swap_pairs:
// CHECK: vpermilps $177, %ymm0, %ymm0
func.func @swap_pairs(%x: vector<8xf32>) -> vector<8xf32> {
  %swizzle = svec.swizzle %x fields(2) order(10) : vector<8xf32>
  func.return %swizzle : vector<8xf32>
}

// CHECK-LABEL: {{^}}zips:
// CHECK: vpunpckldq %xmm1, %xmm0, %xmm2
// CHECK-NEXT: vpunpckhdq %xmm1, %xmm0, %xmm0
func.func @zips(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %zip_low = svec.zip_low %x, %y : vector<4xi32>
  %zip_high = svec.zip_high %x, %y : vector<4xi32>
  %sub = svec.sub %zip_low, %zip_high : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// CHECK-LABEL: {{^}}unzips:
// CHECK: vshufps $136, %xmm1, %xmm0, %xmm2
// CHECK-NEXT: vshufps $221, %xmm1, %xmm0, %xmm0
func.func @unzips(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %unzip_even = svec.unzip_even %x, %y : vector<4xi32>
  %unzip_odd = svec.unzip_odd %x, %y : vector<4xi32>
  %sub = svec.sub %unzip_even, %unzip_odd : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// CHECK-LABEL: {{^}}halves:
// CHECK: vextracti128 $1, %ymm0, %xmm1
// CHECK-NEXT: vpsubd %xmm1, %xmm0, %xmm0
func.func @halves(%x: vector<8xi32>) -> vector<4xi32> {
  %split_low = svec.split_low %x : vector<4xi32>
  %split_high = svec.split_high %x : vector<4xi32>
  %sub = svec.sub %split_low, %split_high : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// Two arguments are copies of registers, and no masks that could be packed.
// CHECK-LABEL: {{^}}join:
// CHECK: vinserti128 $1, %xmm1, %ymm0, %ymm0
func.func @join(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<8xi32> {
  %concat = svec.concat %x, %y : vector<8xi32>
  func.return %concat : vector<8xi32>
}

// CHECK-LABEL: {{^}}join_with_poison:
// CHECK-NOT: vinsert
// CHECK: vmaskmovps %ymm0, %ymm1, (%rdi)
func.func @join_with_poison(%p: !vloop.ptr, %x: vector<4xi32>, %s: i32) {
  %undef = svec.undef : vector<4xi32>
  %concat = svec.concat %x, %undef : vector<8xi32>
  %c3 = vloop.const 3 : i32
  %and = vloop.and %s, %c3 : i32
  %c0 = vloop.const 0 : i32
  %lane_mask = svec.lane_mask %c0, %and : vector<8xi1>
  svec.store %concat, %p mask %lane_mask
  func.return
}

// The instruction saturates, and works on each 128 bits alone.
// CHECK-LABEL: {{^}}join_narrowed:
// CHECK: vpand %ymm2, %ymm0, %ymm0
// CHECK-NEXT: vpand %ymm2, %ymm1, %ymm1
// CHECK-NEXT: vpackusdw %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vpermq $216, %ymm0, %ymm0
func.func @join_narrowed(%x: vector<8xi32>, %y: vector<8xi32>) -> vector<16xi16> {
  %trunc = svec.trunc %x : vector<8xi16>
  %trunc2 = svec.trunc %y : vector<8xi16>
  %concat = svec.concat %trunc, %trunc2 : vector<16xi16>
  func.return %concat : vector<16xi16>
}

// CHECK-LABEL: {{^}}extend_in_place:
// CHECK: vpslld $16, %ymm0, %ymm0
// CHECK-NEXT: vpsrad $16, %ymm0, %ymm0
func.func @extend_in_place(%x: vector<8xi32>) -> vector<8xi32> {
  %trunc = svec.trunc %x : vector<8xi16>
  %sext = svec.sext %trunc : vector<8xi32>
  func.return %sext : vector<8xi32>
}

// The instructions work on each 128 bits alone, which the swizzles ask for.
// CHECK-LABEL: {{^}}zip_within_blocks:
// CHECK-NOT: vperm
// CHECK: vpunpck{{[lh]}}wd
// CHECK-NOT: vperm
// CHECK: vpunpck{{[lh]}}wd
// CHECK-NOT: vperm
// CHECK: ret
func.func @zip_within_blocks(%x: vector<4xi64>, %y: vector<4xi64>) -> vector<16xi16> {
  %x_parted = svec.swizzle %x fields(4) order(213) : vector<4xi64>
  %y_parted = svec.swizzle %y fields(4) order(213) : vector<4xi64>
  %x_words = svec.reinterpret %x_parted : vector<16xi16>
  %y_words = svec.reinterpret %y_parted : vector<16xi16>
  %low = svec.zip_low %x_words, %y_words : vector<16xi16>
  %high = svec.zip_high %x_words, %y_words : vector<16xi16>
  %sub = svec.sub %low, %high : vector<16xi16>
  func.return %sub : vector<16xi16>
}

// CHECK-LABEL: {{^}}extend_lower_halves:
// CHECK-NOT: vperm
// CHECK: vpunpcklwd
func.func @extend_lower_halves(%x: vector<4xi64>) -> vector<8xi32> {
  %parted = svec.swizzle %x fields(4) order(213) : vector<4xi64>
  %words = svec.reinterpret %parted : vector<16xi16>
  %low = svec.split_low %words : vector<8xi16>
  %zext = svec.zext %low : vector<8xi32>
  func.return %zext : vector<8xi32>
}

// CHECK-LABEL: {{^}}extend_upper_halves:
// CHECK-NOT: vperm
// CHECK: vpunpckhdq
func.func @extend_upper_halves(%x: vector<4xi64>) -> vector<4xi64> {
  %parted = svec.swizzle %x fields(4) order(213) : vector<4xi64>
  %words = svec.reinterpret %parted : vector<8xi32>
  %high = svec.split_high %words : vector<4xi32>
  %zext = svec.zext %high : vector<4xi64>
  func.return %zext : vector<4xi64>
}

// CHECK-LABEL: {{^}}join_masks:
// CHECK: vpackssdw %ymm1, %ymm0, %ymm0
// CHECK-NEXT: vpermq $216, %ymm0, %ymm0
func.func @join_masks(
    %x: vector<8xi32>, %y: vector<8xi32>, %z: vector<8xi32>, %a: vector<16xi16>, %b: vector<16xi16>
) -> vector<16xi16> {
  %slt = svec.slt %x, %y : vector<8xi1>
  %slt2 = svec.slt %y, %z : vector<8xi1>
  %concat = svec.concat %slt, %slt2 : vector<16xi1>
  %select = svec.select %concat, %a, %b : vector<16xi16>
  func.return %select : vector<16xi16>
}

// CHECK-LABEL: {{^}}reduce_add:
// CHECK: vpshufd $14, %xmm0, %xmm1
// CHECK-NEXT: vpaddd %xmm1, %xmm0, %xmm0
// CHECK-NEXT: vpshufd $1, %xmm0, %xmm1
// CHECK-NEXT: vpaddd %xmm1, %xmm0, %xmm0
// CHECK-NEXT: vmovd %xmm0, %eax
func.func @reduce_add(%x: vector<4xi32>) -> i32 {
  %c0 = vloop.const 0 : i32
  %reduce_add = svec.reduce_add %c0, %x : i32
  func.return %reduce_add : i32
}

// CHECK-LABEL: {{^}}reduce_bits:
// CHECK: vpand %xmm2, %xmm0, %xmm3
// CHECK: vpor %xmm3, %xmm1, %xmm1
// CHECK: vpxor %xmm2, %xmm0, %xmm0
func.func @reduce_bits(%x: vector<2xi64>, %y: vector<2xi64>, %s: i64) -> i64 {
  %reduce_and = svec.reduce_and %s, %x : i64
  %reduce_or = svec.reduce_or %reduce_and, %y : i64
  %reduce_xor = svec.reduce_xor %reduce_or, %x : i64
  func.return %reduce_xor : i64
}

// CHECK-LABEL: {{^}}reduce_extremes:
// CHECK: vpminsd %xmm4, %xmm0, %xmm0
// CHECK: vpmaxsd %xmm0, %xmm1, %xmm0
// CHECK: vpminud %xmm0, %xmm2, %xmm0
// CHECK: vpmaxud %xmm0, %xmm3, %xmm0
func.func @reduce_extremes(
    %x: vector<2xi32>, %y: vector<2xi32>, %z: vector<2xi32>, %w: vector<2xi32>, %s: i32
) -> i32 {
  %reduce_smin = svec.reduce_smin %s, %x : i32
  %reduce_smax = svec.reduce_smax %reduce_smin, %y : i32
  %reduce_umin = svec.reduce_umin %reduce_smax, %z : i32
  %reduce_umax = svec.reduce_umax %reduce_umin, %w : i32
  func.return %reduce_umax : i32
}

// CHECK-LABEL: {{^}}reduce_float_extremes:
// CHECK: vminpd %xmm5, %xmm0, %xmm6
// CHECK: vmaxpd %xmm4, %xmm1, %xmm5
// CHECK: vminpd %xmm1, %xmm2, %xmm4
// CHECK: vmaxpd %xmm2, %xmm3, %xmm1
func.func @reduce_float_extremes(
    %x: vector<2xf64>, %y: vector<2xf64>, %z: vector<2xf64>, %w: vector<2xf64>, %s: f64
) -> f64 {
  %reduce_minnum = svec.reduce_minnum %s, %x : f64
  %reduce_maxnum = svec.reduce_maxnum %reduce_minnum, %y : f64
  %reduce_minimum = svec.reduce_minimum %reduce_maxnum, %z : f64
  %reduce_maximum = svec.reduce_maximum %reduce_minimum, %w : f64
  func.return %reduce_maximum : f64
}

// CHECK-LABEL: {{^}}sum_in_any_order:
// CHECK: vaddps %xmm1, %xmm0, %xmm0
// CHECK: vaddps %xmm1, %xmm0, %xmm0
func.func @sum_in_any_order(%x: vector<4xf32>) -> f32 {
  %cm0 = vloop.const -0.0 : f32
  %reduce_fadd = svec.reduce_fadd %cm0, %x [reassoc] : f32
  func.return %reduce_fadd : f32
}
