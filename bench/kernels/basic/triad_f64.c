// STREAM triad. Without --fast-math the multiply and the add round separately.
// run: CALL(n, 0.3, BUF(double, n), BUF(double, n), BUF(double, n))
#include <stddef.h>

void triad_f64(size_t n, double s, const double *restrict b, const double *restrict c, double *restrict a) {
  for (size_t i = 0; i < n; i++) a[i] = b[i] + s * c[i];
}
