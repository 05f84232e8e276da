// Indexed read-modify-write with repeated indices, whose old value is also stored: lanes conflict.
// run: CALL(n, BUF(uint16_t, n), BUF(uint32_t, 64), BUF(uint32_t, n))
#include <stddef.h>
#include <stdint.h>
void bucket_ranks(size_t n, const uint16_t *sample, uint32_t *next_slot, uint32_t *slot) {
  for (size_t i = 0; i < n; i++) {
    size_t bucket = sample[i] >> 10;
    uint32_t s = next_slot[bucket];
    slot[i] = s;
    next_slot[bucket] = s + 2u;
  }
}
