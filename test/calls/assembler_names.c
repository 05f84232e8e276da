// RUN: vdc compile %s -t avx2 -o - | filecheck %s

// A declaration may give the linker another name, also one that a second declaration has.
int scan(const char *) __asm__("" "__new_scan");
int scan64(const char *) __asm__("__new_scan");
int counter __asm__("real_counter") = 1;
// CHECK: real_counter:

// An inline wrapper that stays a call must not call itself.
int real_get(void) __asm__("get");
extern inline __attribute__((gnu_inline, noinline)) int get(void) { return real_get() + 1; }
// CHECK-LABEL: get.inline:
// CHECK: call get@PLT

// CHECK-LABEL: renamed:
// CHECK: call __new_scan@PLT
// CHECK: call __new_scan@PLT
// CHECK: call get.inline@PLT
int use(void) __asm__("renamed");
int use(void) { return scan("a") + scan64("b") + get() + counter; }
