// RUN: xdsl-opt %s -p 'vd-import{target=sve},vd-simplify,vd-vectorize,vd-simplify' | filecheck %s

// The lanes of a sum are added up once, after the nest.
// CHECK-LABEL: @block_sum
// CHECK: vloop.for {{.*}} : vector<4xi32>
// CHECK: svec.udot
// CHECK-NOT: reduce_add
// CHECK: }
// CHECK-NEXT: svec.reduce_add
int block_sum(const unsigned char *p, long pitch) {
  int sum = 0;
  for (int y = 0; y < 12; y++)
    for (int x = 0; x < 16; x++) sum += p[y * pitch + x];
  return sum;
}

// Two cursors that meet give a trip count.
// CHECK-LABEL: @reverse
// CHECK-NOT: vloop.loop
// CHECK: vloop.vector
void reverse(int *lo, int *hi) {
  for (; lo < hi; lo++, hi--) {
    int first = *lo;
    *lo = *hi, *hi = first;
  }
}
