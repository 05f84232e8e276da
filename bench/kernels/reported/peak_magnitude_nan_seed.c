// fmaxf reduction seeded with NaN: the result is NaN only if every input is NaN, so -inf is no neutral value.
// run: CALL(n, BUF(float, n), 0.0f)
#include <math.h>
#include <stddef.h>
float peak_magnitude_nan_seed(size_t n, const float *x, float seed) {
  float peak = seed;
  for (size_t i = 0; i < n; i++)
    peak = fmaxf(peak, fabsf(x[i]));
  return peak;
}
