// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// An access extends an index of 32 bits.
// CHECK-LABEL: {{^}}by_words:
// CHECK: ldr w{{[0-9]+}}, [x0, w1, sxtw #2]
// CHECK: strb w{{[0-9]+}}, [x0, w2, uxtw]
func.func @by_words(%p: !vloop.ptr<64>, %i: i32, %j: i32) {
  %four = vloop.const 4 : i64
  %signed = vloop.sext %i : i64
  %bytes = vloop.mul %signed, %four : i64
  %from = vloop.ptradd %p, %bytes : !vloop.ptr<64>
  %x = vloop.load %from : i32
  %unsigned = vloop.zext %j : i64
  %to = vloop.ptradd %p, %unsigned : !vloop.ptr<64>
  %low = vloop.trunc %x : i8
  vloop.store %low, %to
  func.return
}

// CHECK-LABEL: {{^}}field:
// CHECK: ubfx w0, w0, #3, #4
func.func @field(%x: i32) -> i32 {
  %three = vloop.const 3 : i32
  %mask = vloop.const 15 : i32
  %high = vloop.lshr %x, %three : i32
  %r = vloop.and %high, %mask : i32
  func.return %r : i32
}

// The choice between a sum and a difference is one of a sign.
// CHECK-LABEL: {{^}}signs:
// CHECK: csneg {{.*}}, lt
// CHECK: csneg {{.*}}, hs
func.func @signs(%x: i32, %y: i32, %z: i32) -> i32 {
  %c = vloop.slt %x, %z : i1
  %up = vloop.add %x, %y : i32
  %down = vloop.sub %x, %y : i32
  %first = vloop.select %c, %up, %down : i32
  %d = vloop.ult %y, %z : i1
  %more = vloop.add %first, %z : i32
  %less = vloop.sub %first, %z : i32
  %r = vloop.select %d, %less, %more : i32
  func.return %r : i32
}

// Neither a value that is not negative nor a count needs its extension.
// CHECK-LABEL: {{^}}place:
// CHECK:      and w
// CHECK-NEXT: lsl x0, x{{[0-9]+}}, x1
func.func @place(%x: i32, %by: i32) -> i64 {
  %mask = vloop.const 127 : i32
  %low = vloop.and %x, %mask : i32
  %wide = vloop.sext %low : i64
  %count = vloop.zext %by : i64
  %r = vloop.shl %wide, %count : i64
  func.return %r : i64
}
