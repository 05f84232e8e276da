// One loop and no scalar tail.
// run: CALL(BUF(double, n), n)
#include <stddef.h>

void increment_f64(double *a, size_t n) {
  for (size_t i = 0; i < n; i++) a[i] += 1.0;
}
