// RUN: xdsl-opt %s -p 'vd-compile{target=sve}' -t vd-asm | filecheck %s

// Each access takes in as much of its address as AArch64's and SVE's modes allow.

vloop.global "private" constant @table size 4 : i64 align 4 : i64 contents "2a000000"

// CHECK-LABEL: {{^}}private_global:
// CHECK: adrp x8, table
// CHECK-NEXT: add x8, x8, :lo12:table
// CHECK-NEXT: ldr w0, [x8]
func.func @private_global() -> i32 {
  %address_of = vloop.address_of @table : !vloop.ptr
  %load = vloop.load %address_of [volatile] : i32
  func.return %load : i32
}

// CHECK-LABEL: {{^}}scalar_offset:
// CHECK: ldr x0, [x0, #24]
func.func @scalar_offset(%p: !vloop.ptr) -> i64 {
  %c24 = vloop.const 24 : index
  %ptradd = vloop.ptradd %p, %c24 : !vloop.ptr
  %load = vloop.load %ptradd : i64
  func.return %load : i64
}

// CHECK-LABEL: {{^}}scalar_scaled_index:
// CHECK: str x1, [x0, x2, lsl #3]
func.func @scalar_scaled_index(%p: !vloop.ptr, %x: i64, %i: index) {
  %c3 = vloop.const 3 : index
  %shl = vloop.shl %i, %c3 : index
  %ptradd = vloop.ptradd %p, %shl : !vloop.ptr
  vloop.store %x, %ptradd
  func.return
}

// CHECK-LABEL: {{^}}scalar_byte_index:
// CHECK: strb w1, [x0, x2]
func.func @scalar_byte_index(%p: !vloop.ptr, %x: i8, %i: index) {
  %ptradd = vloop.ptradd %p, %i : !vloop.ptr
  vloop.store %x, %ptradd
  func.return
}

// CHECK-LABEL: {{^}}scalar_unscaled_index:
// CHECK: lsl x8, x1, #4
// CHECK-NEXT: ldr s0, [x0, x8]
func.func @scalar_unscaled_index(%p: !vloop.ptr, %i: index) -> f32 {
  %c4 = vloop.const 4 : index
  %shl = vloop.shl %i, %c4 : index
  %ptradd = vloop.ptradd %p, %shl : !vloop.ptr
  %load = vloop.load %ptradd : f32
  func.return %load : f32
}

// CHECK-LABEL: {{^}}sign_extending_load:
// CHECK: ldrsh w0, [x0]
func.func @sign_extending_load(%p: !vloop.ptr) -> i32 {
  %load = vloop.load %p : i16
  %sext = vloop.sext %load : i32
  func.return %sext : i32
}

// The load has cleared the upper bits, also for a second user.
// CHECK-LABEL: {{^}}zero_extending_load:
// CHECK: ldrb w0, [x0]
// CHECK-NOT: and
// CHECK: ret
func.func @zero_extending_load(%p: !vloop.ptr, %q: !vloop.ptr) -> i32 {
  %load = vloop.load %p : i8
  vloop.store %load, %q
  %zext = vloop.zext %load : i32
  func.return %zext : i32
}

// CHECK-LABEL: {{^}}zero_extending_word:
// CHECK: ldr w0, [x0]
// CHECK-NEXT: str w0, [x1]
// CHECK-NEXT: ret
func.func @zero_extending_word(%p: !vloop.ptr, %q: !vloop.ptr) -> i64 {
  %load = vloop.load %p : i32
  vloop.store %load, %q
  %zext = vloop.zext %load : i64
  func.return %zext : i64
}

// CHECK-LABEL: {{^}}store_zero:
// CHECK: str wzr, [x0]
func.func @store_zero(%p: !vloop.ptr) {
  %c0 = vloop.const 0.0 : f32
  vloop.store %c0, %p
  func.return
}

// CHECK-LABEL: {{^}}grow_the_stack:
// CHECK: mov x29, sp
// CHECK: str w0, [x9, #0]
// CHECK: mov sp, x8
func.func @grow_the_stack(%x: i32, %i: index) {
  %stack_save = vloop.stack_save : !vloop.ptr
  %dynamic_alloca = vloop.dynamic_alloca %i : !vloop.ptr
  vloop.store %x, %dynamic_alloca [volatile]
  vloop.stack_restore %stack_save
  func.return
}

// CHECK-LABEL: {{^}}vector_scaled_index:
// CHECK: ld1w { z0.s }, p0/z, [x0, x1, lsl #2]
func.func @vector_scaled_index(%p: !vloop.ptr, %i: index, %m: vector<[4]xi1>) -> vector<[4]xi32> {
  %c2 = vloop.const 2 : index
  %shl = vloop.shl %i, %c2 : index
  %ptradd = vloop.ptradd %p, %shl : !vloop.ptr
  %c0 = vloop.const 0 : i32
  %all_0 = svec.splat %c0 : vector<[4]xi32>
  %load = svec.load %ptradd mask %m else %all_0 : vector<[4]xi32>
  func.return %load : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}whole_vectors_ahead:
// CHECK: st1w { z0.s }, p0, [x0, #3, mul vl]
func.func @whole_vectors_ahead(%p: !vloop.ptr, %x: vector<[4]xi32>, %m: vector<[4]xi1>) {
  %vscale = svec.vscale : index
  %c48 = vloop.const 48 : index
  %mul = vloop.mul %vscale, %c48 : index
  %ptradd = vloop.ptradd %p, %mul : !vloop.ptr
  svec.store %x, %ptradd mask %m
  func.return
}

// CHECK-LABEL: {{^}}extending_vector_load:
// CHECK: ld1sb { z0.s }, p0/z, [x0]
func.func @extending_vector_load(%p: !vloop.ptr) -> vector<[4]xi32> {
  %load = svec.load %p : vector<[4]xi8>
  %sext = svec.sext %load : vector<[4]xi32>
  func.return %sext : vector<[4]xi32>
}

// CHECK-LABEL: {{^}}load_to_all_lanes:
// CHECK: ld1rw { z0.s }, p0/z, [x0, #8]
func.func @load_to_all_lanes(%p: !vloop.ptr) -> vector<[4]xf32> {
  %c8 = vloop.const 8 : index
  %ptradd = vloop.ptradd %p, %c8 : !vloop.ptr
  %load = vloop.load %ptradd : f32
  %splat = svec.splat %load : vector<[4]xf32>
  func.return %splat : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}gather:
// CHECK: ld1w { z0.s }, p0/z, [x0, z0.s, sxtw #2]
func.func @gather(%p: !vloop.ptr, %x: vector<[4]xi32>) -> vector<[4]xf32> {
  %gather = svec.gather %p, %x scale(4) : vector<[4]xf32>
  func.return %gather : vector<[4]xf32>
}

// CHECK-LABEL: {{^}}scatter:
// CHECK: st1d { z0.d }, p0, [x0, z1.d, lsl #3]
func.func @scatter(%p: !vloop.ptr, %x: vector<[2]xi64>, %y: vector<[2]xi64>, %m: vector<[2]xi1>) {
  svec.scatter %x, %p, %y mask %m scale(8)
  func.return
}

// CHECK-LABEL: {{^}}copy_mask:
// CHECK: ldr p8, [x0, #0, mul vl]
// CHECK-NEXT: str p8, [x1, #0, mul vl]
func.func @copy_mask(%p: !vloop.ptr, %q: !vloop.ptr) {
  %load_mask = svec.load_mask %p : vector<[16]xi1>
  svec.store_mask %load_mask, %q
  func.return
}

// CHECK-LABEL: {{^}}two_fields:
// CHECK: ld2w { z16.s, z17.s }, p0/z, [x0]
// CHECK: sub z0.s, z16.s, z17.s
func.func @two_fields(%p: !vloop.ptr) -> vector<[4]xi32> {
  %load_field = svec.load_field %p field(0) fields(2) : vector<[4]xi32>
  %load_field2 = svec.load_field %p field(1) fields(2) : vector<[4]xi32>
  %sub = svec.sub %load_field, %load_field2 : vector<[4]xi32>
  func.return %sub : vector<[4]xi32>
}

// Unpacking has extended the field.
// CHECK-LABEL: {{^}}narrow_field:
// CHECK: ld3b { z16.b, z17.b, z18.b }, p0/z, [x0]
// CHECK: uunpklo z0.h, z17.b
// CHECK: ret
func.func @narrow_field(%p: !vloop.ptr) -> vector<[8]xi16> {
  %load_field = svec.load_field %p field(1) fields(3) : vector<[8]xi8>
  %zext = svec.zext %load_field : vector<[8]xi16>
  func.return %zext : vector<[8]xi16>
}

// CHECK-LABEL: {{^}}store_two_fields:
// CHECK: st2w { z16.s, z17.s }, p0, [x0]
func.func @store_two_fields(%p: !vloop.ptr, %x: vector<[4]xi32>, %y: vector<[4]xi32>) {
  svec.store_fields2 %x, %y, %p
  func.return
}

// CHECK-LABEL: {{^}}store_three_fields:
// CHECK: st3w { z16.s, z17.s, z18.s }, p0, [x0]
func.func @store_three_fields(
    %p: !vloop.ptr, %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>
) {
  svec.store_fields3 %x, %y, %z, %p
  func.return
}

// CHECK-LABEL: {{^}}store_four_fields:
// CHECK: st4w { z16.s, z17.s, z18.s, z19.s }, p0, [x0]
func.func @store_four_fields(
    %p: !vloop.ptr, %x: vector<[4]xi32>, %y: vector<[4]xi32>, %z: vector<[4]xi32>,
    %w: vector<[4]xi32>
) {
  svec.store_fields4 %x, %y, %z, %w, %p
  func.return
}

// CHECK-LABEL: {{^}}lanes_read:
// CHECK: setffr
// CHECK-NEXT: ldff1b { z0.b }, p0/z, [x0]
// CHECK-NEXT: rdffrs p8.b, p0/z
// CHECK-NEXT: cntp x8, p8, p8.b
func.func @lanes_read(%p: !vloop.ptr) -> i1 {
  %load_first_faulting = svec.load_first_faulting %p : vector<[16]xi8>
  %loaded_count = svec.loaded_count %load_first_faulting : index
  %c0 = vloop.const 0 : index
  %ne = vloop.ne %loaded_count, %c0 : i1
  func.return %ne : i1
}

// The last lane of the first-fault register tells this without a count.
// CHECK-LABEL: {{^}}was_cut_short:
// CHECK: ldff1b { z0.b }, p0/z, [x0]
// CHECK-NEXT: rdffrs p8.b, p0/z
// CHECK-NEXT: b.lo {{\.L.*}}
func.func @was_cut_short(%p: !vloop.ptr, %q: !vloop.ptr) {
  %load_first_faulting = svec.load_first_faulting %p : vector<[16]xi8>
  %loaded_count = svec.loaded_count %load_first_faulting : index
  %vscale = svec.vscale : index
  %c16 = vloop.const 16 : index
  %mul = vloop.mul %vscale, %c16 : index
  %ne = vloop.ne %loaded_count, %mul : i1
  vloop.if %ne {
    %c0 = vloop.const 0 : i32
    %extract = svec.extract %load_first_faulting, %c0 : i8
    vloop.store %extract, %q
  }
  func.return
}

// CHECK-LABEL: {{^}}inactive_lanes_are_zero:
// CHECK: ld1w
// CHECK-NOT: sel
func.func @inactive_lanes_are_zero(%p: !vloop.ptr, %m: vector<[4]xi1>) -> vector<[4]xi32> {
  %c0_i32 = vloop.const 0 : i32
  %all_0 = svec.splat %c0_i32 : vector<[4]xi32>
  %x = svec.load %p mask %m : vector<[4]xi32>
  %r = svec.select %m, %x, %all_0 : vector<[4]xi32>
  func.return %r : vector<[4]xi32>
}
