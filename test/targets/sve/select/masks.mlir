// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// Masks are predicates. A governing predicate does the work of an `and`.

// CHECK-LABEL: {{^}}integer_comparisons:
// CHECK: cmpeq p1.s, p0/z, z1.s, z0.s
// CHECK-NEXT: cmpne p2.s, p0/z, z2.s, z1.s
// CHECK: cmpgt p2.s, p0/z, z3.s, z2.s
// CHECK: cmpge p2.s, p0/z, z4.s, z3.s
// CHECK: cmphi p2.s, p0/z, z5.s, z4.s
// CHECK: cmphs p2.s, p0/z, z0.s, z5.s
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

// CHECK-LABEL: {{^}}float_comparisons:
// CHECK: fcmeq p1.s, p0/z, z1.s, z0.s
// CHECK-NEXT: fcmgt p2.s, p0/z, z2.s, z1.s
// CHECK: fcmge p2.s, p0/z, z3.s, z2.s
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

// CHECK-LABEL: {{^}}integer_comparisons_under_a_mask:
// CHECK: cmpeq p0.s, p0/z, z1.s, z0.s
// CHECK-NEXT: cmpne p0.s, p0/z, z2.s, z1.s
// CHECK-NEXT: cmpgt p0.s, p0/z, z3.s, z2.s
// CHECK-NEXT: cmpge p0.s, p0/z, z4.s, z3.s
// CHECK-NEXT: cmphi p0.s, p0/z, z5.s, z4.s
// CHECK-NEXT: cmphs p0.s, p0/z, z0.s, z5.s
func.func @integer_comparisons_under_a_mask(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>, %w: vector<[4]xi32>,
    %u: vector<[4]xi32>, %v: vector<[4]xi32>, %m: vector<[4]xi1>
) -> vector<[4]xi1> {
  %eq = svec.eq %x, %y : vector<[4]xi1>
  %and = svec.and %m, %eq : vector<[4]xi1>
  %ne = svec.ne %y, %z : vector<[4]xi1>
  %and2 = svec.and %and, %ne : vector<[4]xi1>
  %slt = svec.slt %z, %w : vector<[4]xi1>
  %and3 = svec.and %and2, %slt : vector<[4]xi1>
  %sle = svec.sle %w, %u : vector<[4]xi1>
  %and4 = svec.and %and3, %sle : vector<[4]xi1>
  %ult = svec.ult %u, %v : vector<[4]xi1>
  %and5 = svec.and %and4, %ult : vector<[4]xi1>
  %ule = svec.ule %v, %x : vector<[4]xi1>
  %and6 = svec.and %and5, %ule : vector<[4]xi1>
  func.return %and6 : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}float_comparisons_under_a_mask:
// CHECK: fcmeq p0.s, p0/z, z1.s, z0.s
// CHECK-NEXT: fcmgt p0.s, p0/z, z2.s, z1.s
// CHECK-NEXT: fcmge p0.s, p0/z, z3.s, z2.s
func.func @float_comparisons_under_a_mask(
    %x: vector<[4]xf32>, %y: vector<[4]xf32>, %z: vector<[4]xf32>, %w: vector<[4]xf32>,
    %m: vector<[4]xi1>
) -> vector<[4]xi1> {
  %feq = svec.feq %x, %y : vector<[4]xi1>
  %and = svec.and %m, %feq : vector<[4]xi1>
  %flt = svec.flt %y, %z : vector<[4]xi1>
  %and2 = svec.and %and, %flt : vector<[4]xi1>
  %fle = svec.fle %z, %w : vector<[4]xi1>
  %and3 = svec.and %and2, %fle : vector<[4]xi1>
  func.return %and3 : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}against_immediate:
// CHECK: cmplt p0.s, p0/z, z0.s, #15
func.func @against_immediate(%x: vector<[4]xi32>) -> vector<[4]xi1> {
  %c15 = vloop.const 15 : i32
  %all_15 = svec.splat %c15 : vector<[4]xi32>
  %slt = svec.slt %x, %all_15 : vector<[4]xi1>
  func.return %slt : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}unequal_floats:
// CHECK: fcmne p0.s, p0/z, z0.s, z1.s
func.func @unequal_floats(%x: vector<[4]xf32>, %y: vector<[4]xf32>) -> vector<[4]xi1> {
  %feq = svec.feq %x, %y : vector<[4]xi1>
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<[4]xi1>
  %xor = svec.xor %feq, %all : vector<[4]xi1>
  func.return %xor : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}both:
// CHECK: and p0.b, p0/z, p0.b, p1.b
func.func @both(%m: vector<[4]xi1>, %n: vector<[4]xi1>) -> vector<[4]xi1> {
  %and = svec.and %m, %n : vector<[4]xi1>
  func.return %and : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}either:
// CHECK: sel p0.b, p0, p0.b, p1.b
func.func @either(%m: vector<[4]xi1>, %n: vector<[4]xi1>) -> vector<[4]xi1> {
  %or = svec.or %m, %n : vector<[4]xi1>
  func.return %or : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}exactly_one:
// CHECK: eor p0.b, p2/z, p0.b, p1.b
func.func @exactly_one(%m: vector<[4]xi1>, %n: vector<[4]xi1>) -> vector<[4]xi1> {
  %xor = svec.xor %m, %n : vector<[4]xi1>
  func.return %xor : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}opposite:
// CHECK: not p0.b, p1/z, p0.b
func.func @opposite(%m: vector<[4]xi1>) -> vector<[4]xi1> {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<[4]xi1>
  %xor = svec.xor %m, %all : vector<[4]xi1>
  func.return %xor : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}first_but_not_second:
// CHECK: not p0.b, p0/z, p1.b
func.func @first_but_not_second(%m: vector<[4]xi1>, %n: vector<[4]xi1>) -> vector<[4]xi1> {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<[4]xi1>
  %xor = svec.xor %n, %all : vector<[4]xi1>
  %and = svec.and %m, %xor : vector<[4]xi1>
  func.return %and : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}all_three:
// CHECK: and p0.b, p0/z, p1.b, p2.b
func.func @all_three(%m: vector<[4]xi1>, %n: vector<[4]xi1>, %k: vector<[4]xi1>) -> vector<[4]xi1> {
  %and = svec.and %n, %k : vector<[4]xi1>
  %and2 = svec.and %m, %and : vector<[4]xi1>
  func.return %and2 : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}first_and_either:
// CHECK: orr p0.b, p0/z, p1.b, p2.b
func.func @first_and_either(
    %m: vector<[4]xi1>, %n: vector<[4]xi1>, %k: vector<[4]xi1>
) -> vector<[4]xi1> {
  %or = svec.or %n, %k : vector<[4]xi1>
  %and = svec.and %m, %or : vector<[4]xi1>
  func.return %and : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}choose_mask:
// CHECK: sel p0.b, p0, p1.b, p2.b
func.func @choose_mask(
    %m: vector<[4]xi1>, %n: vector<[4]xi1>, %k: vector<[4]xi1>
) -> vector<[4]xi1> {
  %select = svec.select %m, %n, %k : vector<[4]xi1>
  func.return %select : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}choose_data:
// CHECK: sel z0.s, p0, z0.s, z1.s
func.func @choose_data(
    %x: vector<[4]xi32>, %y: vector<[4]xi32>, %m: vector<[4]xi1>
) -> vector<[4]xi32> {
  %select = svec.select %m, %x, %y : vector<[4]xi32>
  func.return %select : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}all_true:
// CHECK: ptrue p0.s
func.func @all_true() -> vector<[4]xi1> {
  %true = vloop.const true : i1
  %all = svec.splat %true : vector<[4]xi1>
  func.return %all : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}all_false:
// CHECK: pfalse p0.b
func.func @all_false() -> vector<[4]xi1> {
  %false = vloop.const false : i1
  %all = svec.splat %false : vector<[4]xi1>
  func.return %all : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}all_the_same:
// CHECK: neg w8, w8
// CHECK-NEXT: whilelo p0.s, wzr, w8
func.func @all_the_same(%c: i1) -> vector<[4]xi1> {
  %splat = svec.splat %c : vector<[4]xi1>
  func.return %splat : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}first_three:
// CHECK: ptrue p0.s, vl3
func.func @first_three() -> vector<[4]xi1> {
  %c0 = vloop.const 0 : i32
  %c3 = vloop.const 3 : i32
  %lane_mask = svec.lane_mask %c0, %c3 : vector<[4]xi1>
  func.return %lane_mask : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}lanes_below:
// CHECK: whilelo p0.s, x0, x1
func.func @lanes_below(%i: index, %j: index) -> vector<[4]xi1> {
  %lane_mask = svec.lane_mask %i, %j : vector<[4]xi1>
  func.return %lane_mask : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}first_of_each_pair:
// CHECK: ptrue p0.d
func.func @first_of_each_pair() -> vector<[4]xi1> {
  %field_mask = svec.field_mask fields(2) picks(10) : vector<[4]xi1>
  func.return %field_mask : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}any_lane:
// CHECK: ptest p0, p0.b
// CHECK-NEXT: cset w8, ne
func.func @any_lane(%m: vector<[4]xi1>) -> i1 {
  %any = svec.any %m : i1
  func.return %any : i1
}

// `whilelo` sets the flags itself.
// CHECK-LABEL: {{^}}any_lane_below:
// CHECK: whilelo p0.s, x1, x2
// CHECK-NEXT: b.pl {{\.L.*}}
func.func @any_lane_below(%p: !vloop.ptr, %x: vector<[4]xi32>, %i: index, %j: index) {
  %lane_mask = svec.lane_mask %i, %j : vector<[4]xi1>
  %any = svec.any %lane_mask : i1
  vloop.if %any {
    svec.store %x, %p mask %lane_mask
  }
  func.return
}

// CHECK-LABEL: {{^}}count:
// CHECK: cntp x0, p0, p0.s
func.func @count(%m: vector<[4]xi1>) -> index {
  %count_lanes = svec.count_lanes %m : index
  func.return %count_lanes : index
}

// CHECK-LABEL: {{^}}first_true:
// CHECK: brkb p0.b, p1/z, p0.b
// CHECK-NEXT: cntp x8, p0, p0.s
func.func @first_true(%m: vector<[4]xi1>) -> index {
  %first_lane = svec.first_lane %m : index
  %c4 = vloop.const 4 : index
  %umin = vloop.umin %first_lane, %c4 : index
  func.return %umin : index
}

// CHECK-LABEL: {{^}}before_first:
// CHECK: brkb p0.b, p1/z, p0.b
func.func @before_first(%m: vector<[4]xi1>) -> vector<[4]xi1> {
  %break_before = svec.break_before %m : vector<[4]xi1>
  func.return %break_before : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}through_first:
// CHECK: brka p0.b, p1/z, p0.b
func.func @through_first(%m: vector<[4]xi1>) -> vector<[4]xi1> {
  %break_after = svec.break_after %m : vector<[4]xi1>
  func.return %break_after : vector<[4]xi1>
}

// CHECK-LABEL: {{^}}all_ones_where_true:
// CHECK: mov z0.s, p0/z, #-1
func.func @all_ones_where_true(%m: vector<[4]xi1>) -> vector<[4]xi32> {
  %sext = svec.sext %m : vector<[4]xi32>
  func.return %sext : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}one_where_true:
// CHECK: mov z0.s, p0/z, #1
func.func @one_where_true(%m: vector<[4]xi1>) -> vector<[4]xi32> {
  %zext = svec.zext %m : vector<[4]xi32>
  func.return %zext : vector<[4]xi32>
}
