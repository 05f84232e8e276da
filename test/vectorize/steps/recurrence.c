// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// Each lane takes the level of the one before it, and the last lane's goes to the next trip.
// CHECK-LABEL: after 'recurrence'
// CHECK: carry(%[[BEFORE:.*]] = %{{.*}}) : f32
// CHECK: %[[LEVEL:.*]] = vloop.for
// CHECK: %[[LAST:.*]] = svec.extract %[[LEVEL]]
// CHECK: svec.slide_in %[[LEVEL]], %[[BEFORE]]
// CHECK: vloop.yield %[[LAST]]
void slope(long n, long taps, const float *x, float before, float *restrict y) {
#pragma vd schedule vectorize(0) parts([4])
  for (long i = 0; i < n; i++) {
    float level = 0;
    for (long k = 0; k < taps; k++) level += x[i + k];
    y[i] = level - before;
    before = level;
  }
}
