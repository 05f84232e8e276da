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

// The shifts that extend a value also scale it, and need no truncation before them.
// CHECK-LABEL: {{^}}scaled:
// CHECK:      slli {{.*}}, 32
// CHECK-NEXT: srli {{.*}}, 30
func.func @scaled(%x: i32) -> i64 {
  %two = vloop.const 2 : i64
  %wide = vloop.zext %x : i64
  %r = vloop.shl %wide, %two : i64
  func.return %r : i64
}

// CHECK-LABEL: {{^}}high_byte:
// CHECK:      slli {{.*}}, 48
// CHECK-NEXT: srli {{.*}}, 56
func.func @high_byte(%x: i16) -> i32 {
  %eight = vloop.const 8 : i32
  %wide = vloop.zext %x : i32
  %r = vloop.lshr %wide, %eight : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}low_word:
// CHECK-NOT:  addiw
// CHECK:      slli {{.*}}, 32
// CHECK-NEXT: srli {{.*}}, 32
func.func @low_word(%x: i64) -> i64 {
  %low = vloop.trunc %x : i32
  %r = vloop.zext %low : i64
  func.return %r : i64
}
