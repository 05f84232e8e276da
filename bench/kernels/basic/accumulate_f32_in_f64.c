// Two floating-point widths in one loop.
// run: CALL(n, BUF(float, n), BUF(double, n))
#include <stddef.h>

void accumulate_f32_in_f64(size_t n, const float *restrict x, double *restrict total) {
  for (size_t i = 0; i < n; i++) total[i] += x[i] * 0.1;
}
