// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// Making vectors, moving their lanes, and reducing them to a scalar.

// CHECK-LABEL: {{^}}splat_register:
// CHECK: mov z0.s, w0
func.func @splat_register(%s: i32) -> vector<[4]xi32> {
  %splat = svec.splat %s : vector<[4]xi32>
  func.return %splat : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}splat_immediate:
// CHECK: mov z0.s, #-5
func.func @splat_immediate() -> vector<[4]xi32> {
  %cm5 = vloop.const -5 : i32
  %all_m5 = svec.splat %cm5 : vector<[4]xi32>
  func.return %all_m5 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}lane_numbers:
// CHECK: index z0.s, #0, #1
func.func @lane_numbers() -> vector<[4]xi32> {
  %step = svec.step : vector<[4]xi32>
  func.return %step : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}multiples_of_three:
// CHECK: index z0.s, #0, #3
func.func @multiples_of_three() -> vector<[4]xi32> {
  %step = svec.step : vector<[4]xi32>
  %c3 = vloop.const 3 : i32
  %all_3 = svec.splat %c3 : vector<[4]xi32>
  %mul = svec.mul %step, %all_3 : vector<[4]xi32>
  func.return %mul : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}count_from:
// CHECK: index z0.s, w0, #1
// CHECK-NEXT: ret
func.func @count_from(%s: i32) -> vector<[4]xi32> {
  %step = svec.step : vector<[4]xi32>
  %splat = svec.splat %s : vector<[4]xi32>
  %add = svec.add %step, %splat : vector<[4]xi32>
  func.return %add : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}count_from_in_threes:
// CHECK: index z0.s, w0, #3
// CHECK-NEXT: ret
func.func @count_from_in_threes(%s: i32) -> vector<[4]xi32> {
  %step = svec.step : vector<[4]xi32>
  %c3 = vloop.const 3 : i32
  %all_3 = svec.splat %c3 : vector<[4]xi32>
  %mul = svec.mul %step, %all_3 : vector<[4]xi32>
  %splat = svec.splat %s : vector<[4]xi32>
  %add = svec.add %mul, %splat : vector<[4]xi32>
  func.return %add : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}first_lane:
// CHECK: mov s0, v0.s[0]
func.func @first_lane(%x: vector<[4]xf32>) -> f32 {
  %c0 = vloop.const 0 : i32
  %extract = svec.extract %x, %c0 : f32
  func.return %extract : f32
}

// CHECK-LABEL: {{^}}any_lane:
// CHECK: whilels p0.s, xzr, x0
// CHECK-NEXT: lastb s0, p0, z0.s
func.func @any_lane(%x: vector<[4]xf32>, %i: index) -> f32 {
  %extract = svec.extract %x, %i : f32
  func.return %extract : f32
}

// The lane goes on to a general register.
// CHECK-LABEL: {{^}}integer_lane:
// CHECK: lastb s0, p0, z0.s
// CHECK-NEXT: fmov w8, s0
// CHECK-NEXT: add w0, w8, w0
func.func @integer_lane(%x: vector<[4]xi32>, %s: i32) -> i32 {
  %c1 = vloop.const 1 : i32
  %extract = svec.extract %x, %c1 : i32
  %add = vloop.add %extract, %s : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}first_picked_lane:
// CHECK: brka p0.b, p1/z, p0.b
// CHECK-NEXT: lastb s0, p0, z0.s
func.func @first_picked_lane(%x: vector<[4]xf32>, %m: vector<[4]xi1>) -> f32 {
  %first_lane = svec.first_lane %m : index
  %extract = svec.extract %x, %first_lane : f32
  func.return %extract : f32
}

// CHECK-LABEL: {{^}}slide_in_scalar:
// CHECK: insr z0.s, s1
func.func @slide_in_scalar(%x: vector<[4]xf32>, %s: f32) -> vector<[4]xf32> {
  %slide_in = svec.slide_in %x, %s : vector<[4]xf32>
  func.return %slide_in : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}slide_in_last_lane:
// CHECK: splice z0.s, p0, z0.s, z1.s
func.func @slide_in_last_lane(%x: vector<[4]xf32>, %y: vector<[4]xf32>) -> vector<[4]xf32> {
  %vscale = svec.vscale : index
  %c4 = vloop.const 4 : index
  %mul = vloop.mul %vscale, %c4 : index
  %cm1 = vloop.const -1 : index
  %add = vloop.add %mul, %cm1 : index
  %extract = svec.extract %x, %add : f32
  %slide_in = svec.slide_in %y, %extract : vector<[4]xf32>
  func.return %slide_in : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}backwards:
// CHECK: rev z0.s, z0.s
func.func @backwards(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %reverse = svec.reverse %x : vector<[4]xi32>
  func.return %reverse : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}permute_packed:
// CHECK: tbl z0.s, { z0.s }, z1.s
func.func @permute_packed(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %permute = svec.permute %x, %y : vector<[4]xi32>
  func.return %permute : vector<[4]xi32>
}

// The bits above a narrow index hold anything, so they are cleared first.
// CHECK-LABEL: {{^}}permute_unpacked:
// CHECK: and z1.s, z1.s, #65535
// CHECK-NEXT: tbl z0.s, { z0.s }, z1.s
func.func @permute_unpacked(%p: !vloop.ptr, %q: !vloop.ptr) {
  %load = svec.load %p : vector<[4]xi16>
  %load2 = svec.load %q : vector<[4]xi16>
  %c1 = vloop.const 1 : i16
  %all_1 = svec.splat %c1 : vector<[4]xi16>
  %add = svec.add %load2, %all_1 : vector<[4]xi16>
  %permute = svec.permute %load, %add : vector<[4]xi16>
  svec.store %permute, %p
  func.return
}

// CHECK-LABEL: {{^}}keep_picked:
// CHECK: compact z0.s, p0, z0.s
func.func @keep_picked(%p: !vloop.ptr, %x: vector<[4]xi32>, %m: vector<[4]xi1>) {
  %compress = svec.compress %x, %m : vector<[4]xi32>
  %count_lanes = svec.count_lanes %m : index
  %c0 = vloop.const 0 : index
  %lane_mask = svec.lane_mask %c0, %count_lanes : vector<[4]xi1>
  svec.store %compress, %p mask %lane_mask
  func.return
}

// CHECK-LABEL: {{^}}real_parts_twice:
// CHECK: trn1 z0.s, z0.s, z0.s
func.func @real_parts_twice(%x: vector<[4]xf32>) -> vector<[4]xf32> {
  %swizzle = svec.swizzle %x fields(2) order(0) : vector<[4]xf32>
  func.return %swizzle : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}zips:
// CHECK: zip1 z2.s, z0.s, z1.s
// CHECK-NEXT: zip2 z0.s, z0.s, z1.s
func.func @zips(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %zip_low = svec.zip_low %x, %y : vector<[4]xi32>
  %zip_high = svec.zip_high %x, %y : vector<[4]xi32>
  %sub = svec.sub %zip_low, %zip_high : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}unzips:
// CHECK: uzp1 z2.s, z0.s, z1.s
// CHECK-NEXT: uzp2 z0.s, z0.s, z1.s
func.func @unzips(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %unzip_even = svec.unzip_even %x, %y : vector<[4]xi32>
  %unzip_odd = svec.unzip_odd %x, %y : vector<[4]xi32>
  %sub = svec.sub %unzip_even, %unzip_odd : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}from_lane_on:
// CHECK: splice z0.s, p0, z0.s, z1.s
func.func @from_lane_on(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c4 = vloop.const 4 : i32
  %splice = svec.splice %x, %y, %c4 : vector<[4]xi32>
  func.return %splice : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}join_narrowed:
// CHECK: uzp1 z0.h, z0.h, z1.h
func.func @join_narrowed(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[8]xi16> {
  %trunc = svec.trunc %x : vector<[4]xi16>
  %trunc2 = svec.trunc %y : vector<[4]xi16>
  %concat = svec.concat %trunc, %trunc2 : vector<[8]xi16>
  func.return %concat : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}join_upper_halves:
// CHECK: uzp2 z0.h, z0.h, z1.h
func.func @join_upper_halves(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[8]xi16> {
  %c16 = vloop.const 16 : i32
  %all_16 = svec.splat %c16 : vector<[4]xi32>
  %lshr = svec.lshr %x, %all_16 : vector<[4]xi32>
  %trunc = svec.trunc %lshr : vector<[4]xi16>
  %lshr2 = svec.lshr %y, %all_16 : vector<[4]xi32>
  %trunc2 = svec.trunc %lshr2 : vector<[4]xi16>
  %concat = svec.concat %trunc, %trunc2 : vector<[8]xi16>
  func.return %concat : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}join_signed_upper_halves:
// CHECK: uzp2 z0.h, z0.h, z1.h
func.func @join_signed_upper_halves(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[8]xi16> {
  %c16 = vloop.const 16 : i32
  %all_16 = svec.splat %c16 : vector<[4]xi32>
  %ashr = svec.ashr %x, %all_16 : vector<[4]xi32>
  %trunc = svec.trunc %ashr : vector<[4]xi16>
  %ashr2 = svec.ashr %y, %all_16 : vector<[4]xi32>
  %trunc2 = svec.trunc %ashr2 : vector<[4]xi16>
  %concat = svec.concat %trunc, %trunc2 : vector<[8]xi16>
  func.return %concat : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}halves:
// CHECK: uunpklo z1.s, z0.h
// CHECK-NEXT: uunpkhi z0.s, z0.h
func.func @halves(%p: !vloop.ptr, %x: vector<[8]xi16>) {
  %split_low = svec.split_low %x : vector<[4]xi16>
  %split_high = svec.split_high %x : vector<[4]xi16>
  %sub = svec.sub %split_low, %split_high : vector<[4]xi16>
  svec.store %sub, %p
  func.return
}

// CHECK-LABEL: {{^}}sign_extended_halves:
// CHECK: sunpklo z0.s, z1.h
// CHECK-NEXT: sunpkhi z1.s, z1.h
// CHECK: mul z0.s, p0/m, z0.s, z1.s
func.func @sign_extended_halves(%x: vector<[8]xi16>) -> vector<[4]xi32> {
  %split_low = svec.split_low %x : vector<[4]xi16>
  %sext = svec.sext %split_low : vector<[4]xi32>
  %split_high = svec.split_high %x : vector<[4]xi16>
  %sext2 = svec.sext %split_high : vector<[4]xi32>
  %mul = svec.mul %sext, %sext2 : vector<[4]xi32>
  func.return %mul : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}zero_extended_halves:
// CHECK: uunpklo z0.s, z1.h
// CHECK-NEXT: uunpkhi z1.s, z1.h
// CHECK: mul z0.s, p0/m, z0.s, z1.s
func.func @zero_extended_halves(%x: vector<[8]xi16>) -> vector<[4]xi32> {
  %split_low = svec.split_low %x : vector<[4]xi16>
  %zext = svec.zext %split_low : vector<[4]xi32>
  %split_high = svec.split_high %x : vector<[4]xi16>
  %zext2 = svec.zext %split_high : vector<[4]xi32>
  %mul = svec.mul %zext, %zext2 : vector<[4]xi32>
  func.return %mul : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}halves_of_mask:
// CHECK: punpklo p1.h, p0.b
// CHECK-NEXT: punpkhi p0.h, p0.b
func.func @halves_of_mask(%m: vector<[8]xi1>) -> vector<[4]xi1> {
  %split_low = svec.split_low %m : vector<[4]xi1>
  %split_high = svec.split_high %m : vector<[4]xi1>
  %xor = svec.xor %split_low, %split_high : vector<[4]xi1>
  func.return %xor : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}reduce_bits:
// CHECK: uaddv d2, p0, z0.s
// CHECK: andv s2, p0, z0.s
// CHECK: orv s1, p0, z1.s
// CHECK: eorv s0, p0, z0.s
func.func @reduce_bits(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> i32 {
  %c0 = vloop.const 0 : i32
  %reduce_add = svec.reduce_add %c0, %x : i32
  %reduce_and = svec.reduce_and %reduce_add, %x : i32
  %reduce_or = svec.reduce_or %reduce_and, %y : i32
  %reduce_xor = svec.reduce_xor %reduce_or, %x : i32
  func.return %reduce_xor : i32
}

// CHECK-LABEL: {{^}}reduce_extremes:
// CHECK: sminv s0, p0, z0.s
// CHECK: smaxv s0, p0, z1.s
// CHECK: uminv s0, p0, z2.s
// CHECK: umaxv s0, p0, z3.s
func.func @reduce_extremes(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>, %s: i32
) -> i32 {
  %reduce_smin = svec.reduce_smin %s, %x : i32
  %reduce_smax = svec.reduce_smax %reduce_smin, %y : i32
  %reduce_umin = svec.reduce_umin %reduce_smax, %z : i32
  %reduce_umax = svec.reduce_umax %reduce_umin, %w : i32
  func.return %reduce_umax : i32
}

// CHECK-LABEL: {{^}}reduce_float_extremes:
// CHECK: fminnmv s0, p0, z0.s
// CHECK: fmaxnmv s1, p0, z1.s
// CHECK: fminv s1, p0, z2.s
// CHECK: fmaxv s1, p0, z3.s
func.func @reduce_float_extremes(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>, %w: vector<[4]xf32>, %s: f32
) -> f32 {
  %reduce_minnum = svec.reduce_minnum %s, %x : f32
  %reduce_maxnum = svec.reduce_maxnum %reduce_minnum, %y : f32
  %reduce_minimum = svec.reduce_minimum %reduce_maxnum, %z : f32
  %reduce_maximum = svec.reduce_maximum %reduce_minimum, %w : f32
  func.return %reduce_maximum : f32
}

// CHECK-LABEL: {{^}}sum_in_order:
// CHECK: fadda s1, p0, s1, z0.s
func.func @sum_in_order(%x: vector<[4]xf32>, %s: f32, %m: vector<[4]xi1>) -> f32 {
  %reduce_fadd = svec.reduce_fadd %s, %x mask %m : f32
  func.return %reduce_fadd : f32
}
