// RUN: vdc compile %s -t sve --stop-after lay-out-frame | filecheck %s
// RUN: vdc compile %s -t mve --stop-after lay-out-frame | filecheck %s --check-prefix BARE

// Without an operating system there is no guard page.
// BARE-NOT: _stack
void use(void *);

// CHECK-LABEL: @small
// CHECK-NOT: _stack
void small(void) { char a[1000]; use(a); }

// A callee counts on at most 1024 untouched bytes.
// CHECK-LABEL: @medium
// CHECK: a64.touch_stack
void medium(void) { char a[2000]; use(a); }

// While the stack pointer moves, the frame is found from its last value.
// CHECK-LABEL: @large
// CHECK: def_cfa x16, 8016
// CHECK-NEXT: a64.grow_stack
// CHECK-NEXT: def_cfa_register sp
void large(void) { char a[8000]; use(a); }
