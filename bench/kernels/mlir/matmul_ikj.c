// A nest over two-dimensional memrefs, with more arguments than argument registers.
// run: CALL(BUF(float, 12), 3, 4, BUF(float, 4 * n), 4, n, BUF(float, 3 * n), 3, n)
#include <stddef.h>

void matmul_ikj(const float *restrict a, size_t m, size_t p, const float *restrict b, size_t b_rows, size_t n,
                float *restrict c, size_t c_rows, size_t c_columns) {
  for (size_t i = 0; i < m; i++)
    for (size_t k = 0; k < p; k++)
      for (size_t j = 0; j < n; j++) c[i * c_columns + j] += a[i * p + k] * b[k * n + j];
}
