// A store and a reduction that both stop at the exit.
// run: CALL(n, RANGE(int32_t, n, 0, 999), BUF(int32_t, n))
#include <stddef.h>
#include <stdint.h>

int32_t sum_until_negative(size_t n, const int32_t *restrict a, int32_t *restrict doubled) {
  int32_t sum = 0;
  for (size_t i = 0; i < n; i++) {
    if (a[i] < 0) break;
    doubled[i] = 2 * a[i];
    sum += a[i];
  }
  return sum;
}
