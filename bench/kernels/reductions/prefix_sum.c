// A scan. Vector code is optional here: it counts only where it is faster.
// run: CALL(n, BUF(uint32_t, n))
#include <stddef.h>
#include <stdint.h>

void prefix_sum(size_t n, uint32_t *a) {
  uint32_t sum = 0;
  for (size_t i = 0; i < n; i++) a[i] = sum += a[i];
}
