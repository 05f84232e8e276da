// RUN: vdc compile %s -t sve --stop-after restructure -o - | filecheck %s

// CHECK-LABEL: @smooth
// CHECK: vloop.for {{.*}}vd.scalar
// CHECK: vloop.for
// CHECK-NOT: vloop.{{smin|smax|select}}
// CHECK: vloop.store
// CHECK: vloop.for {{.*}}vd.scalar
void smooth(int n, const short *x, short *restrict y) {
  for (int i = 0; i < n; i++) y[i] = x[i < 1 ? 0 : i - 1] + x[i + 1 < n - 1 ? i + 1 : n - 1];
}
