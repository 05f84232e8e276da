// RUN: vdc compile %s -t sve --stop-after vectorize --vectorize always | filecheck %s

// Neither store is dead, and the load is not given the stored value.
// CHECK-LABEL: @around_a_fence
// CHECK: vloop.store
// CHECK-NEXT: vloop.atomic fence acq_rel()
// CHECK-NEXT: vloop.load
// CHECK: vloop.store
void around_a_fence(int *restrict p) {
  *p = 1;
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
  *p += 2;
}

// The load stays in the loop, which stays scalar.
// CHECK-LABEL: @in_a_loop
// CHECK-NOT: svec
// CHECK: vloop.for
// CHECK: vloop.load
// CHECK: vloop.asm ""() {clobbers = ["memory"]}
void in_a_loop(int *restrict out, const int *restrict step, int n) {
  for (int i = 0; i < n; i++) {
    out[i] = *step;
    __asm__ volatile("" ::: "memory");
  }
}

// Atomic loads are neither merged nor dropped.
// CHECK-LABEL: @unused
// CHECK-COUNT-2: vloop.atomic load seq_cst
void unused(_Atomic int *p) { (void)(*p + *p); }
