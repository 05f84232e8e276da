// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// A condition lives in the flags, and each user takes it by its condition code.

// CHECK-LABEL: {{^}}integer_comparisons:
// CHECK: cset r12, eq
// CHECK: cset r4, ne
// CHECK: cset r4, lt
// CHECK: cset r4, le
// CHECK: cset r0, lo
// CHECK: cset r1, ls
func.func @integer_comparisons(%x: i32, %y: i32, %z: i32, %w: i32) -> i1 {
  %eq = vloop.eq %x, %y : i1
  %ne = vloop.ne %y, %z : i1
  %xor = vloop.xor %eq, %ne : i1
  %slt = vloop.slt %z, %w : i1
  %xor2 = vloop.xor %xor, %slt : i1
  %sle = vloop.sle %w, %x : i1
  %xor3 = vloop.xor %xor2, %sle : i1
  %ult = vloop.ult %x, %z : i1
  %xor4 = vloop.xor %xor3, %ult : i1
  %ule = vloop.ule %y, %w : i1
  %xor5 = vloop.xor %xor4, %ule : i1
  func.return %xor5 : i1
}

// "gt" and "ge" are false for a NaN, so the operands change places.
// CHECK-LABEL: {{^}}float_comparisons:
// CHECK: vcmp.f32 s1, s0
// CHECK: cset r0, eq
// CHECK-NEXT: vcmp.f32 s2, s1
// CHECK: cset r1, gt
// CHECK: vcmp.f32 s3, s2
// CHECK: cset r1, ge
func.func @float_comparisons(%x: f32, %y: f32, %z: f32, %w: f32) -> i1 {
  %feq = vloop.feq %x, %y : i1
  %flt = vloop.flt %y, %z : i1
  %xor = vloop.xor %feq, %flt : i1
  %fle = vloop.fle %z, %w : i1
  %xor2 = vloop.xor %xor, %fle : i1
  func.return %xor2 : i1
}

// CHECK-LABEL: {{^}}bit_test:
// CHECK: tst r0, #12
// CHECK-NEXT: cset r0, ne
// CHECK-NEXT: bx lr
func.func @bit_test(%x: i32) -> i32 {
  %c12 = vloop.const 12 : i32
  %and = vloop.and %x, %c12 : i32
  %c0 = vloop.const 0 : i32
  %ne = vloop.ne %and, %c0 : i1
  %zext = vloop.zext %ne : i32
  func.return %zext : i32
}

// CHECK-LABEL: {{^}}branch_on_negation:
// CHECK: vcmp.f32 s1, s0
// CHECK-NEXT: vmrs APSR_nzcv, fpscr
func.func @branch_on_negation(%p: !vloop.ptr, %x: f32, %y: f32, %z: f32) {
  %flt = vloop.flt %x, %y : i1
  %true = vloop.const true : i1
  %xor = vloop.xor %flt, %true : i1
  vloop.if %xor {
    vloop.store %z, %p
  }
  func.return
}

// CHECK-LABEL: {{^}}negated_bit:
// CHECK: eor r0, r0, #1
func.func @negated_bit(%c: i1) -> i1 {
  %true = vloop.const true : i1
  %xor = vloop.xor %c, %true : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}all_ones_if:
// CHECK: cmp r0, r1
// CHECK-NEXT: csetm r0, lt
func.func @all_ones_if(%x: i32, %y: i32) -> i32 {
  %slt = vloop.slt %x, %y : i1
  %sext = vloop.sext %slt : i32
  func.return %sext : i32
}

// CHECK-LABEL: {{^}}select_integer:
// CHECK: cmp r0, r1
// CHECK-NEXT: csel r0, r2, zr, lo
func.func @select_integer(%x: i32, %y: i32, %z: i32) -> i32 {
  %ult = vloop.ult %x, %y : i1
  %c0 = vloop.const 0 : i32
  %select = vloop.select %ult, %z, %c0 : i32
  func.return %select : i32
}

// CHECK-LABEL: {{^}}select_float:
// CHECK: vcmp.f64 d1, d0
// CHECK: vselge.f64 d0, d2, d3
func.func @select_float(%x: f64, %y: f64, %z: f64, %w: f64) -> f64 {
  %fle = vloop.fle %x, %y : i1
  %select = vloop.select %fle, %z, %w : f64
  func.return %select : f64
}
