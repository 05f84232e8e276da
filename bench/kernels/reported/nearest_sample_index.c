// Float minimum with its index: ties go to the first position and NaNs never win.
// run: CALL(n, BUF(float, n), 0.75f)
#include <math.h>
#include <stddef.h>
size_t nearest_sample_index(size_t n, const float *x, float target) {
  float best = 1000.0f;
  size_t where = n;
  for (size_t i = 0; i < n; i++) {
    float gap = fabsf(x[i] - target);
    if (gap < best) {
      best = gap;
      where = i;
    }
  }
  return where;
}
