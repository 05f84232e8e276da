// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-restructure' | filecheck %s

// The best and its place change under one condition, however that was nested or negated.
// CHECK-LABEL: @skipping_argmax
// CHECK: vloop.for %i = {{.*}} carry(%[[BEST:.*]] = %best, %[[AT:.*]] = %at)
// CHECK: %[[BEATS:.*]] = vloop.slt %[[BEST]], %[[NEW:.*]] :
// CHECK: %[[BOTH:.*]] = vloop.and %{{.*}}, %[[BEATS]]
// CHECK: vloop.select %[[BOTH]], %[[NEW]], %[[BEST]]
// CHECK: vloop.select %[[BOTH]], %i, %[[AT]]
long skipping_argmax(int *x, long n, int best, long at) {
  for (long i = 0; i < n; i++) {
    if (x[i] & 1) continue;
    if (x[i] <= best) continue;
    best = x[i], at = i;
  }
  return at;
}

// A pointer to the last match is made from its index after the loop.
// CHECK-LABEL: @last_pointer
// CHECK: vloop.for {{.*}} : i64 {
// CHECK: vloop.yield
// CHECK: vloop.ptradd %x
int *last_pointer(int *x, long n, int *last) {
  for (long i = 0; i < n; i++) if (x[i]) last = x + i;
  return last;
}

// Only the last iteration of a filter without a branch must store whatever its condition is.
// CHECK-LABEL: @without_branch
// CHECK: vloop.for
// CHECK: vloop.if
// CHECK: vloop.store
// CHECK: } else {
// CHECK: vloop.store
void without_branch(int *restrict out, int *x, long n, long k) {
  for (long i = 0; i < n; i++) { out[k] = x[i]; k += x[i] > 0; }
}

// Not if a load may see what it leaves out.
// CHECK-LABEL: @may_be_seen
// CHECK: vloop.for
// CHECK-NOT: vloop.if
void may_be_seen(int *out, int *x, long n, long k) {
  for (long i = 0; i < n; i++) { int v = x[i]; out[k] = v; k += v > 0; }
}

// A flag that a counter sets leaves a counted loop.
// CHECK-LABEL: @flag
// CHECK-NOT: vloop.loop
// CHECK: vloop.for
void flag(int *x, int n) {
  for (int i = 0, done = 0; !done;) { x[i] = 1; if (++i == n) done = 1; }
}

// So does a test of the distance between two pointers.
// CHECK-LABEL: @distance
// CHECK-NOT: vloop.loop
// CHECK: vloop.for
void distance(int *p, int *end) {
  for (; end - p >= 2; p += 2) p[0] = p[1];
}

// A test at the bottom leaves no iteration outside of the loop, also if that only reads.
// CHECK-LABEL: @bottom
// CHECK: vloop.for
// CHECK: vloop.load
// CHECK-NOT: vloop.load
int bottom(int *x, int n, int s) {
  do s ^= *x++; while (--n);
  return s;
}

// A pointer that goes back by all but one of its steps moves by one, unless `taps` is negative.
// CHECK-LABEL: @rewinds
// CHECK: %[[FOUR:.*]] = vloop.const 4 : i64
// CHECK: %[[USUAL:.*]] = vloop.eq %[[STEP:.*]], %[[FOUR]]
// CHECK: vloop.if %[[USUAL]]
// CHECK-NOT: vloop.mul %i, %[[STEP]] :
// CHECK: } else {
// CHECK: vd.scalar
void rewinds(int *restrict out, int *p, int n, int taps) {
  for (int i = 0; i < n; i++) {
    int s = 0;
    for (int k = 0; k < taps; k++) s += *p++;
    p -= taps - 1;
    out[i] = s;
  }
}

// A window between two bounds that move in step has one length, unless they wrap.
// CHECK-LABEL: @window
// CHECK: vloop.if
// CHECK: vloop.for {{.*}} until %n
// CHECK: vloop.for {{.*}} until %taps
void window(int *restrict out, int *x, unsigned long n, unsigned long taps) {
  for (unsigned long i = 0; i < n; i++) {
    int s = 0;
    for (unsigned long j = i; j < i + taps; j++) s += x[j];
    out[i] = s;
  }
}

// Two bounds are one, the nearer.
// CHECK-LABEL: @two_bounds
// CHECK: vloop.for
// CHECK: %[[TRIPS:.*]] = vloop.umin
// CHECK: vloop.for {{.*}} until %[[TRIPS]]
void two_bounds(int *restrict out, int *x, unsigned long n, unsigned long taps) {
  for (unsigned long i = 0; i < n; i++)
    for (unsigned long k = 0; k < taps && k <= i; k++) out[i] += x[i - k];
}

// Not if a counter may step over its bound, and leave it to the other to end the loop.
// CHECK-LABEL: @may_step_over
// CHECK: vloop.loop
void may_step_over(int *p, int *end, int n) {
  for (int i = 0; p != end && i < n; i++, p += 2) *p = i;
}
