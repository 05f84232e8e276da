// The multiply and the add fuse, with the scalar as an operand.
// run: CALL(12345, BUF(uint32_t, n), n, BUF(uint32_t, n), n)
#include <stddef.h>
#include <stdint.h>

void saxpy_i32(uint32_t a, const uint32_t *restrict x, size_t n, uint32_t *restrict y, size_t y_size) {
  for (size_t i = 0; i < n; i++) y[i] += a * x[i];
}
