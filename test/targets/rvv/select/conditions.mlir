// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// There are no flags: a comparison gives 0 or 1, or is part of a branch.

// CHECK-LABEL: {{^}}against_zero:
// CHECK: seqz a5, a0
// CHECK-NEXT: snez a4, a1
func.func @against_zero(%x: i64, %y: i64) -> i1 {
  %c0 = vloop.const 0 : i64
  %eq = vloop.eq %x, %c0 : i1
  %ne = vloop.ne %y, %c0 : i1
  %xor = vloop.xor %eq, %ne : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}equal_to_immediate:
// CHECK: xori a5, a0, 5
// CHECK: seqz a5, a5
func.func @equal_to_immediate(%x: i64, %y: i64) -> i1 {
  %c5 = vloop.const 5 : i64
  %eq = vloop.eq %x, %c5 : i1
  %cm9 = vloop.const -9 : i64
  %ne = vloop.ne %y, %cm9 : i1
  %xor = vloop.xor %eq, %ne : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}equal_to_register:
// CHECK: xor a5, a0, a1
// CHECK: seqz a5, a5
func.func @equal_to_register(%x: i64, %y: i64, %z: i64, %w: i64) -> i1 {
  %eq = vloop.eq %x, %y : i1
  %ne = vloop.ne %z, %w : i1
  %xor = vloop.xor %eq, %ne : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}less_than_immediate:
// CHECK: slti a5, a0, -5
// CHECK-NEXT: sltiu a4, a1, 100
func.func @less_than_immediate(%x: i64, %y: i64) -> i1 {
  %cm5 = vloop.const -5 : i64
  %slt = vloop.slt %x, %cm5 : i1
  %c100 = vloop.const 100 : i64
  %ult = vloop.ult %y, %c100 : i1
  %xor = vloop.xor %slt, %ult : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}less_than_register:
// CHECK: slt a5, a0, a1
// CHECK-NEXT: sltu a4, a2, a3
func.func @less_than_register(%x: i64, %y: i64, %z: i64, %w: i64) -> i1 {
  %slt = vloop.slt %x, %y : i1
  %ult = vloop.ult %z, %w : i1
  %xor = vloop.xor %slt, %ult : i1
  func.return %xor : i1
}

// x <= 9 is x < 10.
// CHECK-LABEL: {{^}}at_most_immediate:
// CHECK: slti a5, a0, 10
// CHECK-NEXT: sltiu a4, a1, 10
func.func @at_most_immediate(%x: i64, %y: i64) -> i1 {
  %c9 = vloop.const 9 : i64
  %sle = vloop.sle %x, %c9 : i1
  %ule = vloop.ule %y, %c9 : i1
  %xor = vloop.xor %sle, %ule : i1
  func.return %xor : i1
}

// x <= y is the opposite of y < x.
// CHECK-LABEL: {{^}}at_most_register:
// CHECK: slt a5, a1, a0
// CHECK-NEXT: sltu a4, a3, a2
// CHECK-NEXT: xori a5, a5, 1
func.func @at_most_register(%x: i64, %y: i64, %z: i64, %w: i64) -> i1 {
  %sle = vloop.sle %x, %y : i1
  %ule = vloop.ule %z, %w : i1
  %xor = vloop.xor %sle, %ule : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}float_comparisons:
// CHECK: feq.s a5, fa0, fa1
// CHECK-NEXT: flt.s a4, fa1, fa2
// CHECK-NEXT: fle.s a3, fa2, fa3
func.func @float_comparisons(%x: f32, %y: f32, %z: f32, %w: f32) -> i1 {
  %feq = vloop.feq %x, %y : i1
  %flt = vloop.flt %y, %z : i1
  %xor = vloop.xor %feq, %flt : i1
  %fle = vloop.fle %z, %w : i1
  %xor2 = vloop.xor %xor, %fle : i1
  func.return %xor2 : i1
}

// CHECK-LABEL: {{^}}negated_bit:
// CHECK: xori a0, a5, 1
func.func @negated_bit(%c: i1) -> i1 {
  %true = vloop.const true : i1
  %xor = vloop.xor %c, %true : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}one_if:
// CHECK: slt a0, a0, a1
// CHECK-NEXT: ret
func.func @one_if(%x: i64, %y: i64) -> i64 {
  %slt = vloop.slt %x, %y : i1
  %zext = vloop.zext %slt : i64
  func.return %zext : i64
}

// CHECK-LABEL: {{^}}all_ones_if:
// CHECK: slt a5, a0, a1
// CHECK-NEXT: sub a0, zero, a5
func.func @all_ones_if(%x: i64, %y: i64) -> i64 {
  %slt = vloop.slt %x, %y : i1
  %sext = vloop.sext %slt : i64
  func.return %sext : i64
}

// CHECK-LABEL: {{^}}branch:
// CHECK: bgeu a1, a2, {{\.L.*}}
func.func @branch(%p: !vloop.ptr, %x: i64, %y: i64, %z: i64) {
  %ult = vloop.ult %x, %y : i1
  vloop.if %ult {
    vloop.store %z, %p
  }
  func.return
}
