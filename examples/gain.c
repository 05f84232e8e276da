// Scales 16-bit samples by gain / 256, and clips them. The arrays may overlap, so the vector loop
// runs behind a check of their distance.
//   vdc run examples/gain.c '[0, 0, 0]' '[100, -200, 30000]' 512 3
#include <stddef.h>
#include <stdint.h>

void apply_gain(int16_t *out, const int16_t *in, int16_t gain, size_t n) {
  for (size_t i = 0; i < n; i++) {
    int32_t scaled = in[i] * gain >> 8;
    out[i] = scaled > INT16_MAX ? INT16_MAX : scaled < INT16_MIN ? INT16_MIN : scaled;
  }
}
