// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// A running maximum of lane numbers finds the lane that last had a value, or else the carried one.
// CHECK-LABEL: after 'held'
// CHECK: carry(%[[LAST:.*]] = %{{.*}}) : f32
// CHECK: svec.umax
// CHECK: svec.permute {{.*}}xf32>
// CHECK: svec.splat %[[LAST]]
void fill_gaps(long n, const float *x, float last, float *restrict y) {
#pragma vd schedule vectorize(0) parts([4])
  for (long i = 0; i < n; i++) {
    if (x[i] != 0) last = x[i];
    y[i] = last;
  }
}
