// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// RV64's integer instructions. An i32 stays sign-extended in its register, which the forms with `w`
// see to.

// CHECK-LABEL: {{^}}constant:
// CHECK: li a0, -7
func.func @constant() -> i32 {
  %cm7 = vloop.const -7 : i32
  func.return %cm7 : i32
}

// CHECK-LABEL: {{^}}immediates:
// CHECK: addi a5, a0, 2047
// CHECK-NEXT: andi a5, a5, -16
// CHECK: ori a5, a5, 60
// CHECK: xori a0, a5, 127
func.func @immediates(%x: i64, %y: i64) -> i64 {
  %c2047 = vloop.const 2047 : i64
  %add = vloop.add %x, %c2047 : i64
  %cm16 = vloop.const -16 : i64
  %and = vloop.and %add, %cm16 : i64
  %mul = vloop.mul %and, %y : i64
  %c60 = vloop.const 60 : i64
  %or = vloop.or %mul, %c60 : i64
  %mul2 = vloop.mul %or, %y : i64
  %c127 = vloop.const 127 : i64
  %xor = vloop.xor %mul2, %c127 : i64
  func.return %xor : i64
}

// CHECK-LABEL: {{^}}two_registers:
// CHECK: add a5, a0, a1
// CHECK-NEXT: and a5, a5, a2
// CHECK-NEXT: sub a5, a5, a3
// CHECK-NEXT: or a5, a5, a4
// CHECK-NEXT: xor a5, a5, a1
// CHECK-NEXT: mul a0, a5, a2
func.func @two_registers(%x: i64, %y: i64, %z: i64, %w: i64, %u: i64) -> i64 {
  %add = vloop.add %x, %y : i64
  %and = vloop.and %add, %z : i64
  %sub = vloop.sub %and, %w : i64
  %or = vloop.or %sub, %u : i64
  %xor = vloop.xor %or, %y : i64
  %mul = vloop.mul %xor, %z : i64
  func.return %mul : i64
}

// CHECK-LABEL: {{^}}words:
// CHECK: addw a5, a5, a4
// CHECK-NEXT: mulw a5, a5, a2
// CHECK: subw a0, a5, a4
func.func @words(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %add = vloop.add %x, %y : i32
  %mul = vloop.mul %add, %z : i32
  %sub = vloop.sub %mul, %w : i32
  func.return %sub : i32
}

// CHECK-LABEL: {{^}}times_nine:
// CHECK: slli a5, a0, 3
// CHECK-NEXT: add a0, a5, a0
func.func @times_nine(%x: i64) -> i64 {
  %c9 = vloop.const 9 : i64
  %mul = vloop.mul %x, %c9 : i64
  func.return %mul : i64
}

// CHECK-LABEL: {{^}}upper_products:
// CHECK: mulh a5, a0, a1
// CHECK-NEXT: mulhu a0, a5, a2
func.func @upper_products(%x: i64, %y: i64, %z: i64) -> i64 {
  %smulh = vloop.smulh %x, %y : i64
  %umulh = vloop.umulh %smulh, %z : i64
  func.return %umulh : i64
}

// CHECK-LABEL: {{^}}quotients_and_remainders:
// CHECK: divw a5, a5, a1
// CHECK: divuw a5, a5, a2
// CHECK: remw a5, a5, a3
// CHECK-NEXT: remuw a0, a5, a4
func.func @quotients_and_remainders(%x: i32, %y: i32, %z: i32, %w: i32, %u: i32) -> i32 {
  %sdiv = vloop.sdiv %x, %y : i32
  %udiv = vloop.udiv %sdiv, %z : i32
  %srem = vloop.srem %udiv, %w : i32
  %urem = vloop.urem %srem, %u : i32
  func.return %urem : i32
}

// CHECK-LABEL: {{^}}shifts_by_constants:
// CHECK: slliw a4, a4, 3
// CHECK: srliw a4, a4, 5
// CHECK: sraiw a0, a5, 7
func.func @shifts_by_constants(%x: i32, %y: i32) -> i32 {
  %c3 = vloop.const 3 : i32
  %shl = vloop.shl %x, %c3 : i32
  %add = vloop.add %shl, %y : i32
  %c5 = vloop.const 5 : i32
  %lshr = vloop.lshr %add, %c5 : i32
  %sub = vloop.sub %lshr, %y : i32
  %c7 = vloop.const 7 : i32
  %ashr = vloop.ashr %sub, %c7 : i32
  func.return %ashr : i32
}

// CHECK-LABEL: {{^}}shifts_by_registers:
// CHECK: sll a5, a0, a1
// CHECK-NEXT: srl a5, a5, a2
// CHECK-NEXT: sra a0, a5, a3
func.func @shifts_by_registers(%x: i64, %y: i64, %z: i64, %w: i64) -> i64 {
  %shl = vloop.shl %x, %y : i64
  %lshr = vloop.lshr %shl, %z : i64
  %ashr = vloop.ashr %lshr, %w : i64
  func.return %ashr : i64
}

// CHECK-LABEL: {{^}}truncate_to_bit:
// CHECK: andi a0, a5, 1
func.func @truncate_to_bit(%x: i32) -> i1 {
  %trunc = vloop.trunc %x : i1
  func.return %trunc : i1
}

// CHECK-LABEL: {{^}}truncate_to_word:
// CHECK: addiw a0, a0, 0
func.func @truncate_to_word(%x: i64) -> i32 {
  %trunc = vloop.trunc %x : i32
  func.return %trunc : i32
}

// CHECK-LABEL: {{^}}truncate_to_byte_is_free:
// CHECK: add a5, a5, a2
// CHECK-NEXT: sb a5, 0(a0)
func.func @truncate_to_byte_is_free(%p: !vloop.ptr, %x: i32, %y: i8) {
  %trunc = vloop.trunc %x : i8
  %add = vloop.add %trunc, %y : i8
  vloop.store %add, %p
  func.return
}

// CHECK-LABEL: {{^}}sign_extended_word_is_free:
// CHECK: addw a0, a5, a4
// CHECK-NEXT: ret
func.func @sign_extended_word_is_free(%a: i32, %b: i32) -> i64 {
  %add = vloop.add %a, %b : i32
  %sext = vloop.sext %add : i64
  func.return %sext : i64
}

// CHECK-LABEL: {{^}}sign_extend_byte:
// CHECK: slli a5, a5, 56
// CHECK-NEXT: srai a0, a5, 56
func.func @sign_extend_byte(%x: i8, %y: i8) -> i64 {
  %add = vloop.add %x, %y : i8
  %sext = vloop.sext %add : i64
  func.return %sext : i64
}

// CHECK-LABEL: {{^}}zero_extend_byte:
// CHECK: andi a0, a5, 255
func.func @zero_extend_byte(%x: i8, %y: i8) -> i64 {
  %add = vloop.add %x, %y : i8
  %zext = vloop.zext %add : i64
  func.return %zext : i64
}

// CHECK-LABEL: {{^}}zero_extend_word:
// CHECK: slli a5, a0, 32
// CHECK-NEXT: srli a0, a5, 32
func.func @zero_extend_word(%a: i32) -> i64 {
  %zext = vloop.zext %a : i64
  func.return %zext : i64
}

// The caller has extended these.
// CHECK-LABEL: {{^}}marked_arguments:
// CHECK-NOT: slli
// CHECK: add a0, a0, a1
// CHECK-NEXT: ret
func.func @marked_arguments(%x: i8 {llvm.signext}, %y: i16 {llvm.zeroext}) -> i64 {
  %signed = vloop.sext %x : i64
  %unsigned = vloop.zext %y : i64
  %sum = vloop.add %signed, %unsigned : i64
  func.return %sum : i64
}

// CHECK-LABEL: {{^}}vscale:
// CHECK: csrr a5, vlenb
// CHECK-NEXT: srli a0, a5, 3
func.func @vscale() -> i64 {
  %vscale = svec.vscale : i64
  func.return %vscale : i64
}

// CHECK-LABEL: {{^}}three_registers_of_bytes:
// CHECK: csrr a5, vlenb
// CHECK-NEXT: slli a4, a5, 1
// CHECK-NEXT: add a0, a4, a5
func.func @three_registers_of_bytes() -> i64 {
  %vscale = svec.vscale : i64
  %c24 = vloop.const 24 : i64
  %mul = vloop.mul %vscale, %c24 : i64
  func.return %mul : i64
}
