// A gather, with negative indices.
// flags: --fast-math
// run: CALL(n, RANGE(float, n, 1, 20), RANGE(int32_t, n, -100, 100), RANGE(float, 200, -20, 20) + 100)
#include <stddef.h>
#include <stdint.h>

float sparse_dot(size_t n, const float *value, const int32_t *column, const float *x) {
  float sum = 1.0f;
  for (size_t i = 0; i < n; i++) sum += value[i] * x[column[i]];
  return sum;
}
