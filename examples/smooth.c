// A loop that stays scalar, because each output needs the one before. vdc explain says so.
//   vdc run examples/smooth.c '[8, 8, 8]' 0.5 3
#include <stddef.h>

void smooth(float *samples, float keep, size_t n) {
  float level = 0;
  for (size_t i = 0; i < n; i++) samples[i] = level = keep * level + samples[i];
}
