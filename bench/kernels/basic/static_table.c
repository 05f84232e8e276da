// A constant table and a global array.
// run: CALL(n, BUF(uint16_t, n))
#include <stddef.h>
#include <stdint.h>

static const uint16_t window[16] = {1, 3, 9, 20, 38, 61, 84, 99, 99, 84, 61, 38, 20, 9, 3, 1};

void static_table(size_t n, uint16_t *samples) {
  for (size_t block = 0; block + 16 <= n; block += 16)
    for (int i = 0; i < 16; i++) samples[block + i] = (uint16_t)(samples[block + i] * window[i]);
}
