// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// AArch64's integer instructions, and the operands that they take in: immediates, shifts,
// extensions and products.

// CHECK-LABEL: {{^}}small_constant:
// CHECK: mov w0, #-7
func.func @small_constant() -> i32 {
  %cm7 = vloop.const -7 : i32
  func.return %cm7 : i32
}

// CHECK-LABEL: {{^}}constant_in_two_parts:
// CHECK: mov w0, #22136
// CHECK-NEXT: movk w0, #4660, lsl #16
func.func @constant_in_two_parts() -> i32 {
  %c = vloop.const 0x12345678 : i32
  func.return %c : i32
}

// CHECK-LABEL: {{^}}add_immediate:
// CHECK: add x0, x0, #4095
func.func @add_immediate(%x: i64) -> i64 {
  %c4095 = vloop.const 4095 : i64
  %add = vloop.add %x, %c4095 : i64
  func.return %add : i64
}

// CHECK-LABEL: {{^}}add_negative_immediate:
// CHECK: sub x0, x0, #12
func.func @add_negative_immediate(%x: i64) -> i64 {
  %cm12 = vloop.const -12 : i64
  %add = vloop.add %x, %cm12 : i64
  func.return %add : i64
}

// 4097 fits neither of the two forms of immediate.
// CHECK-LABEL: {{^}}add_large_constant:
// CHECK: mov x8, #4097
// CHECK-NEXT: add x0, x0, x8
func.func @add_large_constant(%x: i64) -> i64 {
  %c4097 = vloop.const 4097 : i64
  %add = vloop.add %x, %c4097 : i64
  func.return %add : i64
}

// CHECK-LABEL: {{^}}two_registers:
// CHECK: add x8, x0, x1
// CHECK-NEXT: and x8, x8, x2
// CHECK-NEXT: sub x8, x8, x3
// CHECK-NEXT: orr x8, x8, x4
// CHECK-NEXT: eor x8, x8, x1
// CHECK-NEXT: mul x0, x8, x2
func.func @two_registers(%x: i64, %y: i64, %z: i64, %w: i64, %u: i64) -> i64 {
  %add = vloop.add %x, %y : i64
  %and = vloop.and %add, %z : i64
  %sub = vloop.sub %and, %w : i64
  %or = vloop.or %sub, %u : i64
  %xor = vloop.xor %or, %y : i64
  %mul = vloop.mul %xor, %z : i64
  func.return %mul : i64
}

// CHECK-LABEL: {{^}}logical_immediates:
// CHECK: and w8, w0, #4080
// CHECK: orr w8, w8, #60
// CHECK: eor w0, w8, #127
func.func @logical_immediates(%x: i32, %y: i32, %z: i32) -> i32 {
  %c4080 = vloop.const 4080 : i32
  %and = vloop.and %x, %c4080 : i32
  %mul = vloop.mul %and, %y : i32
  %c60 = vloop.const 60 : i32
  %or = vloop.or %mul, %c60 : i32
  %mul2 = vloop.mul %or, %z : i32
  %c127 = vloop.const 127 : i32
  %xor = vloop.xor %mul2, %c127 : i32
  func.return %xor : i32
}

// CHECK-LABEL: {{^}}negate:
// CHECK: neg w0, w0
func.func @negate(%x: i32) -> i32 {
  %c0 = vloop.const 0 : i32
  %sub = vloop.sub %c0, %x : i32
  func.return %sub : i32
}

// CHECK-LABEL: {{^}}invert:
// CHECK: mvn w0, w0
func.func @invert(%x: i32) -> i32 {
  %cm1 = vloop.const -1 : i32
  %xor = vloop.xor %x, %cm1 : i32
  func.return %xor : i32
}

// CHECK-LABEL: {{^}}inverted_operand:
// CHECK: bic w8, w0, w1
// CHECK-NEXT: orn w8, w8, w2
// CHECK-NEXT: eon w0, w8, w3
func.func @inverted_operand(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %cm1 = vloop.const -1 : i32
  %xor = vloop.xor %y, %cm1 : i32
  %and = vloop.and %x, %xor : i32
  %xor2 = vloop.xor %z, %cm1 : i32
  %or = vloop.or %and, %xor2 : i32
  %xor3 = vloop.xor %w, %cm1 : i32
  %xor4 = vloop.xor %or, %xor3 : i32
  func.return %xor4 : i32
}

// CHECK-LABEL: {{^}}multiply_add:
// CHECK: madd w0, w1, w2, w0
func.func @multiply_add(%x: i32, %y: i32, %z: i32) -> i32 {
  %mul = vloop.mul %y, %z : i32
  %add = vloop.add %x, %mul : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}multiply_subtract:
// CHECK: msub w0, w1, w2, w0
func.func @multiply_subtract(%x: i32, %y: i32, %z: i32) -> i32 {
  %mul = vloop.mul %y, %z : i32
  %sub = vloop.sub %x, %mul : i32
  func.return %sub : i32
}

// CHECK-LABEL: {{^}}times_nine:
// CHECK: add w0, w0, w0, lsl #3
func.func @times_nine(%x: i32) -> i32 {
  %c9 = vloop.const 9 : i32
  %mul = vloop.mul %x, %c9 : i32
  func.return %mul : i32
}

// CHECK-LABEL: {{^}}widening_products:
// CHECK: smull x8, w0, w1
// CHECK-NEXT: umull x9, w0, w1
func.func @widening_products(%a: i32, %b: i32) -> i64 {
  %sext = vloop.sext %a : i64
  %sext2 = vloop.sext %b : i64
  %mul = vloop.mul %sext, %sext2 : i64
  %zext = vloop.zext %a : i64
  %zext2 = vloop.zext %b : i64
  %mul2 = vloop.mul %zext, %zext2 : i64
  %xor = vloop.xor %mul, %mul2 : i64
  func.return %xor : i64
}

// CHECK-LABEL: {{^}}upper_products:
// CHECK: smulh x8, x0, x1
// CHECK-NEXT: umulh x0, x8, x2
func.func @upper_products(%x: i64, %y: i64, %z: i64) -> i64 {
  %smulh = vloop.smulh %x, %y : i64
  %umulh = vloop.umulh %smulh, %z : i64
  func.return %umulh : i64
}

// CHECK-LABEL: {{^}}quotients:
// CHECK: sdiv w8, w0, w1
// CHECK-NEXT: udiv w0, w8, w2
func.func @quotients(%x: i32, %y: i32, %z: i32) -> i32 {
  %sdiv = vloop.sdiv %x, %y : i32
  %udiv = vloop.udiv %sdiv, %z : i32
  func.return %udiv : i32
}

// CHECK-LABEL: {{^}}shifts_by_constants:
// CHECK: lsl w8, w0, #3
// CHECK: asr w8, w8, #5
// CHECK-NEXT: lsr w9, w2, #7
func.func @shifts_by_constants(%x: i32, %y: i32, %z: i32) -> i32 {
  %c3 = vloop.const 3 : i32
  %shl = vloop.shl %x, %c3 : i32
  %lshr = vloop.lshr %shl, %y : i32
  %mul = vloop.mul %lshr, %y : i32
  %c5 = vloop.const 5 : i32
  %ashr = vloop.ashr %mul, %c5 : i32
  %c7 = vloop.const 7 : i32
  %lshr2 = vloop.lshr %z, %c7 : i32
  %mul2 = vloop.mul %ashr, %lshr2 : i32
  func.return %mul2 : i32
}

// CHECK-LABEL: {{^}}shifts_by_registers:
// CHECK: lsl w8, w0, w1
// CHECK-NEXT: lsr w8, w8, w2
// CHECK-NEXT: asr w0, w8, w3
func.func @shifts_by_registers(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %shl = vloop.shl %x, %y : i32
  %lshr = vloop.lshr %shl, %z : i32
  %ashr = vloop.ashr %lshr, %w : i32
  func.return %ashr : i32
}

// CHECK-LABEL: {{^}}rotate:
// CHECK: ror w0, w0, #24
func.func @rotate(%x: i32) -> i32 {
  %c8 = vloop.const 8 : i32
  %shl = vloop.shl %x, %c8 : i32
  %c24 = vloop.const 24 : i32
  %lshr = vloop.lshr %x, %c24 : i32
  %or = vloop.or %shl, %lshr : i32
  func.return %or : i32
}

// CHECK-LABEL: {{^}}operand_shifted_left:
// CHECK: add x8, x0, x1, lsl #1
// CHECK-NEXT: sub x8, x8, x2, lsl #2
// CHECK-NEXT: and x8, x8, x3, lsl #3
// CHECK-NEXT: orr x8, x8, x4, lsl #4
// CHECK-NEXT: eor x0, x8, x5, lsl #5
func.func @operand_shifted_left(%x: i64, %y: i64, %z: i64, %w: i64, %u: i64, %v: i64) -> i64 {
  %c1 = vloop.const 1 : i64
  %shl = vloop.shl %y, %c1 : i64
  %add = vloop.add %x, %shl : i64
  %c2 = vloop.const 2 : i64
  %shl2 = vloop.shl %z, %c2 : i64
  %sub = vloop.sub %add, %shl2 : i64
  %c3 = vloop.const 3 : i64
  %shl3 = vloop.shl %w, %c3 : i64
  %and = vloop.and %sub, %shl3 : i64
  %c4 = vloop.const 4 : i64
  %shl4 = vloop.shl %u, %c4 : i64
  %or = vloop.or %and, %shl4 : i64
  %c5 = vloop.const 5 : i64
  %shl5 = vloop.shl %v, %c5 : i64
  %xor = vloop.xor %or, %shl5 : i64
  func.return %xor : i64
}

// CHECK-LABEL: {{^}}operand_shifted_right:
// CHECK: add x8, x0, x1, lsr #1
// CHECK-NEXT: sub x8, x8, x2, lsr #2
// CHECK-NEXT: and x8, x8, x3, lsr #3
// CHECK-NEXT: orr x8, x8, x4, lsr #4
// CHECK-NEXT: eor x0, x8, x5, lsr #5
func.func @operand_shifted_right(%x: i64, %y: i64, %z: i64, %w: i64, %u: i64, %v: i64) -> i64 {
  %c1 = vloop.const 1 : i64
  %lshr = vloop.lshr %y, %c1 : i64
  %add = vloop.add %x, %lshr : i64
  %c2 = vloop.const 2 : i64
  %lshr2 = vloop.lshr %z, %c2 : i64
  %sub = vloop.sub %add, %lshr2 : i64
  %c3 = vloop.const 3 : i64
  %lshr3 = vloop.lshr %w, %c3 : i64
  %and = vloop.and %sub, %lshr3 : i64
  %c4 = vloop.const 4 : i64
  %lshr4 = vloop.lshr %u, %c4 : i64
  %or = vloop.or %and, %lshr4 : i64
  %c5 = vloop.const 5 : i64
  %lshr5 = vloop.lshr %v, %c5 : i64
  %xor = vloop.xor %or, %lshr5 : i64
  func.return %xor : i64
}

// CHECK-LABEL: {{^}}operand_shifted_with_sign:
// CHECK: add x8, x0, x1, asr #1
// CHECK-NEXT: sub x8, x8, x2, asr #2
// CHECK-NEXT: and x8, x8, x3, asr #3
// CHECK-NEXT: orr x8, x8, x4, asr #4
// CHECK-NEXT: eor x0, x8, x5, asr #5
func.func @operand_shifted_with_sign(%x: i64, %y: i64, %z: i64, %w: i64, %u: i64, %v: i64) -> i64 {
  %c1 = vloop.const 1 : i64
  %ashr = vloop.ashr %y, %c1 : i64
  %add = vloop.add %x, %ashr : i64
  %c2 = vloop.const 2 : i64
  %ashr2 = vloop.ashr %z, %c2 : i64
  %sub = vloop.sub %add, %ashr2 : i64
  %c3 = vloop.const 3 : i64
  %ashr3 = vloop.ashr %w, %c3 : i64
  %and = vloop.and %sub, %ashr3 : i64
  %c4 = vloop.const 4 : i64
  %ashr4 = vloop.ashr %u, %c4 : i64
  %or = vloop.or %and, %ashr4 : i64
  %c5 = vloop.const 5 : i64
  %ashr5 = vloop.ashr %v, %c5 : i64
  %xor = vloop.xor %or, %ashr5 : i64
  func.return %xor : i64
}

// CHECK-LABEL: {{^}}operand_sign_extended:
// CHECK: add x8, x0, w1, sxtw #0
// CHECK-NEXT: sub x0, x8, w2, sxtw #0
func.func @operand_sign_extended(%x: i64, %a: i32, %b: i32) -> i64 {
  %sext = vloop.sext %a : i64
  %add = vloop.add %x, %sext : i64
  %sext2 = vloop.sext %b : i64
  %sub = vloop.sub %add, %sext2 : i64
  func.return %sub : i64
}

// CHECK-LABEL: {{^}}operand_zero_extended:
// CHECK: add x8, x0, w1, uxtw #0
// CHECK-NEXT: sub x0, x8, w2, uxtw #0
func.func @operand_zero_extended(%x: i64, %a: i32, %b: i32) -> i64 {
  %zext = vloop.zext %a : i64
  %add = vloop.add %x, %zext : i64
  %zext2 = vloop.zext %b : i64
  %sub = vloop.sub %add, %zext2 : i64
  func.return %sub : i64
}

// CHECK-LABEL: {{^}}operand_sign_extended_and_scaled:
// CHECK: add x8, x0, w1, sxtw #2
// CHECK-NEXT: sub x0, x8, w2, sxtw #4
func.func @operand_sign_extended_and_scaled(%x: i64, %a: i32, %b: i32) -> i64 {
  %sext = vloop.sext %a : i64
  %c2 = vloop.const 2 : i64
  %shl = vloop.shl %sext, %c2 : i64
  %add = vloop.add %x, %shl : i64
  %sext2 = vloop.sext %b : i64
  %c4 = vloop.const 4 : i64
  %shl2 = vloop.shl %sext2, %c4 : i64
  %sub = vloop.sub %add, %shl2 : i64
  func.return %sub : i64
}

// CHECK-LABEL: {{^}}operand_zero_extended_and_scaled:
// CHECK: add x8, x0, w1, uxtw #2
// CHECK-NEXT: sub x0, x8, w2, uxtw #4
func.func @operand_zero_extended_and_scaled(%x: i64, %a: i32, %b: i32) -> i64 {
  %zext = vloop.zext %a : i64
  %c2 = vloop.const 2 : i64
  %shl = vloop.shl %zext, %c2 : i64
  %add = vloop.add %x, %shl : i64
  %zext2 = vloop.zext %b : i64
  %c4 = vloop.const 4 : i64
  %shl2 = vloop.shl %zext2, %c4 : i64
  %sub = vloop.sub %add, %shl2 : i64
  func.return %sub : i64
}

// The sign, spread over the word, clears a negative number.
// CHECK-LABEL: {{^}}at_least_zero:
// CHECK: bic w0, w0, w0, asr #31
func.func @at_least_zero(%x: i32) -> i32 {
  %c31 = vloop.const 31 : i32
  %ashr = vloop.ashr %x, %c31 : i32
  %cm1 = vloop.const -1 : i32
  %xor = vloop.xor %ashr, %cm1 : i32
  %and = vloop.and %x, %xor : i32
  func.return %and : i32
}

// CHECK-LABEL: {{^}}magnitude:
// CHECK: cmp w0, #0
// CHECK-NEXT: csneg w0, w0, w0, pl
func.func @magnitude(%x: i32) -> i32 {
  %abs = vloop.abs %x : i32
  func.return %abs : i32
}

// CHECK-LABEL: {{^}}leading_zeros:
// CHECK: clz w0, w0
func.func @leading_zeros(%x: i32) -> i32 {
  %ctlz = vloop.ctlz %x : i32
  func.return %ctlz : i32
}

// CHECK-LABEL: {{^}}trailing_zeros:
// CHECK: rbit w8, w0
// CHECK-NEXT: clz w0, w8
func.func @trailing_zeros(%x: i32) -> i32 {
  %cttz = vloop.cttz %x : i32
  func.return %cttz : i32
}

// CHECK-LABEL: {{^}}truncation_is_free:
// CHECK: bti c
// CHECK-NEXT: ret
func.func @truncation_is_free(%x: i64) -> i32 {
  %trunc = vloop.trunc %x : i32
  func.return %trunc : i32
}

// CHECK-LABEL: {{^}}truncate_to_bit:
// CHECK: and w8, w0, #1
func.func @truncate_to_bit(%x: i32) -> i1 {
  %trunc = vloop.trunc %x : i1
  func.return %trunc : i1
}

// CHECK-LABEL: {{^}}sign_extend_byte:
// CHECK: sbfx w0, w0, #0, #8
func.func @sign_extend_byte(%x: i8) -> i32 {
  %sext = vloop.sext %x : i32
  func.return %sext : i32
}

// CHECK-LABEL: {{^}}zero_extend_byte:
// CHECK: and w0, w0, #255
func.func @zero_extend_byte(%x: i8) -> i32 {
  %zext = vloop.zext %x : i32
  func.return %zext : i32
}

// CHECK-LABEL: {{^}}zero_extend_word:
// CHECK: mov w0, w0
func.func @zero_extend_word(%a: i32) -> i64 {
  %zext = vloop.zext %a : i64
  func.return %zext : i64
}

// Writing 32 bits of a register has cleared the rest.
// CHECK-LABEL: {{^}}zero_extend_sum:
// CHECK: add w0, w0, w1
// CHECK-NEXT: ret
func.func @zero_extend_sum(%a: i32, %b: i32) -> i64 {
  %add = vloop.add %a, %b : i32
  %zext = vloop.zext %add : i64
  func.return %zext : i64
}
