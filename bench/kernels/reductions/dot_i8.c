// A quantized dot product, four times wider than its inputs.
// run: CALL(n, BUF(int8_t, n), BUF(int8_t, n))
#include <stddef.h>
#include <stdint.h>

int32_t dot_i8(size_t n, const int8_t *a, const int8_t *b) {
  int32_t sum = 0;
  for (size_t i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}
