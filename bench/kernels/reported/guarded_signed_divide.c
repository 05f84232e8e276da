// Division under a guard: masked-off and tail lanes hold zero divisors or INT32_MIN / -1.
// run: CALL(n, BUF(int32_t, n), RANGE(int32_t, n, -20, 100), BUF(int32_t, n))
#include <stddef.h>
#include <stdint.h>
void guarded_signed_divide(size_t n, const int32_t *restrict num, const int32_t *restrict den, int32_t *restrict out) {
  for (size_t i = 0; i < n; i++) {
    int32_t p = num[i], q = den[i];
    if (q > 0)
      out[i] = p / q;
    else if (q < -1)
      out[i] = p % q;
  }
}
