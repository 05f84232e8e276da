// The reassoc flag allows a tree of partial sums. The data keeps every order exact.
// run: CALL(RANGE(float, n, 1, 999), n)
#include <stddef.h>

float sum_any_order(const float *a, size_t n) {
#pragma clang fp reassociate(on)
  float sum = 0.0f;
  for (size_t i = 0; i < n; i++) sum += a[i];
  return sum;
}
