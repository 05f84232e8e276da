// Small body with a stride-3 load and store: gathers and scatters may be slower than scalar code.
// run: CALL(n, 23170, BUF(int16_t, n ? 3 * n - 2 : 0))
#include <stddef.h>
#include <stdint.h>
void stride_three_gain(size_t n, int16_t gain, int16_t *xyz) {
  for (size_t i = 0; i < n; i++)
    xyz[3 * i] = (int16_t)(((int32_t)xyz[3 * i] * gain) >> 15);
}
