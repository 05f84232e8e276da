// A data predicate beside the tail predicate.
// run: CALL(BUF(float, n), n, BUF(float, n), n)
#include <stddef.h>

void conditional_store(const float *restrict a, size_t n, float *restrict b, size_t b_size) {
  for (size_t i = 0; i < n; i++)
    if (a[i] > 0.0f) b[i] *= a[i];
}
