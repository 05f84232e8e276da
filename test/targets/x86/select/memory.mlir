// RUN: xdsl-opt %s -p 'vd-compile{target=avx2}' -t vd-asm | filecheck %s

// Each access takes in base + index * scale + offset.

vloop.global "private" constant @table size 4 : i64 align 4 : i64 contents "2a000000"

// CHECK-LABEL: {{^}}private_global:
// CHECK: leaq table(%rip), %rax
// CHECK-NEXT: movl (%rax), %eax
func.func @private_global() -> i32 {
  %address_of = vloop.address_of @table : !vloop.ptr
  %load = vloop.load %address_of [volatile] : i32
  func.return %load : i32
}

// CHECK-LABEL: {{^}}whole_address:
// CHECK: movswq 24(%rdi,%rsi,2), %rax
func.func @whole_address(%p: !vloop.ptr, %i: index) -> i64 {
  %c1 = vloop.const 1 : index
  %shl = vloop.shl %i, %c1 : index
  %ptradd = vloop.ptradd %p, %shl : !vloop.ptr
  %c24 = vloop.const 24 : index
  %ptradd2 = vloop.ptradd %ptradd, %c24 : !vloop.ptr
  %load = vloop.load %ptradd2 : i16
  %sext = vloop.sext %load : i64
  func.return %sext : i64
}

// CHECK-LABEL: {{^}}store_immediate:
// CHECK: movl $7, (%rdi)
func.func @store_immediate(%p: !vloop.ptr) {
  %c7 = vloop.const 7 : i32
  vloop.store %c7, %p
  func.return
}

// CHECK-LABEL: {{^}}copy_float:
// CHECK: vmovsd 8(%rdi), %xmm0
// CHECK-NEXT: vmovsd %xmm0, (%rsi)
func.func @copy_float(%p: !vloop.ptr, %q: !vloop.ptr) {
  %c8 = vloop.const 8 : index
  %ptradd = vloop.ptradd %p, %c8 : !vloop.ptr
  %load = vloop.load %ptradd : f64
  vloop.store %load, %q
  func.return
}

// CHECK-LABEL: {{^}}grow_the_stack:
// CHECK: movq %rsp, %rbp
// CHECK: movl %edi, (%rcx)
// CHECK: movq %rax, %rsp
func.func @grow_the_stack(%x: i32, %i: index) {
  %stack_save = vloop.stack_save : !vloop.ptr
  %dynamic_alloca = vloop.dynamic_alloca %i : !vloop.ptr
  vloop.store %x, %dynamic_alloca [volatile]
  vloop.stack_restore %stack_save
  func.return
}

// CHECK-LABEL: {{^}}extending_load:
// CHECK: vpmovzxbd (%rdi), %ymm0
func.func @extending_load(%p: !vloop.ptr) -> vector<8xi32> {
  %load = svec.load %p : vector<8xi8>
  %zext = svec.zext %load : vector<8xi32>
  func.return %zext : vector<8xi32>
}

// CHECK-LABEL: {{^}}masked:
// CHECK: vmaskmovps (%rdi), %ymm0, %ymm1
// CHECK-NEXT: vmaskmovps %ymm1, %ymm0, (%rsi)
func.func @masked(%p: !vloop.ptr, %q: !vloop.ptr, %x: vector<8xi32>, %y: vector<8xi32>) {
  %slt = svec.slt %x, %y : vector<8xi1>
  %load = svec.load %p mask %slt : vector<8xi32>
  svec.store %load, %q mask %slt
  func.return
}

// CHECK-LABEL: {{^}}gather:
// CHECK: vpgatherdd %ymm15, (%rdi,%ymm0,4), %ymm1
func.func @gather(%p: !vloop.ptr, %x: vector<8xi32>) -> vector<8xi32> {
  %gather = svec.gather %p, %x scale(4) : vector<8xi32>
  func.return %gather : vector<8xi32>
}

// Each lane gets a copy of the bits, and tests its own.
// CHECK-LABEL: {{^}}load_mask:
// CHECK: vpbroadcastd %xmm3, %ymm3
// CHECK-NEXT: vpand %ymm2, %ymm3, %ymm3
// CHECK-NEXT: vpcmpeqd %ymm2, %ymm3, %ymm2
func.func @load_mask(%p: !vloop.ptr, %x: vector<8xi32>, %y: vector<8xi32>) -> vector<8xi32> {
  %load_mask = svec.load_mask %p : vector<8xi1>
  %select = svec.select %load_mask, %x, %y : vector<8xi32>
  func.return %select : vector<8xi32>
}

// CHECK-LABEL: {{^}}store_mask:
// CHECK: vmovmskps %ymm0, %eax
// CHECK-NEXT: movb %al, (%rdi)
func.func @store_mask(%p: !vloop.ptr, %x: vector<8xi32>, %y: vector<8xi32>) {
  %slt = svec.slt %x, %y : vector<8xi1>
  svec.store_mask %slt, %p
  func.return
}
