// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// SVE's integer instructions: unpredicated where it has that form, and merging for a pass-through
// value.

// CHECK-LABEL: {{^}}unpredicated:
// CHECK: add z0.s, z0.s, z1.s
// CHECK-NEXT: and z0.d, z0.d, z2.d
// CHECK-NEXT: sub z0.s, z0.s, z3.s
// CHECK-NEXT: orr z0.d, z0.d, z4.d
// CHECK-NEXT: eor z0.d, z0.d, z1.d
func.func @unpredicated(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>,
    %u: vector<[4]xi32>
) -> vector<[4]xi32> {
  %add = svec.add %x, %y : vector<[4]xi32>
  %and = svec.and %add, %z : vector<[4]xi32>
  %sub = svec.sub %and, %w : vector<[4]xi32>
  %or = svec.or %sub, %u : vector<[4]xi32>
  %xor = svec.xor %or, %y : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}products_and_quotients:
// CHECK: mul z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: sdiv z0.s, p0/m, z0.s, z2.s
// CHECK-NEXT: udiv z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: smulh z0.s, p0/m, z0.s, z2.s
// CHECK-NEXT: umulh z0.s, p0/m, z0.s, z1.s
func.func @products_and_quotients(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>
) -> vector<[4]xi32> {
  %mul = svec.mul %x, %y : vector<[4]xi32>
  %sdiv = svec.sdiv %mul, %z : vector<[4]xi32>
  %udiv = svec.udiv %sdiv, %y : vector<[4]xi32>
  %smulh = svec.smulh %udiv, %z : vector<[4]xi32>
  %umulh = svec.umulh %smulh, %y : vector<[4]xi32>
  func.return %umulh : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}shifts:
// CHECK: lsl z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: lsr z0.s, p0/m, z0.s, z2.s
// CHECK-NEXT: asr z0.s, p0/m, z0.s, z3.s
func.func @shifts(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>
) -> vector<[4]xi32> {
  %shl = svec.shl %x, %y : vector<[4]xi32>
  %lshr = svec.lshr %shl, %z : vector<[4]xi32>
  %ashr = svec.ashr %lshr, %w : vector<[4]xi32>
  func.return %ashr : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: smin z0.h, p0/m, z0.h, z1.h
// CHECK-NEXT: umax z0.h, p0/m, z0.h, z2.h
// CHECK-NEXT: smax z0.h, p0/m, z0.h, z3.h
// CHECK-NEXT: umin z0.h, p0/m, z0.h, z4.h
func.func @extremes(
    %x: vector<[8]xi16>, %y: vector<[8]xi16>, %z: vector<[8]xi16>, %w: vector<[8]xi16>,
    %u: vector<[8]xi16>
) -> vector<[8]xi16> {
  %smin = svec.smin %x, %y : vector<[8]xi16>
  %umax = svec.umax %smin, %z : vector<[8]xi16>
  %smax = svec.smax %umax, %w : vector<[8]xi16>
  %umin = svec.umin %smax, %u : vector<[8]xi16>
  func.return %umin : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}saturating:
// CHECK: sqadd z0.b, z0.b, z1.b
// CHECK-NEXT: uqadd z0.b, z0.b, z2.b
// CHECK-NEXT: sqsub z0.b, z0.b, z1.b
// CHECK-NEXT: uqsub z0.b, z0.b, z2.b
func.func @saturating(
    %x: vector<[16]xi8>, %y: vector<[16]xi8>, %z: vector<[16]xi8>
) -> vector<[16]xi8> {
  %sadd_sat = svec.sadd_sat %x, %y : vector<[16]xi8>
  %uadd_sat = svec.uadd_sat %sadd_sat, %z : vector<[16]xi8>
  %ssub_sat = svec.ssub_sat %uadd_sat, %y : vector<[16]xi8>
  %usub_sat = svec.usub_sat %ssub_sat, %z : vector<[16]xi8>
  func.return %usub_sat : vector<[16]xi8>
}

// CHECK-LABEL: {{^}}distances:
// CHECK: sabd z0.b, p0/m, z0.b, z1.b
// CHECK-NEXT: uabd z0.b, p0/m, z0.b, z2.b
func.func @distances(
    %x: vector<[16]xi8>, %y: vector<[16]xi8>, %z: vector<[16]xi8>
) -> vector<[16]xi8> {
  %sabd = svec.sabd %x, %y : vector<[16]xi8>
  %uabd = svec.uabd %sabd, %z : vector<[16]xi8>
  func.return %uabd : vector<[16]xi8>
}

// CHECK-LABEL: {{^}}merging:
// CHECK: add z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: and z0.s, p0/m, z0.s, z2.s
// CHECK-NEXT: sub z0.s, p0/m, z0.s, z3.s
// CHECK-NEXT: orr z0.s, p0/m, z0.s, z4.s
// CHECK-NEXT: eor z0.s, p0/m, z0.s, z1.s
func.func @merging(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>,
    %u: vector<[4]xi32>, %m: vector<[4]xi1>
) -> vector<[4]xi32> {
  %add = svec.add %x, %y mask %m else %x : vector<[4]xi32>
  %and = svec.and %add, %z mask %m else %add : vector<[4]xi32>
  %sub = svec.sub %and, %w mask %m else %and : vector<[4]xi32>
  %or = svec.or %sub, %u mask %m else %sub : vector<[4]xi32>
  %xor = svec.xor %or, %y mask %m else %or : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}merging_products_and_quotients:
// CHECK: mul z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: sdiv z0.s, p0/m, z0.s, z2.s
// CHECK-NEXT: udiv z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: smulh z0.s, p0/m, z0.s, z2.s
// CHECK-NEXT: umulh z0.s, p0/m, z0.s, z1.s
func.func @merging_products_and_quotients(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %m: vector<[4]xi1>
) -> vector<[4]xi32> {
  %mul = svec.mul %x, %y mask %m else %x : vector<[4]xi32>
  %sdiv = svec.sdiv %mul, %z mask %m else %mul : vector<[4]xi32>
  %udiv = svec.udiv %sdiv, %y mask %m else %sdiv : vector<[4]xi32>
  %smulh = svec.smulh %udiv, %z mask %m else %udiv : vector<[4]xi32>
  %umulh = svec.umulh %smulh, %y mask %m else %smulh : vector<[4]xi32>
  func.return %umulh : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}merging_shifts:
// CHECK: lsl z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: lsr z0.s, p0/m, z0.s, z2.s
// CHECK-NEXT: asr z0.s, p0/m, z0.s, z3.s
func.func @merging_shifts(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>,
    %m: vector<[4]xi1>
) -> vector<[4]xi32> {
  %shl = svec.shl %x, %y mask %m else %x : vector<[4]xi32>
  %lshr = svec.lshr %shl, %z mask %m else %shl : vector<[4]xi32>
  %ashr = svec.ashr %lshr, %w mask %m else %lshr : vector<[4]xi32>
  func.return %ashr : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}merging_extremes:
// CHECK: smin z0.h, p0/m, z0.h, z1.h
// CHECK-NEXT: umax z0.h, p0/m, z0.h, z2.h
// CHECK-NEXT: smax z0.h, p0/m, z0.h, z3.h
// CHECK-NEXT: umin z0.h, p0/m, z0.h, z4.h
func.func @merging_extremes(
    %x: vector<[8]xi16>, %y: vector<[8]xi16>, %z: vector<[8]xi16>, %w: vector<[8]xi16>,
    %u: vector<[8]xi16>, %m: vector<[8]xi1>
) -> vector<[8]xi16> {
  %smin = svec.smin %x, %y mask %m else %x : vector<[8]xi16>
  %umax = svec.umax %smin, %z mask %m else %smin : vector<[8]xi16>
  %smax = svec.smax %umax, %w mask %m else %umax : vector<[8]xi16>
  %umin = svec.umin %smax, %u mask %m else %smax : vector<[8]xi16>
  func.return %umin : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}add_immediate:
// CHECK: add z0.s, z0.s, #255
func.func @add_immediate(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c255 = vloop.const 255 : i32
  %all_255 = svec.splat %c255 : vector<[4]xi32>
  %add = svec.add %x, %all_255 : vector<[4]xi32>
  func.return %add : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}add_negative_immediate:
// CHECK: sub z0.s, z0.s, #3
func.func @add_negative_immediate(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %cm3 = vloop.const -3 : i32
  %all_m3 = svec.splat %cm3 : vector<[4]xi32>
  %add = svec.add %x, %all_m3 : vector<[4]xi32>
  func.return %add : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}subtract_from_immediate:
// CHECK: subr z0.s, z0.s, #9
func.func @subtract_from_immediate(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c9 = vloop.const 9 : i32
  %all_9 = svec.splat %c9 : vector<[4]xi32>
  %sub = svec.sub %all_9, %x : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}multiply_by_immediate:
// CHECK: mul z0.s, z0.s, #-100
func.func @multiply_by_immediate(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %cm100 = vloop.const -100 : i32
  %all_m100 = svec.splat %cm100 : vector<[4]xi32>
  %mul = svec.mul %x, %all_m100 : vector<[4]xi32>
  func.return %mul : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}signed_bounds:
// CHECK: smin z0.s, z0.s, #100
// CHECK-NEXT: smax z0.s, z0.s, #-20
func.func @signed_bounds(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c100 = vloop.const 100 : i32
  %all_100 = svec.splat %c100 : vector<[4]xi32>
  %smin = svec.smin %x, %all_100 : vector<[4]xi32>
  %cm20 = vloop.const -20 : i32
  %all_m20 = svec.splat %cm20 : vector<[4]xi32>
  %smax = svec.smax %smin, %all_m20 : vector<[4]xi32>
  func.return %smax : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}unsigned_bounds:
// CHECK: umin z0.s, z0.s, #200
// CHECK-NEXT: umax z0.s, z0.s, #20
func.func @unsigned_bounds(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c200 = vloop.const 200 : i32
  %all_200 = svec.splat %c200 : vector<[4]xi32>
  %umin = svec.umin %x, %all_200 : vector<[4]xi32>
  %c20 = vloop.const 20 : i32
  %all_20 = svec.splat %c20 : vector<[4]xi32>
  %umax = svec.umax %umin, %all_20 : vector<[4]xi32>
  func.return %umax : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}shifts_by_immediates:
// CHECK: lsl z0.s, z0.s, #3
// CHECK: lsr z0.s, z0.s, #5
// CHECK: asr z0.s, z0.s, #7
func.func @shifts_by_immediates(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c3 = vloop.const 3 : i32
  %all_3 = svec.splat %c3 : vector<[4]xi32>
  %shl = svec.shl %x, %all_3 : vector<[4]xi32>
  %xor = svec.xor %shl, %y : vector<[4]xi32>
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<[4]xi32>
  %lshr = svec.lshr %xor, %all_5 : vector<[4]xi32>
  %sub = svec.sub %lshr, %y : vector<[4]xi32>
  %c7 = vloop.const 7 : i32
  %all_7 = svec.splat %c7 : vector<[4]xi32>
  %ashr = svec.ashr %sub, %all_7 : vector<[4]xi32>
  func.return %ashr : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}logical_immediates:
// CHECK: and z0.s, z0.s, #4080
// CHECK: orr z0.s, z0.s, #60
// CHECK: eor z0.s, z0.s, #127
func.func @logical_immediates(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %c4080 = vloop.const 4080 : i32
  %all_4080 = svec.splat %c4080 : vector<[4]xi32>
  %and = svec.and %x, %all_4080 : vector<[4]xi32>
  %add = svec.add %and, %y : vector<[4]xi32>
  %c60 = vloop.const 60 : i32
  %all_60 = svec.splat %c60 : vector<[4]xi32>
  %or = svec.or %add, %all_60 : vector<[4]xi32>
  %add2 = svec.add %or, %y : vector<[4]xi32>
  %c127 = vloop.const 127 : i32
  %all_127 = svec.splat %c127 : vector<[4]xi32>
  %xor = svec.xor %add2, %all_127 : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}multiply_add:
// CHECK: mla z0.s, p0/m, z2.s, z1.s
func.func @multiply_add(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>
) -> vector<[4]xi32> {
  %mul = svec.mul %y, %z : vector<[4]xi32>
  %add = svec.add %x, %mul : vector<[4]xi32>
  func.return %add : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}multiply_subtract:
// CHECK: mls z0.s, p0/m, z2.s, z1.s
func.func @multiply_subtract(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>
) -> vector<[4]xi32> {
  %mul = svec.mul %y, %z : vector<[4]xi32>
  %sub = svec.sub %x, %mul : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// The quotient rounds to zero, which a plain shift does not.
// CHECK-LABEL: {{^}}divide_by_eight:
// CHECK: asrd z0.s, p0/m, z0.s, #3
func.func @divide_by_eight(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c8 = vloop.const 8 : i32
  %all_8 = svec.splat %c8 : vector<[4]xi32>
  %sdiv = svec.sdiv %x, %all_8 : vector<[4]xi32>
  func.return %sdiv : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}negate:
// CHECK: neg z0.s, p0/m, z0.s
func.func @negate(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c0 = vloop.const 0 : i32
  %all_0 = svec.splat %c0 : vector<[4]xi32>
  %sub = svec.sub %all_0, %x : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}invert:
// CHECK: not z0.s, p0/m, z0.s
func.func @invert(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %cm1 = vloop.const -1 : i32
  %all_m1 = svec.splat %cm1 : vector<[4]xi32>
  %xor = svec.xor %x, %all_m1 : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}and_inverted:
// CHECK: bic z0.d, z0.d, z1.d
func.func @and_inverted(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %cm1 = vloop.const -1 : i32
  %all_m1 = svec.splat %cm1 : vector<[4]xi32>
  %xor = svec.xor %y, %all_m1 : vector<[4]xi32>
  %and = svec.and %x, %xor : vector<[4]xi32>
  func.return %and : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}magnitude:
// CHECK: abs z1.s, p0/m, z0.s
func.func @magnitude(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %m: vector<[4]xi1>
) -> vector<[4]xi32> {
  %abs = svec.abs %x mask %m else %y : vector<[4]xi32>
  func.return %abs : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}bit_counts:
// CHECK: clz z0.s, p0/m, z0.s
// CHECK: cnt z0.s, p0/m, z0.s
// CHECK: rbit z0.s, p0/m, z0.s
// CHECK-NEXT: clz z0.s, p0/m, z0.s
func.func @bit_counts(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %ctlz = svec.ctlz %x : vector<[4]xi32>
  %add = svec.add %ctlz, %y : vector<[4]xi32>
  %ctpop = svec.ctpop %add : vector<[4]xi32>
  %add2 = svec.add %ctpop, %y : vector<[4]xi32>
  %cttz = svec.cttz %add2 : vector<[4]xi32>
  func.return %cttz : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}dot_products:
// CHECK: sdot z0.s, z1.b, z2.b
// CHECK-NEXT: udot z0.s, z1.b, z2.b
func.func @dot_products(%x: vector<[4]xi32>, %a: vector<[16]xi8>, %b: vector<[16]xi8>) -> i32 {
  %sdot = svec.sdot %x, %a, %b : vector<[4]xi32>
  %udot = svec.udot %sdot, %a, %b : vector<[4]xi32>
  %c0 = vloop.const 0 : i32
  %reduce_add = svec.reduce_add %c0, %udot : i32
  func.return %reduce_add : i32
}

// A narrow element is in the low bits of its lane.
// CHECK-LABEL: {{^}}truncation_is_free:
// CHECK: sxtb z0.s, p0/m, z0.s
// CHECK-NEXT: ret
func.func @truncation_is_free(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %trunc = svec.trunc %x : vector<[4]xi8>
  %sext = svec.sext %trunc : vector<[4]xi32>
  func.return %sext : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}zero_extend:
// CHECK: and z0.s, z0.s, #65535
func.func @zero_extend(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %trunc = svec.trunc %x : vector<[4]xi16>
  %trunc2 = svec.trunc %y : vector<[4]xi16>
  %add = svec.add %trunc, %trunc2 : vector<[4]xi16>
  %zext = svec.zext %add : vector<[4]xi32>
  func.return %zext : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}same_bits:
// CHECK: bti c
// CHECK-NEXT: ret
func.func @same_bits(%x: vector<[4]xf32>) -> vector<[4]xi32> {
  %bitcast = svec.bitcast %x : vector<[4]xi32>
  func.return %bitcast : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}adjacent_fours:
// CHECK: udot z0.d, z1.h, z2.h
func.func @adjacent_fours(%x: vector<[2]xi64>, %a: vector<[8]xi16>, %b: vector<[8]xi16>) -> vector<[2]xi64> {
  %mma = svec.umma %x, %a, %b rows(1) columns(1) : vector<[2]xi64>
  func.return %mma : vector<[2]xi64>
}

// CHECK-LABEL: {{^}}adjacent_signed_fours:
// CHECK: sdot z0.s, z1.b, z2.b
func.func @adjacent_signed_fours(%x: vector<[4]xi32>, %a: vector<[16]xi8>, %b: vector<[16]xi8>) -> vector<[4]xi32> {
  %mma = svec.smma %x, %a, %b rows(1) columns(1) : vector<[4]xi32>
  func.return %mma : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}pairs_as_words:
// CHECK: ld1w
// CHECK: trn1
// CHECK: st1w
func.func @pairs_as_words(%from: !vloop.ptr, %to: !vloop.ptr) {
  %even = svec.load_field %from field(0) fields(2) : vector<[4]xi16>
  %odd = svec.load_field %from field(1) fields(2) : vector<[4]xi16>
  %sum = svec.add %even, %odd : vector<[4]xi16>
  svec.store_fields2 %sum, %even, %to
  func.return
}

// CHECK-LABEL: {{^}}bias_before_factor:
// CHECK: mad
func.func @bias_before_factor(%x: vector<[4]xi32>, %b: i32, %f: i32) -> vector<[4]xi32> {
  %bias = svec.splat %b : vector<[4]xi32>
  %factor = svec.splat %f : vector<[4]xi32>
  %sum = svec.add %x, %bias : vector<[4]xi32>
  %r = svec.mul %sum, %factor : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}product_from_both_halves:
// CHECK: smulh
// CHECK: adr
func.func @product_from_both_halves(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %v1 = svec.smul_fixed_wrap %x, %y : vector<[4]xi32>
  func.return %v1 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}halves_away_from_zero:
// CHECK: abs
// CHECK: neg
func.func @halves_away_from_zero(%x: vector<[4]xi32>) -> vector<[4]xi32> {
  %c1 = vloop.const 3 : i32
  %k1 = svec.splat %c1 : vector<[4]xi32>
  %v1 = svec.ashr_round_away %x, %k1 : vector<[4]xi32>
  func.return %v1 : vector<[4]xi32>
}
