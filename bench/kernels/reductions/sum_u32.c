// A sum with a start value.
// run: CALL(n, 77, BUF(uint32_t, n))
#include <stddef.h>
#include <stdint.h>

uint32_t sum_u32(size_t n, uint32_t sum, const uint32_t *a) {
  for (size_t i = 0; i < n; i++) sum += a[i];
  return sum;
}
