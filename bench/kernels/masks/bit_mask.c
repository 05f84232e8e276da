// A mask held in memory as one bit per element, as Arrow stores validity.
// run: CALL(n, BUF(uint8_t, (n + 7) / 8), BUF(int32_t, n))
#include <stddef.h>
#include <stdint.h>

void bit_mask(size_t n, const uint8_t *restrict valid, int32_t *restrict x) {
  for (size_t i = 0; i < n; i++)
    if (!(valid[i / 8] >> (i % 8) & 1)) x[i] = 0;
}
