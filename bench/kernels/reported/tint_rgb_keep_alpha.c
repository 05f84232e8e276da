// Interleaved stores with a gap: the fourth byte of each pixel must not be written.
// run: CALL(n, BUF(uint8_t, n), (void *)BUF(uint8_t, n ? 4 * n - 1 : 0))
#include <stddef.h>
#include <stdint.h>
struct pixel {
  uint8_t r, g, b, a;
};
void tint_rgb_keep_alpha(size_t n, const uint8_t *restrict grey, struct pixel *restrict out) {
  for (size_t i = 0; i < n; i++) {
    uint8_t y = grey[i];
    out[i].r = y;
    out[i].g = (uint8_t)(y - (y >> 2));
    out[i].b = (uint8_t)(y >> 1);
  }
}
