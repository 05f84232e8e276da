// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{vectorize=always optimize=size}' | filecheck %s

// Arrays in step need one check of their distance. If it fails, the scalar loop runs.
// CHECK-LABEL: @in_step
// CHECK: %[[SAFE:.*]] = vloop.ule
// CHECK-NEXT: vloop.if %[[SAFE]]
// CHECK: vloop.vector
// CHECK: } else {
// CHECK-NEXT: vloop.for {{.*}}vd.scalar
// CHECK: vloop.store
void in_step(int *a, int *b, long n) {
  for (long i = 0; i < n; i++) a[i] = b[i] + 1;
}

// With different strides, each whole range must end before the other begins, going round.
// CHECK-LABEL: @out_of_step
// CHECK: vloop.ule
// CHECK: vloop.ule
// CHECK: %[[APART:.*]] = vloop.and
// CHECK-NEXT: vloop.if %[[APART]]
// CHECK: vloop.vector
// CHECK: } else {
// CHECK-NEXT: vloop.for
void out_of_step(int *a, short *b, long n) {
  for (long i = 0; i < n; i++) a[i] = b[i];
}

// A dependence 32 iterations back is safe only while the processor's vectors are no longer.
// CHECK-LABEL: @far_back
// CHECK: svec.vscale
// CHECK: %[[LIMIT:.*]] = vloop.const 32 : i64
// CHECK-NEXT: %[[SAFE:.*]] = vloop.ule %{{.*}}, %[[LIMIT]]
// CHECK-NEXT: vloop.if %[[SAFE]]
// CHECK: } else {
// CHECK-NEXT: vloop.for
void far_back(int *a, long n) {
  for (long i = 0; i < n; i++) a[i + 32] = a[i] + 1;
}

// CHECK-LABEL: @restricted
// CHECK-NOT: vloop.if
// CHECK: vloop.vector
// CHECK-NOT: vloop.for
void restricted(int *restrict a, int *b, long n) {
  for (long i = 0; i < n; i++) a[i] = b[i] + 1;
}

// Reading ahead of the store is safe at any length.
// CHECK-LABEL: @reads_ahead
// CHECK-NOT: vloop.if
// CHECK: vloop.vector
// CHECK-NOT: vloop.for
void reads_ahead(int *a, long n) {
  for (long i = 0; i < n; i++) a[i] = a[i + 1] + 1;
}

// A store at any index stays within its variable, so a check can tell it from the indices.
// CHECK-LABEL: @within_a_variable
// CHECK: vloop.const 400000 : i64
// CHECK: vloop.if
// CHECK: svec.scatter
int table[100000];
void within_a_variable(const int *at, long n) {
  for (long i = 0; i < n; i++) table[at[i]] = 1;
}
