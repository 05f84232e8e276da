// The store may overwrite the limit and the factor, which the loop reads again each time.
// run: uint32_t *h = BUF(uint32_t, 2); h[0] = n; CALL(h, h + 1, BUF(uint32_t, n))
#include <stdint.h>

void bound_in_memory(const uint32_t *n, const uint32_t *factor, uint32_t *a) {
  for (uint32_t i = 0; i < *n; i++) a[i] *= *factor;
}
