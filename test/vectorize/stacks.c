// RUN: vdc compile %s -t avx512 --stop-after vectorize -o - | filecheck %s

// The rows of four blocks are joined, and a matrix op keeps each block's products together.
// CHECK-LABEL: @block_dots
// CHECK: svec.concat {{.*}} : vector<64xi8>
// CHECK: svec.usmma {{.*}} : vector<16xi32>
// CHECK-COUNT-2: svec.swizzle
// CHECK-COUNT-4: svec.extract
// CHECK: svec.usdot {{.*}} : vector<4xi32>
int block_dots(long blocks, const unsigned char *w, const signed char *x) {
  int total = 0;
  for (long b = 0; b < blocks; b++) {
    int sum = 0;
    for (int k = 0; k < 16; k++) sum += w[18 * b + k] * x[16 * b + k];
    total ^= sum;
  }
  return total;
}
