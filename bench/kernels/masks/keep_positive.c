// A filter: the output index advances under a condition.
// run: CALL(n, BUF(int32_t, n), BUF(int32_t, n))
#include <stddef.h>
#include <stdint.h>

size_t keep_positive(size_t n, const int32_t *restrict from, int32_t *restrict to) {
  size_t kept = 0;
  for (size_t i = 0; i < n; i++)
    if (from[i] > 0) to[kept++] = from[i];
  return kept;
}
