// The distance is an argument.
// run: CALL(n, n, BUF(float, 2 * n))
#include <stddef.h>

void unknown_distance(ptrdiff_t n, ptrdiff_t distance, float *a) {
  for (ptrdiff_t i = 0; i < n; i++) a[i + distance] = a[i] + 1.0f;
}
