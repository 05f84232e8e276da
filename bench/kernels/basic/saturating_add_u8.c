// Saturation written with a comparison.
// run: CALL(n, BUF(uint8_t, n), BUF(uint8_t, n), BUF(uint8_t, n))
#include <stddef.h>
#include <stdint.h>

void saturating_add_u8(size_t n, const uint8_t *restrict a, const uint8_t *restrict b, uint8_t *restrict c) {
  for (size_t i = 0; i < n; i++) {
    int sum = a[i] + b[i];
    c[i] = sum > 255 ? 255 : sum;
  }
}
