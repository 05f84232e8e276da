// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// One scout before the inner loop covers all that it reads ahead.
// CHECK-LABEL: after 'exits'
// CHECK: svec.load_first_faulting {{.*}}[ahead]
// CHECK: vloop.for {{.*}} : vector<[4]xf32>
// CHECK-NOT: svec.load_first_faulting
// CHECK: svec.load {{.*}}[ahead]
// CHECK: svec.first_lane
long find(long n, long taps, const float *x) {
#pragma vd schedule parts([4])
  for (long i = 0; i < n; i++) {
    float sum = 0;
    for (long k = 0; k < taps; k++) sum += x[i + k];
    if (sum > 9) return i;
  }
  return n;
}
