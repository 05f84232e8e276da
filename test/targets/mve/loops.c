// RUN: vdc compile %s -t mve --optimize size | filecheck %s

// The loop predicates its own tail, and each access moves its pointer.
// CHECK-LABEL: saxpy:
// CHECK: wlstp.32 lr, r3, [[END:.*]]
// CHECK-NEXT: [[TOP:.*]]:
// CHECK-NEXT: vldrw.u32 {{q.}}, [r1], #16
// CHECK-NEXT: vldrw.u32 [[Y:q.]], [r2]
// CHECK-NEXT: vmla.s32 [[Y]], {{q.}}, r0
// CHECK-NEXT: vstrw.32 [[Y]], [r2], #16
// CHECK-NEXT: letp lr, [[TOP]]
// CHECK-NEXT: [[END]]:
void saxpy(int a, const int *restrict x, int *restrict y, unsigned n) {
  for (unsigned i = 0; i < n; i++) y[i] += a * x[i];
}

// A count that cannot be zero needs no test.
// CHECK-LABEL: known_count:
// CHECK: dlstp.16 lr
void known_count(short *x) {
  for (int i = 0; i < 1001; i++) x[i] += 3;
}

// CHECK-LABEL: scalar:
// CHECK: wls lr, r1
// CHECK: vldmia r0!
// CHECK: le lr
double scalar(const double *x, unsigned n) {
  double sum = 0;
  for (unsigned i = 0; i < n; i++) sum += x[i];
  return sum;
}

// CHECK-LABEL: widths:
// CHECK: vldrb.s32 {{q.}}, [r0], #4
// CHECK: vstrh.32 {{q.}}, [r1], #8
// CHECK-NEXT: letp
void widths(const signed char *restrict x, short *restrict y, unsigned n) {
  for (unsigned i = 0; i < n; i++) y[i] = (int)(x[i] * 0.5f);
}

// A data predicate works inside the tail predication.
// CHECK-LABEL: guarded:
// CHECK: wlstp.32
// CHECK: vpt.s32 gt, {{q.}}, zr
// CHECK-NEXT: vstrwt.32
// CHECK-NEXT: letp
void guarded(const int *restrict x, int *restrict y, unsigned n) {
  for (unsigned i = 0; i < n; i++)
    if (x[i] > 0) y[i] = x[i];
}

// Inactive lanes of the accumulator keep their sums.
// CHECK-LABEL: sum:
// CHECK: lstp.32
// CHECK: letp
// CHECK: vaddv
int sum(const int *x, unsigned n) {
  int total = 0;
  for (unsigned i = 0; i < n; i++) total += x[i];
  return total;
}

// CHECK-LABEL: dot:
// CHECK: lstp.16
// CHECK: vmlalva.s16
// CHECK-NEXT: letp
long long dot(const short *x, const short *y, unsigned n) {
  long long total = 0;
  for (unsigned i = 0; i < n; i++) total += x[i] * y[i];
  return total;
}

// The instruction that makes the ramp also advances its start.
// CHECK-LABEL: ramp:
// CHECK: lstp.32
// CHECK-NOT: add
// CHECK: vidup.u32
// CHECK-NOT: add
// CHECK: letp
void ramp(unsigned *x, unsigned first, unsigned n) {
  for (unsigned i = 0; i < n; i++) x[i] ^= first + i;
}

// A call rules out the hardware's counter, but the loop still counts down beside its index.
// CHECK-LABEL: with_index:
// CHECK: bl mix
// CHECK-NOT: cmp
// CHECK: subs [[LEFT:r[0-9]+]], [[LEFT]], #1
// CHECK: add [[INDEX:r[0-9]+]], [[INDEX]], #1
// CHECK-NEXT: bne
unsigned mix(unsigned);
void with_index(unsigned n, unsigned *a) {
  for (unsigned i = 0; i < n; i++) a[i] = mix(a[i]) ^ i;
}
