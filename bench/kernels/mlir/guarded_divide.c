// A division that only its condition makes safe.
// run: CALL(BUF(uint32_t, n), n, RANGE(uint32_t, n, 0, 5), n)
#include <stddef.h>
#include <stdint.h>

void guarded_divide(uint32_t *restrict a, size_t n, const uint32_t *restrict b, size_t b_size) {
  for (size_t i = 0; i < n; i++) a[i] = b[i] != 0 ? a[i] / b[i] : 0;
}
