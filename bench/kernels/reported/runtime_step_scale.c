// The loop step is a run-time value, usually 1: needs versioning on the step or strided accesses.
// run: CALL(0, (int32_t)n, 1, BUF(float, n), BUF(float, n))
#include <stdint.h>
void runtime_step_scale(int32_t begin, int32_t end, int32_t step, const float *restrict gain, float *restrict signal) {
  for (int32_t t = begin; t < end; t += step)
    signal[t] *= gain[t];
}
