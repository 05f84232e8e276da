#include <stdint.h>
#include <stdlib.h>

static inline void mix(int v[8]) {
  for (int k = 0; k < 4; k++) {
    int a = v[k], b = v[7 - k];
    v[k] = a + 2 * b, v[7 - k] = a - b;
  }
}

// `out` may be `in`, a few blocks on.
void transform(long blocks, const uint8_t *in, long pitch, uint8_t *out, uint32_t *restrict costs) {
  for (long b = 0; b < blocks; b++) {
    int16_t middle[8][8];
    int v[8];
    for (int y = 0; y < 8; y++) {
      for (int x = 0; x < 8; x++) v[x] = in[y * pitch + 8 * b + x] - 200;
      mix(v);
      for (int x = 0; x < 8; x++) middle[y][x] = v[x];
    }
    uint32_t sum = b;
    for (int x = 0; x < 8; x++) {
      for (int y = 0; y < 8; y++) v[y] = middle[y][x];
      mix(v);
      for (int y = 0; y < 8; y++) sum += abs(v[y]), out[y * pitch + 8 * b + x] = v[y] >> 3;
    }
    costs[b] = sum;
  }
}

void tiles(long count, const float *restrict in, long pitch, float *restrict out, long step) {
  for (long b = 0; b < count; b++)
    for (int y = 0; y < 8; y++)
      for (int x = 0; x < 8; x++) out[x * step + 8 * b + y] = in[y * pitch + 8 * b + x] * 3;
}

// Each block's sum has its own scale, and the total depends on their order.
uint32_t scaled(long blocks, const uint8_t *w, const int8_t *x, const uint32_t *scales) {
  uint32_t total = 1;
  for (long b = 0; b < blocks; b++) {
    int sum = 0;
    for (int k = 0; k < 16; k++)
      sum += ((w[18 * b + k] & 15) - 8) * x[32 * b + k] + ((w[18 * b + k] >> 4) - 3) * x[32 * b + k + 16];
    total = (total ^ total >> 3) + sum * scales[b];
  }
  return total;
}

// A block needs the one that is two before it.
void behind(long blocks, uint8_t *p) {
  for (long b = 0; b < blocks; b++) {
    uint8_t *row = p + 16 * b;
    unsigned sum = 0;
    for (int x = 0; x < 16; x++) sum += row[x] * (row[x] & 7);
    for (int x = 0; x < 16; x++) row[32 + x] = row[x] + sum;
  }
}
