// A saturating fixed-point multiply, through an inlined helper.
// run: CALL(n, BUF(int16_t, n), BUF(int16_t, n), BUF(int16_t, n))
#include <stddef.h>
#include <stdint.h>

static inline int32_t clamp(int32_t x, int32_t low, int32_t high) { return x < low ? low : x > high ? high : x; }

void multiply_q15(size_t n, const int16_t *restrict a, const int16_t *restrict b, int16_t *restrict c) {
  for (size_t i = 0; i < n; i++) c[i] = (int16_t)clamp((a[i] * b[i]) >> 15, INT16_MIN, INT16_MAX);
}
