// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// Making vectors, moving their lanes, and reducing them to a scalar.

// CHECK-LABEL: {{^}}splat_register:
// CHECK: vfmv.v.f v8, fa0
func.func @splat_register(%s: f32) -> vector<[4]xf32> {
  %splat = svec.splat %s : vector<[4]xf32>
  func.return %splat : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}lane_numbers:
// CHECK: vid.v v8
func.func @lane_numbers() -> vector<[4]xi32> {
  %step = svec.step : vector<[4]xi32>
  func.return %step : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}any_lane:
// CHECK: vslidedown.vx v8, v8, a0
// CHECK-NEXT: vmv.x.s a0, v8
func.func @any_lane(%x: vector<[4]xi32>, %i: index) -> i32 {
  %extract = svec.extract %x, %i : i32
  func.return %extract : i32
}

// CHECK-LABEL: {{^}}slide_in_scalar:
// CHECK: vfslide1up.vf v10, v8, fa0
func.func @slide_in_scalar(%x: vector<[4]xf32>, %s: f32) -> vector<[4]xf32> {
  %slide_in = svec.slide_in %x, %s : vector<[4]xf32>
  func.return %slide_in : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}permute:
// CHECK: vrgather.vv v12, v8, v10
func.func @permute(%x: vector<[4]xi32>, %y: vector<[4]xi32>) -> vector<[4]xi32> {
  %permute = svec.permute %x, %y : vector<[4]xi32>
  func.return %permute : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}keep_picked:
// CHECK: vcompress.vm v10, v8, v0
func.func @keep_picked(%p: !vloop.ptr, %x: vector<[4]xi32>, %m: vector<[4]xi1>) {
  %compress = svec.compress %x, %m : vector<[4]xi32>
  %count_lanes = svec.count_lanes %m : index
  %c0 = vloop.const 0 : index
  %lane_mask = svec.lane_mask %c0, %count_lanes : vector<[4]xi1>
  svec.store %compress, %p mask %lane_mask
  func.return
}

// CHECK-LABEL: {{^}}spread:
// CHECK: viota.m v14, v0
// CHECK-NEXT: vrgather.vv v12, v8, v14
func.func @spread(%x: vector<[4]xi32>, %y: vector<[4]xi32>, %m: vector<[4]xi1>) -> vector<[4]xi32> {
  %expand = svec.expand %x, %m : vector<[4]xi32>
  %select = svec.select %m, %expand, %y : vector<[4]xi32>
  func.return %select : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}swap_pairs:
// CHECK: vslidedown.vi v10, v8, 1
// CHECK: vslideup.vi v10, v8, 1, v0.t
func.func @swap_pairs(%x: vector<[4]xf32>) -> vector<[4]xf32> {
  %swizzle = svec.swizzle %x fields(2) order(10) : vector<[4]xf32>
  func.return %swizzle : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}low_half:
// CHECK: vmv.v.v v8, v8
func.func @low_half(%x: vector<[4]xi32>) -> vector<[2]xi32> {
  %split_low = svec.split_low %x : vector<[2]xi32>
  func.return %split_low : vector<[2]xi32>
}

// CHECK-LABEL: {{^}}high_half:
// CHECK: vslidedown.vx v8, v8, a5
func.func @high_half(%x: vector<[4]xi32>) -> vector<[2]xi32> {
  %split_high = svec.split_high %x : vector<[2]xi32>
  func.return %split_high : vector<[2]xi32>
}

// CHECK-LABEL: {{^}}join:
// CHECK: vslideup.vx v8, v10, a5
func.func @join(%x: vector<[2]xi32>, %y: vector<[2]xi32>) -> vector<[4]xi32> {
  %concat = svec.concat %x, %y : vector<[4]xi32>
  func.return %concat : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}join_with_poison:
// CHECK: vmv.v.v v8, v8
// CHECK-NOT: vslideup
// CHECK: vse32.v v8, (a0)
func.func @join_with_poison(%p: !vloop.ptr, %x: vector<[2]xi32>) {
  %undef = svec.undef : vector<[2]xi32>
  %concat = svec.concat %x, %undef : vector<[4]xi32>
  %c0 = vloop.const 0 : i32
  %c3 = vloop.const 3 : i32
  %lane_mask = svec.lane_mask %c0, %c3 : vector<[4]xi1>
  svec.store %concat, %p mask %lane_mask
  func.return
}

// CHECK-LABEL: {{^}}from_lane_on:
// CHECK: vslidedown.vx v8, v8, a0
// CHECK: vslideup.vx v8, v10, a5
func.func @from_lane_on(%x: vector<[4]xi32>, %y: vector<[4]xi32>, %i: index) -> vector<[4]xi32> {
  %splice = svec.splice %x, %y, %i : vector<[4]xi32>
  func.return %splice : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}from_lane_on_into_poison:
// CHECK: vslidedown.vx v8, v8, a0
// CHECK-NOT: vslideup
// CHECK: vmv.x.s a0, v8
func.func @from_lane_on_into_poison(%x: vector<[4]xi32>, %i: index, %j: index) -> i32 {
  %undef = svec.undef : vector<[4]xi32>
  %splice = svec.splice %x, %undef, %i : vector<[4]xi32>
  %extract = svec.extract %splice, %j : i32
  func.return %extract : i32
}

// CHECK-LABEL: {{^}}from_lane_on_out_of_poison:
// CHECK-NOT: vslidedown
// CHECK: vslideup.vx v10, v8, a4
func.func @from_lane_on_out_of_poison(%x: vector<[4]xi32>, %i: index) -> i32 {
  %undef = svec.undef : vector<[4]xi32>
  %splice = svec.splice %undef, %x, %i : vector<[4]xi32>
  %vscale = svec.vscale : index
  %c4 = vloop.const 4 : index
  %mul = vloop.mul %vscale, %c4 : index
  %cm1 = vloop.const -1 : index
  %add = vloop.add %mul, %cm1 : index
  %extract = svec.extract %splice, %add : i32
  func.return %extract : i32
}

// CHECK-LABEL: {{^}}reduce_bits:
// CHECK: vmv.s.x v12, a5
// CHECK-NEXT: vredsum.vs v12, v8, v12
// CHECK-NEXT: vredand.vs v12, v8, v12
// CHECK-NEXT: vredor.vs v12, v10, v12
// CHECK-NEXT: vredxor.vs v12, v8, v12
// CHECK-NEXT: vmv.x.s a0, v12
func.func @reduce_bits(%x: vector<[4]xi32>, %y: vector<[4]xi32>, %s: i32) -> i32 {
  %reduce_add = svec.reduce_add %s, %x : i32
  %reduce_and = svec.reduce_and %reduce_add, %x : i32
  %reduce_or = svec.reduce_or %reduce_and, %y : i32
  %reduce_xor = svec.reduce_xor %reduce_or, %x : i32
  func.return %reduce_xor : i32
}

// CHECK-LABEL: {{^}}reduce_extremes:
// CHECK: vredmin.vs v16, v8, v16
// CHECK-NEXT: vredmax.vs v16, v10, v16
// CHECK-NEXT: vredminu.vs v16, v12, v16
// CHECK-NEXT: vredmaxu.vs v16, v14, v16
func.func @reduce_extremes(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>, %s: i32
) -> i32 {
  %reduce_smin = svec.reduce_smin %s, %x : i32
  %reduce_smax = svec.reduce_smax %reduce_smin, %y : i32
  %reduce_umin = svec.reduce_umin %reduce_smax, %z : i32
  %reduce_umax = svec.reduce_umax %reduce_umin, %w : i32
  func.return %reduce_umax : i32
}

// CHECK-LABEL: {{^}}reduce_float_extremes:
// CHECK: vfmv.s.f v12, fa0
// CHECK-NEXT: vfredmin.vs v12, v8, v12
// CHECK-NEXT: vfredmax.vs v12, v10, v12
// CHECK-NEXT: vfmv.f.s fa0, v12
func.func @reduce_float_extremes(%x: vector<[4]xf32>, %y: vector<[4]xf32>, %s: f32) -> f32 {
  %reduce_minnum = svec.reduce_minnum %s, %x : f32
  %reduce_maxnum = svec.reduce_maxnum %reduce_minnum, %y : f32
  func.return %reduce_maxnum : f32
}

// CHECK-LABEL: {{^}}sum_in_order:
// CHECK: vfredosum.vs v10, v8, v10, v0.t
func.func @sum_in_order(%x: vector<[4]xf32>, %s: f32, %m: vector<[4]xi1>) -> f32 {
  %reduce_fadd = svec.reduce_fadd %s, %x mask %m : f32
  func.return %reduce_fadd : f32
}

// CHECK-LABEL: {{^}}sum_in_any_order:
// CHECK: vfredusum.vs v10, v8, v10
func.func @sum_in_any_order(%x: vector<[4]xf32>, %s: f32) -> f32 {
  %reduce_fadd = svec.reduce_fadd %s, %x [reassoc] : f32
  func.return %reduce_fadd : f32
}

// The last active lane comes down under the length that is set already.
// CHECK-LABEL: {{^}}last_active_lane:
// CHECK: vsetvli {{[a-z0-9]+}}, a0
// CHECK-NOT: vsetvli
// CHECK: vslidedown.vx
func.func @last_active_lane(%x: vector<[4]xi32>, %n: index) -> i32 {
  %count = svec.choose_count %n lanes(4) : index
  %cm1 = vloop.const -1 : index
  %last = vloop.add %count, %cm1 : index
  %extract = svec.extract %x, %last : i32
  func.return %extract : i32
}
