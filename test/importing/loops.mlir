// RUN: xdsl-opt %s -p 'vd-import{target=sve}' | filecheck %s

// A loop counts from 0 by 1, and the source's induction variable is computed from that count.
// CHECK-LABEL: @offset
// CHECK:      %[[END:.*]] = vloop.smax %upper, %lower : i64
// CHECK-NEXT: %[[COUNT:.*]] = vloop.sub %[[END]], %lower : i64
// CHECK-NEXT: %[[ZERO:.*]] = vloop.const 0 : i64
// CHECK-NEXT: %[[ONE:.*]] = vloop.const 1 : i64
// CHECK-NEXT: vloop.for %[[AT:.*]] = %[[ZERO]] until %[[COUNT]] step %[[ONE]] {
// CHECK-NEXT:   %i = vloop.add %[[AT]], %lower : i64
func.func @offset(%lower: index, %upper: index) {
  %one = arith.constant 1 : index
  scf.for %i = %lower to %upper step %one {
  }
  return
}

// A narrow induction variable is a truncation that is known not to wrap.
// CHECK-LABEL: @narrow
// CHECK:      vloop.sext %n : i64
// CHECK:      vloop.for %[[AT:.*]] = {{.*}} until
// CHECK-NEXT:   %i = vloop.trunc %[[AT]] [nsw] : i16
func.func @narrow(%n: i16) {
  %zero = arith.constant 0 : i16
  %one = arith.constant 1 : i16
  scf.for %i = %zero to %n step %one : i16 {
  }
  return
}

// The two regions of scf.while become one body, with the exit between them.
// CHECK-LABEL: @while
// CHECK:      %r = vloop.loop carry(%a = %x) : i32 attributes {vd.may_not_end} {
// CHECK:        %[[STOP:.*]] = vloop.xor %more
// CHECK-NEXT:   vloop.exit if %[[STOP]] with %a
// CHECK-NEXT:   %twice = vloop.add %a, %a : i32
// CHECK-NEXT:   vloop.yield %twice
func.func @while(%x: i32, %limit: i32) -> i32 {
  %r = scf.while (%a = %x) : (i32) -> i32 {
    %more = arith.cmpi slt, %a, %limit : i32
    scf.condition(%more) %a : i32
  } do {
  ^body(%b: i32):
    %twice = arith.addi %b, %b : i32
    scf.yield %twice : i32
  }
  return %r : i32
}
