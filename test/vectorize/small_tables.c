// RUN: xdsl-opt %s -p 'vd-import{target=neon},vd-simplify,vd-vectorize{vectorize=always optimize=size},vd-simplify' | filecheck %s

// The table is loaded once, and the four bits come from the two bytes without wider lanes.
// CHECK-LABEL: @encode
// CHECK: svec.load {{.*}} : vector<16xi8>
// CHECK: vloop.for
// CHECK-NOT: xi32>
// CHECK: svec.permute
// CHECK-NOT: gather
void encode(long n, const unsigned char *a, const unsigned char *b, char *restrict out) {
  for (long i = 0; i < n; i++) out[i] = "0123456789abcdef"[(a[i] << 8 | b[i]) >> 6 & 15];
}

// Nothing says how much may be read through a pointer.
// CHECK-LABEL: @unknown_size
// CHECK-NOT: svec.permute
// CHECK: svec.gather
void unknown_size(long n, const unsigned char *a, const char *table, char *restrict out) {
  for (long i = 0; i < n; i++) out[i] = table[a[i] & 15];
}
