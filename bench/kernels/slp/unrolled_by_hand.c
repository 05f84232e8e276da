// Old code, unrolled four times for a scalar core.
// run: CALL(BUF(float, n), 0.75f, BUF(float, n), n)
#include <stdint.h>

void unrolled_by_hand(const float *restrict from, float gain, float *restrict to, uint32_t n) {
  for (uint32_t blocks = n >> 2; blocks > 0; blocks--) {
    *to++ = *from++ * gain;
    *to++ = *from++ * gain;
    *to++ = *from++ * gain;
    *to++ = *from++ * gain;
  }
  for (uint32_t rest = n & 3; rest > 0; rest--) *to++ = *from++ * gain;
}
