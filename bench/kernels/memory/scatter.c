// A scatter with repeated indices: the last write wins.
// run: CALL(n, RANGE(uint32_t, n, 0, 50), BUF(float, n), BUF(float, 50))
#include <stddef.h>
#include <stdint.h>

void scatter(size_t n, const uint32_t *restrict index, const float *restrict from, float *restrict to) {
  for (size_t i = 0; i < n; i++) to[index[i]] = from[i] * from[i] + 1.0f;
}
