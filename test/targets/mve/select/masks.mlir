// RUN: xdsl-opt %s -p 'vd-compile{target=mve flush_denormals=true}' -t vd-asm | filecheck %s

// There is one predicate register. A predicated comparison does the work of an `and`, and other
// logic is done in general registers.

// CHECK-LABEL: {{^}}integer_comparisons:
// CHECK: vcmp.i32 eq, q1, q0
// CHECK: vcmp.i32 ne, q2, q1
// CHECK: vcmp.s32 gt, q3, q2
// CHECK: vcmp.s32 ge, q0, q3
// CHECK: vcmp.u32 hi, q2, q0
// CHECK: vcmp.u32 cs, q3, q1
func.func @integer_comparisons(
    %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>, %w: vector<4xi32>
) -> vector<4xi32> {
  %eq = svec.eq %x, %y : vector<4xi1>
  %ne = svec.ne %y, %z : vector<4xi1>
  %xor = svec.xor %eq, %ne : vector<4xi1>
  %slt = svec.slt %z, %w : vector<4xi1>
  %xor2 = svec.xor %xor, %slt : vector<4xi1>
  %sle = svec.sle %w, %x : vector<4xi1>
  %xor3 = svec.xor %xor2, %sle : vector<4xi1>
  %ult = svec.ult %x, %z : vector<4xi1>
  %xor4 = svec.xor %xor3, %ult : vector<4xi1>
  %ule = svec.ule %y, %w : vector<4xi1>
  %xor5 = svec.xor %xor4, %ule : vector<4xi1>
  %select = svec.select %xor5, %x, %y : vector<4xi32>
  func.return %select : vector<4xi32>
}

// On floats, "lt" and "le" hold for a NaN, so the operands change places.
// CHECK-LABEL: {{^}}float_comparisons:
// CHECK: vcmp.f32 eq, q1, q0
// CHECK: vcmp.f32 gt, q2, q1
// CHECK: vcmp.f32 ge, q3, q2
func.func @float_comparisons(
    %x: vector<4xf32>, %y: vector<4xf32>, %z: vector<4xf32>, %w: vector<4xf32>
) -> vector<4xf32> {
  %feq = svec.feq %x, %y : vector<4xi1>
  %flt = svec.flt %y, %z : vector<4xi1>
  %xor = svec.xor %feq, %flt : vector<4xi1>
  %fle = svec.fle %z, %w : vector<4xi1>
  %xor2 = svec.xor %xor, %fle : vector<4xi1>
  %select = svec.select %xor2, %x, %y : vector<4xf32>
  func.return %select : vector<4xf32>
}

// CHECK-LABEL: {{^}}integer_comparisons_under_a_mask:
// CHECK: vcmpt.s32 gt, q1, q0
// CHECK-NEXT: vcmpt.s32 ge, q2, q1
// CHECK-NEXT: vcmpt.u32 hi, q3, q2
// CHECK-NEXT: vcmpt.u32 cs, q0, q3
// CHECK: vcmpt.i32 eq, q2, q0
// CHECK-NEXT: vcmpt.i32 ne, q3, q1
func.func @integer_comparisons_under_a_mask(
    %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>, %w: vector<4xi32>
) -> vector<4xi32> {
  %slt = svec.slt %w, %z : vector<4xi1>
  %slt2 = svec.slt %x, %y : vector<4xi1>
  %and = svec.and %slt, %slt2 : vector<4xi1>
  %sle = svec.sle %y, %z : vector<4xi1>
  %and2 = svec.and %and, %sle : vector<4xi1>
  %ult = svec.ult %z, %w : vector<4xi1>
  %and3 = svec.and %and2, %ult : vector<4xi1>
  %ule = svec.ule %w, %x : vector<4xi1>
  %and4 = svec.and %and3, %ule : vector<4xi1>
  %eq = svec.eq %x, %z : vector<4xi1>
  %and5 = svec.and %and4, %eq : vector<4xi1>
  %ne = svec.ne %y, %w : vector<4xi1>
  %and6 = svec.and %and5, %ne : vector<4xi1>
  %select = svec.select %and6, %x, %y : vector<4xi32>
  func.return %select : vector<4xi32>
}

// CHECK-LABEL: {{^}}float_comparisons_under_a_mask:
// CHECK: vcmpt.f32 gt, q1, q0
// CHECK-NEXT: vcmpt.f32 ge, q2, q1
// CHECK-NEXT: vcmpt.f32 eq, q3, q2
func.func @float_comparisons_under_a_mask(
    %x: vector<4xf32>, %y: vector<4xf32>, %z: vector<4xf32>, %w: vector<4xf32>
) -> vector<4xf32> {
  %flt = svec.flt %w, %x : vector<4xi1>
  %flt2 = svec.flt %x, %y : vector<4xi1>
  %and = svec.and %flt, %flt2 : vector<4xi1>
  %fle = svec.fle %y, %z : vector<4xi1>
  %and2 = svec.and %and, %fle : vector<4xi1>
  %feq = svec.feq %z, %w : vector<4xi1>
  %and3 = svec.and %and2, %feq : vector<4xi1>
  %select = svec.select %and3, %x, %y : vector<4xf32>
  func.return %select : vector<4xf32>
}

// CHECK-LABEL: {{^}}against_scalar:
// CHECK: vcmp.s32 lt, q0, r0
// CHECK-NEXT: vpsel q0, q0, q1
func.func @against_scalar(%x: vector<4xi32>, %y: vector<4xi32>, %s: i32) -> vector<4xi32> {
  %splat = svec.splat %s : vector<4xi32>
  %slt = svec.slt %x, %splat : vector<4xi1>
  %select = svec.select %slt, %x, %y : vector<4xi32>
  func.return %select : vector<4xi32>
}

// CHECK-LABEL: {{^}}unequal_floats:
// CHECK: vpt.f32 ne, q0, q1
// CHECK-NEXT: vstrwt.32 q0, [r0]
func.func @unequal_floats(%p: !vloop.ptr, %x: vector<4xf32>, %y: vector<4xf32>) {
  %feq = svec.feq %x, %y : vector<4xi1>
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<4xi1>
  %xor = svec.xor %feq, %all : vector<4xi1>
  svec.store %x, %p mask %xor
  func.return
}

// CHECK-LABEL: {{^}}opposite:
// CHECK: vcmp.f32 gt, q1, q0
// CHECK-NEXT: vpnot
func.func @opposite(%p: !vloop.ptr, %x: vector<4xf32>, %y: vector<4xf32>) {
  %flt = svec.flt %x, %y : vector<4xi1>
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<4xi1>
  %xor = svec.xor %flt, %all : vector<4xi1>
  svec.store %x, %p mask %xor
  func.return
}

// CHECK-LABEL: {{^}}both:
// CHECK: ands r0, r0, r1
// CHECK-NEXT: vmsr p0, r0
func.func @both(
    %p: !vloop.ptr, %q: !vloop.ptr, %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>
) -> vector<4xi32> {
  %slt = svec.slt %x, %y : vector<4xi1>
  %eq = svec.eq %y, %z : vector<4xi1>
  svec.store %x, %p mask %slt
  svec.store %y, %q mask %eq
  %and = svec.and %slt, %eq : vector<4xi1>
  %select = svec.select %and, %x, %z : vector<4xi32>
  func.return %select : vector<4xi32>
}

// CHECK-LABEL: {{^}}either:
// CHECK: vmrs r0, p0
// CHECK: vmrs r1, p0
// CHECK-NEXT: orrs r0, r0, r1
// CHECK-NEXT: vmsr p0, r0
func.func @either(%x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>) -> vector<4xi32> {
  %slt = svec.slt %x, %y : vector<4xi1>
  %eq = svec.eq %y, %z : vector<4xi1>
  %or = svec.or %slt, %eq : vector<4xi1>
  %select = svec.select %or, %x, %z : vector<4xi32>
  func.return %select : vector<4xi32>
}

// CHECK-LABEL: {{^}}first_lanes:
// CHECK: vctp.32 r0
func.func @first_lanes(%x: vector<4xi32>, %y: vector<4xi32>, %i: index) -> i1 {
  %c0 = vloop.const 0 : index
  %lane_mask = svec.lane_mask %c0, %i : vector<4xi1>
  %slt = svec.slt %x, %y : vector<4xi1>
  %xor = svec.xor %lane_mask, %slt : vector<4xi1>
  %any = svec.any %xor : i1
  func.return %any : i1
}

// CHECK-LABEL: {{^}}first_lanes_of_a_mask:
// CHECK: vctpt.32 r1
func.func @first_lanes_of_a_mask(
    %p: !vloop.ptr, %x: vector<4xi32>, %y: vector<4xi32>, %i: index
) -> i1 {
  %slt = svec.slt %x, %y : vector<4xi1>
  svec.store %x, %p mask %slt
  %c0 = vloop.const 0 : index
  %lane_mask = svec.lane_mask %c0, %i : vector<4xi1>
  %and = svec.and %slt, %lane_mask : vector<4xi1>
  %any = svec.any %and : i1
  func.return %any : i1
}

// CHECK-LABEL: {{^}}all_true:
// CHECK: movw r1, #65535
// CHECK: vmsr p0, r1
func.func @all_true(%p: !vloop.ptr, %x: vector<4xi32>, %y: vector<4xi32>, %c: i1) {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<4xi1>
  %mask = vloop.if %c : vector<4xi1> {
    svec.store %y, %p
    vloop.yield %all
  } else {
    %less = svec.slt %x, %y : vector<4xi1>
    vloop.yield %less
  }
  svec.store %x, %p mask %mask
  func.return
}

// CHECK-LABEL: {{^}}all_the_same:
// CHECK: rsb r1, r1, #0
// CHECK-NEXT: vmsr p0, r1
func.func @all_the_same(%p: !vloop.ptr, %x: vector<4xi32>, %c: i1) {
  %splat = svec.splat %c : vector<4xi1>
  svec.store %x, %p mask %splat
  func.return
}

// CHECK-LABEL: {{^}}first_of_each_pair:
// CHECK: movw r1, #3855
// CHECK-NEXT: vmsr p0, r1
func.func @first_of_each_pair(%p: !vloop.ptr, %x: vector<4xi32>) {
  %field_mask = svec.field_mask fields(2) picks(10) : vector<4xi1>
  svec.store %x, %p mask %field_mask
  func.return
}

// CHECK-LABEL: {{^}}any_lane:
// CHECK: vmrs r0, p0
// CHECK-NEXT: cmp r0, #0
// CHECK-NEXT: cset r0, ne
func.func @any_lane(%x: vector<4xi32>, %y: vector<4xi32>) -> i1 {
  %slt = svec.slt %x, %y : vector<4xi1>
  %any = svec.any %slt : i1
  func.return %any : i1
}

// A mask has a bit for each byte.
// CHECK-LABEL: {{^}}first_true:
// CHECK: vmrs r0, p0
// CHECK-NEXT: rbit r0, r0
// CHECK-NEXT: clz r0, r0
// CHECK-NEXT: lsrs r0, r0, #2
func.func @first_true(%x: vector<4xi32>, %y: vector<4xi32>) -> index {
  %slt = svec.slt %x, %y : vector<4xi1>
  %first_lane = svec.first_lane %slt : index
  %c4 = vloop.const 4 : index
  %umin = vloop.umin %first_lane, %c4 : index
  func.return %umin : index
}
