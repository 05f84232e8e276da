// Gather through narrow signed indices: offsets must be sign-extended and scaled without wrapping in 16-bit lanes.
// run: int16_t *t = BUF(int16_t, 256); CALL(n, BUF(int8_t, n), t + 128, BUF(int16_t, n))
#include <stddef.h>
#include <stdint.h>
void signed_byte_index_lookup(size_t n, const int8_t *restrict code, const int16_t *restrict centre, int16_t *restrict out) {
  for (size_t i = 0; i < n; i++)
    out[i] = centre[code[i]];
}
