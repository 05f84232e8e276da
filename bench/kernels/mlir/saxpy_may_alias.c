// Nothing says that the arguments are distinct, so the loop needs a run-time check.
// run: CALL(0.3f, BUF(float, n), n, BUF(float, n), n)
#include <stddef.h>

void saxpy_may_alias(float a, const float *x, size_t n, float *y, size_t y_size) {
  for (size_t i = 0; i < n; i++) y[i] += a * x[i];
}
