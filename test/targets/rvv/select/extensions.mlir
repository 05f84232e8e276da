// RUN: xdsl-opt %s -p 'vd-compile{target=rvv features=zba,zbb,zvfh}' -t vd-asm | filecheck %s

// Zba shortens addresses, Zbb has bit manipulations, and Zvfh brings the moves of one f16.

// CHECK-LABEL: {{^}}scaled_sums:
// CHECK: sh1add a5, a3, a0
// CHECK-NEXT: sh2add a5, a2, a5
// CHECK-NEXT: sh3add a0, a1, a5
func.func @scaled_sums(%x: i64, %y: i64, %z: i64, %w: i64) -> i64 {
  %c3 = vloop.const 3 : i64
  %shl = vloop.shl %y, %c3 : i64
  %c2 = vloop.const 2 : i64
  %shl2 = vloop.shl %z, %c2 : i64
  %c1 = vloop.const 1 : i64
  %shl3 = vloop.shl %w, %c1 : i64
  %add = vloop.add %shl3, %x : i64
  %add2 = vloop.add %shl2, %add : i64
  %add3 = vloop.add %shl, %add2 : i64
  func.return %add3 : i64
}

// CHECK-LABEL: {{^}}scaled_unsigned_words:
// CHECK: sh1add.uw a4, a4, a0
// CHECK-NEXT: sh2add.uw a4, a3, a4
// CHECK-NEXT: sh3add.uw a0, a5, a4
func.func @scaled_unsigned_words(%x: i64, %u: i32, %a: i32, %b: i32) -> i64 {
  %zext = vloop.zext %a : i64
  %c3 = vloop.const 3 : i64
  %shl = vloop.shl %zext, %c3 : i64
  %zext2 = vloop.zext %b : i64
  %c2 = vloop.const 2 : i64
  %shl2 = vloop.shl %zext2, %c2 : i64
  %zext3 = vloop.zext %u : i64
  %c1 = vloop.const 1 : i64
  %shl3 = vloop.shl %zext3, %c1 : i64
  %add = vloop.add %shl3, %x : i64
  %add2 = vloop.add %shl2, %add : i64
  %add3 = vloop.add %shl, %add2 : i64
  func.return %add3 : i64
}

// CHECK-LABEL: {{^}}small_multiples:
// CHECK: sh1add a5, a0, a0
// CHECK: sh2add a5, a5, a5
// CHECK: sh3add a0, a5, a5
func.func @small_multiples(%x: i64, %y: i64) -> i64 {
  %c3 = vloop.const 3 : i64
  %mul = vloop.mul %x, %c3 : i64
  %xor = vloop.xor %mul, %y : i64
  %c5 = vloop.const 5 : i64
  %mul2 = vloop.mul %xor, %c5 : i64
  %xor2 = vloop.xor %mul2, %y : i64
  %c9 = vloop.const 9 : i64
  %mul3 = vloop.mul %xor2, %c9 : i64
  func.return %mul3 : i64
}

// CHECK-LABEL: {{^}}add_unsigned_word:
// CHECK: add.uw a0, a5, a0
func.func @add_unsigned_word(%x: i64, %a: i32) -> i64 {
  %zext = vloop.zext %a : i64
  %add = vloop.add %x, %zext : i64
  func.return %add : i64
}

// CHECK-LABEL: {{^}}shift_unsigned_word:
// CHECK: slli.uw a0, a5, 5
func.func @shift_unsigned_word(%a: i32) -> i64 {
  %zext = vloop.zext %a : i64
  %c5 = vloop.const 5 : i64
  %shl = vloop.shl %zext, %c5 : i64
  func.return %shl : i64
}

// CHECK-LABEL: {{^}}zero_extend_word:
// CHECK: zext.w a0, a5
func.func @zero_extend_word(%a: i32) -> i64 {
  %zext = vloop.zext %a : i64
  func.return %zext : i64
}

// CHECK-LABEL: {{^}}extremes:
// CHECK: min a5, a0, a1
// CHECK-NEXT: maxu a5, a5, a2
// CHECK-NEXT: max a5, a5, a3
// CHECK-NEXT: minu a0, a5, a4
func.func @extremes(%x: i64, %y: i64, %z: i64, %w: i64, %u: i64) -> i64 {
  %smin = vloop.smin %x, %y : i64
  %umax = vloop.umax %smin, %z : i64
  %smax = vloop.smax %umax, %w : i64
  %umin = vloop.umin %smax, %u : i64
  func.return %umin : i64
}

// CHECK-LABEL: {{^}}bit_counts:
// CHECK: clzw a4, a4
// CHECK: cpopw a4, a4
// CHECK: ctzw a0, a5
func.func @bit_counts(%x: i32, %y: i32) -> i32 {
  %ctlz = vloop.ctlz %x : i32
  %add = vloop.add %ctlz, %y : i32
  %ctpop = vloop.ctpop %add : i32
  %add2 = vloop.add %ctpop, %y : i32
  %cttz = vloop.cttz %add2 : i32
  func.return %cttz : i32
}

// CHECK-LABEL: {{^}}inverted_operand:
// CHECK: andn a5, a0, a1
// CHECK-NEXT: orn a0, a5, a2
func.func @inverted_operand(%x: i64, %y: i64, %z: i64) -> i64 {
  %cm1 = vloop.const -1 : i64
  %xor = vloop.xor %y, %cm1 : i64
  %and = vloop.and %x, %xor : i64
  %xor2 = vloop.xor %z, %cm1 : i64
  %or = vloop.or %and, %xor2 : i64
  func.return %or : i64
}

// CHECK-LABEL: {{^}}inverted_xor:
// CHECK: xnor a0, a0, a1
func.func @inverted_xor(%x: i64, %y: i64) -> i64 {
  %xor = vloop.xor %x, %y : i64
  %cm1 = vloop.const -1 : i64
  %xor2 = vloop.xor %xor, %cm1 : i64
  func.return %xor2 : i64
}

// CHECK-LABEL: {{^}}rotate:
// CHECK: roriw a0, a5, 24
func.func @rotate(%x: i32) -> i32 {
  %c8 = vloop.const 8 : i32
  %shl = vloop.shl %x, %c8 : i32
  %c24 = vloop.const 24 : i32
  %lshr = vloop.lshr %x, %c24 : i32
  %or = vloop.or %shl, %lshr : i32
  func.return %or : i32
}

// CHECK-LABEL: {{^}}sign_extend_byte:
// CHECK: sext.b a0, a5
func.func @sign_extend_byte(%x: i8, %y: i8) -> i64 {
  %add = vloop.add %x, %y : i8
  %sext = vloop.sext %add : i64
  func.return %sext : i64
}

// CHECK-LABEL: {{^}}sign_extend_half:
// CHECK: sext.h a0, a5
func.func @sign_extend_half(%x: i16, %y: i16) -> i64 {
  %add = vloop.add %x, %y : i16
  %sext = vloop.sext %add : i64
  func.return %sext : i64
}

// CHECK-LABEL: {{^}}zero_extend_half:
// CHECK: zext.h a0, a5
func.func @zero_extend_half(%x: i16, %y: i16) -> i64 {
  %add = vloop.add %x, %y : i16
  %zext = vloop.zext %add : i64
  func.return %zext : i64
}

// CHECK-LABEL: {{^}}bits_as_half:
// CHECK: fmv.h.x fa5, a0
// CHECK-NEXT: fcvt.s.h fa0, fa5
func.func @bits_as_half(%x: i16) -> f32 {
  %bitcast = vloop.bitcast %x : f16
  %fpext = vloop.fpext %bitcast : f32
  func.return %fpext : f32
}
