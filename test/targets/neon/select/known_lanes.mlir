// RUN: xdsl-opt %s -p 'vd-compile{target=neon}' -t vd-asm | filecheck %s

// A vector that is computed from `step` and constants alone is one constant, whatever its last op.

// CHECK-LABEL: {{^}}arithmetic:
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: movi {{.*}}.4s, #8
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
func.func @arithmetic(%x: vector<4xi32>) -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c = vloop.const 5 : i32
  %all = svec.splat %c : vector<4xi32>
  %add = svec.add %step, %all : vector<4xi32>
  %add_2 = svec.add %add, %step : vector<4xi32>
  %xor = svec.xor %x, %add_2 : vector<4xi32>
  %add_3 = svec.add %xor, %x : vector<4xi32>
  %c_2 = vloop.const 6 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %add_4 = svec.add %step, %all_2 : vector<4xi32>
  %and = svec.and %add_4, %step : vector<4xi32>
  %xor_2 = svec.xor %add_3, %and : vector<4xi32>
  %add_5 = svec.add %xor_2, %add_3 : vector<4xi32>
  %c_3 = vloop.const 7 : i32
  %all_3 = svec.splat %c_3 : vector<4xi32>
  %add_6 = svec.add %step, %all_3 : vector<4xi32>
  %or = svec.or %add_6, %step : vector<4xi32>
  %xor_3 = svec.xor %add_5, %or : vector<4xi32>
  %add_7 = svec.add %xor_3, %add_5 : vector<4xi32>
  %c_4 = vloop.const 8 : i32
  %all_4 = svec.splat %c_4 : vector<4xi32>
  %add_8 = svec.add %step, %all_4 : vector<4xi32>
  %xor_4 = svec.xor %add_8, %step : vector<4xi32>
  %xor_5 = svec.xor %add_7, %xor_4 : vector<4xi32>
  %add_9 = svec.add %xor_5, %add_7 : vector<4xi32>
  %c_5 = vloop.const 9 : i32
  %all_5 = svec.splat %c_5 : vector<4xi32>
  %add_10 = svec.add %step, %all_5 : vector<4xi32>
  %shl = svec.shl %add_10, %step : vector<4xi32>
  %xor_6 = svec.xor %add_9, %shl : vector<4xi32>
  %add_11 = svec.add %xor_6, %add_9 : vector<4xi32>
  %c_6 = vloop.const 10 : i32
  %all_6 = svec.splat %c_6 : vector<4xi32>
  %add_12 = svec.add %step, %all_6 : vector<4xi32>
  %lshr = svec.lshr %add_12, %step : vector<4xi32>
  %xor_7 = svec.xor %add_11, %lshr : vector<4xi32>
  %add_13 = svec.add %xor_7, %add_11 : vector<4xi32>
  %c_7 = vloop.const -9 : i32
  %all_7 = svec.splat %c_7 : vector<4xi32>
  %sub = svec.sub %all_7, %step : vector<4xi32>
  %c_8 = vloop.const 2 : i32
  %all_8 = svec.splat %c_8 : vector<4xi32>
  %add_14 = svec.add %step, %all_8 : vector<4xi32>
  %sdiv = svec.sdiv %sub, %add_14 : vector<4xi32>
  %xor_8 = svec.xor %add_13, %sdiv : vector<4xi32>
  %add_15 = svec.add %xor_8, %add_13 : vector<4xi32>
  %c_9 = vloop.const 77 : i32
  %all_9 = svec.splat %c_9 : vector<4xi32>
  %xor_9 = svec.xor %step, %all_9 : vector<4xi32>
  %add_16 = svec.add %step, %all_8 : vector<4xi32>
  %udiv = svec.udiv %xor_9, %add_16 : vector<4xi32>
  %xor_10 = svec.xor %add_15, %udiv : vector<4xi32>
  %add_17 = svec.add %xor_10, %add_15 : vector<4xi32>
  %sub_2 = svec.sub %all_7, %step : vector<4xi32>
  %add_18 = svec.add %step, %all_8 : vector<4xi32>
  %srem = svec.srem %sub_2, %add_18 : vector<4xi32>
  %xor_11 = svec.xor %add_17, %srem : vector<4xi32>
  %add_19 = svec.add %xor_11, %add_17 : vector<4xi32>
  %xor_12 = svec.xor %step, %all_9 : vector<4xi32>
  %add_20 = svec.add %step, %all_8 : vector<4xi32>
  %urem = svec.urem %xor_12, %add_20 : vector<4xi32>
  %xor_13 = svec.xor %add_19, %urem : vector<4xi32>
  %add_21 = svec.add %xor_13, %add_19 : vector<4xi32>
  func.return %add_21 : vector<4xi32>
}

// CHECK-LABEL: {{^}}signed:
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
func.func @signed(%x: vector<4xi32>) -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c = vloop.const -2 : i32
  %all = svec.splat %c : vector<4xi32>
  %add = svec.add %step, %all : vector<4xi32>
  %c_2 = vloop.const 2 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %sub = svec.sub %all_2, %step : vector<4xi32>
  %sub_2 = svec.sub %add, %sub : vector<4xi32>
  %xor = svec.xor %x, %sub_2 : vector<4xi32>
  %add_2 = svec.add %xor, %x : vector<4xi32>
  %add_3 = svec.add %step, %all : vector<4xi32>
  %sub_3 = svec.sub %all_2, %step : vector<4xi32>
  %smin = svec.smin %add_3, %sub_3 : vector<4xi32>
  %xor_2 = svec.xor %add_2, %smin : vector<4xi32>
  %add_4 = svec.add %xor_2, %add_2 : vector<4xi32>
  %add_5 = svec.add %step, %all : vector<4xi32>
  %sub_4 = svec.sub %all_2, %step : vector<4xi32>
  %smax = svec.smax %add_5, %sub_4 : vector<4xi32>
  %xor_3 = svec.xor %add_4, %smax : vector<4xi32>
  %add_6 = svec.add %xor_3, %add_4 : vector<4xi32>
  %add_7 = svec.add %step, %all : vector<4xi32>
  %sub_5 = svec.sub %all_2, %step : vector<4xi32>
  %umin = svec.umin %add_7, %sub_5 : vector<4xi32>
  %xor_4 = svec.xor %add_6, %umin : vector<4xi32>
  %add_8 = svec.add %xor_4, %add_6 : vector<4xi32>
  %add_9 = svec.add %step, %all : vector<4xi32>
  %sub_6 = svec.sub %all_2, %step : vector<4xi32>
  %umax = svec.umax %add_9, %sub_6 : vector<4xi32>
  %xor_5 = svec.xor %add_8, %umax : vector<4xi32>
  %add_10 = svec.add %xor_5, %add_8 : vector<4xi32>
  func.return %add_10 : vector<4xi32>
}

// CHECK-LABEL: {{^}}comparisons:
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
func.func @comparisons(%x: vector<4xi32>) -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c = vloop.const -2 : i32
  %all = svec.splat %c : vector<4xi32>
  %add = svec.add %step, %all : vector<4xi32>
  %c_2 = vloop.const 2 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %sub = svec.sub %all_2, %step : vector<4xi32>
  %eq = svec.eq %add, %sub : vector<4xi1>
  %abs = svec.abs %x : vector<4xi32>
  %c_3 = vloop.const 0 : i32
  %all_3 = svec.splat %c_3 : vector<4xi32>
  %select = svec.select %eq, %abs, %all_3 : vector<4xi32>
  %add_2 = svec.add %step, %all : vector<4xi32>
  %sub_2 = svec.sub %all_2, %step : vector<4xi32>
  %ne = svec.ne %add_2, %sub_2 : vector<4xi1>
  %abs_2 = svec.abs %select : vector<4xi32>
  %select_2 = svec.select %ne, %abs_2, %all_3 : vector<4xi32>
  %add_3 = svec.add %step, %all : vector<4xi32>
  %sub_3 = svec.sub %all_2, %step : vector<4xi32>
  %slt = svec.slt %add_3, %sub_3 : vector<4xi1>
  %abs_3 = svec.abs %select_2 : vector<4xi32>
  %select_3 = svec.select %slt, %abs_3, %all_3 : vector<4xi32>
  %add_4 = svec.add %step, %all : vector<4xi32>
  %sub_4 = svec.sub %all_2, %step : vector<4xi32>
  %sle = svec.sle %add_4, %sub_4 : vector<4xi1>
  %abs_4 = svec.abs %select_3 : vector<4xi32>
  %select_4 = svec.select %sle, %abs_4, %all_3 : vector<4xi32>
  %add_5 = svec.add %step, %all : vector<4xi32>
  %sub_5 = svec.sub %all_2, %step : vector<4xi32>
  %ult = svec.ult %add_5, %sub_5 : vector<4xi1>
  %abs_5 = svec.abs %select_4 : vector<4xi32>
  %select_5 = svec.select %ult, %abs_5, %all_3 : vector<4xi32>
  %add_6 = svec.add %step, %all : vector<4xi32>
  %sub_6 = svec.sub %all_2, %step : vector<4xi32>
  %ule = svec.ule %add_6, %sub_6 : vector<4xi1>
  %abs_6 = svec.abs %select_5 : vector<4xi32>
  %select_6 = svec.select %ule, %abs_6, %all_3 : vector<4xi32>
  func.return %select_6 : vector<4xi32>
}

// CHECK-LABEL: {{^}}one_operand:
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
func.func @one_operand(%x: vector<4xi32>) -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c = vloop.const -2 : i32
  %all = svec.splat %c : vector<4xi32>
  %add = svec.add %step, %all : vector<4xi32>
  %abs = svec.abs %add : vector<4xi32>
  %ctpop = svec.ctpop %add : vector<4xi32>
  %c_2 = vloop.const 1 : i32
  %all_2 = svec.splat %c_2 : vector<4xi32>
  %ashr = svec.ashr %add, %all_2 : vector<4xi32>
  %c_3 = vloop.const 0 : i32
  %all_3 = svec.splat %c_3 : vector<4xi32>
  %slt = svec.slt %add, %all_3 : vector<4xi1>
  %select = svec.select %slt, %step, %add : vector<4xi32>
  %c_4 = vloop.const 3 : i32
  %c_5 = vloop.const 0 : i32
  %lane_mask = svec.lane_mask %c_5, %c_4 : vector<4xi1>
  %xor = svec.xor %x, %step : vector<4xi32>
  %add_2 = svec.add %xor, %x : vector<4xi32>
  %xor_2 = svec.xor %add_2, %abs : vector<4xi32>
  %add_3 = svec.add %xor_2, %add_2 : vector<4xi32>
  %xor_3 = svec.xor %add_3, %ctpop : vector<4xi32>
  %add_4 = svec.add %xor_3, %add_3 : vector<4xi32>
  %xor_4 = svec.xor %add_4, %ashr : vector<4xi32>
  %add_5 = svec.add %xor_4, %add_4 : vector<4xi32>
  %xor_5 = svec.xor %add_5, %select : vector<4xi32>
  %add_6 = svec.add %xor_5, %add_5 : vector<4xi32>
  %abs_2 = svec.abs %add_6 : vector<4xi32>
  %select_2 = svec.select %lane_mask, %abs_2, %all_3 : vector<4xi32>
  func.return %select_2 : vector<4xi32>
}

// CHECK-LABEL: {{^}}other_widths:
// CHECK: ldr
// CHECK: ldr
func.func @other_widths(%x: vector<4xi32>) -> vector<4xi32> {
  %step = svec.step : vector<4xi16>
  %c = vloop.const -2 : i16
  %all = svec.splat %c : vector<4xi16>
  %add = svec.add %step, %all : vector<4xi16>
  %sext = svec.sext %add : vector<4xi32>
  %zext = svec.zext %add : vector<4xi32>
  %xor = svec.xor %x, %sext : vector<4xi32>
  %add_2 = svec.add %xor, %x : vector<4xi32>
  %xor_2 = svec.xor %add_2, %zext : vector<4xi32>
  %add_3 = svec.add %xor_2, %add_2 : vector<4xi32>
  func.return %add_3 : vector<4xi32>
}

// CHECK-LABEL: {{^}}narrower:
// CHECK: ldr
// CHECK: ldr
// CHECK: ldr
// CHECK: movi {{.*}}.4s, #1, lsl #16
func.func @narrower(%x: vector<4xi16>) -> vector<4xi16> {
  %step = svec.step : vector<4xi32>
  %c = vloop.const 30001 : i32
  %all = svec.splat %c : vector<4xi32>
  %mul = svec.mul %step, %all : vector<4xi32>
  %trunc = svec.trunc %mul : vector<4xi16>
  %step_2 = svec.step : vector<8xi16>
  %c_2 = vloop.const 3 : i16
  %all_2 = svec.splat %c_2 : vector<8xi16>
  %mul_2 = svec.mul %step_2, %all_2 : vector<8xi16>
  %split_low = svec.split_low %mul_2 : vector<4xi16>
  %split_high = svec.split_high %mul_2 : vector<4xi16>
  %step_3 = svec.step : vector<2xi16>
  %concat = svec.concat %step_3, %step_3 : vector<4xi16>
  %xor = svec.xor %x, %trunc : vector<4xi16>
  %add = svec.add %xor, %x : vector<4xi16>
  %xor_2 = svec.xor %add, %split_low : vector<4xi16>
  %add_2 = svec.add %xor_2, %add : vector<4xi16>
  %xor_3 = svec.xor %add_2, %split_high : vector<4xi16>
  %add_3 = svec.add %xor_3, %add_2 : vector<4xi16>
  %xor_4 = svec.xor %add_3, %concat : vector<4xi16>
  %add_4 = svec.add %xor_4, %add_3 : vector<4xi16>
  func.return %add_4 : vector<4xi16>
}

// CHECK-LABEL: {{^}}in_two_banks:
// CHECK: ldr
// CHECK: movi {{.*}}.2d, #0xffff0000
func.func @in_two_banks(%x: vector<4xi32>, %y: vector<4xi16>, %p: !vloop.ptr) -> vector<4xi32> {
  %step = svec.step : vector<4xi32>
  %c = vloop.const 1 : i32
  %all = svec.splat %c : vector<4xi32>
  %eq = svec.eq %step, %all : vector<4xi1>
  %c_2 = vloop.const 0 : i16
  %all_2 = svec.splat %c_2 : vector<4xi16>
  %select = svec.select %eq, %y, %all_2 : vector<4xi16>
  svec.store %select, %p
  %c_3 = vloop.const 0 : i32
  %all_3 = svec.splat %c_3 : vector<4xi32>
  %select_2 = svec.select %eq, %x, %all_3 : vector<4xi32>
  func.return %select_2 : vector<4xi32>
}
