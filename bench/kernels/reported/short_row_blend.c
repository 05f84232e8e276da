// Many rows shorter than one vector: without tail folding the vector body never runs.
// run: CALL(n, 8, 24, BUF(uint8_t, 24 * n), BUF(uint8_t, 24 * n))
#include <stddef.h>
#include <stdint.h>
void short_row_blend(size_t rows, size_t width, size_t pitch, const uint8_t *restrict src, uint8_t *restrict dst) {
  for (size_t r = 0; r < rows; r++)
    for (size_t c = 0; c < width; c++) {
      size_t at = r * pitch + c;
      dst[at] = (uint8_t)((3 * dst[at] + src[at] + 2) >> 2);
    }
}
