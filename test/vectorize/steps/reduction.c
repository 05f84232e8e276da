// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// The base plan passes the scalar on unchanged. The step gives each lane a total of its own.
// CHECK-LABEL: after 'widen'
// CHECK: carry(%[[SCALAR:.*]] = %{{.*}}) : i32
// CHECK: vloop.yield %[[SCALAR]]
// CHECK-LABEL: after 'reduction'
// CHECK: carry(%[[OWN:.*]] = %{{.*}}) : vector<[4]xi32>
// CHECK: %[[NEW:.*]] = svec.smax %[[OWN]],
// CHECK: svec.select %active, %[[NEW]], %[[OWN]]
int highest(long n, const int *x, int best) {
#pragma vd schedule parts([4])
  for (long i = 0; i < n; i++) best = x[i] > best ? x[i] : best;
  return best;
}

// A total that an inner loop adds to starts afresh there, and is added afterwards.
// CHECK-LABEL: after 'reduction'
// CHECK: carry(%[[TOTAL:.*]] = %{{.*}}) : vector<[4]xi32>
// CHECK: %[[PART:.*]] = vloop.for
// CHECK: svec.add %[[TOTAL]], %[[PART]]
int total(long n, long taps, const int *x) {
  int sum = 0;
#pragma vd schedule vectorize(0) parts([4])
  for (long i = 0; i < n; i++)
    for (long k = 0; k < taps; k++) sum += x[i + k];
  return sum;
}

// Floats are added one lane after the other.
// CHECK-LABEL: after 'ordered sum'
// CHECK: svec.reduce_fadd %{{.*}} mask %active : f32
float in_order(long n, const float *x, float sum) {
#pragma vd schedule parts([4])
  for (long i = 0; i < n; i++) sum += x[i];
  return sum;
}
