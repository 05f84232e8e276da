// Square root and division.
// run: CALL(n, BUF(float, n), BUF(float, n))
#include <math.h>
#include <stddef.h>

void normalize(size_t n, float *restrict x, float *restrict y) {
  for (size_t i = 0; i < n; i++) {
    float length = sqrtf(x[i] * x[i] + y[i] * y[i]);
    x[i] /= length;
    y[i] /= length;
  }
}
