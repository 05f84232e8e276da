// RUN: vdc compile %s -t sve -o - | filecheck %s

// CHECK-LABEL: either:
// CHECK-NOT:   cset
// CHECK:       cmp
// CHECK-NEXT:  b.
// CHECK-NOT:   cset
// CHECK:       cmp
// CHECK-NEXT:  b.
// CHECK-NOT:   cset
// CHECK:       ret
void either(int *p, long a, long b, long c) {
  if ((a < b) | (c < a)) *p = 1;
}
