// RUN: xdsl-opt %s | filecheck %s

// A `for` tests at the top, carries only what it changes, and indexes without signed wrap.
// CHECK-LABEL: @counted
// CHECK:      vloop.loop carry(%[[I:\w+]] = %{{\w+}}) : i32 {
// CHECK-NEXT:   %[[DONE:\w+]] = vloop.sle %n, %[[I]]
// CHECK-NEXT:   vloop.exit if %[[DONE]]
// CHECK-NEXT:   %[[WIDE:\w+]] = vloop.sext %[[I]] : i64
// CHECK-NEXT:   %[[BYTES:\w+]] = vloop.mul %[[WIDE]], %{{\w+}} [nsw]
// CHECK-NEXT:   vloop.ptradd %a, %[[BYTES]]
// CHECK:        vloop.add %[[I]], %{{\w+}} [nsw]
void counted(int n, float *a, float value) {
  value = -value;
  for (int i = 0; i < n; i++) a[i] = value;
}

// A `do` tests at the bottom. Unsigned arithmetic wraps, so it has no flag.
// CHECK-LABEL: @count_down
// CHECK:      vloop.sub %{{\w+}}, %{{\w+}} : i32
// CHECK-NEXT: vloop.eq
// CHECK-NEXT: vloop.exit
// CHECK-NEXT: vloop.yield
void count_down(unsigned n) {
  do n--; while (n);
}

// `break`, `return` and each side of the test's `&&` are plain exits.
// CHECK-LABEL: @exits
// CHECK:         vloop.loop
// CHECK-NOT:     vloop.if
// CHECK:         vloop.exit
// CHECK-NOT:     vloop.if
// CHECK:         vloop.exit
// CHECK-NOT:     vloop.if
// CHECK:         vloop.exit
// CHECK-NOT:     vloop.if
// CHECK:         vloop.exit
// CHECK-NOT:     vloop.if
// CHECK:         vloop.yield
int exits(int n, int *a) {
  for (int i = 0; i < n && a[i]; i++) {
    if (a[i] < 0) break;
    if (a[i] == 7) return i + 1;
  }
  return 0;
}

// What runs only on the way out of a loop goes after it.
// CHECK-LABEL: @store_and_leave
// CHECK:      vloop.loop
// CHECK-NOT:    vloop.store
// CHECK:        vloop.yield
// CHECK-NEXT: }
// CHECK-NEXT: vloop.if
// CHECK:        vloop.store
void store_and_leave(int n, int *a) {
  for (int i = 0; i < n; i++)
    if (a[i] < 0) {
      a[i] = 0;
      break;
    }
}

// `continue` needs no flag: the rest of the body runs under the opposite condition.
// CHECK-LABEL: @skip
// CHECK:      %[[KEEP:\w+]] = vloop.ne
// CHECK-NEXT: vloop.if %[[KEEP]] {
// CHECK-NEXT:   vloop.store
// CHECK-NEXT: }
void skip(int *a, int *end) {
  for (; a != end; a++) {
    if (*a == 0) continue;
    *a = 1;
  }
}
