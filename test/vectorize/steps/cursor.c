// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// The base plan scatters. The step packs the lanes that pass, and the next one joins the fields.
// CHECK-LABEL: after 'widen'
// CHECK: svec.scatter
// CHECK-LABEL: after 'cursor'
// CHECK: svec.count_lanes %[[PASS:[0-9a-z_]+]]
// CHECK: svec.compress %{{.*}}, %[[PASS]]
// CHECK: svec.strided_store
// CHECK-LABEL: after 'records'
// CHECK: svec.store_fields2
struct hit { int at; float level; };
int hits(int n, const float *x, struct hit *restrict found) {
  int count = 0;
#pragma vd schedule layout(interleaved) parts([4])
  for (int i = 0; i < n; i++)
    if (x[i] > 1) found[count].at = i, found[count++].level = x[i];
  return count;
}
