// C's own complex type; --fast-math allows the fused instructions.
// flags: --fast-math
// run: CALL(n, (void *)RANGE(float, 2 * n, 1, 99), (void *)RANGE(float, 2 * n, 1, 99), (void *)RANGE(float, 2 * n, 1, 99))
#include <stddef.h>

void complex_multiply_add(size_t n, const float _Complex *restrict a, const float _Complex *restrict b, float _Complex *restrict c) {
  for (size_t i = 0; i < n; i++) c[i] += a[i] * b[i];
}
