// The plainest loop.
// run: CALL(n, BUF(uint32_t, n), BUF(uint32_t, n), BUF(uint32_t, n))
#include <stddef.h>
#include <stdint.h>

void add_i32(size_t n, const uint32_t *restrict a, const uint32_t *restrict b, uint32_t *restrict c) {
  for (size_t i = 0; i < n; i++) c[i] = a[i] + b[i];
}
