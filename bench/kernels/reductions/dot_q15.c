// A fixed-point dot product into 64 bits.
// run: CALL(BUF(int16_t, n), BUF(int16_t, n), n)
#include <stdint.h>

int64_t dot_q15(const int16_t *a, const int16_t *b, uint32_t n) {
  int64_t sum = 0;
  for (uint32_t i = 0; i < n; i++) sum += (int32_t)a[i] * b[i];
  return sum;
}
