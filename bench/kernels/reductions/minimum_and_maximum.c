// Two reductions, neither with zero as its neutral value.
// run: CALL(n, BUF(int16_t, n), BUF(int16_t, 2))
#include <stddef.h>
#include <stdint.h>

void minimum_and_maximum(size_t n, const int16_t *restrict a, int16_t *restrict out) {
  int16_t low = INT16_MAX, high = INT16_MIN;
  for (size_t i = 0; i < n; i++) {
    if (a[i] < low) low = a[i];
    if (a[i] > high) high = a[i];
  }
  out[0] = low;
  out[1] = high;
}
