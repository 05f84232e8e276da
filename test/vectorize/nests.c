// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{remarks=true},vd-simplify' 2>&1 | filecheck %s
// RUN: xdsl-opt %s -f 'c{target=rvv}' -p 'vd-import{target=rvv},vd-simplify,vd-vectorize{remarks=true}' 2>&1 | filecheck %s --check-prefix SHAPES
// CHECK: nests.c:16:{{.*}} outer loop vectorized: 2 x [4] lanes, then [4] lanes with the tail folded (
// CHECK: nests.c:31:{{.*}} outer loop vectorized
// CHECK: nests.c:44:{{.*}} outer loop vectorized: {{.*}}, moved innermost
// CHECK: nests.c:56:{{.*}} loop vectorized: {{.*}}, for 4 iterations of the loop at line 54 at a time
// CHECK: nests.c:69:{{.*}} loop vectorized: {{.*}} run-time checks before the nest
// CHECK: nests.c:75:{{.*}} outer loop not vectorized: the load at line 76 may meet the store at line 76

// The inner loop keeps its order, and its weight is one scalar for all lanes.
// CHECK-LABEL: @filter
// CHECK: vloop.for
// CHECK: vloop.for {{.*}} : vector<[4]xf32>, vector<[4]xf32>
// CHECK: vloop.load
void filter(long n, long taps, const float *x, const float *h, float *restrict y) {
  for (long i = 0; i < n; i++) {
    float sum = 0;
    for (long k = 0; k < taps; k++) sum += h[k] * x[i + k];
    y[i] = sum;
  }
}

// The inner loop carries a mask, and ends with its last lane.
// CHECK-LABEL: @halvings
// CHECK: vloop.loop carry({{.*}}) : vector<[4]xi32>
// CHECK: svec.select
// CHECK: svec.any
// CHECK: vloop.exit
// CHECK: svec.store
void halvings(long n, const float *x, int *restrict counts) {
  for (long i = 0; i < n; i++) {
    int k = 0;
    for (float rest = x[i]; rest > 1; rest *= 0.5f) k++;
    counts[i] = k;
  }
}

// A sum of integers may take the elements row by row.
// CHECK-LABEL: @total
// CHECK: svec.load
unsigned total(long m, long n, const unsigned *a) {
  unsigned sum = 0;
#pragma vd schedule sink(0) vectorize(0)
  for (long j = 0; j < n; j++)
    for (long i = 0; i < m; i++) sum += a[i * n + j];
  return sum;
}

// Either loop can have the lanes, and the trip counts decide.
// CHECK-LABEL: @correlate
// CHECK-COUNT-3: svec.sdot
// CHECK: svec.sdot
void correlate(long n, long taps, const short *x, const short *h, int *restrict y) {
  for (long i = 0; i < n; i++) {
    int sum = 0;
    for (long k = 0; k < taps; k++) sum += h[k] * x[i + k];
    y[i] = sum;
  }
}

// No row of the first version has a check of its own.
// CHECK-LABEL: @add_image
// CHECK: vloop.for
// CHECK-NOT: vloop.ule
// CHECK: svec.store
// CHECK: } else {
void add_image(long h, long w, const int *from, const int *gain, const int *bias, int *to) {
  for (long y = 0; y < h; y++)
    for (long x = 0; x < w; x++) to[y * w + x] += from[y * w + x] * *gain + bias[x];
}

// CHECK-LABEL: @wavefront
// CHECK-NOT: svec.
void wavefront(long m, long n, float *a) {
  for (long j = 1; j < n; j++)
    for (long i = 1; i < m; i++) a[i * n + j] = a[i * n + j - 1] + a[(i - 1) * n + j];
}

// The shape of a nest picks its plan at run time.
// SHAPES: if the loop at line 54 runs at least {{.*}}, else by the next plan
