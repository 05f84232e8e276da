// Only the condition keeps the store in bounds, so loading, blending and storing back would fault.
// run: CALL(n, RANGE(int16_t, n, -50, 50), BUF(int16_t, n))
#include <stddef.h>
#include <stdint.h>

void guarded_store(size_t n, const int16_t *restrict a, int16_t *restrict b) {
  for (size_t i = 0; i < n; i++)
    if (a[i] >= 0) b[i] = a[i];
}
