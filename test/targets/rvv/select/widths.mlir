// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// An op on extended operands is one widening instruction, and a shift before a truncation one
// narrowing instruction.

// CHECK-LABEL: {{^}}signed:
// CHECK: vwadd.vv v10, v8, v9
// CHECK-NEXT: vwsub.vv v12, v8, v9
// CHECK-NEXT: vwmul.vv v14, v8, v9
func.func @signed(%a: vector<[4]xi16>, %b: vector<[4]xi16>) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %sext2 = svec.sext %b : vector<[4]xi32>
  %add = svec.add %sext, %sext2 : vector<[4]xi32>
  %sub = svec.sub %sext, %sext2 : vector<[4]xi32>
  %xor = svec.xor %add, %sub : vector<[4]xi32>
  %mul = svec.mul %sext, %sext2 : vector<[4]xi32>
  %xor2 = svec.xor %xor, %mul : vector<[4]xi32>
  func.return %xor2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}unsigned:
// CHECK: vwaddu.vv v10, v8, v9
// CHECK-NEXT: vwsubu.vv v12, v8, v9
// CHECK-NEXT: vwmulu.vv v14, v8, v9
func.func @unsigned(%a: vector<[4]xi16>, %b: vector<[4]xi16>) -> vector<[4]xi32> {
  %zext = svec.zext %a : vector<[4]xi32>
  %zext2 = svec.zext %b : vector<[4]xi32>
  %add = svec.add %zext, %zext2 : vector<[4]xi32>
  %sub = svec.sub %zext, %zext2 : vector<[4]xi32>
  %xor = svec.xor %add, %sub : vector<[4]xi32>
  %mul = svec.mul %zext, %zext2 : vector<[4]xi32>
  %xor2 = svec.xor %xor, %mul : vector<[4]xi32>
  func.return %xor2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}signed_with_scalar:
// CHECK: vwadd.vx v10, v8, a0
// CHECK-NEXT: vwsub.vx v12, v8, a0
// CHECK-NEXT: vwmul.vx v14, v8, a0
func.func @signed_with_scalar(%a: vector<[4]xi16>, %h: i16) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %sext2 = vloop.sext %h : i32
  %splat = svec.splat %sext2 : vector<[4]xi32>
  %add = svec.add %sext, %splat : vector<[4]xi32>
  %sub = svec.sub %sext, %splat : vector<[4]xi32>
  %xor = svec.xor %add, %sub : vector<[4]xi32>
  %mul = svec.mul %sext, %splat : vector<[4]xi32>
  %xor2 = svec.xor %xor, %mul : vector<[4]xi32>
  func.return %xor2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}unsigned_with_scalar:
// CHECK: vwaddu.vx v10, v8, a0
// CHECK-NEXT: vwsubu.vx v12, v8, a0
// CHECK-NEXT: vwmulu.vx v14, v8, a0
func.func @unsigned_with_scalar(%a: vector<[4]xi16>, %h: i16) -> vector<[4]xi32> {
  %zext = svec.zext %a : vector<[4]xi32>
  %zext2 = vloop.zext %h : i32
  %splat = svec.splat %zext2 : vector<[4]xi32>
  %add = svec.add %zext, %splat : vector<[4]xi32>
  %sub = svec.sub %zext, %splat : vector<[4]xi32>
  %xor = svec.xor %add, %sub : vector<[4]xi32>
  %mul = svec.mul %zext, %splat : vector<[4]xi32>
  %xor2 = svec.xor %xor, %mul : vector<[4]xi32>
  func.return %xor2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}add_narrow:
// CHECK: vwadd.wv v8, v8, v10
// CHECK-NEXT: vwaddu.wv v8, v8, v11
func.func @add_narrow(
    %x: vector<[4]xi32>, %a: vector<[4]xi16>, %b: vector<[4]xi16>
) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %add = svec.add %x, %sext : vector<[4]xi32>
  %zext = svec.zext %b : vector<[4]xi32>
  %add2 = svec.add %add, %zext : vector<[4]xi32>
  func.return %add2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}products_added:
// CHECK: vwmacc.vv v8, v13, v12
// CHECK-NEXT: vwmaccu.vv v8, v11, v10
func.func @products_added(
    %x: vector<[4]xi32>, %u: vector<[4]xi16>, %v: vector<[4]xi16>, %a: vector<[4]xi16>,
    %b: vector<[4]xi16>
) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %sext2 = svec.sext %b : vector<[4]xi32>
  %mul = svec.mul %sext, %sext2 : vector<[4]xi32>
  %add = svec.add %x, %mul : vector<[4]xi32>
  %zext = svec.zext %u : vector<[4]xi32>
  %zext2 = svec.zext %v : vector<[4]xi32>
  %mul2 = svec.mul %zext, %zext2 : vector<[4]xi32>
  %add2 = svec.add %add, %mul2 : vector<[4]xi32>
  func.return %add2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}products_with_scalar_added:
// CHECK: vwmacc.vx v8, a0, v10
// CHECK-NEXT: vwmaccu.vx v8, a0, v11
func.func @products_with_scalar_added(
    %x: vector<[4]xi32>, %a: vector<[4]xi16>, %b: vector<[4]xi16>, %h: i16
) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %sext2 = vloop.sext %h : i32
  %splat = svec.splat %sext2 : vector<[4]xi32>
  %mul = svec.mul %sext, %splat : vector<[4]xi32>
  %add = svec.add %x, %mul : vector<[4]xi32>
  %zext = svec.zext %b : vector<[4]xi32>
  %zext2 = vloop.zext %h : i32
  %splat2 = svec.splat %zext2 : vector<[4]xi32>
  %mul2 = svec.mul %zext, %splat2 : vector<[4]xi32>
  %add2 = svec.add %add, %mul2 : vector<[4]xi32>
  func.return %add2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}multiples:
// CHECK: vwmul.vx v10, v8, a5
// CHECK-NEXT: vwmulu.vx v12, v9, a4
func.func @multiples(%a: vector<[4]xi16>, %b: vector<[4]xi16>) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %cm100 = vloop.const -100 : i32
  %all_m100 = svec.splat %cm100 : vector<[4]xi32>
  %mul = svec.mul %sext, %all_m100 : vector<[4]xi32>
  %zext = svec.zext %b : vector<[4]xi32>
  %c100 = vloop.const 100 : i32
  %all_100 = svec.splat %c100 : vector<[4]xi32>
  %mul2 = svec.mul %zext, %all_100 : vector<[4]xi32>
  %xor = svec.xor %mul, %mul2 : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// A product that fits half the width is made and added at once.
// CHECK-LABEL: {{^}}short_products_added:
// CHECK: vwmacc.vx
// CHECK: vwmaccu.vx
func.func @short_products_added(%x: vector<[4]xi32>, %a: vector<[4]xi8>, %h: i8) -> vector<[4]xi32> {
  %tap = vloop.sext %h : i16
  %taps = svec.splat %tap : vector<[4]xi16>
  %unsigned = svec.zext %a : vector<[4]xi16>
  %mul = svec.mul %unsigned, %taps : vector<[4]xi16>
  %sext = svec.sext %mul : vector<[4]xi32>
  %add = svec.add %x, %sext : vector<[4]xi32>
  %weight = vloop.zext %h : i16
  %weights = svec.splat %weight : vector<[4]xi16>
  %mul2 = svec.mul %unsigned, %weights : vector<[4]xi16>
  %zext = svec.zext %mul2 : vector<[4]xi32>
  %add2 = svec.add %add, %zext : vector<[4]xi32>
  func.return %add2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}multiples_added:
// CHECK: vwmacc.vx v8, a5, v10
// CHECK: vwmaccu.vx v8, a5, v11
func.func @multiples_added(
    %x: vector<[4]xi32>, %a: vector<[4]xi16>, %b: vector<[4]xi16>
) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %cm100 = vloop.const -100 : i32
  %all_m100 = svec.splat %cm100 : vector<[4]xi32>
  %mul = svec.mul %sext, %all_m100 : vector<[4]xi32>
  %add = svec.add %x, %mul : vector<[4]xi32>
  %zext = svec.zext %b : vector<[4]xi32>
  %c100 = vloop.const 100 : i32
  %all_100 = svec.splat %c100 : vector<[4]xi32>
  %mul2 = svec.mul %zext, %all_100 : vector<[4]xi32>
  %add2 = svec.add %add, %mul2 : vector<[4]xi32>
  func.return %add2 : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}shifts_as_multiples:
// CHECK: vwmul.vx v10, v8, a5
// CHECK-NEXT: vwmulu.vx v12, v9, a4
func.func @shifts_as_multiples(%a: vector<[4]xi16>, %b: vector<[4]xi16>) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %c3 = vloop.const 3 : i32
  %all_3 = svec.splat %c3 : vector<[4]xi32>
  %shl = svec.shl %sext, %all_3 : vector<[4]xi32>
  %zext = svec.zext %b : vector<[4]xi32>
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<[4]xi32>
  %shl2 = svec.shl %zext, %all_5 : vector<[4]xi32>
  %xor = svec.xor %shl, %shl2 : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}extend:
// CHECK: vsext.vf2 v10, v8
// CHECK-NEXT: vzext.vf4 v12, v9
func.func @extend(%a: vector<[4]xi16>, %b: vector<[4]xi8>) -> vector<[4]xi32> {
  %sext = svec.sext %a : vector<[4]xi32>
  %zext = svec.zext %b : vector<[4]xi32>
  %xor = svec.xor %sext, %zext : vector<[4]xi32>
  func.return %xor : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}truncate:
// CHECK: vnsrl.wi v10, v8, 0
func.func @truncate(%x: vector<[4]xi32>) -> vector<[4]xi16> {
  %trunc = svec.trunc %x : vector<[4]xi16>
  func.return %trunc : vector<[4]xi16>
}

// CHECK-LABEL: {{^}}shift_and_truncate:
// CHECK: vnsrl.wi v12, v8, 20
// CHECK-NEXT: vnsra.wi v8, v10, 20
func.func @shift_and_truncate(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi16> {
  %c20 = vloop.const 20 : i32
  %all_20 = svec.splat %c20 : vector<[4]xi32>
  %lshr = svec.lshr %x, %all_20 : vector<[4]xi32>
  %trunc = svec.trunc %lshr : vector<[4]xi16>
  %ashr = svec.ashr %y, %all_20 : vector<[4]xi32>
  %trunc2 = svec.trunc %ashr : vector<[4]xi16>
  %xor = svec.xor %trunc, %trunc2 : vector<[4]xi16>
  func.return %xor : vector<[4]xi16>
}
