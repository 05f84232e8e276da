// a + i·b: swapped lanes and mixed signs, which Arm does in one instruction.
// run: CALL(n, BUF(float, 2 * n), BUF(float, 2 * n), BUF(float, 2 * n))
#include <stddef.h>

void complex_rotate_add(size_t n, const float *restrict a, const float *restrict b, float *restrict c) {
  for (size_t i = 0; i < n; i++) {
    c[2 * i] = a[2 * i] - b[2 * i + 1];
    c[2 * i + 1] = a[2 * i + 1] + b[2 * i];
  }
}
