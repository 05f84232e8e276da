// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-restructure' | filecheck %s

// The jump comes after each piece, which carries no counter.
// CHECK-LABEL: @test_then_step
// CHECK: vloop.loop
// CHECK: vloop.for {{%[a-z_0-9]+ = %[0-9]+ until %[0-9]+ step %[0-9]+ attributes}}
// CHECK-NOT: vloop.select
// CHECK: vloop.store
// CHECK: vloop.select
void test_then_step(int *restrict a, int *t, long n, long k) {
  for (long i = 0; i < n; i++) { a[i] = t[k]; k = k == 99 ? 0 : k + 1; }
}

// A period that turns out to be short gets the loop as it was.
// CHECK-LABEL: @any_period
// CHECK: vloop.loop
// CHECK: vloop.for {{.*}} carry({{.*}}vd.scalar
void any_period(int *restrict a, int *t, long n, long k, long m) {
  for (long i = 0; i < n; i++) { a[i] = t[k]; if (--k < 0) k += m; }
}

// A body that can tell that there is a jump runs on its own for that iteration.
// CHECK-LABEL: @marks_laps
// CHECK: vloop.loop
// CHECK: vloop.for
// CHECK-NOT: vloop.if
// CHECK: vloop.exit
// CHECK: vloop.if
// CHECK: vloop.exit
void marks_laps(int *restrict a, int *restrict laps, long n, long k) {
  for (long i = 0; i < n; i++) { a[i] = k; if (++k == 100) { k = 0; *laps++ = i; } }
}

// A counter that stops is no ring: it would leave pieces of one iteration.
// CHECK-LABEL: @stops
// CHECK-NOT: vloop.loop
void stops(int *restrict a, int *t, long n, long k, long m) {
  for (long i = 0; i < n; i++) { a[i] = t[k]; if (k != m) k++; }
}

// A counter that picks a row leaves the nest alone.
// CHECK-LABEL: @picks_a_row
// CHECK-NOT: vloop.loop
void picks_a_row(int *restrict a, int *t, long n, long k, long w) {
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < w; j++) a[j] += t[k * w + j];
    if (++k == 100) k = 0;
  }
}

// An outer loop that slides a window is split.
// CHECK-LABEL: @around_a_window
// CHECK: vloop.loop
// CHECK: vloop.for
// CHECK: vloop.for
void around_a_window(int *restrict a, int *x, int *t, long n, long k, long w) {
  for (long i = 0; i < n; i++) {
    int s = t[k];
    for (long j = 0; j < w; j++) s += x[i + j];
    a[i] = s;
    if (++k == 100) k = 0;
  }
}

// A remainder of the index is taken once for each piece.
// CHECK-LABEL: @index_remainder
// CHECK: vloop.loop
// CHECK: vloop.urem
// CHECK: vloop.for
// CHECK-NOT: vloop.urem
void index_remainder(int *restrict a, int *t, unsigned long n) {
  for (unsigned long i = 0; i < n; i++) a[i] = t[i % 100];
}
