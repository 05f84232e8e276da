// A select on a floating-point comparison.
// run: CALL(n, BUF(float, n), BUF(float, n))
#include <stddef.h>

void leaky_relu(size_t n, const float *restrict x, float *restrict y) {
  for (size_t i = 0; i < n; i++) y[i] = x[i] > 0.0f ? x[i] : 0.01f * x[i];
}
