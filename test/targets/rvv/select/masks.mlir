// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// Comparisons, and the instructions on masks.

// CHECK-LABEL: {{^}}integer_comparisons:
// CHECK: vmseq.vv v20, v8, v10
// CHECK-NEXT: vmsne.vv v21, v10, v12
// CHECK-NEXT: vmslt.vv v10, v12, v14
// CHECK: vmsle.vv v11, v14, v16
// CHECK: vmsltu.vv v10, v16, v18
// CHECK: vmsleu.vv v12, v18, v8
func.func @integer_comparisons(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>,
    %u: vector<[4]xi32>, %v: vector<[4]xi32>
) -> vector<[4]xi1> {
  %eq = svec.eq %x, %y : vector<[4]xi1>
  %ne = svec.ne %y, %z : vector<[4]xi1>
  %xor = svec.xor %eq, %ne : vector<[4]xi1>
  %slt = svec.slt %z, %w : vector<[4]xi1>
  %xor2 = svec.xor %xor, %slt : vector<[4]xi1>
  %sle = svec.sle %w, %u : vector<[4]xi1>
  %xor3 = svec.xor %xor2, %sle : vector<[4]xi1>
  %ult = svec.ult %u, %v : vector<[4]xi1>
  %xor4 = svec.xor %xor3, %ult : vector<[4]xi1>
  %ule = svec.ule %v, %x : vector<[4]xi1>
  %xor5 = svec.xor %xor4, %ule : vector<[4]xi1>
  func.return %xor5 : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}against_scalar:
// CHECK: vmseq.vx v20, v8, a5
// CHECK-NEXT: vmsne.vx v9, v10, a5
// CHECK-NEXT: vmslt.vx v8, v12, a5
// CHECK: vmsle.vx v9, v14, a5
// CHECK: vmsltu.vx v8, v16, a5
// CHECK: vmsleu.vx v10, v18, a5
func.func @against_scalar(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>,
    %u: vector<[4]xi32>, %v: vector<[4]xi32>, %s: i32
) -> vector<[4]xi1> {
  %splat = svec.splat %s : vector<[4]xi32>
  %eq = svec.eq %x, %splat : vector<[4]xi1>
  %ne = svec.ne %y, %splat : vector<[4]xi1>
  %xor = svec.xor %eq, %ne : vector<[4]xi1>
  %slt = svec.slt %z, %splat : vector<[4]xi1>
  %xor2 = svec.xor %xor, %slt : vector<[4]xi1>
  %sle = svec.sle %w, %splat : vector<[4]xi1>
  %xor3 = svec.xor %xor2, %sle : vector<[4]xi1>
  %ult = svec.ult %u, %splat : vector<[4]xi1>
  %xor4 = svec.xor %xor3, %ult : vector<[4]xi1>
  %ule = svec.ule %v, %splat : vector<[4]xi1>
  %xor5 = svec.xor %xor4, %ule : vector<[4]xi1>
  func.return %xor5 : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}scalar_against:
// CHECK: vmsgt.vx v12, v8, a5
// CHECK-NEXT: vmsgtu.vx v8, v10, a5
func.func @scalar_against(%x: vector<[4]xi32>, %y: vector<[4]xi32>, %s: i32) -> vector<[4]xi1> {
  %splat = svec.splat %s : vector<[4]xi32>
  %slt = svec.slt %splat, %x : vector<[4]xi1>
  %ult = svec.ult %splat, %y : vector<[4]xi1>
  %xor = svec.xor %slt, %ult : vector<[4]xi1>
  func.return %xor : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}against_immediate:
// CHECK: vmseq.vi v16, v8, 5
// CHECK-NEXT: vmsne.vi v9, v10, 5
// CHECK-NEXT: vmsle.vi v8, v12, 5
// CHECK: vmsleu.vi v10, v14, 5
func.func @against_immediate(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>
) -> vector<[4]xi1> {
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<[4]xi32>
  %eq = svec.eq %x, %all_5 : vector<[4]xi1>
  %ne = svec.ne %y, %all_5 : vector<[4]xi1>
  %xor = svec.xor %eq, %ne : vector<[4]xi1>
  %sle = svec.sle %z, %all_5 : vector<[4]xi1>
  %xor2 = svec.xor %xor, %sle : vector<[4]xi1>
  %ule = svec.ule %w, %all_5 : vector<[4]xi1>
  %xor3 = svec.xor %xor2, %ule : vector<[4]xi1>
  func.return %xor3 : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}immediate_against:
// CHECK: vmsgt.vi v12, v8, 5
// CHECK-NEXT: vmsgtu.vi v8, v10, 5
func.func @immediate_against(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi1> {
  %c5 = vloop.const 5 : i32
  %all_5 = svec.splat %c5 : vector<[4]xi32>
  %slt = svec.slt %all_5, %x : vector<[4]xi1>
  %ult = svec.ult %all_5, %y : vector<[4]xi1>
  %xor = svec.xor %slt, %ult : vector<[4]xi1>
  func.return %xor : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}float_comparisons:
// CHECK: vmfeq.vv v16, v8, v10
// CHECK-NEXT: vmflt.vv v8, v10, v12
// CHECK-NEXT: vmfle.vv v9, v12, v14
func.func @float_comparisons(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>, %w: vector<[4]xf32>
) -> vector<[4]xi1> {
  %feq = svec.feq %x, %y : vector<[4]xi1>
  %flt = svec.flt %y, %z : vector<[4]xi1>
  %xor = svec.xor %feq, %flt : vector<[4]xi1>
  %fle = svec.fle %z, %w : vector<[4]xi1>
  %xor2 = svec.xor %xor, %fle : vector<[4]xi1>
  func.return %xor2 : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}floats_against_scalar:
// CHECK: vmfeq.vf v14, v8, fa0
// CHECK-NEXT: vmflt.vf v8, v10, fa0
// CHECK-NEXT: vmfle.vf v9, v12, fa0
func.func @floats_against_scalar(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>, %s: f32
) -> vector<[4]xi1> {
  %splat = svec.splat %s : vector<[4]xf32>
  %feq = svec.feq %x, %splat : vector<[4]xi1>
  %flt = svec.flt %y, %splat : vector<[4]xi1>
  %xor = svec.xor %feq, %flt : vector<[4]xi1>
  %fle = svec.fle %z, %splat : vector<[4]xi1>
  %xor2 = svec.xor %xor, %fle : vector<[4]xi1>
  func.return %xor2 : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}scalar_against_floats:
// CHECK: vmfgt.vf v12, v8, fa0
// CHECK-NEXT: vmfge.vf v8, v10, fa0
func.func @scalar_against_floats(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %s: f32
) -> vector<[4]xi1> {
  %splat = svec.splat %s : vector<[4]xf32>
  %flt = svec.flt %splat, %x : vector<[4]xi1>
  %fle = svec.fle %splat, %y : vector<[4]xi1>
  %xor = svec.xor %flt, %fle : vector<[4]xi1>
  func.return %xor : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}unequal_floats:
// CHECK: vmfne.vv v0, v8, v10
func.func @unequal_floats(%x: vector<[4]xf32>, %y: vector<[4]xf32>) -> vector<[4]xi1> {
  %feq = svec.feq %x, %y : vector<[4]xi1>
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<[4]xi1>
  %xor = svec.xor %feq, %all : vector<[4]xi1>
  func.return %xor : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}logic:
// CHECK: vmand.mm v8, v0, v8
// CHECK-NEXT: vmor.mm v8, v8, v9
// CHECK-NEXT: vmxor.mm v0, v8, v0
func.func @logic(%m: vector<[4]xi1>, %n: vector<[4]xi1>, %k: vector<[4]xi1>) -> vector<[4]xi1> {
  %and = svec.and %m, %n : vector<[4]xi1>
  %or = svec.or %and, %k : vector<[4]xi1>
  %xor = svec.xor %or, %m : vector<[4]xi1>
  func.return %xor : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}logic_with_opposite:
// CHECK: vmandn.mm v8, v0, v8
// CHECK-NEXT: vmorn.mm v0, v8, v9
func.func @logic_with_opposite(
    %m: vector<[4]xi1>, %n: vector<[4]xi1>, %k: vector<[4]xi1>
) -> vector<[4]xi1> {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<[4]xi1>
  %xor = svec.xor %n, %all : vector<[4]xi1>
  %and = svec.and %m, %xor : vector<[4]xi1>
  %xor2 = svec.xor %k, %all : vector<[4]xi1>
  %or = svec.or %and, %xor2 : vector<[4]xi1>
  func.return %or : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}opposite:
// CHECK: vmnand.mm v0, v0, v0
func.func @opposite(%m: vector<[4]xi1>) -> vector<[4]xi1> {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<[4]xi1>
  %xor = svec.xor %m, %all : vector<[4]xi1>
  func.return %xor : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}all_true:
// CHECK: vmset.m v0
func.func @all_true() -> vector<[4]xi1> {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<[4]xi1>
  func.return %all : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}all_false:
// CHECK: vmclr.m v0
func.func @all_false() -> vector<[4]xi1> {
  %false = vloop.const false : i1
  %all = svec.splat %false : vector<[4]xi1>
  func.return %all : vector<[4]xi1>
}

// As a value, the mask of the first lanes is made from ones that are written at that length.
// CHECK-LABEL: {{^}}first_lanes:
// CHECK: vmv.v.i v8, 0
// CHECK: vmv.v.i v8, 1
// CHECK: vmsne.vi v0, v8, 0
func.func @first_lanes(%i: index) -> vector<[4]xi1> {
  %choose_count = svec.choose_count %i lanes(4) : index
  %c0 = vloop.const 0 : index
  %lane_mask = svec.lane_mask %c0, %choose_count : vector<[4]xi1>
  func.return %lane_mask : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}first_of_each_pair:
// CHECK: li a5, 85
// CHECK: vmv.v.x v0, a5
func.func @first_of_each_pair() -> vector<[4]xi1> {
  %field_mask = svec.field_mask fields(2) picks(10) : vector<[4]xi1>
  func.return %field_mask : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}choose:
// CHECK: vmerge.vvm v8, v10, v8, v0
func.func @choose(%x: vector<[4]xi32>, %y: vector<[4]xi32>, %m: vector<[4]xi1>) -> vector<[4]xi32> {
  %select = svec.select %m, %x, %y : vector<[4]xi32>
  func.return %select : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}choose_immediate:
// CHECK: vmerge.vim v8, v8, 7, v0
func.func @choose_immediate(%x: vector<[4]xi32>, %m: vector<[4]xi1>) -> vector<[4]xi32> {
  %c7 = vloop.const 7 : i32
  %all_7 = svec.splat %c7 : vector<[4]xi32>
  %select = svec.select %m, %all_7, %x : vector<[4]xi32>
  func.return %select : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}any_lane:
// CHECK: vcpop.m a5, v0
// CHECK-NEXT: snez a0, a5
func.func @any_lane(%m: vector<[4]xi1>) -> i1 {
  %any = svec.any %m : i1
  func.return %any : i1
}

// CHECK-LABEL: {{^}}count:
// CHECK: vcpop.m a0, v0
func.func @count(%m: vector<[4]xi1>) -> index {
  %count_lanes = svec.count_lanes %m : index
  func.return %count_lanes : index
}

// CHECK-LABEL: {{^}}first_true:
// CHECK: vfirst.m a5, v0
func.func @first_true(%m: vector<[4]xi1>) -> index {
  %first_lane = svec.first_lane %m : index
  %c4 = vloop.const 4 : index
  %umin = vloop.umin %first_lane, %c4 : index
  func.return %umin : index
}

// CHECK-LABEL: {{^}}before_first:
// CHECK: vmsbf.m v8, v0
func.func @before_first(%m: vector<[4]xi1>) -> vector<[4]xi1> {
  %break_before = svec.break_before %m : vector<[4]xi1>
  func.return %break_before : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}through_first:
// CHECK: vmsif.m v8, v0
func.func @through_first(%m: vector<[4]xi1>) -> vector<[4]xi1> {
  %break_after = svec.break_after %m : vector<[4]xi1>
  func.return %break_after : vector<[4]xi1>
}
