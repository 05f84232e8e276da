// RUN: vdc compile %s -t avx2 | filecheck %s

// A function that only direct calls reach gets no pad.
// CHECK-LABEL: direct:
// CHECK-NOT: endbr64
__attribute__((noinline)) static int direct(int x) { return x * x; }

// CHECK-LABEL: pointed_to:
// CHECK-NEXT: .cfi_startproc
// CHECK-NEXT: endbr64
static int pointed_to(int x) { return direct(x); }
void *pointer = pointed_to;

// `longjmp` comes back with an indirect jump, and to a frame that must still be there.
// CHECK-LABEL: exported:
// CHECK-NEXT: .cfi_startproc
// CHECK-NEXT: endbr64
// CHECK: call setjmp
// CHECK-NEXT: endbr64
// CHECK: call work
int setjmp(void *), work(void);
int exported(void *buffer) { return setjmp(buffer) ? 0 : work(); }
