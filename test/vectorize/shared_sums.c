// RUN: xdsl-opt %s -p 'vd-import{target=avx512},vd-simplify,vd-vectorize,vd-simplify' | filecheck %s

// Four sums are added up together, and end in the lanes of one vector.
// CHECK-LABEL: @four_rows
// CHECK-NOT: svec.reduce_add
// CHECK-COUNT-3: svec.unzip_odd
// CHECK-COUNT-4: svec.extract
int four_rows(const int *x) {
  int a = 0, b = 0, c = 0, d = 0;
#pragma vd schedule parts(16)
  for (int k = 0; k < 64; k++) a += x[k], b += x[k + 64], c += x[k + 128], d += x[k + 192];
  return (a ^ b) & (c ^ d);
}

// Of two sums that are only weighed and added, the vectors are.
// CHECK-LABEL: @weighed
// CHECK: svec.mul
// CHECK: svec.reduce_add
// CHECK-NOT: svec.reduce_add
int weighed(const int *x, int weight) {
  int a = 0, b = 0;
#pragma vd schedule parts(16)
  for (int k = 0; k < 64; k++) a += x[k], b += x[k + 64];
  return a + b * weight;
}
