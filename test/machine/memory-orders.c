// RUN: vdc compile %s -t sve | filecheck %s --check-prefix=SVE
// RUN: vdc compile %s -t mve | filecheck %s --check-prefix=MVE
// RUN: vdc compile %s -t rvv | filecheck %s --check-prefix=RVV
// RUN: vdc compile %s -t avx2 | filecheck %s --check-prefix=X86

// Each order has its architecture's standard mapping, which other compilers' code relies on.
// SVE: ldar w
// SVE: stlr w
// SVE-NEXT: dmb ishld
// SVE-NEXT: ldar w
// SVE: stlr w
// SVE-NEXT: dmb ish
// MVE: lda r
// MVE: stl r
// MVE-NEXT: dmb sy
// MVE-NEXT: lda r
// MVE: stl r
// MVE-NEXT: dmb sy
// RVV: lw
// RVV-NEXT: fence r, rw
// RVV: fence rw, w
// RVV-NEXT: sw
// RVV-NEXT: fence r, rw
// RVV-NEXT: fence rw, rw
// RVV-NEXT: lw
// RVV-NEXT: fence r, rw
// RVV: fence rw, w
// RVV-NEXT: sw
// RVV-NEXT: fence rw, rw
// RVV-NEXT: fence rw, rw
// X86-NOT: {{fence|lock}}
// X86: xchg
// X86-NEXT: mfence
void orders(int *p, int *q) {
  __atomic_store_n(q, __atomic_load_n(p, __ATOMIC_ACQUIRE), __ATOMIC_RELEASE);
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  __atomic_store_n(q, __atomic_load_n(p, __ATOMIC_SEQ_CST), __ATOMIC_SEQ_CST);
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}
