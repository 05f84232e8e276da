// A true recurrence: scalar, but still a hardware loop.
// run: CALL(n, 0.25f, BUF(float, n))
#include <stddef.h>

float feedback_filter(size_t n, float k, float *x) {
  float state = 0.0f;
  for (size_t i = 0; i < n; i++) x[i] = state = x[i] + k * state;
  return state;
}
