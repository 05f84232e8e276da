// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// A factor may be either half of a word.
// CHECK-LABEL: {{^}}halves:
// CHECK: smulbt r0, r0, r1
func.func @halves(%x: i32, %y: i32) -> i32 {
  %c16 = vloop.const 16 : i32
  %x16 = vloop.trunc %x : i16
  %xb = vloop.sext %x16 : i32
  %yt = vloop.ashr %y, %c16 : i32
  %r = vloop.mul %xb, %yt : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}add_halves:
// CHECK: smlatb r0, r0, r1, r2
func.func @add_halves(%x: i32, %y: i32, %z: i32) -> i32 {
  %c16 = vloop.const 16 : i32
  %xt = vloop.ashr %x, %c16 : i32
  %y16 = vloop.trunc %y : i16
  %yb = vloop.sext %y16 : i32
  %p = vloop.mul %xt, %yb : i32
  %r = vloop.add %z, %p : i32
  func.return %r : i32
}

// The top of a word is not a signed half once it is shifted logically.
// CHECK-LABEL: {{^}}unsigned_half:
// CHECK: mul r0
func.func @unsigned_half(%x: i32, %y: i32) -> i32 {
  %c16 = vloop.const 16 : i32
  %x16 = vloop.trunc %x : i16
  %xb = vloop.sext %x16 : i32
  %yt = vloop.lshr %y, %c16 : i32
  %r = vloop.mul %xb, %yt : i32
  func.return %r : i32
}

// Two products that use all four halves are one instruction.
// CHECK-LABEL: {{^}}two_products:
// CHECK: smuad r0
func.func @two_products(%x: i32, %y: i32) -> i32 {
  %c16 = vloop.const 16 : i32
  %x16 = vloop.trunc %x : i16
  %xb = vloop.sext %x16 : i32
  %y16 = vloop.trunc %y : i16
  %yb = vloop.sext %y16 : i32
  %xt = vloop.ashr %x, %c16 : i32
  %yt = vloop.ashr %y, %c16 : i32
  %p = vloop.mul %xb, %yb : i32
  %q = vloop.mul %xt, %yt : i32
  %r = vloop.add %p, %q : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}crossed_difference:
// CHECK: smusdx r0, r0, r1
func.func @crossed_difference(%x: i32, %y: i32) -> i32 {
  %c16 = vloop.const 16 : i32
  %x16 = vloop.trunc %x : i16
  %xb = vloop.sext %x16 : i32
  %y16 = vloop.trunc %y : i16
  %yb = vloop.sext %y16 : i32
  %xt = vloop.ashr %x, %c16 : i32
  %yt = vloop.ashr %y, %c16 : i32
  %p = vloop.mul %xb, %yt : i32
  %q = vloop.mul %xt, %yb : i32
  %r = vloop.sub %p, %q : i32
  func.return %r : i32
}

// Only the product of the top can be subtracted.
// CHECK-LABEL: {{^}}top_minus_bottom:
// CHECK-NOT: smusd
func.func @top_minus_bottom(%x: i32, %y: i32) -> i32 {
  %c16 = vloop.const 16 : i32
  %x16 = vloop.trunc %x : i16
  %xb = vloop.sext %x16 : i32
  %y16 = vloop.trunc %y : i16
  %yb = vloop.sext %y16 : i32
  %xt = vloop.ashr %x, %c16 : i32
  %yt = vloop.ashr %y, %c16 : i32
  %p = vloop.mul %xb, %yb : i32
  %q = vloop.mul %xt, %yt : i32
  %r = vloop.sub %q, %p : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}add_each_product:
// CHECK: smlad r0
func.func @add_each_product(%x: i32, %y: i32, %z: i32) -> i32 {
  %c16 = vloop.const 16 : i32
  %x16 = vloop.trunc %x : i16
  %xb = vloop.sext %x16 : i32
  %y16 = vloop.trunc %y : i16
  %yb = vloop.sext %y16 : i32
  %xt = vloop.ashr %x, %c16 : i32
  %yt = vloop.ashr %y, %c16 : i32
  %p = vloop.mul %xb, %yb : i32
  %q = vloop.mul %xt, %yt : i32
  %t = vloop.add %z, %p : i32
  %r = vloop.add %t, %q : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}add_both_products:
// CHECK: smladx r0
func.func @add_both_products(%x: i32, %y: i32, %z: i32) -> i32 {
  %c16 = vloop.const 16 : i32
  %x16 = vloop.trunc %x : i16
  %xb = vloop.sext %x16 : i32
  %y16 = vloop.trunc %y : i16
  %yb = vloop.sext %y16 : i32
  %xt = vloop.ashr %x, %c16 : i32
  %yt = vloop.ashr %y, %c16 : i32
  %p = vloop.mul %xb, %yt : i32
  %q = vloop.mul %xt, %yb : i32
  %t = vloop.add %p, %q : i32
  %r = vloop.add %z, %t : i32
  func.return %r : i32
}

// A 32-bit product that cannot wrap is the whole product.
// CHECK-LABEL: {{^}}long_sum_of_halves:
// CHECK: smlalbt r0, r1, r2, r3
func.func @long_sum_of_halves(%s: i64, %x: i32, %y: i32) -> i64 {
  %c16 = vloop.const 16 : i32
  %x16 = vloop.trunc %x : i16
  %xb = vloop.sext %x16 : i32
  %yt = vloop.ashr %y, %c16 : i32
  %p = vloop.mul %xb, %yt : i32
  %w = vloop.sext %p : i64
  %r = vloop.add %s, %w : i64
  func.return %r : i64
}

// CHECK-LABEL: {{^}}long_sum_that_wraps:
// CHECK: mul
// CHECK: adds
// CHECK: adc r1, r1, {{r[0-9]+}}, asr #31
func.func @long_sum_that_wraps(%s: i64, %x: i32, %y: i32) -> i64 {
  %p = vloop.mul %x, %y : i32
  %w = vloop.sext %p : i64
  %r = vloop.add %s, %w : i64
  func.return %r : i64
}

// CHECK-LABEL: {{^}}long_unsigned_sum:
// CHECK: umlal r0, r1
func.func @long_unsigned_sum(%s: i64, %x: i32, %y: i32) -> i64 {
  %c16 = vloop.const 16 : i32
  %a = vloop.lshr %x, %c16 : i32
  %b = vloop.lshr %y, %c16 : i32
  %p = vloop.mul %a, %b : i32
  %w = vloop.zext %p : i64
  %r = vloop.add %s, %w : i64
  func.return %r : i64
}

// CHECK-LABEL: {{^}}long_sum_of_two:
// CHECK: smlald r0, r1
func.func @long_sum_of_two(%s: i64, %x: i32, %y: i32) -> i64 {
  %c16 = vloop.const 16 : i32
  %x16 = vloop.trunc %x : i16
  %xb = vloop.sext %x16 : i32
  %y16 = vloop.trunc %y : i16
  %yb = vloop.sext %y16 : i32
  %xt = vloop.ashr %x, %c16 : i32
  %yt = vloop.ashr %y, %c16 : i32
  %p = vloop.mul %xb, %yb : i32
  %q = vloop.mul %xt, %yt : i32
  %v = vloop.sext %p : i64
  %w = vloop.sext %q : i64
  %t = vloop.add %s, %v : i64
  %r = vloop.add %t, %w : i64
  func.return %r : i64
}

// CHECK-LABEL: {{^}}word_by_half:
// CHECK: smulwb r0, r0, r1
func.func @word_by_half(%x: i32, %y: i32) -> i32 {
  %c16 = vloop.const 16 : i64
  %y16 = vloop.trunc %y : i16
  %yb = vloop.sext %y16 : i32
  %a = vloop.sext %x : i64
  %b = vloop.sext %yb : i64
  %p = vloop.mul %a, %b : i64
  %q = vloop.ashr %p, %c16 : i64
  %r = vloop.trunc %q : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}add_high_product:
// CHECK: smmla r0
func.func @add_high_product(%x: i32, %y: i32, %z: i32) -> i32 {
  %c32 = vloop.const 32 : i64
  %a = vloop.sext %x : i64
  %b = vloop.sext %y : i64
  %p = vloop.mul %a, %b : i64
  %q = vloop.ashr %p, %c32 : i64
  %h = vloop.trunc %q : i32
  %r = vloop.add %z, %h : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}add_extended:
// CHECK: sxtab
// CHECK: uxtah
func.func @add_extended(%x: i32, %y: i32, %z: i32) -> i32 {
  %y8 = vloop.trunc %y : i8
  %a = vloop.sext %y8 : i32
  %z16 = vloop.trunc %z : i16
  %b = vloop.zext %z16 : i32
  %t = vloop.add %x, %a : i32
  %r = vloop.add %t, %b : i32
  func.return %r : i32
}

// A clamp to the limits of a word saturates.
// CHECK-LABEL: {{^}}saturating_add:
// CHECK: qadd r0, r0, r1
func.func @saturating_add(%x: i32, %y: i32) -> i32 {
  %low = vloop.const -2147483648 : i64
  %high = vloop.const 2147483647 : i64
  %a = vloop.sext %x : i64
  %b = vloop.sext %y : i64
  %t = vloop.add %a, %b : i64
  %u = vloop.smax %t, %low : i64
  %v = vloop.smin %u, %high : i64
  %r = vloop.trunc %v : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}saturating_sub:
// CHECK: qsub r0, r0, r1
func.func @saturating_sub(%x: i32, %y: i32) -> i32 {
  %low = vloop.const -2147483648 : i64
  %high = vloop.const 2147483647 : i64
  %a = vloop.sext %x : i64
  %b = vloop.sext %y : i64
  %t = vloop.sub %a, %b : i64
  %u = vloop.smax %t, %low : i64
  %v = vloop.smin %u, %high : i64
  %r = vloop.trunc %v : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}shift_and_saturate:
// CHECK: ssat r0, #8, r0, asr #7
func.func @shift_and_saturate(%x: i32) -> i32 {
  %c7 = vloop.const 7 : i32
  %low = vloop.const -128 : i32
  %high = vloop.const 127 : i32
  %t = vloop.ashr %x, %c7 : i32
  %u = vloop.smax %t, %low : i32
  %r = vloop.smin %u, %high : i32
  func.return %r : i32
}

// A 64-bit shift by a register is one instruction. A negative count goes right.
// CHECK-LABEL: {{^}}long_shl:
// CHECK: lsll
func.func @long_shl(%x: i64, %n: i64) -> i64 {
  %c63 = vloop.const 63 : i64
  %m = vloop.and %n, %c63 : i64
  %r = vloop.shl %x, %m : i64
  func.return %r : i64
}

// CHECK-LABEL: {{^}}low_half_of_shl:
// CHECK: lsll
func.func @low_half_of_shl(%x: i64, %n: i64) -> i32 {
  %c63 = vloop.const 63 : i64
  %m = vloop.and %n, %c63 : i64
  %t = vloop.shl %x, %m : i64
  %r = vloop.trunc %t : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}long_lshr:
// CHECK: rsb
// CHECK: lsll
func.func @long_lshr(%x: i64, %n: i64) -> i64 {
  %c63 = vloop.const 63 : i64
  %m = vloop.and %n, %c63 : i64
  %r = vloop.lshr %x, %m : i64
  func.return %r : i64
}

// CHECK-LABEL: {{^}}low_half_of_lshr:
// CHECK: rsb
// CHECK: lsll
func.func @low_half_of_lshr(%x: i64, %n: i64) -> i32 {
  %c63 = vloop.const 63 : i64
  %m = vloop.and %n, %c63 : i64
  %t = vloop.lshr %x, %m : i64
  %r = vloop.trunc %t : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}long_ashr:
// CHECK: asrl
func.func @long_ashr(%x: i64, %n: i64) -> i64 {
  %c63 = vloop.const 63 : i64
  %m = vloop.and %n, %c63 : i64
  %r = vloop.ashr %x, %m : i64
  func.return %r : i64
}

// CHECK-LABEL: {{^}}low_half_of_ashr:
// CHECK: asrl
func.func @low_half_of_ashr(%x: i64, %n: i64) -> i32 {
  %c63 = vloop.const 63 : i64
  %m = vloop.and %n, %c63 : i64
  %t = vloop.ashr %x, %m : i64
  %r = vloop.trunc %t : i32
  func.return %r : i32
}
