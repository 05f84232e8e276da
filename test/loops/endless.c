// RUN: xdsl-opt %s -p 'vd-simplify{target=sve}' | filecheck %s

// Nothing says that this loop ends, so its index may wrap.
// CHECK-LABEL: @endless
// CHECK: vloop.loop {{.*}}vd.may_not_end
void endless(int *a, int n) {
  for (unsigned char i = 0;; i++) {
    if (i >= n) break;
    a[i] = 1;
  }
}

// C lets the same loop end, if its test is its controlling expression.
// CHECK-LABEL: @controlled
// CHECK: vloop.for
void controlled(int *a, int n) {
  for (unsigned char i = 0; i < n; i++) a[i] = 1;
}

// A counter that cannot pass its bound ends the loop.
// CHECK-LABEL: @bounded
// CHECK: vloop.for
void bounded(int *a, unsigned char n) {
  unsigned i = 0;
  while (1) {
    if (i > n) break;
    a[i] = 1;
    i += 3;
  }
}

// It stays although it does nothing, and so does the store that it may keep in place for ever.
// CHECK-LABEL: @idle
// CHECK: vloop.store
// CHECK: vloop.loop {{.*}}vd.may_not_end
// CHECK: vloop.store
void idle(int *state, unsigned n) {
  *state = 1;
  do {
    if (n == 0) break;
    n -= 2;
  } while (1.5);
  *state = 2;
}

// A division behind it may never be reached, so that stays in the outer loop.
// CHECK-LABEL: @behind
// CHECK: vloop.loop {{.*}}vd.may_not_end
// CHECK: vloop.sdiv
void behind(int *a, int n, int x, int y) {
  for (int i = 0; i < n; i++) {
    for (unsigned k = a[i];; k += 2)
      if (k == 0) break;
    a[i] = x / y;
  }
}
