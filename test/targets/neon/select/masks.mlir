// RUN: xdsl-opt %s -p 'vd-compile{target=neon}' -t vd-asm | filecheck %s

// A mask is a vector whose lanes are all ones or all zeros.

// CHECK-LABEL: {{^}}signed:
// CHECK: cmeq {{.*}}.4s
// CHECK: cmlt {{.*}}.4s, #0
// CHECK: orr {{.*}}.16b
// CHECK: cmge {{.*}}.4s
// CHECK: cmgt {{.*}}.4s
// CHECK: and {{.*}}.16b
// CHECK: eor {{.*}}.16b
func.func @signed(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %eq = svec.eq %x, %y : vector<4xi1>
  %c = vloop.const 0 : i32
  %all = svec.splat %c : vector<4xi32>
  %slt = svec.slt %x, %all : vector<4xi1>
  %or = svec.or %eq, %slt : vector<4xi1>
  %sle = svec.sle %y, %x : vector<4xi1>
  %slt_2 = svec.slt %y, %x : vector<4xi1>
  %and = svec.and %sle, %slt_2 : vector<4xi1>
  %xor = svec.xor %or, %and : vector<4xi1>
  %sext = svec.sext %xor : vector<4xi32>
  func.return %sext : vector<4xi32>
}

// CHECK-LABEL: {{^}}unsigned:
// CHECK: cmhi {{.*}}.4s
// CHECK: cmhs {{.*}}.4s
// CHECK: orr {{.*}}.16b
// CHECK: neg {{.*}}.4s
func.func @unsigned(%x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>) -> vector<4xi32> {
  %ult = svec.ult %x, %y : vector<4xi1>
  %ule = svec.ule %y, %z : vector<4xi1>
  %or = svec.or %ult, %ule : vector<4xi1>
  %zext = svec.zext %or : vector<4xi32>
  func.return %zext : vector<4xi32>
}

// CHECK-LABEL: {{^}}floats:
// CHECK: fcmeq {{.*}}.4s
// CHECK: fcmlt {{.*}}.4s, #0.0
// CHECK: orr {{.*}}.16b
// CHECK: fcmge {{.*}}.4s
// CHECK: eor {{.*}}.16b
func.func @floats(%x: vector<4xf32>, %y: vector<4xf32>) -> vector<4xi32> {
  %feq = svec.feq %x, %y : vector<4xi1>
  %c = vloop.const 0.0 : f32
  %all = svec.splat %c : vector<4xf32>
  %flt = svec.flt %x, %all : vector<4xi1>
  %or = svec.or %feq, %flt : vector<4xi1>
  %fle = svec.fle %y, %x : vector<4xi1>
  %xor = svec.xor %or, %fle : vector<4xi1>
  %sext = svec.sext %xor : vector<4xi32>
  func.return %sext : vector<4xi32>
}

// CHECK-LABEL: {{^}}unequal:
// CHECK: cmtst {{.*}}.4s
// CHECK: cmtst {{.*}}.4s
// CHECK: orr {{.*}}.16b
// CHECK: cmeq {{.*}}.4s
// CHECK: mvn {{.*}}.16b
// CHECK: eor {{.*}}.16b
func.func @unequal(%x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>) -> vector<4xi32> {
  %and = svec.and %x, %y : vector<4xi32>
  %c = vloop.const 0 : i32
  %all = svec.splat %c : vector<4xi32>
  %ne = svec.ne %and, %all : vector<4xi1>
  %ne_2 = svec.ne %z, %all : vector<4xi1>
  %or = svec.or %ne, %ne_2 : vector<4xi1>
  %ne_3 = svec.ne %x, %z : vector<4xi1>
  %xor = svec.xor %or, %ne_3 : vector<4xi1>
  %sext = svec.sext %xor : vector<4xi32>
  func.return %sext : vector<4xi32>
}

// CHECK-LABEL: {{^}}count_in_lanes:
// CHECK: cmgt {{.*}}.4s
// CHECK: sub {{.*}}.4s
func.func @count_in_lanes(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %slt = svec.slt %x, %y : vector<4xi1>
  %zext = svec.zext %slt : vector<4xi32>
  %add = svec.add %x, %zext : vector<4xi32>
  func.return %add : vector<4xi32>
}

// CHECK-LABEL: {{^}}choice_of_zero:
// CHECK: cmhi {{.*}}.4s
// CHECK: cmgt {{.*}}.4s
// CHECK: and {{.*}}.16b
// CHECK: bic {{.*}}.16b
func.func @choice_of_zero(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %ult = svec.ult %x, %y : vector<4xi1>
  %slt = svec.slt %x, %y : vector<4xi1>
  %c = vloop.const 0 : i32
  %all = svec.splat %c : vector<4xi32>
  %select = svec.select %slt, %y, %all : vector<4xi32>
  %select_2 = svec.select %ult, %all, %select : vector<4xi32>
  func.return %select_2 : vector<4xi32>
}

// CHECK-LABEL: {{^}}choice_of_ones:
// CHECK: cmhi {{.*}}.4s
// CHECK: cmgt {{.*}}.4s
// CHECK: orn {{.*}}.16b
// CHECK: orr {{.*}}.16b
func.func @choice_of_ones(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %ult = svec.ult %x, %y : vector<4xi1>
  %slt = svec.slt %x, %y : vector<4xi1>
  %c = vloop.const -1 : i32
  %all = svec.splat %c : vector<4xi32>
  %select = svec.select %slt, %y, %all : vector<4xi32>
  %select_2 = svec.select %ult, %all, %select : vector<4xi32>
  func.return %select_2 : vector<4xi32>
}

// CHECK-LABEL: {{^}}conditional_sum:
// CHECK: cmgt {{.*}}.4s
// CHECK: and {{.*}}.16b
// CHECK: add {{.*}}.4s
func.func @conditional_sum(
    %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>
) -> vector<4xi32> {
  %slt = svec.slt %x, %y : vector<4xi1>
  %add = svec.add %z, %y : vector<4xi32>
  %select = svec.select %slt, %add, %z : vector<4xi32>
  func.return %select : vector<4xi32>
}

// CHECK-LABEL: {{^}}choice_if_unequal:
// CHECK: cmeq {{.*}}.4s
// CHECK: bsl {{.*}}.16b
func.func @choice_if_unequal(
    %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>
) -> vector<4xi32> {
  %ne = svec.ne %x, %y : vector<4xi1>
  %select = svec.select %ne, %y, %z : vector<4xi32>
  func.return %select : vector<4xi32>
}

// CHECK-LABEL: {{^}}choices:
// CHECK: fcmgt {{.*}}.4s
// CHECK: bit {{.*}}.16b
// CHECK: bit {{.*}}.16b
// CHECK: fadd {{.*}}.4s
func.func @choices(%x: vector<4xf32>, %y: vector<4xf32>, %z: vector<4xf32>) -> vector<4xf32> {
  %flt = svec.flt %x, %y : vector<4xi1>
  %select = svec.select %flt, %y, %z : vector<4xf32>
  %select_2 = svec.select %flt, %z, %x : vector<4xf32>
  %fadd = svec.fadd %select, %select_2 : vector<4xf32>
  func.return %fadd : vector<4xf32>
}

// CHECK-LABEL: {{^}}wider_data:
// CHECK: cmlt {{.*}}.8b, #0
// CHECK: sshll {{.*}}.8b, #0
// CHECK: bsl {{.*}}.16b
func.func @wider_data(%x: vector<8xi8>, %y: vector<8xi16>, %z: vector<8xi16>) -> vector<8xi16> {
  %c = vloop.const 0 : i8
  %all = svec.splat %c : vector<8xi8>
  %slt = svec.slt %x, %all : vector<8xi1>
  %select = svec.select %slt, %y, %z : vector<8xi16>
  func.return %select : vector<8xi16>
}

// CHECK-LABEL: {{^}}narrower_data:
// CHECK: cmlt {{.*}}.4s, #0
// CHECK: cmlt {{.*}}.4s, #0
// CHECK: uzp1 {{.*}}.8h
// CHECK: and {{.*}}.16b
func.func @narrower_data(%x: vector<4xi32>, %y: vector<4xi32>, %z: vector<8xi16>) -> vector<8xi16> {
  %c = vloop.const 0 : i32
  %all = svec.splat %c : vector<4xi32>
  %slt = svec.slt %x, %all : vector<4xi1>
  %slt_2 = svec.slt %y, %all : vector<4xi1>
  %concat = svec.concat %slt, %slt_2 : vector<8xi1>
  %c_2 = vloop.const 0 : i16
  %all_2 = svec.splat %c_2 : vector<8xi16>
  %select = svec.select %concat, %z, %all_2 : vector<8xi16>
  func.return %select : vector<8xi16>
}

// CHECK-LABEL: {{^}}first_lanes:
// CHECK: cmp {{.*}}, #4
// CHECK: csel
// CHECK: dup {{.*}}.4s
// CHECK: ldr
// CHECK: cmhi {{.*}}.4s
func.func @first_lanes(%n: i32) -> vector<4xi32> {
  %c = vloop.const 0 : i32
  %lane_mask = svec.lane_mask %c, %n : vector<4xi1>
  %sext = svec.sext %lane_mask : vector<4xi32>
  func.return %sext : vector<4xi32>
}

// CHECK-LABEL: {{^}}alternate_lanes:
// CHECK: movi {{.*}}.2d, #0xffffffff
// CHECK: bsl {{.*}}.16b
func.func @alternate_lanes(%x: vector<4xi32>, %y: vector<4xi32>) -> vector<4xi32> {
  %field_mask = svec.field_mask fields(2) picks(10) : vector<4xi1>
  %select = svec.select %field_mask, %x, %y : vector<4xi32>
  func.return %select : vector<4xi32>
}

// CHECK-LABEL: {{^}}any:
// CHECK: cmeq {{.*}}.16b, #0
// CHECK: shrn {{.*}}.8h, #4
// CHECK: umov {{.*}}.d[0]
// CHECK: cmp {{.*}}, #0
// CHECK: cset
func.func @any(%x: vector<16xi8>) -> i1 {
  %c = vloop.const 0 : i8
  %all = svec.splat %c : vector<16xi8>
  %eq = svec.eq %x, %all : vector<16xi1>
  %any = svec.any %eq : i1
  func.return %any : i1
}

// CHECK-LABEL: {{^}}first:
// CHECK: cmlt {{.*}}.8h, #0
// CHECK: shrn {{.*}}.8h, #4
// CHECK: umov {{.*}}.d[0]
// CHECK: rbit
// CHECK: clz
// CHECK: lsr {{.*}}, #3
// CHECK: cmp {{.*}}, #8
// CHECK: csel
func.func @first(%x: vector<8xi16>) -> i32 {
  %c = vloop.const 0 : i16
  %all = svec.splat %c : vector<8xi16>
  %slt = svec.slt %x, %all : vector<8xi1>
  %first_lane = svec.first_lane %slt : i32
  %c_2 = vloop.const 8 : i32
  %umin = vloop.umin %first_lane, %c_2 : i32
  func.return %umin : i32
}

// CHECK-LABEL: {{^}}count:
// CHECK: cmlt {{.*}}.2d, #0
// CHECK: neg {{.*}}.2d
// CHECK: addv {{.*}}.4s
// CHECK: fmov
func.func @count(%x: vector<2xi64>) -> i32 {
  %c = vloop.const 0 : i64
  %all = svec.splat %c : vector<2xi64>
  %slt = svec.slt %x, %all : vector<2xi1>
  %count_lanes = svec.count_lanes %slt : i32
  func.return %count_lanes : i32
}

// CHECK-LABEL: {{^}}as_bits:
// CHECK: cmlt {{.*}}.16b, #0
// CHECK: ldr
// CHECK: and {{.*}}.16b
// CHECK: ext {{.*}}.16b, #8
// CHECK: zip1 {{.*}}.16b
// CHECK: addv {{.*}}.8h
// CHECK: fmov
// CHECK: strh
func.func @as_bits(%x: vector<16xi8>, %p: !vloop.ptr) {
  %c = vloop.const 0 : i8
  %all = svec.splat %c : vector<16xi8>
  %slt = svec.slt %x, %all : vector<16xi1>
  svec.store_mask %slt, %p
  func.return
}
