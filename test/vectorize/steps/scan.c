// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// The lanes are summed among themselves, and then the total so far is added to all.
// CHECK-LABEL: after 'scan'
// CHECK: carry(%[[TOTAL:.*]] = %{{.*}}) : i32
// CHECK: vloop.for
// CHECK: svec.permute
// CHECK: svec.splat %[[TOTAL]]
// CHECK: svec.extract
void integrate(long n, long taps, const unsigned *x, unsigned total, unsigned *restrict y) {
#pragma vd schedule vectorize(0) parts([4])
  for (long i = 0; i < n; i++) {
    unsigned sum = 0;
    for (long k = 0; k < taps; k++) sum += x[i + k];
    y[i] = total += sum;
  }
}
