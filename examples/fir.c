// A nest: each output is a weighted sum of `taps` inputs, so `in` needs n + taps - 1 elements.
//   vdc run examples/fir.c zeros:4 ramp:5 '[0.5, 0.5]' 2 4
#include <stddef.h>

void fir(float *restrict out, const float *in, const float *weights, size_t taps, size_t n) {
  for (size_t i = 0; i < n; i++) {
    float sum = 0;
    for (size_t k = 0; k < taps; k++) sum += in[i + k] * weights[k];
    out[i] = sum;
  }
}
