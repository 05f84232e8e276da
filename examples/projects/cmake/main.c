#include <stdio.h>

#include "gain.h"
#include "saxpy.h"

int main(void) {
  float x[] = {1, 2, 3}, y[] = {10, 20, 30};
  saxpy(2.5f, x, 3, y, 3);
  printf("y = %g %g %g\n", y[0], y[1], y[2]);

  int16_t samples[] = {100, -200, 30000};
  apply_gain(samples, samples, 512, 3);
  printf("samples = %d %d %d\n", samples[0], samples[1], samples[2]);
}
