// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// An update under a condition masks its operand.
// CHECK-LABEL: {{^}}add_if:
// CHECK: and [[kept:a[0-9]]], a
// CHECK: addw a0, a{{[0-9]}}, [[kept]]
func.func @add_if(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.add %x, %y : i32
  %r = vloop.select %c, %u, %x : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}sub_if:
// CHECK: and [[kept:a[0-9]]], a
// CHECK: subw a0, a{{[0-9]}}, [[kept]]
func.func @sub_if(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.sub %x, %y : i32
  %r = vloop.select %c, %u, %x : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}or_if:
// CHECK: and [[kept:a[0-9]]], a
// CHECK: or a0, a{{[0-9]}}, [[kept]]
func.func @or_if(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.or %x, %y : i32
  %r = vloop.select %c, %u, %x : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}xor_if:
// CHECK: and [[kept:a[0-9]]], a
// CHECK: xor a0, a{{[0-9]}}, [[kept]]
func.func @xor_if(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.xor %x, %y : i32
  %r = vloop.select %c, %u, %x : i32
  func.return %r : i32
}

// Two shifts spread a bit over the word.
// CHECK-LABEL: {{^}}bit_as_mask:
// CHECK: slli {{.*}}, 61
// CHECK: srai {{.*}}, 63
func.func @bit_as_mask(%x: i32) -> i32 {
  %zero = vloop.const 0 : i32
  %four = vloop.const 4 : i32
  %bit = vloop.and %x, %four : i32
  %c = vloop.ne %bit, %zero : i1
  %r = vloop.sext %c : i32
  func.return %r : i32
}
