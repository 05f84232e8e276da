// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// Thumb-2's integer instructions, and the operands that they take in: immediates, shifts and
// products.

// CHECK-LABEL: {{^}}constant:
// CHECK: movw r0, #22136
// CHECK-NEXT: movt r0, #4660
func.func @constant() -> i32 {
  %c = vloop.const 0x12345678 : i32
  func.return %c : i32
}

// CHECK-LABEL: {{^}}add_immediate:
// CHECK: add r0, r0, #4095
func.func @add_immediate(%x: i32) -> i32 {
  %c4095 = vloop.const 4095 : i32
  %add = vloop.add %x, %c4095 : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}add_negative_immediate:
// CHECK: subs r0, r0, #12
func.func @add_negative_immediate(%x: i32) -> i32 {
  %cm12 = vloop.const -12 : i32
  %add = vloop.add %x, %cm12 : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}subtract_from_immediate:
// CHECK: rsb r0, r0, #100
func.func @subtract_from_immediate(%x: i32) -> i32 {
  %c100 = vloop.const 100 : i32
  %sub = vloop.sub %c100, %x : i32
  func.return %sub : i32
}

// CHECK-LABEL: {{^}}two_registers:
// CHECK: add r0, r0, r1
// CHECK-NEXT: ands r0, r0, r2
// CHECK-NEXT: subs r0, r0, r3
// CHECK-NEXT: orrs r0, r0, r1
// CHECK-NEXT: eors r0, r0, r2
// CHECK-NEXT: mul r0, r0, r3
func.func @two_registers(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %add = vloop.add %x, %y : i32
  %and = vloop.and %add, %z : i32
  %sub = vloop.sub %and, %w : i32
  %or = vloop.or %sub, %y : i32
  %xor = vloop.xor %or, %z : i32
  %mul = vloop.mul %xor, %w : i32
  func.return %mul : i32
}

// CHECK-LABEL: {{^}}logical_immediates:
// CHECK: and r0, r0, #4080
// CHECK: orr r0, r0, #60
// CHECK: eor r0, r0, #127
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

// CHECK-LABEL: {{^}}inverted_immediates:
// CHECK: bic r0, r0, #255
// CHECK: orn r0, r0, #3
func.func @inverted_immediates(%x: i32, %y: i32) -> i32 {
  %cm256 = vloop.const -256 : i32
  %and = vloop.and %x, %cm256 : i32
  %mul = vloop.mul %and, %y : i32
  %cm4 = vloop.const -4 : i32
  %or = vloop.or %mul, %cm4 : i32
  func.return %or : i32
}

// CHECK-LABEL: {{^}}invert:
// CHECK: mvns r0, r0
func.func @invert(%x: i32) -> i32 {
  %cm1 = vloop.const -1 : i32
  %xor = vloop.xor %x, %cm1 : i32
  func.return %xor : i32
}

// CHECK-LABEL: {{^}}inverted_operand:
// CHECK: bics r0, r0, r1
// CHECK-NEXT: orn r0, r0, r2
func.func @inverted_operand(%x: i32, %y: i32, %z: i32) -> i32 {
  %cm1 = vloop.const -1 : i32
  %xor = vloop.xor %y, %cm1 : i32
  %and = vloop.and %x, %xor : i32
  %xor2 = vloop.xor %z, %cm1 : i32
  %or = vloop.or %and, %xor2 : i32
  func.return %or : i32
}

// CHECK-LABEL: {{^}}multiply_add:
// CHECK: mla r0, r1, r2, r0
func.func @multiply_add(%x: i32, %y: i32, %z: i32) -> i32 {
  %mul = vloop.mul %y, %z : i32
  %add = vloop.add %x, %mul : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}multiply_subtract:
// CHECK: mls r0, r1, r2, r0
func.func @multiply_subtract(%x: i32, %y: i32, %z: i32) -> i32 {
  %mul = vloop.mul %y, %z : i32
  %sub = vloop.sub %x, %mul : i32
  func.return %sub : i32
}

// CHECK-LABEL: {{^}}times_nine:
// CHECK: add r0, r0, r0, lsl #3
func.func @times_nine(%x: i32) -> i32 {
  %c9 = vloop.const 9 : i32
  %mul = vloop.mul %x, %c9 : i32
  func.return %mul : i32
}

// CHECK-LABEL: {{^}}times_seven:
// CHECK: rsb r0, r0, r0, lsl #3
func.func @times_seven(%x: i32) -> i32 {
  %c7 = vloop.const 7 : i32
  %mul = vloop.mul %x, %c7 : i32
  func.return %mul : i32
}

// CHECK-LABEL: {{^}}upper_products:
// CHECK: smmul r0, r0, r1
// CHECK-NEXT: umull r1, r0, r0, r2
func.func @upper_products(%x: i32, %y: i32, %z: i32) -> i32 {
  %smulh = vloop.smulh %x, %y : i32
  %umulh = vloop.umulh %smulh, %z : i32
  func.return %umulh : i32
}

// CHECK-LABEL: {{^}}quotients:
// CHECK: sdiv r0, r0, r1
// CHECK-NEXT: udiv r0, r0, r2
func.func @quotients(%x: i32, %y: i32, %z: i32) -> i32 {
  %sdiv = vloop.sdiv %x, %y : i32
  %udiv = vloop.udiv %sdiv, %z : i32
  func.return %udiv : i32
}

// CHECK-LABEL: {{^}}shifts_by_constants:
// CHECK: lsls r0, r0, #3
// CHECK: lsrs r0, r0, #5
// CHECK: asrs r0, r0, #7
func.func @shifts_by_constants(%x: i32, %y: i32) -> i32 {
  %c3 = vloop.const 3 : i32
  %shl = vloop.shl %x, %c3 : i32
  %mul = vloop.mul %shl, %y : i32
  %c5 = vloop.const 5 : i32
  %lshr = vloop.lshr %mul, %c5 : i32
  %mul2 = vloop.mul %lshr, %y : i32
  %c7 = vloop.const 7 : i32
  %ashr = vloop.ashr %mul2, %c7 : i32
  func.return %ashr : i32
}

// CHECK-LABEL: {{^}}shifts_by_registers:
// CHECK: lsls r0, r0, r1
// CHECK-NEXT: lsrs r0, r0, r2
// CHECK-NEXT: asrs r0, r0, r3
func.func @shifts_by_registers(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %shl = vloop.shl %x, %y : i32
  %lshr = vloop.lshr %shl, %z : i32
  %ashr = vloop.ashr %lshr, %w : i32
  func.return %ashr : i32
}

// CHECK-LABEL: {{^}}rotate:
// CHECK: ror r0, r0, #24
func.func @rotate(%x: i32) -> i32 {
  %c8 = vloop.const 8 : i32
  %shl = vloop.shl %x, %c8 : i32
  %c24 = vloop.const 24 : i32
  %lshr = vloop.lshr %x, %c24 : i32
  %or = vloop.or %shl, %lshr : i32
  func.return %or : i32
}

// CHECK-LABEL: {{^}}bit_field:
// CHECK: ubfx r0, r0, #4, #6
func.func @bit_field(%x: i32) -> i32 {
  %c4 = vloop.const 4 : i32
  %lshr = vloop.lshr %x, %c4 : i32
  %c63 = vloop.const 63 : i32
  %and = vloop.and %lshr, %c63 : i32
  func.return %and : i32
}

// CHECK-LABEL: {{^}}low_half:
// CHECK: uxth r0, r0
func.func @low_half(%x: i32) -> i32 {
  %c0xFFFF = vloop.const 0xFFFF : i32
  %and = vloop.and %x, %c0xFFFF : i32
  func.return %and : i32
}

// CHECK-LABEL: {{^}}operand_shifted_left:
// CHECK: add r0, r0, r1, lsl #1
// CHECK-NEXT: sub r0, r0, r2, lsl #2
// CHECK-NEXT: and r0, r0, r3, lsl #3
// CHECK-NEXT: orr r0, r0, r1, lsl #4
// CHECK-NEXT: eor r0, r0, r2, lsl #5
func.func @operand_shifted_left(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %c1 = vloop.const 1 : i32
  %shl = vloop.shl %y, %c1 : i32
  %add = vloop.add %x, %shl : i32
  %c2 = vloop.const 2 : i32
  %shl2 = vloop.shl %z, %c2 : i32
  %sub = vloop.sub %add, %shl2 : i32
  %c3 = vloop.const 3 : i32
  %shl3 = vloop.shl %w, %c3 : i32
  %and = vloop.and %sub, %shl3 : i32
  %c4 = vloop.const 4 : i32
  %shl4 = vloop.shl %y, %c4 : i32
  %or = vloop.or %and, %shl4 : i32
  %c5 = vloop.const 5 : i32
  %shl5 = vloop.shl %z, %c5 : i32
  %xor = vloop.xor %or, %shl5 : i32
  func.return %xor : i32
}

// CHECK-LABEL: {{^}}operand_shifted_right:
// CHECK: add r0, r0, r1, lsr #1
// CHECK-NEXT: sub r0, r0, r2, lsr #2
// CHECK-NEXT: and r0, r0, r3, lsr #3
// CHECK-NEXT: orr r0, r0, r1, lsr #4
// CHECK-NEXT: eor r0, r0, r2, lsr #5
func.func @operand_shifted_right(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %c1 = vloop.const 1 : i32
  %lshr = vloop.lshr %y, %c1 : i32
  %add = vloop.add %x, %lshr : i32
  %c2 = vloop.const 2 : i32
  %lshr2 = vloop.lshr %z, %c2 : i32
  %sub = vloop.sub %add, %lshr2 : i32
  %c3 = vloop.const 3 : i32
  %lshr3 = vloop.lshr %w, %c3 : i32
  %and = vloop.and %sub, %lshr3 : i32
  %c4 = vloop.const 4 : i32
  %lshr4 = vloop.lshr %y, %c4 : i32
  %or = vloop.or %and, %lshr4 : i32
  %c5 = vloop.const 5 : i32
  %lshr5 = vloop.lshr %z, %c5 : i32
  %xor = vloop.xor %or, %lshr5 : i32
  func.return %xor : i32
}

// CHECK-LABEL: {{^}}operand_shifted_with_sign:
// CHECK: add r0, r0, r1, asr #1
// CHECK-NEXT: sub r0, r0, r2, asr #2
// CHECK-NEXT: and r0, r0, r3, asr #3
// CHECK-NEXT: orr r0, r0, r1, asr #4
// CHECK-NEXT: eor r0, r0, r2, asr #5
func.func @operand_shifted_with_sign(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %c1 = vloop.const 1 : i32
  %ashr = vloop.ashr %y, %c1 : i32
  %add = vloop.add %x, %ashr : i32
  %c2 = vloop.const 2 : i32
  %ashr2 = vloop.ashr %z, %c2 : i32
  %sub = vloop.sub %add, %ashr2 : i32
  %c3 = vloop.const 3 : i32
  %ashr3 = vloop.ashr %w, %c3 : i32
  %and = vloop.and %sub, %ashr3 : i32
  %c4 = vloop.const 4 : i32
  %ashr4 = vloop.ashr %y, %c4 : i32
  %or = vloop.or %and, %ashr4 : i32
  %c5 = vloop.const 5 : i32
  %ashr5 = vloop.ashr %z, %c5 : i32
  %xor = vloop.xor %or, %ashr5 : i32
  func.return %xor : i32
}

// CHECK-LABEL: {{^}}subtract_from_shifted:
// CHECK: rsb r0, r0, r1, lsl #1
// CHECK: rsb r0, r0, r2, lsr #2
// CHECK: rsb r0, r0, r3, asr #3
func.func @subtract_from_shifted(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %c3 = vloop.const 3 : i32
  %ashr = vloop.ashr %w, %c3 : i32
  %c2 = vloop.const 2 : i32
  %lshr = vloop.lshr %z, %c2 : i32
  %c1 = vloop.const 1 : i32
  %shl = vloop.shl %y, %c1 : i32
  %sub = vloop.sub %shl, %x : i32
  %xor = vloop.xor %sub, %y : i32
  %sub2 = vloop.sub %lshr, %xor : i32
  %xor2 = vloop.xor %sub2, %y : i32
  %sub3 = vloop.sub %ashr, %xor2 : i32
  func.return %sub3 : i32
}

// CHECK-LABEL: {{^}}magnitude:
// CHECK: cmp r0, #0
// CHECK-NEXT: csneg r0, r0, r0, pl
func.func @magnitude(%x: i32) -> i32 {
  %abs = vloop.abs %x : i32
  func.return %abs : i32
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: csel r0, r0, r1, lt
// CHECK: csel r0, r2, r0, lo
// CHECK: csel r0, r3, r0, lt
// CHECK: csel r0, r0, r1, lo
func.func @extremes(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %smin = vloop.smin %x, %y : i32
  %umax = vloop.umax %smin, %z : i32
  %smax = vloop.smax %umax, %w : i32
  %umin = vloop.umin %smax, %y : i32
  func.return %umin : i32
}

// The sign, spread over the word, clears a negative number.
// CHECK-LABEL: {{^}}at_least_zero:
// CHECK: bic r0, r0, r0, asr #31
func.func @at_least_zero(%x: i32) -> i32 {
  %c0 = vloop.const 0 : i32
  %smax = vloop.smax %x, %c0 : i32
  func.return %smax : i32
}

// CHECK-LABEL: {{^}}clamp_to_signed:
// CHECK: ssat r0, #8, r0
func.func @clamp_to_signed(%x: i32) -> i32 {
  %cm128 = vloop.const -128 : i32
  %smax = vloop.smax %x, %cm128 : i32
  %c127 = vloop.const 127 : i32
  %smin = vloop.smin %smax, %c127 : i32
  func.return %smin : i32
}

// CHECK-LABEL: {{^}}clamp_to_signed_from_above:
// CHECK: ssat r0, #16, r0
func.func @clamp_to_signed_from_above(%x: i32) -> i32 {
  %c32767 = vloop.const 32767 : i32
  %smin = vloop.smin %x, %c32767 : i32
  %cm32768 = vloop.const -32768 : i32
  %smax = vloop.smax %smin, %cm32768 : i32
  func.return %smax : i32
}

// CHECK-LABEL: {{^}}clamp_to_unsigned:
// CHECK: usat r0, #8, r0
func.func @clamp_to_unsigned(%x: i32) -> i32 {
  %c0 = vloop.const 0 : i32
  %smax = vloop.smax %x, %c0 : i32
  %c255 = vloop.const 255 : i32
  %smin = vloop.smin %smax, %c255 : i32
  func.return %smin : i32
}

// CHECK-LABEL: {{^}}clamp_to_unsigned_from_above:
// CHECK: usat r0, #10, r0
func.func @clamp_to_unsigned_from_above(%x: i32) -> i32 {
  %c1023 = vloop.const 1023 : i32
  %smin = vloop.smin %x, %c1023 : i32
  %c0 = vloop.const 0 : i32
  %smax = vloop.smax %smin, %c0 : i32
  func.return %smax : i32
}

// CHECK-LABEL: {{^}}leading_zeros:
// CHECK: clz r0, r0
func.func @leading_zeros(%x: i32) -> i32 {
  %ctlz = vloop.ctlz %x : i32
  func.return %ctlz : i32
}

// CHECK-LABEL: {{^}}trailing_zeros:
// CHECK: rbit r0, r0
// CHECK-NEXT: clz r0, r0
func.func @trailing_zeros(%x: i32) -> i32 {
  %cttz = vloop.cttz %x : i32
  func.return %cttz : i32
}

// CHECK-LABEL: {{^}}truncate_to_bit:
// CHECK: and r0, r0, #1
func.func @truncate_to_bit(%x: i32) -> i1 {
  %trunc = vloop.trunc %x : i1
  func.return %trunc : i1
}

// CHECK-LABEL: {{^}}sign_extend:
// CHECK: sxtb r0, r0
// CHECK-NEXT: bx lr
func.func @sign_extend(%x: i32) -> i32 {
  %trunc = vloop.trunc %x : i8
  %sext = vloop.sext %trunc : i32
  func.return %sext : i32
}

// CHECK-LABEL: {{^}}zero_extend:
// CHECK: uxtb r0, r0
func.func @zero_extend(%x: i8) -> i32 {
  %zext = vloop.zext %x : i32
  func.return %zext : i32
}
