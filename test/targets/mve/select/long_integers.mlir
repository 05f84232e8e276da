// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// An i64 is a pair of registers. One instruction makes a low half and the carry for the high half.

// CHECK-LABEL: {{^}}sum:
// CHECK: adds r0, r0, r2
// CHECK-NEXT: adc r1, r1, r3
func.func @sum(%x: i64, %y: i64) -> i64 {
  %add = vloop.add %x, %y : i64
  func.return %add : i64
}

// CHECK-LABEL: {{^}}difference:
// CHECK: subs r0, r0, r2
// CHECK-NEXT: sbc r1, r1, r3
func.func @difference(%x: i64, %y: i64) -> i64 {
  %sub = vloop.sub %x, %y : i64
  func.return %sub : i64
}

// CHECK-LABEL: {{^}}products_added:
// CHECK: smlal r0, r1, r2, r3
func.func @products_added(%x: i64, %a: i32, %b: i32) -> i64 {
  %sext = vloop.sext %a : i64
  %sext2 = vloop.sext %b : i64
  %mul = vloop.mul %sext, %sext2 : i64
  %add = vloop.add %x, %mul : i64
  func.return %add : i64
}

// CHECK-LABEL: {{^}}signed_less:
// CHECK: cmp r0, r2
// CHECK-NEXT: sbcs r0, r1, r3
// CHECK-NEXT: cset r0, lt
func.func @signed_less(%x: i64, %y: i64) -> i1 {
  %slt = vloop.slt %x, %y : i1
  func.return %slt : i1
}

// CHECK-LABEL: {{^}}signed_at_most:
// CHECK: cmp r2, r0
// CHECK-NEXT: sbcs r0, r3, r1
// CHECK-NEXT: cset r0, ge
func.func @signed_at_most(%x: i64, %y: i64) -> i1 {
  %sle = vloop.sle %x, %y : i1
  func.return %sle : i1
}

// CHECK-LABEL: {{^}}unsigned_less:
// CHECK: cmp r0, r2
// CHECK-NEXT: sbcs r0, r1, r3
// CHECK-NEXT: cset r0, lo
func.func @unsigned_less(%x: i64, %y: i64) -> i1 {
  %ult = vloop.ult %x, %y : i1
  func.return %ult : i1
}

// CHECK-LABEL: {{^}}unsigned_at_most:
// CHECK: cmp r2, r0
// CHECK-NEXT: sbcs r0, r3, r1
// CHECK-NEXT: cset r0, hs
func.func @unsigned_at_most(%x: i64, %y: i64) -> i1 {
  %ule = vloop.ule %x, %y : i1
  func.return %ule : i1
}

// CHECK-LABEL: {{^}}into_double:
// CHECK: vmov d0, r0, r1
func.func @into_double(%x: i64) -> f64 {
  %bitcast = vloop.bitcast %x : f64
  func.return %bitcast : f64
}

// CHECK-LABEL: {{^}}out_of_double:
// CHECK: vmov r0, r1, d0
// CHECK-NEXT: bx lr
func.func @out_of_double(%x: f64) -> i64 {
  %bitcast = vloop.bitcast %x : i64
  func.return %bitcast : i64
}

// CHECK-LABEL: {{^}}high_half_of_double:
// CHECK: vmov r1, r0, d0
func.func @high_half_of_double(%x: f64) -> i32 {
  %bitcast = vloop.bitcast %x : i64
  %c32 = vloop.const 32 : i64
  %lshr = vloop.lshr %bitcast, %c32 : i64
  %trunc = vloop.trunc %lshr : i32
  func.return %trunc : i32
}

// CHECK-LABEL: {{^}}low_half_of_double:
// CHECK: vmov r0, r1, d0
func.func @low_half_of_double(%x: f64) -> i32 {
  %bitcast = vloop.bitcast %x : i64
  %trunc = vloop.trunc %bitcast : i32
  func.return %trunc : i32
}
