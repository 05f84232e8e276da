// Moving pointers and a count that runs down, as DSP libraries write their loops.
// run: CALL(BUF(int16_t, n), BUF(int16_t, n), n)
#include <stdint.h>

void countdown_pointers(const int16_t *restrict from, int16_t *restrict to, uint32_t count) {
  while (count-- > 0) *to++ = (int16_t)(*from++ >> 3);
}
