#include <stdint.h>

// Columns of one array, which meet unless they lie apart within a row.
void wings(uint32_t first, uint32_t n, uint32_t span, uint32_t half, int32_t *x) {
  for (uint32_t i = first; i < n; i += span) {
    uint32_t re = x[2 * i], im = x[2 * i + 1];
    x[2 * i] = re + x[2 * (i + half)], x[2 * i + 1] = im + x[2 * (i + half) + 1];
    x[2 * (i + half)] = re * 3 - im, x[2 * (i + half) + 1] = im * 5 + re;
  }
}

void eliminate(long rows, long pitch, long from, long to, uint32_t *m) {
  for (long i = 0; i < rows; i++) m[20 + i * pitch + to] += 3 * m[20 + i * pitch + from];
}

void depthwise(int channels, int multiplier, int taps, int every, const int8_t *in,
               const int8_t *weights, int32_t *out) {
  for (int c = 0; c < channels; c++)
    for (int m = 0; m < multiplier; m++) {
      int sum = 0, used = every > 1 ? taps / every : taps;
      for (int k = 0; k < used; k++)
        sum += in[k * channels + c] * weights[(k * channels + c) * multiplier + m];
      out[c * multiplier + m] = sum;
    }
}

void eight_taps(int rows, int width, const int8_t *taps, const uint8_t *in, int16_t *restrict out,
                const int16_t *restrict tall, int32_t *restrict down) {
  for (int y = 0; y < rows; y++)
    for (int x = 0; x < width; x++) {
      int across = 0, below = 0;
      for (int t = 0; t < 8; t++) across += taps[t] * in[y * width + x + t];
      for (int t = 0; t < 8; t++) below += taps[t] * tall[(y + t) * width + x];
      out[y * width + x] = across >> 3, down[y * width + x] = below;
    }
}

void filter(int n, int taps, const int8_t *h, const int8_t *x, int8_t *y) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int k = 0; k < taps; k++) sum += h[k] * x[i + k];
    y[i] = sum >> 7;
  }
}

void by_sign(int n, const int32_t *a, uint32_t pivot, int32_t *restrict b, int32_t *restrict c) {
  for (int i = 0; i < n; i++) {
    if (a[i] != 0) {
      if (a[i] >= 0) b[i] = 1;
      else c[i] = 2;
    }
    if (a[i] == pivot) continue;
    if (a[i] <= pivot) b[i] += 4;
    else c[i] += 8;
  }
}

void spread_bytes(long n, const uint8_t *restrict from, uint8_t *restrict to) {
  for (long i = 0; i < n; i++) to[i] += from[i / 2];
}

int dense(int rows, int width, int limit, const int8_t *x, int8_t *y) {
  int sum = 0;
  for (int r = 0; r < rows; r++)
    for (int c = 0; c < width; c++) {
      int own = x[r * width + c];
      y[r * width + c] = own < limit ? own : limit;
      sum += own;
    }
  return sum;
}

int64_t differences(int n, const int16_t *x, const int16_t *y) {
  int64_t sum = 5;
  for (int i = 0; i < n; i++) sum += x[i] * y[i] - x[n + i] * y[n + i];
  return sum;
}

static const int8_t phases[3][4] = {{-1, 63, 3, 0}, {-12, 60, 65, -3}, {-11, 1, 63, -120}};

// The columns of the table bound the first sum to 16 bits, but not the second.
void from_a_table(int n, int phase, const uint8_t *x, int *restrict y, int *restrict z) {
  const int8_t *h = phases[phase];
  for (int i = 0; i < n; i++) y[i] = (h[0] * x[i] + h[1] * x[i + 1]) >> 3;
  for (int i = 0; i < n; i++) z[i] = (h[0] * x[i] + h[3] * x[i + 1]) >> 3;
}
