#include "gain.h"

void say(const char *text);

enum { COUNT = 101 };
static int16_t in[COUNT], out[COUNT];

int main(void) {
  for (int i = 0; i < COUNT; i++) in[i] = 300 * i;
  apply_gain(out, in, 512, COUNT);
  for (int i = 0; i < COUNT; i++)
    if (out[i] != (600 * i > INT16_MAX ? INT16_MAX : 600 * i)) return 1;
  say("101 samples doubled and clipped\n");
  return 0;
}
