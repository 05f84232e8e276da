// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// Two vectors share one inner loop and its weight. The second takes its level from the first.
// CHECK-LABEL: after 'unroll'
// CHECK: %[[ONE:.*]], %[[TWO:.*]] = vloop.for {{.*}} : vector<[4]xf32>, vector<[4]xf32>
// CHECK: vloop.load
// CHECK-NOT: vloop.load
// CHECK: %[[LAST:.*]] = svec.extract %[[ONE]]
// CHECK: svec.slide_in %[[TWO]], %[[LAST]]
// The tail goes on from there, under a mask.
// CHECK-LABEL: after 'tail'
// CHECK: %[[REACHED:.*]], %[[BEFORE:.*]] = vloop.if
// CHECK: vloop.vector {{.*}} = %[[REACHED]] until {{.*}} = %[[BEFORE]])
void slope(long n, long taps, const float *h, const float *x, float before, float *restrict y) {
#pragma vd schedule vectorize(0) parts(2 x [4], [4])
  for (long i = 0; i < n; i++) {
    float level = 0;
    for (long k = 0; k < taps; k++) level += h[k] * x[i + k];
    y[i] = level - before;
    before = level;
  }
}

// A loop that lanes leave at different times ends with the last lane of both vectors.
// CHECK-LABEL: after 'unroll'
// CHECK: vloop.loop
// CHECK: %[[EITHER:.*]] = svec.or
// CHECK-NEXT: svec.any %[[EITHER]]
// CHECK-LABEL: after 'tail'
void halvings(long n, const float *x, int *restrict counts) {
#pragma vd schedule vectorize(0) parts(2 x [4], [4])
  for (long i = 0; i < n; i++) {
    int k = 0;
    for (float rest = x[i]; rest > 1; rest *= 0.5f) k++;
    counts[i] = k;
  }
}
