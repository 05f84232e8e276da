// RUN: xdsl-opt %s -p 'vd-compile{target=mve}' -t vd-asm | filecheck %s

// Scalar and vector accesses. A narrow element sits in the low bits of its lane, so loads widen and
// stores narrow.

vloop.global "private" constant @table size 4 : i64 align 4 : i64 contents "2a000000"

// CHECK-LABEL: {{^}}private_global:
// CHECK: movw r0, #:lower16:table
// CHECK-NEXT: movt r0, #:upper16:table
// CHECK-NEXT: ldr r0, [r0]
func.func @private_global() -> i32 {
  %address_of = vloop.address_of @table : !vloop.ptr
  %load = vloop.load %address_of [volatile] : i32
  func.return %load : i32
}

// CHECK-LABEL: {{^}}scalar_offset:
// CHECK: ldrsh r0, [r0, #24]
func.func @scalar_offset(%p: !vloop.ptr) -> i32 {
  %c24 = vloop.const 24 : index
  %ptradd = vloop.ptradd %p, %c24 : !vloop.ptr
  %load = vloop.load %ptradd : i16
  %sext = vloop.sext %load : i32
  func.return %sext : i32
}

// CHECK-LABEL: {{^}}scalar_scaled_index:
// CHECK: str r1, [r0, r2, lsl #2]
func.func @scalar_scaled_index(%p: !vloop.ptr, %x: i32, %i: index) {
  %c2 = vloop.const 2 : index
  %shl = vloop.shl %i, %c2 : index
  %ptradd = vloop.ptradd %p, %shl : !vloop.ptr
  vloop.store %x, %ptradd
  func.return
}

// CHECK-LABEL: {{^}}scalar_byte_index:
// CHECK: strb r1, [r0, r2]
func.func @scalar_byte_index(%p: !vloop.ptr, %x: i8, %i: index) {
  %ptradd = vloop.ptradd %p, %i : !vloop.ptr
  vloop.store %x, %ptradd
  func.return
}

// CHECK-LABEL: {{^}}floats:
// CHECK: vldr d1, [r0, #8]
// CHECK: vstr d0, [r1]
func.func @floats(%p: !vloop.ptr, %q: !vloop.ptr, %x: f64) {
  %c8 = vloop.const 8 : index
  %ptradd = vloop.ptradd %p, %c8 : !vloop.ptr
  %load = vloop.load %ptradd : f64
  %fmul = vloop.fmul %load, %x : f64
  vloop.store %fmul, %q
  func.return
}

// CHECK-LABEL: {{^}}grow_the_stack:
// CHECK: mov r11, sp
// CHECK: str r0, [r1, #0]
// CHECK: mov sp, r2
func.func @grow_the_stack(%x: i32, %i: index) {
  %stack_save = vloop.stack_save : !vloop.ptr
  %dynamic_alloca = vloop.dynamic_alloca %i : !vloop.ptr
  vloop.store %x, %dynamic_alloca [volatile]
  vloop.stack_restore %stack_save
  func.return
}

// The loop counts in lr, and the store moves its own pointer.
// CHECK-LABEL: {{^}}fill:
// CHECK: wlstp.32 lr, r1, {{\.L.*}}
// CHECK: vstrw.32 q0, [r0], #16
// CHECK: letp lr, {{\.L.*}}
func.func @fill(%p: memref<?xi32>, %x: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %p, %c0 : memref<?xi32>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %x, %p[%i] : memref<?xi32>
  }
  func.return
}

// CHECK-LABEL: {{^}}widening_load:
// CHECK: vldrh.s32 q0, [r0, #6]
func.func @widening_load(%p: !vloop.ptr) -> vector<4xi32> {
  %c6 = vloop.const 6 : index
  %ptradd = vloop.ptradd %p, %c6 : !vloop.ptr
  %load = svec.load %ptradd : vector<4xi16>
  %sext = svec.sext %load : vector<4xi32>
  func.return %sext : vector<4xi32>
}

// CHECK-LABEL: {{^}}narrowing_store:
// CHECK: vpt.s32 gt, q1, q0
// CHECK-NEXT: vstrbt.32 q0, [r0]
func.func @narrowing_store(%p: !vloop.ptr, %x: vector<4xi32>, %y: vector<4xi32>) {
  %trunc = svec.trunc %x : vector<4xi8>
  %slt = svec.slt %x, %y : vector<4xi1>
  svec.store %trunc, %p mask %slt
  func.return
}

// The load has cleared the upper bits, also for a second user.
// CHECK-LABEL: {{^}}zero_extending_load:
// CHECK: vldrb.u16 q0, [r0]
// CHECK-NOT: vmovlb
// CHECK: bx lr
func.func @zero_extending_load(%p: !vloop.ptr, %q: !vloop.ptr) -> vector<8xi16> {
  %load = svec.load %p : vector<8xi8>
  svec.store %load, %q
  %zext = svec.zext %load : vector<8xi16>
  func.return %zext : vector<8xi16>
}

// CHECK-LABEL: {{^}}gather:
// CHECK: vldrw.u32 q1, [r0, q0, uxtw #2]
func.func @gather(%p: !vloop.ptr, %x: vector<4xi32>) -> vector<4xf32> {
  %gather = svec.gather %p, %x scale(4) : vector<4xf32>
  func.return %gather : vector<4xf32>
}

// CHECK-LABEL: {{^}}scatter:
// CHECK: vstrw.32 q0, [r0, q1, uxtw #2]
func.func @scatter(%p: !vloop.ptr, %x: vector<4xi32>, %y: vector<4xi32>) {
  svec.scatter %x, %p, %y scale(4)
  func.return
}

// CHECK-LABEL: {{^}}two_fields:
// CHECK: vld20.32 {q0, q1}, [r0]
// CHECK-NEXT: vld21.32 {q0, q1}, [r0]
// CHECK-NEXT: vsub.i32 q0, q0, q1
func.func @two_fields(%p: !vloop.ptr) -> vector<4xi32> {
  %load_field = svec.load_field %p field(0) fields(2) : vector<4xi32>
  %load_field2 = svec.load_field %p field(1) fields(2) : vector<4xi32>
  %sub = svec.sub %load_field, %load_field2 : vector<4xi32>
  func.return %sub : vector<4xi32>
}

// CHECK-LABEL: {{^}}store_two_fields:
// CHECK: vst20.32 {q0, q1}, [r0]
// CHECK-NEXT: vst21.32 {q0, q1}, [r0]
func.func @store_two_fields(%p: !vloop.ptr, %x: vector<4xi32>, %y: vector<4xi32>) {
  svec.store_fields2 %x, %y, %p
  func.return
}

// CHECK-LABEL: {{^}}store_four_fields:
// CHECK: vst40.32 {q0, q1, q2, q3}, [r0]
// CHECK-NEXT: vst41.32 {q0, q1, q2, q3}, [r0]
// CHECK-NEXT: vst42.32 {q0, q1, q2, q3}, [r0]
// CHECK-NEXT: vst43.32 {q0, q1, q2, q3}, [r0]
func.func @store_four_fields(
    %p: !vloop.ptr, %x: vector<4xi32>, %y: vector<4xi32>, %z: vector<4xi32>, %w: vector<4xi32>
) {
  svec.store_fields4 %x, %y, %z, %w, %p
  func.return
}
