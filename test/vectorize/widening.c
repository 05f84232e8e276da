// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{vectorize=always optimize=size}' | filecheck %s

// Each kind of access and value gets its vector form, under the loop's active lanes.

// A store under a condition is masked by it, so that no other byte is written.
// CHECK-LABEL: @conditional
// CHECK: vloop.vector %{{\w+}}, %{{\w+}}, %[[ACTIVE:\w+]] =
// CHECK: %[[TEST:.*]] = svec.slt
// CHECK: %[[BOTH:.*]] = svec.and %[[ACTIVE]], %{{.*}}
// CHECK: svec.store %{{.*}} mask %[[BOTH]]
void conditional(int *a, long n) {
  for (long i = 0; i < n; i++)
    if (a[i] < 0) a[i] = 7;
}

// The widest element decides the lanes.
// CHECK-LABEL: @mixed_widths
// CHECK: svec.load {{.*}} : vector<[2]xi16>
// CHECK: svec.sext {{.*}} : vector<[2]xi64>
void mixed_widths(long *restrict a, short *b, long n) {
  for (long i = 0; i < n; i++) a[i] = b[i];
}

// An induction is made in the width that is used, not in that of the index.
// CHECK-LABEL: @induction
// CHECK: svec.step : vector<[4]xi32>
void induction(int *a, long n) {
  for (long i = 0; i < n; i++) a[i] = i;
}

// CHECK-LABEL: @strided
// CHECK: svec.strided_load
void strided(int *restrict a, int *b, long stride, long n) {
  for (long i = 0; i < n; i++) a[i] = b[i * stride];
}

// The indices stay as narrow as the source has them.
// CHECK-LABEL: @indexed
// CHECK: %[[K:.*]] = svec.load {{.*}} : vector<[4]xi32>
// CHECK: svec.gather %{{\w+}}, %[[K]] mask %{{\w+}} scale(4)
void indexed(float *restrict a, float *b, int *k, long n) {
  for (long i = 0; i < n; i++) a[i] = b[k[i]];
}

// The previous iteration's value slides in, and the last active lane is carried on.
// CHECK-LABEL: @recurrence
// CHECK: vloop.vector %{{\w+}}, %[[COUNT:\w+]],
// CHECK: %[[LAST:.*]] = vloop.add %[[COUNT]],
// CHECK: svec.extract %{{\w+}}, %[[LAST]]
// CHECK: svec.slide_in
void recurrence(int *restrict a, int *b, int previous, long n) {
  for (long i = 0; i < n; i++) {
    a[i] = b[i] - previous;
    previous = b[i];
  }
}
