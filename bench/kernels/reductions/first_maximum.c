// The index of the maximum; the first of equal values wins.
// run: CALL(n, BUF(int32_t, n))
#include <stdint.h>

int first_maximum(int n, const int32_t *a) {
  int best = -1;
  int32_t high = INT32_MIN;
  for (int i = 0; i < n; i++)
    if (a[i] > high) {
      high = a[i];
      best = i;
    }
  return best;
}
