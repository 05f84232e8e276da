// RUN: vdc compile %s -t avx2 --stop-after simplify | xdsl-opt -t vd-mlir | filecheck %s

// Atomic operations and an empty barrier keep their meaning as ops of the llvm dialect.
// CHECK: llvm.load {{.*}} atomic acquire
// CHECK: llvm.inline_asm has_side_effects "", "~{memory}"
// CHECK: llvm.atomicrmw _xor {{.*}} monotonic
// CHECK: llvm.cmpxchg {{.*}} acq_rel acquire
// CHECK: llvm.fence seq_cst
// CHECK: llvm.store {{.*}} atomic release
void each(int *p) {
  int x = __atomic_load_n(p, __ATOMIC_ACQUIRE);
  __asm__("" : "+r"(x));
  x = __atomic_fetch_xor(p, x, __ATOMIC_RELAXED);
  __atomic_compare_exchange_n(p, &x, 1, 0, __ATOMIC_RELEASE, __ATOMIC_ACQUIRE);
  __sync_synchronize();
  __atomic_store_n(p, x, __ATOMIC_RELEASE);
}
