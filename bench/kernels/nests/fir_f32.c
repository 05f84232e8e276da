// The inner sum must keep its order; the outer loop vectorizes freely.
// run: CALL(n, 12, BUF(float, n + 11), BUF(float, 12), BUF(float, n))
#include <stddef.h>

void fir_f32(size_t n, size_t taps, const float *restrict x, const float *restrict h, float *restrict y) {
  for (size_t i = 0; i < n; i++) {
    float sum = 0.0f;
    for (size_t k = 0; k < taps; k++) sum += h[k] * x[i + k];
    y[i] = sum;
  }
}
