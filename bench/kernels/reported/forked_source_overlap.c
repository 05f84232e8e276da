// Each element loads through one of two pointers, and either may overlap the output: alias checks must cover both.
// run: CALL(n, BUF(int8_t, n), BUF(uint16_t, n), BUF(uint16_t, n), BUF(uint16_t, n))
#include <stddef.h>
#include <stdint.h>
void forked_source_overlap(size_t n, const int8_t *side, const uint16_t *left, const uint16_t *right, uint16_t *out) {
  for (size_t i = 0; i < n; i++) {
    const uint16_t *from = side[i] < 0 ? left : right;
    out[i] = (uint16_t)(from[i] * 3u + 1u);
  }
}
