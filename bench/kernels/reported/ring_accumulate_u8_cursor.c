// An 8-bit cursor wraps around a 256-entry ring: the access is consecutive only until it wraps.
// run: CALL(n, BUF(uint16_t, n), BUF(uint16_t, 256), 0)
#include <stddef.h>
#include <stdint.h>
uint8_t ring_accumulate_u8_cursor(size_t n, const uint16_t *restrict in, uint16_t *restrict ring, uint8_t cursor) {
  for (size_t i = 0; i < n; i++) {
    ring[cursor] = (uint16_t)(ring[cursor] + in[i]);
    cursor++;
  }
  return cursor;
}
