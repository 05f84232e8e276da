// Lanes may collide, so plain gather and scatter would lose counts.
// run: CALL(n, BUF(uint8_t, n), RANGE(uint32_t, 256, 0, 9))
#include <stddef.h>
#include <stdint.h>

void histogram(size_t n, const uint8_t *restrict pixel, uint32_t *restrict count) {
  for (size_t i = 0; i < n; i++) count[pixel[i]]++;
}
