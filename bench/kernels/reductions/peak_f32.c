// fmaxf ignores NaN in any order, so this needs no --fast-math.
// run: CALL(n, BUF(float, n))
#include <math.h>
#include <stddef.h>

float peak_f32(size_t n, const float *a) {
  float peak = 0.0f;
  for (size_t i = 0; i < n; i++) peak = fmaxf(peak, fabsf(a[i]));
  return peak;
}
