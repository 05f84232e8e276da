// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// A scalar condition lives in the flags, or in a lane of ones where it chooses between floats.

// CHECK-LABEL: {{^}}integer_comparisons:
// CHECK: sete %al
// CHECK: setne %sil
// CHECK: setl %dl
// CHECK: setle %cl
// CHECK: setb %cl
// CHECK: setbe %cl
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

// An unordered pair sets the carry, so only "above" and "above or equal" are false for a NaN.
// CHECK-LABEL: {{^}}float_order:
// CHECK: vucomiss %xmm0, %xmm1
// CHECK-NEXT: seta %al
// CHECK-NEXT: vucomiss %xmm1, %xmm2
// CHECK-NEXT: setae %cl
func.func @float_order(%x: f32, %y: f32, %z: f32) -> i1 {
  %flt = vloop.flt %x, %y : i1
  %fle = vloop.fle %y, %z : i1
  %xor = vloop.xor %flt, %fle : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}equal_floats:
// CHECK: vcmpeqss %xmm1, %xmm0, %xmm0
// CHECK-NEXT: vmovd %xmm0, %eax
func.func @equal_floats(%x: f32, %y: f32) -> i1 {
  %feq = vloop.feq %x, %y : i1
  func.return %feq : i1
}

// CHECK-LABEL: {{^}}is_a_number:
// CHECK: vucomiss %xmm0, %xmm0
// CHECK-NEXT: setnp %al
func.func @is_a_number(%x: f32) -> i1 {
  %feq = vloop.feq %x, %x : i1
  func.return %feq : i1
}

// CHECK-LABEL: {{^}}negated_comparison:
// CHECK: vucomiss %xmm0, %xmm1
// CHECK-NEXT: setbe %al
func.func @negated_comparison(%x: f32, %y: f32) -> i1 {
  %flt = vloop.flt %x, %y : i1
  %true = vloop.const true : i1
  %xor = vloop.xor %flt, %true : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}negated_bit:
// CHECK: xorl $1, %edi
func.func @negated_bit(%c: i1) -> i1 {
  %true = vloop.const true : i1
  %xor = vloop.xor %c, %true : i1
  func.return %xor : i1
}

// CHECK-LABEL: {{^}}one_if:
// CHECK: setl %al
// CHECK-NEXT: movzbl %al, %eax
func.func @one_if(%x: i32, %y: i32) -> i32 {
  %slt = vloop.slt %x, %y : i1
  %zext = vloop.zext %slt : i32
  func.return %zext : i32
}

// CHECK-LABEL: {{^}}all_ones_if:
// CHECK: setl %al
// CHECK-NEXT: movzbl %al, %eax
// CHECK-NEXT: negl %eax
func.func @all_ones_if(%x: i32, %y: i32) -> i32 {
  %slt = vloop.slt %x, %y : i1
  %sext = vloop.sext %slt : i32
  func.return %sext : i32
}

// The carry is the result of an unsigned "less than".
// CHECK-LABEL: {{^}}count_up_if_below:
// CHECK: cmpl %edx, %esi
// CHECK-NEXT: adcl $0, %edi
func.func @count_up_if_below(%x: i32, %y: i32, %z: i32) -> i32 {
  %ult = vloop.ult %y, %z : i1
  %zext = vloop.zext %ult : i32
  %add = vloop.add %x, %zext : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}count_down_if_below:
// CHECK: cmpl %edx, %esi
// CHECK-NEXT: sbbl $0, %edi
func.func @count_down_if_below(%x: i32, %y: i32, %z: i32) -> i32 {
  %ult = vloop.ult %y, %z : i1
  %zext = vloop.zext %ult : i32
  %sub = vloop.sub %x, %zext : i32
  func.return %sub : i32
}

// CHECK-LABEL: {{^}}add_all_ones_if_below:
// CHECK: cmpl %edx, %esi
// CHECK-NEXT: sbbl $0, %edi
func.func @add_all_ones_if_below(%x: i32, %y: i32, %z: i32) -> i32 {
  %ult = vloop.ult %y, %z : i1
  %sext = vloop.sext %ult : i32
  %add = vloop.add %x, %sext : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}subtract_all_ones_if_below:
// CHECK: cmpl %edx, %esi
// CHECK-NEXT: adcl $0, %edi
func.func @subtract_all_ones_if_below(%x: i32, %y: i32, %z: i32) -> i32 {
  %ult = vloop.ult %y, %z : i1
  %sext = vloop.sext %ult : i32
  %sub = vloop.sub %x, %sext : i32
  func.return %sub : i32
}

// CHECK-LABEL: {{^}}select_integer:
// CHECK: cmpl %esi, %edi
// CHECK-NEXT: cmovbl %edx, %ecx
func.func @select_integer(%x: i32, %y: i32, %z: i32, %w: i32) -> i32 {
  %ult = vloop.ult %x, %y : i1
  %select = vloop.select %ult, %z, %w : i32
  func.return %select : i32
}

// CHECK-LABEL: {{^}}select_float:
// CHECK: vcmpless %xmm1, %xmm0, %xmm0
// CHECK-NEXT: vblendvps %xmm0, %xmm2, %xmm3, %xmm0
func.func @select_float(%x: f32, %y: f32, %z: f32, %w: f32) -> f32 {
  %fle = vloop.fle %x, %y : i1
  %select = vloop.select %fle, %z, %w : f32
  func.return %select : f32
}

// CHECK-LABEL: {{^}}select_float_by_integers:
// CHECK: setl %al
// CHECK: vmovq %rax, %xmm2
// CHECK-NEXT: vblendvps %xmm2, %xmm0, %xmm1, %xmm0
func.func @select_float_by_integers(%x: i32, %y: i32, %z: f32, %w: f32) -> f32 {
  %slt = vloop.slt %x, %y : i1
  %select = vloop.select %slt, %z, %w : f32
  func.return %select : f32
}

// Where a condition has users of both kinds, a comparison is repeated instead of copied.
// CHECK-LABEL: {{^}}mostly_for_floats:
// CHECK: vcmpltss %xmm1, %xmm0, %xmm4
// CHECK: vucomiss %xmm0, %xmm1
// CHECK-NEXT: cmoval %esi, %edx
func.func @mostly_for_floats(
    %p: !vloop.ptr, %x: f32, %y: f32, %z: f32, %w: f32, %s: i32, %t: i32
) -> i32 {
  %flt = vloop.flt %x, %y : i1
  %select = vloop.select %flt, %x, %z : f32
  %select2 = vloop.select %flt, %z, %w : f32
  %fmul = vloop.fmul %select, %select2 : f32
  %select3 = vloop.select %flt, %w, %y : f32
  %fadd = vloop.fadd %fmul, %select3 : f32
  vloop.store %fadd, %p
  %select4 = vloop.select %flt, %s, %t : i32
  func.return %select4 : i32
}

// CHECK-LABEL: {{^}}equal_mostly_for_integers:
// CHECK: vcmpeqss %xmm1, %xmm0, %xmm1
// CHECK: vblendvps %xmm1, %xmm0, %xmm2, %xmm0
func.func @equal_mostly_for_integers(
    %p: !vloop.ptr, %x: f32, %y: f32, %z: f32, %u: i32, %s: i32, %t: i32
) -> i32 {
  %feq = vloop.feq %x, %y : i1
  %select = vloop.select %feq, %x, %z : f32
  vloop.store %select, %p
  %select2 = vloop.select %feq, %s, %t : i32
  %select3 = vloop.select %feq, %t, %u : i32
  %mul = vloop.mul %select2, %select3 : i32
  %select4 = vloop.select %feq, %u, %s : i32
  %add = vloop.add %mul, %select4 : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}less_mostly_for_integers:
// CHECK: vcmpltss %xmm1, %xmm0, %xmm4
// CHECK-NEXT: vblendvps %xmm4, %xmm3, %xmm2, %xmm2
func.func @less_mostly_for_integers(
    %p: !vloop.ptr, %x: f32, %y: f32, %z: f32, %w: f32, %u: i32, %s: i32, %t: i32
) -> i32 {
  %flt = vloop.flt %x, %y : i1
  %select = vloop.select %flt, %w, %z : f32
  vloop.store %select, %p
  %select2 = vloop.select %flt, %s, %t : i32
  %select3 = vloop.select %flt, %t, %u : i32
  %mul = vloop.mul %select2, %select3 : i32
  %select4 = vloop.select %flt, %u, %s : i32
  %add = vloop.add %mul, %select4 : i32
  func.return %add : i32
}

// CHECK-LABEL: {{^}}at_most_mostly_for_integers:
// CHECK: vcmpless %xmm1, %xmm0, %xmm3
// CHECK-NEXT: vblendvps %xmm3, %xmm0, %xmm2, %xmm2
func.func @at_most_mostly_for_integers(
    %p: !vloop.ptr, %x: f32, %y: f32, %z: f32, %u: i32, %s: i32, %t: i32
) -> i32 {
  %fle = vloop.fle %x, %y : i1
  %select = vloop.select %fle, %x, %z : f32
  vloop.store %select, %p
  %select2 = vloop.select %fle, %s, %t : i32
  %select3 = vloop.select %fle, %t, %u : i32
  %mul = vloop.mul %select2, %select3 : i32
  %select4 = vloop.select %fle, %u, %s : i32
  %add = vloop.add %mul, %select4 : i32
  func.return %add : i32
}

// This one is no comparison, so it moves to a general register.
// CHECK-LABEL: {{^}}either_for_both_kinds:
// CHECK: vorps %xmm5, %xmm4, %xmm4
// CHECK: vmovd %xmm4, %eax
func.func @either_for_both_kinds(
    %p: !vloop.ptr, %x: f32, %y: f32, %z: f32, %w: f32, %s: i32, %t: i32
) -> i32 {
  %flt = vloop.flt %x, %y : i1
  %flt2 = vloop.flt %y, %z : i1
  %or = vloop.or %flt, %flt2 : i1
  %select = vloop.select %or, %x, %z : f32
  %select2 = vloop.select %or, %z, %w : f32
  %fmul = vloop.fmul %select, %select2 : f32
  %select3 = vloop.select %or, %w, %y : f32
  %fadd = vloop.fadd %fmul, %select3 : f32
  vloop.store %fadd, %p
  %select4 = vloop.select %or, %s, %t : i32
  func.return %select4 : i32
}

// A constant that meets a comparison of floats is made in a vector register.
// CHECK-LABEL: {{^}}false_or_less:
// CHECK: vxorps %xmm2, %xmm2, %xmm2
func.func @false_or_less(%p: !vloop.ptr, %x: f32, %y: f32, %c: i1, %q: !vloop.ptr) -> f32 {
  %false = vloop.const false : i1
  %holds = vloop.if %c : i1 {
    vloop.store %x, %p
    vloop.yield %false
  } else {
    %less = vloop.flt %x, %y : i1
    vloop.yield %less
  }
  %loaded = vloop.load %q : f32
  %chosen = vloop.select %holds, %loaded, %y : f32
  func.return %chosen : f32
}
