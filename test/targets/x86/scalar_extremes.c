// RUN: vdc compile %s -t avx2 --vectorize never -o /dev/stdout | filecheck %s

// The two new values meet first, and the carried one is overwritten in place, once in a trip.
// CHECK-LABEL: highest:
// CHECK:       cmov{{[a-z]+}} %{{[a-z0-9]+}}, %[[NEW:[a-z0-9]+]]
// CHECK:       cmov{{[a-z]+}} %[[NEW]], %
// CHECK-NOT:   {{^ *mov[lq] %}}
// CHECK:       jne
int highest(long n, const int *a, const int *b, int m) {
#pragma vd schedule vectorize(0) parts(scalar)
  for (long i = 0; i < n; i++) {
    m = a[i] > m ? a[i] : m;
    m = b[i] > m ? b[i] : m;
  }
  return m;
}
