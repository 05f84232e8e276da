// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// The weight is one scalar for all lanes, and the inner loop keeps its order.
// CHECK-LABEL: after 'widen'
// CHECK: vloop.for {{.*}} : vector<[4]xf32>
// CHECK: %[[H:.*]] = vloop.load
// CHECK: svec.load {{.*}} mask %active
// CHECK: svec.splat %[[H]]
// CHECK: svec.store {{.*}} mask %active
void filter(long n, long taps, const float *h, const float *x, float *restrict y) {
#pragma vd schedule vectorize(0) parts([4])
  for (long i = 0; i < n; i++) {
    float sum = 0;
    for (long k = 0; k < taps; k++) sum += h[k] * x[i + k];
    y[i] = sum;
  }
}

// An inner loop under a condition runs only if a lane needs it, and its accesses are masked.
// CHECK-LABEL: after 'widen'
// CHECK: %[[WANTED:.*]] = svec.any %[[LANES:[0-9a-z_]+]]
// CHECK: vloop.if %[[WANTED]]
// CHECK: vloop.for
// CHECK: svec.load %{{.*}} mask %[[LANES]]
void where_marked(long n, long taps, const int *marks, const float *x, float *restrict y) {
#pragma vd schedule vectorize(0) parts([4])
  for (long i = 0; i < n; i++)
    if (marks[i]) {
      float sum = 0;
      for (long k = 0; k < taps; k++) sum += x[i + k];
      y[i] = sum;
    }
}
