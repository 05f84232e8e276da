// A conditional byte store. AVX2 has none, and must not write the other bytes back.
// run: CALL(n, RANGE(uint8_t, n, 0, 4), BUF(uint8_t, n))
#include <stddef.h>
#include <stdint.h>

void color_key_u8(size_t n, const uint8_t *restrict sprite, uint8_t *restrict screen) {
  for (size_t i = 0; i < n; i++)
    if (sprite[i] != 0) screen[i] = sprite[i];
}
