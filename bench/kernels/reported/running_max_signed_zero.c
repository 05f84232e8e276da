// Compare-and-select maximum: NaNs are skipped and the first of +0 and -0 wins, so lane order matters.
// run: CALL(n, BUF(float, n), -100.0f)
#include <stddef.h>
float running_max_signed_zero(size_t n, const float *x, float start) {
  float top = start;
  for (size_t i = 0; i < n; i++)
    top = x[i] > top ? x[i] : top;
  return top;
}
