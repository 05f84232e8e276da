// RUN: vdc compile %s -t avx2 --vectorize never | filecheck %s
// What does not fit in registers everywhere still has one in the loops that use it.

void report(float);
float rare(void);

// Calls overwrite every float register. The sum is saved around the call, not in each trip.
// CHECK-LABEL: sum_then_call:
// CHECK:      vaddss (%r{{.*}}), %[[SUM:xmm[0-9]+]], %[[SUM]]
// CHECK-NOT:  rsp
// CHECK:      jne
// CHECK:      %[[SUM]], (%rsp)
// CHECK:      call report
// CHECK-NEXT: (%rsp), %[[SUM]]
float sum_then_call(const float *x, long n) {
  float sum = 0;
  for (long i = 0; i < n; i++) sum += x[i];
  report(sum);
  return sum;
}

// The gain is stored once, and loaded only after the call that may not happen.
// CHECK-LABEL: cold_call:
// CHECK:      %[[GAIN:xmm[0-9]+]], (%rsp)
// CHECK:      .L{{.*}}:
// CHECK-NOT:  rsp
// CHECK:      call rare
// CHECK-NEXT: (%rsp), %[[GAIN]]
// CHECK-NOT:  rsp
// CHECK:      vmulss {{.*}}%[[GAIN]]
void cold_call(float *x, const char *bad, long n, float gain) {
  for (long i = 0; i < n; i++) x[i] = (bad[i] ? rare() : x[i]) * gain;
}

#define EACH(f) f(0) f(1) f(2) f(3) f(4) f(5) f(6) f(7) f(8) f(9) f(10) f(11) f(12) f(13) f(14)
#define LOAD(k) float a##k = x[k];
#define STEP(k) a##k = a##k * a##k + x[i];
#define STORE(k) x[k] = a##k;

// The first loop needs every register, so the gain waits in memory, but only until the second.
// CHECK-LABEL: after_pressure:
// CHECK:      , {{[0-9]*}}(%rsp)
// CHECK:      jne
// CHECK:      (%rsp), %[[GAIN:xmm[0-9]+]]
// CHECK:      [[LOOP:.L[0-9_]+]]:
// CHECK-NOT:  rsp
// CHECK:      vmulss {{.*}}%[[GAIN]]
// CHECK-NOT:  rsp
// CHECK:      jne [[LOOP]]
void after_pressure(float *x, float *y, float gain) {
  EACH(LOAD)
  for (long i = 20; i < 99; i++) { EACH(STEP) }
  EACH(STORE)
  for (long i = 0; i < 99; i++) y[i] *= gain;
}
