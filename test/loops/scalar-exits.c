// RUN: vdc compile %s -t mve | filecheck %s
#include <stddef.h>

// The hardware counts the limit, the load moves its pointer, and no flag says which exit was taken.
// CHECK-LABEL: find:
// CHECK: dls lr
// CHECK: [[LOOP:\.L\w+]]:
// CHECK-NEXT: ldr {{.*}}, #4
// CHECK-NEXT: cmp
// CHECK-NEXT: beq
// CHECK-NEXT: adds
// CHECK-NEXT: le lr, [[LOOP]]
// CHECK-NOT: csel
// CHECK: .size
int find(int n, const int *a, int wanted) {
  for (int i = 0; i < n; i++)
    if (a[i] == wanted) return i;
  return -1;
}

// A counter that may wrap before it passes its bound gives no trip count.
// CHECK-LABEL: wraps:
// CHECK-NOT: le lr
// CHECK: .size
unsigned wraps(unsigned i, unsigned last, const int *a) {
  for (; i <= last; i++)
    if (a[i & 7]) break;
  return i;
}

// In two copies of the body, the variables change places without a move.
// CHECK-LABEL: gcd:
// CHECK: udiv
// CHECK-NEXT: mls
// CHECK-NEXT: cbz
// CHECK-NEXT: udiv
// CHECK-NEXT: mls
unsigned gcd(unsigned a, unsigned b) {
  while (b) {
    unsigned rest = a % b;
    a = b, b = rest;
  }
  return a;
}

// The index steps while the load is under way.
// CHECK-LABEL: length:
// CHECK: ldrb
// CHECK-NEXT: adds
// CHECK-NEXT: cmp
// CHECK-NEXT: bne
// CHECK-NEXT: subs r0, {{r\d}}, #1
size_t length(const char *text) {
  size_t n = 0;
  while (text[n]) n++;
  return n;
}
