// Division and remainder by constants need no divide instruction.
// run: CALL(n, BUF(int32_t, n), BUF(int32_t, n))
#include <stddef.h>
#include <stdint.h>

void divide_by_constant(size_t n, const int32_t *restrict a, int32_t *restrict b) {
  for (size_t i = 0; i < n; i++) b[i] = a[i] / 7 + a[i] % 16;
}
