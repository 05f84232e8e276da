// Without fast-math flags the additions keep their order.
// run: CALL(BUF(float, n), n)
#include <stddef.h>

float energy_in_order(const float *a, size_t n) {
  float sum = -0.0f;
  for (size_t i = 0; i < n; i++) sum += a[i] * a[i];
  return sum;
}
