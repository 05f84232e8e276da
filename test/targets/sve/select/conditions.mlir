// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// A condition lives in the flags, and each user takes it by its condition code.

// CHECK-LABEL: {{^}}integer_comparisons:
// CHECK: cset w8, eq
// CHECK: cset w9, ne
// CHECK: cset w9, lt
// CHECK: cset w9, le
// CHECK: cset w9, lo
// CHECK: cset w9, ls
func.func @integer_comparisons(%x: i32, %y: i32, %z: i32, %w: i32, %u: i32, %v: i32) -> i1 {
  %eq = vloop.eq %x, %y : i1
  %ne = vloop.ne %y, %z : i1
  %xor = vloop.xor %eq, %ne : i1
  %slt = vloop.slt %z, %w : i1
  %xor2 = vloop.xor %xor, %slt : i1
  %sle = vloop.sle %w, %u : i1
  %xor3 = vloop.xor %xor2, %sle : i1
  %ult = vloop.ult %u, %v : i1
  %xor4 = vloop.xor %xor3, %ult : i1
  %ule = vloop.ule %v, %x : i1
  %xor5 = vloop.xor %xor4, %ule : i1
  func.return %xor5 : i1
}

// CHECK-LABEL: {{^}}float_comparisons:
// CHECK: fcmp s0, s1
// CHECK-NEXT: cset w8, eq
// CHECK-NEXT: fcmp s1, s2
// CHECK-NEXT: cset w9, mi
// CHECK: fcmp s2, s3
// CHECK-NEXT: cset w9, ls
func.func @float_comparisons(%x: f32, %y: f32, %z: f32, %w: f32) -> i1 {
  %feq = vloop.feq %x, %y : i1
  %flt = vloop.flt %y, %z : i1
  %xor = vloop.xor %feq, %flt : i1
  %fle = vloop.fle %z, %w : i1
  %xor2 = vloop.xor %xor, %fle : i1
  func.return %xor2 : i1
}

// CHECK-LABEL: {{^}}against_immediate:
// CHECK: cmp w0, #100
// CHECK-NEXT: cset w0, lt
// CHECK-NEXT: ret
func.func @against_immediate(%x: i32) -> i32 {
  %c100 = vloop.const 100 : i32
  %slt = vloop.slt %x, %c100 : i1
  %zext = vloop.zext %slt : i32
  func.return %zext : i32
}

// CHECK-LABEL: {{^}}against_negative_immediate:
// CHECK: cmn w0, #5
// CHECK-NEXT: cset w0, eq
// CHECK-NEXT: ret
func.func @against_negative_immediate(%x: i32) -> i32 {
  %cm5 = vloop.const -5 : i32
  %eq = vloop.eq %x, %cm5 : i1
  %zext = vloop.zext %eq : i32
  func.return %zext : i32
}

// CHECK-LABEL: {{^}}bit_test:
// CHECK: tst w0, #12
// CHECK-NEXT: cset w0, ne
func.func @bit_test(%x: i32) -> i32 {
  %c12 = vloop.const 12 : i32
  %and = vloop.and %x, %c12 : i32
  %c0 = vloop.const 0 : i32
  %ne = vloop.ne %and, %c0 : i1
  %zext = vloop.zext %ne : i32
  func.return %zext : i32
}

// CHECK-LABEL: {{^}}against_float_zero:
// CHECK: fcmp s0, #0.0
// CHECK-NEXT: cset w8, mi
func.func @against_float_zero(%x: f32) -> i1 {
  %c0 = vloop.const 0.0 : f32
  %flt = vloop.flt %x, %c0 : i1
  func.return %flt : i1
}

// "mi" is false for a NaN, so the store runs then.
// CHECK-LABEL: {{^}}branch_on_negation:
// CHECK: fcmp s0, s1
// CHECK-NEXT: b.mi {{\.L.*}}
func.func @branch_on_negation(%p: !vloop.ptr, %x: f32, %y: f32, %z: f32) {
  %flt = vloop.flt %x, %y : i1
  %true = vloop.const true : i1
  %xor = vloop.xor %flt, %true : i1
  vloop.if %xor {
    vloop.store %z, %p
  }
  func.return
}

// CHECK-LABEL: {{^}}branch_on_zero:
// CHECK: cbnz w1, {{\.L.*}}
func.func @branch_on_zero(%p: !vloop.ptr, %x: i32, %y: i32) {
  %c0 = vloop.const 0 : i32
  %eq = vloop.eq %x, %c0 : i1
  vloop.if %eq {
    vloop.store %y, %p
  }
  func.return
}

// CHECK-LABEL: {{^}}negated_bit:
// CHECK: eor w8, w8, #1
func.func @negated_bit(%c: i1) -> i1 {
  %true = vloop.const true : i1
  %xor = vloop.xor %c, %true : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}all_ones_if:
// CHECK: cmp w0, w1
// CHECK-NEXT: csetm w0, lt
func.func @all_ones_if(%x: i32, %y: i32) -> i32 {
  %slt = vloop.slt %x, %y : i1
  %sext = vloop.sext %slt : i32
  func.return %sext : i32
}

// CHECK-LABEL: {{^}}select_integer:
// CHECK: cmp w0, w1
// CHECK-NEXT: csel w0, w2, wzr, lo
func.func @select_integer(%x: i32, %y: i32, %z: i32) -> i32 {
  %ult = vloop.ult %x, %y : i1
  %c0 = vloop.const 0 : i32
  %select = vloop.select %ult, %z, %c0 : i32
  func.return %select : i32
}

// CHECK-LABEL: {{^}}select_float:
// CHECK: fcmp d0, d1
// CHECK-NEXT: fcsel d0, d2, d3, ls
func.func @select_float(%x: f64, %y: f64, %z: f64, %w: f64) -> f64 {
  %fle = vloop.fle %x, %y : i1
  %select = vloop.select %fle, %z, %w : f64
  func.return %select : f64
}
