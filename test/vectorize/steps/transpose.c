// RUN: xdsl-opt %s -p 'vd-import{target=avx2},vd-simplify,vd-vectorize{show_steps=true remarks=true}' -o /dev/null 2>&1 | filecheck %s

// Four loads of whole rows and eight zips take the place of four strided loads.
// CHECK-LABEL: after 'transpose'
// CHECK-NOT: strided_load
// CHECK-COUNT-4: svec.load {{.*}} : vector<4xi32>
// CHECK-COUNT-8: svec.zip
// CHECK-NOT: strided_load
// CHECK: svec.store
void sums(const int *p, long pitch, int *restrict out) {
#pragma vd schedule layout(transposed)
  for (long y = 0; y < 4; y++, p += pitch) out[y] = p[0] * p[1] + p[2] * p[3];
}
