// Mixed-width conversions feed a prefix sum: needs loop distribution or a vector scan.
// run: CALL(n, BUF(float, n), BUF(int8_t, n), BUF(uint16_t, n + 1))
#include <stddef.h>
#include <stdint.h>
void quantized_running_total(size_t n, const float *restrict level, const int8_t *restrict dither, uint16_t *restrict total) {
  for (size_t i = 0; i < n; i++) {
    int32_t step = (int32_t)(level[i] * 64.0f) + dither[i];
    total[i + 1] = (uint16_t)(total[i] + step);
  }
}
