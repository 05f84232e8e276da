// RUN: vdc compile %s -t sve -o - | filecheck %s

int next(int, int);
void use(int *);

// CHECK-LABEL: last:
// CHECK-NOT:   x30
// CHECK:       b next
int last(int a, int b) { return a ? next(b, a) : 7; }

// CHECK-LABEL: twice:
// CHECK:       bl next
// CHECK:       add sp, sp
// CHECK:       b next
int twice(int a, int b) { return next(next(a, 1), b); }

// The callee reads this frame.
// CHECK-LABEL: lends:
// CHECK:       bl use
// CHECK:       ret
void lends(void) {
  int local = 1;
  use(&local);
}
