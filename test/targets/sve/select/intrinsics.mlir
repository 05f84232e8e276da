// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// What the intrinsics of <arm_sve.h> come to, where SVE has one instruction for it.

// CHECK-LABEL: {{^}}reinterpret:
// CHECK: add z0.b, z0.b, z0.b
func.func @reinterpret(%x: vector<[4]xi32>) -> vector<[16]xi8> {
  %bytes = svec.reinterpret %x : vector<[16]xi8>
  %r = svec.add %bytes, %bytes : vector<[16]xi8>
  func.return %r : vector<[16]xi8>
}

// CHECK-LABEL: {{^}}spread_mask:
// CHECK: cmpeq p0.s
// CHECK-NEXT: ret
func.func @spread_mask(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[16]xi1> {
  %m = svec.eq %x, %y : vector<[4]xi1>
  %r = svec.rescale_mask %m : vector<[16]xi1>
  func.return %r : vector<[16]xi1>
}

// CHECK-LABEL: {{^}}pick_mask:
// CHECK: ptrue [[ALL:p[0-9]+]].s
// CHECK-NEXT: and p0.b, [[ALL]]/z, p0.b, p0.b
func.func @pick_mask(%m: vector<[16]xi1>) -> vector<[4]xi1> {
  %r = svec.rescale_mask %m : vector<[4]xi1>
  func.return %r : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}signed_bounds:
// CHECK: whilelt p0.s, w0, w1
func.func @signed_bounds(%i: i32, %n: i32) -> vector<[4]xi1> {
  %top = vloop.const -2147483648 : i32
  %first = vloop.xor %i, %top : i32
  %end = vloop.xor %n, %top : i32
  %r = svec.lane_mask %first, %end : vector<[4]xi1>
  func.return %r : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}fptosi_sat:
// CHECK: fcvtzs z0.s
// CHECK-NEXT: ret
func.func @fptosi_sat(%x: vector<[4]xf32>) -> vector<[4]xi32> {
  %r = svec.fptosi_sat %x : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}fptoui_sat:
// CHECK: fcvtzu z0.s
// CHECK-NEXT: ret
func.func @fptoui_sat(%x: vector<[4]xf32>) -> vector<[4]xi32> {
  %r = svec.fptoui_sat %x : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}pairwise_sum:
// CHECK: faddv s0
func.func @pairwise_sum(%x: vector<[4]xf32>) -> f32 {
  %r = svec.pairwise_sum %x : f32
  func.return %r : f32
}

// CHECK-LABEL: {{^}}shl_by_any_count:
// CHECK-NOT: cmp
// CHECK: lsl z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: ret
func.func @shl_by_any_count(%x: vector<[4]xi32>, %n: vector<[4]xi32>) -> vector<[4]xi32> {
  %width1 = vloop.const 32 : i32
  %width = svec.splat %width1 : vector<[4]xi32>
  %zero1 = vloop.const 0 : i32
  %zero = svec.splat %zero1 : vector<[4]xi32>
  %fits = svec.ult %n, %width : vector<[4]xi1>
  %moved = svec.shl %x, %n : vector<[4]xi32>
  %r = svec.select %fits, %moved, %zero : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}lshr_by_any_count:
// CHECK-NOT: cmp
// CHECK: lsr z0.s, p0/m, z0.s, z1.s
// CHECK-NEXT: ret
func.func @lshr_by_any_count(%x: vector<[4]xi32>, %n: vector<[4]xi32>) -> vector<[4]xi32> {
  %width1 = vloop.const 32 : i32
  %width = svec.splat %width1 : vector<[4]xi32>
  %zero1 = vloop.const 0 : i32
  %zero = svec.splat %zero1 : vector<[4]xi32>
  %fits = svec.ult %n, %width : vector<[4]xi1>
  %moved = svec.lshr %x, %n : vector<[4]xi32>
  %r = svec.select %fits, %moved, %zero : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}ashr_by_any_count:
// CHECK-NOT: umin
// CHECK: asr z0.s, p0/m, z0.s, z1.s
func.func @ashr_by_any_count(%x: vector<[4]xi32>, %n: vector<[4]xi32>) -> vector<[4]xi32> {
  %most1 = vloop.const 31 : i32
  %most = svec.splat %most1 : vector<[4]xi32>
  %count = svec.umin %n, %most : vector<[4]xi32>
  %r = svec.ashr %x, %count : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}transpose_even:
// CHECK: trn1 z0.s, z0.s, z1.s
func.func @transpose_even(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %one1 = vloop.const 1 : i32
  %one = svec.splat %one1 : vector<[4]xi32>
  %zero1 = vloop.const 0 : i32
  %zero = svec.splat %zero1 : vector<[4]xi32>
  %lanes = svec.step : vector<[4]xi32>
  %low = svec.and %lanes, %one : vector<[4]xi32>
  %even = svec.eq %low, %zero : vector<[4]xi1>
  %up = svec.slide_in %y, %zero1 : vector<[4]xi32>
  %r = svec.select %even, %x, %up : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}transpose_odd:
// CHECK: trn2 z0.s, z0.s, z1.s
func.func @transpose_odd(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %one1 = vloop.const 1 : i32
  %one = svec.splat %one1 : vector<[4]xi32>
  %zero1 = vloop.const 0 : i32
  %zero = svec.splat %zero1 : vector<[4]xi32>
  %lanes = svec.step : vector<[4]xi32>
  %low = svec.and %lanes, %one : vector<[4]xi32>
  %even = svec.eq %low, %zero : vector<[4]xi1>
  %down = svec.splice %x, %zero, %one1 : vector<[4]xi32>
  %r = svec.select %even, %down, %y : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}splice_near_the_front:
// CHECK: ext z0.b, z0.b, z1.b, #12
func.func @splice_near_the_front(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %three = vloop.const 3 : i32
  %r = svec.splice %x, %y, %three : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}eq_with_a_count:
// CHECK: cmp x0, x{{[0-9]+}}, lsl #1
func.func @eq_with_a_count(%n: i64) -> i1 {
  %four = vloop.const 4 : i64
  %vscale = svec.vscale : i64
  %count = vloop.mul %vscale, %four : i64
  %r = vloop.eq %n, %count : i1
  func.return %r : i1
}

// CHECK-LABEL: {{^}}ne_with_a_count:
// CHECK: cmp x0, x{{[0-9]+}}, lsl #1
func.func @ne_with_a_count(%n: i64) -> i1 {
  %four = vloop.const 4 : i64
  %vscale = svec.vscale : i64
  %count = vloop.mul %vscale, %four : i64
  %r = vloop.ne %n, %count : i1
  func.return %r : i1
}

// CHECK-LABEL: {{^}}slt_with_a_count:
// CHECK: cmp x0, x{{[0-9]+}}, lsl #1
func.func @slt_with_a_count(%n: i64) -> i1 {
  %four = vloop.const 4 : i64
  %vscale = svec.vscale : i64
  %count = vloop.mul %vscale, %four : i64
  %r = vloop.slt %n, %count : i1
  func.return %r : i1
}

// CHECK-LABEL: {{^}}sle_with_a_count:
// CHECK: cmp x0, x{{[0-9]+}}, lsl #1
func.func @sle_with_a_count(%n: i64) -> i1 {
  %four = vloop.const 4 : i64
  %vscale = svec.vscale : i64
  %count = vloop.mul %vscale, %four : i64
  %r = vloop.sle %n, %count : i1
  func.return %r : i1
}

// CHECK-LABEL: {{^}}ule_with_a_count:
// CHECK: cmp x0, x{{[0-9]+}}, lsl #1
func.func @ule_with_a_count(%n: i64) -> i1 {
  %four = vloop.const 4 : i64
  %vscale = svec.vscale : i64
  %count = vloop.mul %vscale, %four : i64
  %r = vloop.ule %n, %count : i1
  func.return %r : i1
}
