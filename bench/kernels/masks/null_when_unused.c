// An invariant condition guards a pointer that may be null.
// run: CALL(n, BUF(float, n), BUF(float, 1))
#include <stddef.h>

void null_when_unused(size_t n, float *restrict a, const float *restrict bias) {
  for (size_t i = 0; i < n; i++) a[i] = bias ? a[i] + *bias : a[i] * 2.0f;
}
