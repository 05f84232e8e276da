// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// Each lane keeps its best score and when it saw it, also where an inner loop makes the score.
// CHECK-LABEL: after 'selection'
// CHECK: carry({{.*}}) : {{.*}}vector<[4]xf32>{{.*}}vector<[4]xi32>
// CHECK: %[[SCORE:.*]] = vloop.for
// CHECK: %[[BETTER:.*]] = svec.flt %{{.*}}, %[[SCORE]]
// CHECK: svec.select %[[BETTER]], %[[SCORE]],
int best_offset(int n, int taps, const float *x, float best) {
  int at = -1;
#pragma vd schedule vectorize(0) parts([4])
  for (int i = 0; i < n; i++) {
    float score = 0;
    for (int k = 0; k < taps; k++) score += x[i + k];
    if (score > best) best = score, at = i;
  }
  return at;
}
