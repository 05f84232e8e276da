// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{vectorize=never}' | filecheck %s

// x[j] stays below x[i], so x[i] leaves the inner loop with no check.
// CHECK-LABEL: @proven
// CHECK-NOT: vloop.ule
// CHECK: vloop.load
// CHECK: vloop.for {{.*}} carry
// CHECK-NOT: vloop.store
// CHECK: vloop.yield
void proven(float *x, int n) {
  for (int i = 1; i < n; i++)
    for (int j = 0; j < i; j++) x[i] -= x[j];
}

// A store may reach *gain, so it leaves the loop only behind a check.
// CHECK-LABEL: @checked
// CHECK: vloop.ule
// CHECK: vloop.load %gain
// CHECK: vloop.for
// CHECK-NOT: vloop.load %gain
// CHECK: } else {
// CHECK: vloop.for
// CHECK: vloop.load %gain
void checked(float *x, const float *gain, long n) {
  for (long i = 0; i < n; i++) x[i] *= *gain;
}

// Only loads may reach *sum, so it is carried without a check, and still stored each time.
// CHECK-LABEL: @written_through
// CHECK-NOT: vloop.ule
// CHECK: vloop.load %sum
// CHECK: vloop.for {{.*}} carry
// CHECK-NOT: vloop.load %sum
// CHECK: vloop.store {{.*}}, %sum
// CHECK: vloop.yield
void written_through(float *sum, const float *x, const int *at, long n) {
  for (long i = 0; i < n; i++) *sum += x[at[i]];
}
