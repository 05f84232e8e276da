// RUN: xdsl-opt %s -p 'vd-import{target=mve},vd-translate' | xdsl-opt | filecheck %s
// RUN: vdc compile %s -t mve --stop-after select | xdsl-opt | filecheck %s --check-prefix=MVE
// RUN: vdc compile %s -t sve --function atomic --stop-after select | xdsl-opt | filecheck %s --check-prefix=SVE
// RUN: vdc compile %s -t rvv --function atomic --stop-after select | xdsl-opt | filecheck %s --check-prefix=RVV
// RUN: vdc compile %s -t avx2 --function atomic --stop-after select | xdsl-opt | filecheck %s --check-prefix=AVX

// Constants and the form of memory go into the text, and a pair becomes two registers.
// CHECK-LABEL: @operands
// CHECK: gmir.asm "op %[0], %[1], #8, [%[2]]"({{.*}}) {constraints = ["=&r", "=&r", "&r"], clobbers = ["r0"]} : i32, i32
// No operand is in a clobbered register, and no result overwrites the address.
// MVE-LABEL: @operands
// MVE: mve.asm {{.*}}slots = "=r:r1/{{[^ ]*}} =r:r1/{{[^ ]*}} r:r1/{{[^ ]*}}&", clobbers = "r0 apsr"
func.func @operands(%p: !vloop.ptr) -> i64 {
  %eight = vloop.const 8 : i32
  %r = vloop.asm "op %Q0, %R0, %1, %2"(%eight, %p) {constraints = ["=&r", "rI", "*m"], clobbers = ["r0"]} : i64
  func.return %r : i64
}

// The whole loop is one instruction, so nothing is spilled between its load and its store.
// CHECK-LABEL: @atomic
// CHECK: gmir.atomic or acquire(
// MVE: mve.asm "1: ldaex %[0], [%[3]]{{.*}}orr{{.*}}strex {{.*}}bne 1b"
// SVE: sve.asm "1: ldaxr %w[0], [%x[3]]{{.*}}orr{{.*}}stxr {{.*}}, 1b"
// RVV: rvv.asm "amoor.w.aq
// AVX: avx.asm {{.*}}lock cmpxchg{{.*}}slots = "=r:rax
func.func @atomic(%p: !vloop.ptr, %x: i32) -> i32 {
  %old = vloop.atomic or acquire(%p, %x) : i32
  func.return %old : i32
}
