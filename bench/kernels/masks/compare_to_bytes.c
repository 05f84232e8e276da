// A comparison of wide lanes stored as bytes.
// run: CALL(n, BUF(float, n), BUF(float, n), BUF(_Bool, n))
#include <stdbool.h>
#include <stddef.h>

void compare_to_bytes(size_t n, const float *restrict a, const float *restrict b, bool *restrict not_less) {
  for (size_t i = 0; i < n; i++) not_less[i] = !(a[i] < b[i]);
}
