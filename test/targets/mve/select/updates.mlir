// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// An update under a condition needs no select.
// CHECK-LABEL: {{^}}add_if:
// CHECK:      it lt
// CHECK-NEXT: addlt r0, r0, r1, lsl #2
func.func @add_if(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %two = vloop.const 2 : i32
  %s = vloop.shl %y, %two : i32
  %u = vloop.add %x, %s : i32
  %r = vloop.select %c, %u, %x : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}add_unless:
// CHECK: addge r0, r0, r1
func.func @add_unless(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.add %x, %y : i32
  %r = vloop.select %c, %x, %u : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}sub_if:
// CHECK: sublt r0, r0, r1
func.func @sub_if(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.sub %x, %y : i32
  %r = vloop.select %c, %u, %x : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}sub_unless:
// CHECK: subge r0, r0, r1
func.func @sub_unless(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.sub %x, %y : i32
  %r = vloop.select %c, %x, %u : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}or_if:
// CHECK: orrlt r0, r0, r1
func.func @or_if(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.or %x, %y : i32
  %r = vloop.select %c, %u, %x : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}or_unless:
// CHECK: orrge r0, r0, r1
func.func @or_unless(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.or %x, %y : i32
  %r = vloop.select %c, %x, %u : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}xor_if:
// CHECK: eorlt r0, r0, r1
func.func @xor_if(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.xor %x, %y : i32
  %r = vloop.select %c, %u, %x : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}xor_unless:
// CHECK: eorge r0, r0, r1
func.func @xor_unless(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.xor %x, %y : i32
  %r = vloop.select %c, %x, %u : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}lower_if:
// CHECK: sublt r0, r0, #3
func.func @lower_if(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %k = vloop.const -3 : i32
  %u = vloop.add %x, %k : i32
  %r = vloop.select %c, %u, %x : i32
  func.return %r : i32
}

// The choice between a sum and a difference is one of a sign.
// CHECK-LABEL: {{^}}add_or_subtract:
// CHECK: csneg r1, r1, r1, lt
func.func @add_or_subtract(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.add %x, %y : i32
  %d = vloop.sub %x, %y : i32
  %r = vloop.select %c, %u, %d : i32
  func.return %r : i32
}

// CHECK-LABEL: {{^}}subtract_or_add:
// CHECK: csneg r1, r1, r1, ge
func.func @subtract_or_add(%x: i32, %y: i32, %a: i32, %b: i32) -> i32 {
  %c = vloop.slt %a, %b : i1
  %u = vloop.add %x, %y : i32
  %d = vloop.sub %x, %y : i32
  %r = vloop.select %c, %d, %u : i32
  func.return %r : i32
}

// A product and two words fit two words.
// CHECK-LABEL: {{^}}long_step:
// CHECK: umaal
func.func @long_step(%x: i32, %y: i32, %a: i32, %b: i32) -> i64 {
  %xw = vloop.zext %x : i64
  %yw = vloop.zext %y : i64
  %aw = vloop.zext %a : i64
  %bw = vloop.zext %b : i64
  %p = vloop.mul %xw, %yw : i64
  %s = vloop.add %p, %aw : i64
  %r = vloop.add %s, %bw : i64
  func.return %r : i64
}
