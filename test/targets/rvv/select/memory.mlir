// RUN: xdsl-opt %s -p 'vd-compile{target=rvv}' -t vd-asm | filecheck %s

// Scalar and vector accesses. A mask of the first lanes becomes the vector length, and any other
// goes to v0.

vloop.global "private" constant @table size 4 : i64 align 4 : i64 contents "2a000000"

// CHECK-LABEL: {{^}}private_global:
// CHECK: lla a5, table
// CHECK-NEXT: lw a0, 0(a5)
func.func @private_global() -> i32 {
  %address_of = vloop.address_of @table : !vloop.ptr
  %load = vloop.load %address_of [volatile] : i32
  func.return %load : i32
}

// CHECK-LABEL: {{^}}scalar_offset:
// CHECK: lhu a0, 24(a0)
func.func @scalar_offset(%p: !vloop.ptr) -> i64 {
  %c24 = vloop.const 24 : index
  %ptradd = vloop.ptradd %p, %c24 : !vloop.ptr
  %load = vloop.load %ptradd : i16
  %zext = vloop.zext %load : i64
  func.return %zext : i64
}

// CHECK-LABEL: {{^}}store_zero:
// CHECK: sw zero, 4(a0)
func.func @store_zero(%p: !vloop.ptr) {
  %c4 = vloop.const 4 : index
  %ptradd = vloop.ptradd %p, %c4 : !vloop.ptr
  %c0 = vloop.const 0.0 : f32
  vloop.store %c0, %ptradd
  func.return
}

// CHECK-LABEL: {{^}}store_float:
// CHECK: fsd fa0, 0(a0)
func.func @store_float(%p: !vloop.ptr, %x: f64) {
  vloop.store %x, %p
  func.return
}

// CHECK-LABEL: {{^}}grow_the_stack:
// CHECK: mv a4, sp
// CHECK: sw a5, 0(a3)
// CHECK: mv sp, a4
func.func @grow_the_stack(%x: i32, %i: index) {
  %stack_save = vloop.stack_save : !vloop.ptr
  %dynamic_alloca = vloop.dynamic_alloca %i : !vloop.ptr
  vloop.store %x, %dynamic_alloca [volatile]
  vloop.stack_restore %stack_save
  func.return
}

// CHECK-LABEL: {{^}}first_lanes:
// CHECK: vsetvli a5, a2, e8, mf2, ta, ma
// CHECK-NEXT: vle32.v v8, (a0)
// CHECK-NEXT: vse32.v v8, (a1)
func.func @first_lanes(%p: !vloop.ptr, %q: !vloop.ptr, %i: index) {
  %choose_count = svec.choose_count %i lanes(4) : index
  %c0 = vloop.const 0 : index
  %lane_mask = svec.lane_mask %c0, %choose_count : vector<[4]xi1>
  %load = svec.load %p mask %lane_mask : vector<[4]xi32>
  svec.store %load, %q mask %lane_mask
  func.return
}

// CHECK-LABEL: {{^}}under_a_mask:
// CHECK: vse32.v v8, (a0), v0.t
func.func @under_a_mask(%p: !vloop.ptr, %x: vector<[4]xi32>, %m: vector<[4]xi1>) {
  svec.store %x, %p mask %m
  func.return
}

// CHECK-LABEL: {{^}}misaligned_as_bytes:
// CHECK: vle8.v v8, (a0)
// CHECK-NEXT: vse8.v v8, (a1)
func.func @misaligned_as_bytes(%p: !vloop.ptr, %q: !vloop.ptr) {
  %load = svec.load %p align(1) : vector<[4]xi32>
  svec.store %load, %q align(1)
  func.return
}

// CHECK-LABEL: {{^}}strided:
// CHECK: vlse32.v v8, (a0), a5
// CHECK: vsse32.v v8, (a1), a5
func.func @strided(%p: !vloop.ptr, %q: !vloop.ptr) {
  %c12 = vloop.const 12 : index
  %strided_load = svec.strided_load %p, %c12 : vector<[4]xi32>
  %cm8 = vloop.const -8 : index
  svec.strided_store %strided_load, %q, %cm8
  func.return
}

// CHECK-LABEL: {{^}}gather:
// CHECK: vluxei64.v v8, (a0), v12
func.func @gather(%p: !vloop.ptr, %x: vector<[4]xi32>) -> vector<[4]xf32> {
  %gather = svec.gather %p, %x scale(4) : vector<[4]xf32>
  func.return %gather : vector<[4]xf32>
}

// Of two lanes with one address, the later must win.
// CHECK-LABEL: {{^}}scatter:
// CHECK: vsoxei64.v v8, (a0), v10, v0.t
func.func @scatter(%p: !vloop.ptr, %x: vector<[2]xi64>, %y: vector<[2]xi64>, %m: vector<[2]xi1>) {
  svec.scatter %x, %p, %y mask %m scale(8)
  func.return
}

// CHECK-LABEL: {{^}}copy_mask:
// CHECK: vlm.v v8, (a0)
// CHECK-NEXT: vsm.v v8, (a1)
func.func @copy_mask(%p: !vloop.ptr, %q: !vloop.ptr) {
  %load_mask = svec.load_mask %p : vector<[16]xi1>
  svec.store_mask %load_mask, %q
  func.return
}

// CHECK-LABEL: {{^}}two_fields:
// CHECK: vlseg2e32.v v8, (a0)
// CHECK-NEXT: vsub.vv v8, v8, v10
func.func @two_fields(%p: !vloop.ptr) -> vector<[4]xi32> {
  %load_field = svec.load_field %p field(0) fields(2) : vector<[4]xi32>
  %load_field2 = svec.load_field %p field(1) fields(2) : vector<[4]xi32>
  %sub = svec.sub %load_field, %load_field2 : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}store_two_fields:
// CHECK: vsseg2e32.v v8, (a0)
func.func @store_two_fields(%p: !vloop.ptr, %x: vector<[4]xi32>, %y: vector<[4]xi32>) {
  svec.store_fields2 %x, %y, %p
  func.return
}

// CHECK-LABEL: {{^}}store_three_fields:
// CHECK: vsseg3e32.v v8, (a0)
func.func @store_three_fields(
    %p: !vloop.ptr, %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>
) {
  svec.store_fields3 %x, %y, %z, %p
  func.return
}

// CHECK-LABEL: {{^}}store_four_fields:
// CHECK: vsseg4e32.v v8, (a0)
func.func @store_four_fields(
    %p: !vloop.ptr, %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>,
    %w: vector<[4]xi32>
) {
  svec.store_fields4 %x, %y, %z, %w, %p
  func.return
}

// A first-faulting load reads no more than its vector length, so the minimum takes no instruction.
// CHECK-LABEL: {{^}}lanes_read:
// CHECK: vle8ff.v v8, (a0)
// CHECK-NEXT: csrr a5, vl
// CHECK-NOT: sltu
// CHECK: snez a0, a5
func.func @lanes_read(%p: !vloop.ptr, %i: index) -> i1 {
  %choose_count = svec.choose_count %i lanes(8) : index
  %c0 = vloop.const 0 : index
  %lane_mask = svec.lane_mask %c0, %choose_count : vector<[8]xi1>
  %load_first_faulting = svec.load_first_faulting %p mask %lane_mask : vector<[8]xi8>
  %loaded_count = svec.loaded_count %load_first_faulting : index
  %umin = vloop.umin %loaded_count, %choose_count : index
  %ne = vloop.ne %umin, %c0 : i1
  func.return %ne : i1
}

// The sum goes from its vector register straight to memory.
// CHECK-LABEL: {{^}}store_reduction:
// CHECK: vredsum.vs v10, v8, v10
// CHECK: vse32.v v10, (a0)
func.func @store_reduction(%p: !vloop.ptr, %x: vector<[4]xi32>, %s: i32) {
  %reduce_add = svec.reduce_add %s, %x : i32
  vloop.store %reduce_add, %p
  func.return
}
