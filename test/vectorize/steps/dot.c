// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// The base plan has a wide product in each lane. The step adds them in groups of four.
// CHECK-LABEL: after 'widen'
// CHECK: svec.mul {{.*}} : vector<[16]xi32>
// CHECK-LABEL: after 'dot'
// CHECK: svec.sdot {{.*}} mask %active : vector<[4]xi32>
int dot(long n, const signed char *a, const signed char *b) {
  int sum = 0;
#pragma vd schedule parts([16])
  for (long i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

// A count after an inner loop is one of the lanes of a mask.
// CHECK-LABEL: after 'dot'
// CHECK: vloop.for
// CHECK: svec.count_lanes
int loud(long n, long taps, const float *x) {
  int count = 0;
#pragma vd schedule vectorize(0) parts([4])
  for (long i = 0; i < n; i++) {
    float sum = 0;
    for (long k = 0; k < taps; k++) sum += x[i + k];
    count += sum > 1;
  }
  return count;
}
