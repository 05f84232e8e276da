// Three interleaved bytes.
// run: CALL(n, BUF(uint8_t, 3 * n), BUF(uint8_t, n))
#include <stddef.h>
#include <stdint.h>

void rgb_to_gray(size_t n, const uint8_t *restrict rgb, uint8_t *restrict gray) {
  for (size_t i = 0; i < n; i++) gray[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}
