// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// x86-64's integer instructions, with BMI1 and BMI2.

// CHECK-LABEL: {{^}}constant:
// CHECK: movabsq $78187493530, %rax
func.func @constant() -> i64 {
  %c = vloop.const 0x123456789A : i64
  func.return %c : i64
}

// `lea` overwrites no operand.
// CHECK-LABEL: {{^}}sum:
// CHECK: leaq (%rdi,%rsi,4), %rax
func.func @sum(%x: i64, %y: i64) -> i64 {
  %c2 = vloop.const 2 : i64
  %shl = vloop.shl %y, %c2 : i64
  %add = vloop.add %x, %shl : i64
  func.return %add : i64
}

// CHECK-LABEL: {{^}}two_registers:
// CHECK: andq %rsi, %rdi
// CHECK-NEXT: subq %rdx, %rdi
// CHECK-NEXT: orq %rcx, %rdi
// CHECK-NEXT: xorq %r8, %rdi
// CHECK-NEXT: imulq %rsi, %rdi
func.func @two_registers(%x: i64, %y: i64, %z: i64, %w: i64, %u: i64) -> i64 {
  %and = vloop.and %x, %y : i64
  %sub = vloop.sub %and, %z : i64
  %or = vloop.or %sub, %w : i64
  %xor = vloop.xor %or, %u : i64
  %mul = vloop.mul %xor, %y : i64
  func.return %mul : i64
}

// CHECK-LABEL: {{^}}logical_immediates:
// CHECK: andq $-16, %rdi
// CHECK: orq $60, %rdi
// CHECK: xorq $127, %rdi
func.func @logical_immediates(%x: i64, %y: i64, %z: i64) -> i64 {
  %cm16 = vloop.const -16 : i64
  %and = vloop.and %x, %cm16 : i64
  %mul = vloop.mul %and, %y : i64
  %c60 = vloop.const 60 : i64
  %or = vloop.or %mul, %c60 : i64
  %mul2 = vloop.mul %or, %z : i64
  %c127 = vloop.const 127 : i64
  %xor = vloop.xor %mul2, %c127 : i64
  func.return %xor : i64
}

// Writing 32 bits of a register clears the rest.
// CHECK-LABEL: {{^}}and_small_immediate:
// CHECK: andl $4080, %edi
func.func @and_small_immediate(%x: i64) -> i64 {
  %c4080 = vloop.const 4080 : i64
  %and = vloop.and %x, %c4080 : i64
  func.return %and : i64
}

// CHECK-LABEL: {{^}}low_byte:
// CHECK: movzbl %dil, %eax
func.func @low_byte(%x: i32) -> i32 {
  %c255 = vloop.const 255 : i32
  %and = vloop.and %x, %c255 : i32
  func.return %and : i32
}

// CHECK-LABEL: {{^}}low_half:
// CHECK: movzwl %di, %eax
func.func @low_half(%x: i32) -> i32 {
  %c0xFFFF = vloop.const 0xFFFF : i32
  %and = vloop.and %x, %c0xFFFF : i32
  func.return %and : i32
}

// CHECK-LABEL: {{^}}low_word:
// CHECK: movl %edi, %eax
func.func @low_word(%x: i64) -> i64 {
  %c = vloop.const 0xFFFFFFFF : i64
  %and = vloop.and %x, %c : i64
  func.return %and : i64
}

// CHECK-LABEL: {{^}}negate:
// CHECK: negl %edi
func.func @negate(%x: i32) -> i32 {
  %c0 = vloop.const 0 : i32
  %sub = vloop.sub %c0, %x : i32
  func.return %sub : i32
}

// CHECK-LABEL: {{^}}invert:
// CHECK: notl %edi
func.func @invert(%x: i32) -> i32 {
  %cm1 = vloop.const -1 : i32
  %xor = vloop.xor %x, %cm1 : i32
  func.return %xor : i32
}

// CHECK-LABEL: {{^}}and_inverted:
// CHECK: andnl %edi, %esi, %eax
func.func @and_inverted(%x: i32, %y: i32) -> i32 {
  %cm1 = vloop.const -1 : i32
  %xor = vloop.xor %y, %cm1 : i32
  %and = vloop.and %x, %xor : i32
  func.return %and : i32
}

// CHECK-LABEL: {{^}}clear_lowest_bit:
// CHECK: blsrl %edi, %eax
func.func @clear_lowest_bit(%x: i32) -> i32 {
  %cm1 = vloop.const -1 : i32
  %add = vloop.add %x, %cm1 : i32
  %and = vloop.and %x, %add : i32
  func.return %and : i32
}

// CHECK-LABEL: {{^}}times_two:
// CHECK: leal (%rdi,%rdi), %eax
func.func @times_two(%x: i32) -> i32 {
  %c1 = vloop.const 1 : i32
  %shl = vloop.shl %x, %c1 : i32
  func.return %shl : i32
}

// CHECK-LABEL: {{^}}times_nine:
// CHECK: leal (%rdi,%rdi,8), %eax
func.func @times_nine(%x: i32) -> i32 {
  %c9 = vloop.const 9 : i32
  %mul = vloop.mul %x, %c9 : i32
  func.return %mul : i32
}

// CHECK-LABEL: {{^}}times_hundred:
// CHECK: imull $100, %edi, %eax
func.func @times_hundred(%x: i32) -> i32 {
  %c100 = vloop.const 100 : i32
  %mul = vloop.mul %x, %c100 : i32
  func.return %mul : i32
}

// CHECK-LABEL: {{^}}upper_products:
// CHECK: imulq %rsi
// CHECK: mulq %rcx
func.func @upper_products(%x: i64, %y: i64, %z: i64) -> i64 {
  %smulh = vloop.smulh %x, %y : i64
  %umulh = vloop.umulh %smulh, %z : i64
  func.return %umulh : i64
}

// CHECK-LABEL: {{^}}signed_division:
// CHECK: idivl %esi
// CHECK: idivl %ecx
func.func @signed_division(%x: i32, %y: i32, %z: i32) -> i32 {
  %sdiv = vloop.sdiv %x, %y : i32
  %srem = vloop.srem %sdiv, %z : i32
  func.return %srem : i32
}

// CHECK-LABEL: {{^}}unsigned_division:
// CHECK: divl %edi
// CHECK: divl %ecx
func.func @unsigned_division(%x: i32, %y: i32, %z: i32) -> i32 {
  %udiv = vloop.udiv %x, %y : i32
  %urem = vloop.urem %udiv, %z : i32
  func.return %urem : i32
}

// CHECK-LABEL: {{^}}shifts_by_constants:
// CHECK: shll $5, %edi
// CHECK: shrl $5, %edi
// CHECK: sarl $7, %edi
func.func @shifts_by_constants(%x: i32, %y: i32) -> i32 {
  %c5 = vloop.const 5 : i32
  %shl = vloop.shl %x, %c5 : i32
  %mul = vloop.mul %shl, %y : i32
  %lshr = vloop.lshr %mul, %c5 : i32
  %mul2 = vloop.mul %lshr, %y : i32
  %c7 = vloop.const 7 : i32
  %ashr = vloop.ashr %mul2, %c7 : i32
  func.return %ashr : i32
}

// CHECK-LABEL: {{^}}shifts_by_registers:
// CHECK: shlxl %esi, %edi, %eax
// CHECK-NEXT: shrxl %edx, %eax, %eax
// CHECK-NEXT: sarxl %ecx, %eax, %eax
func.func @shifts_by_registers(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %shl = vloop.shl %x, %y : i32
  %lshr = vloop.lshr %shl, %z : i32
  %ashr = vloop.ashr %lshr, %w : i32
  func.return %ashr : i32
}

// CHECK-LABEL: {{^}}rotate:
// CHECK: rorxl $24, %edi, %eax
func.func @rotate(%x: i32) -> i32 {
  %c8 = vloop.const 8 : i32
  %shl = vloop.shl %x, %c8 : i32
  %c24 = vloop.const 24 : i32
  %lshr = vloop.lshr %x, %c24 : i32
  %or = vloop.or %shl, %lshr : i32
  func.return %or : i32
}

// CHECK-LABEL: {{^}}bit_counts:
// CHECK: lzcntl %edi, %eax
// CHECK: popcntl %eax, %eax
// CHECK: tzcntl %eax, %eax
func.func @bit_counts(%x: i32, %y: i32) -> i32 {
  %ctlz = vloop.ctlz %x : i32
  %add = vloop.add %ctlz, %y : i32
  %ctpop = vloop.ctpop %add : i32
  %add2 = vloop.add %ctpop, %y : i32
  %cttz = vloop.cttz %add2 : i32
  func.return %cttz : i32
}

// CHECK-LABEL: {{^}}sign_extend:
// CHECK: movsbq %dil, %rax
// CHECK-NEXT: ret
func.func @sign_extend(%x: i64) -> i64 {
  %trunc = vloop.trunc %x : i8
  %sext = vloop.sext %trunc : i64
  func.return %sext : i64
}

// CHECK-LABEL: {{^}}zero_extend_byte:
// CHECK: movzbl %dil, %eax
func.func @zero_extend_byte(%x: i8) -> i32 {
  %zext = vloop.zext %x : i32
  func.return %zext : i32
}

// CHECK-LABEL: {{^}}zero_extend_word:
// CHECK: movl %edi, %eax
func.func @zero_extend_word(%a: i32) -> i64 {
  %zext = vloop.zext %a : i64
  func.return %zext : i64
}

// CHECK-LABEL: {{^}}zero_extend_sum:
// CHECK: leal (%rdi,%rsi), %eax
// CHECK-NEXT: ret
func.func @zero_extend_sum(%a: i32, %b: i32) -> i64 {
  %add = vloop.add %a, %b : i32
  %zext = vloop.zext %add : i64
  func.return %zext : i64
}
