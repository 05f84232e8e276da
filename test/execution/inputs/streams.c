// Filters and quantized layers, in the spellings of embedded libraries.
#include <stdint.h>

static inline int16_t to_q15(int64_t sum) {
  int32_t v = (int32_t)(sum >> 15);
  return v > 32767 ? 32767 : v < -32768 ? -32768 : v;
}

// Each sample joins the history before the filter reads it. An odd tap is left out.
void history(uint16_t taps, const int16_t *weights, int16_t *line, const int16_t *in, int16_t *out,
             uint32_t n) {
  int16_t *newest = line + (taps - 1u);
  while (n--) {
    const int16_t *x = line++, *h = weights;
    int64_t sum = 0;
    *newest++ = *in++;
    for (uint32_t k = taps >> 1; k; k--) sum += *x++ * *h++, sum += *x++ * *h++;
    *out++ = to_q15(sum);
  }
}

// Both factors have a zero point, and there may be no bias.
void layer(int rows, int depth, const int8_t *x, const int8_t *w, const int32_t *bias, int x0,
           int w0, int down, int8_t *out) {
  for (int r = 0; r < rows; r++, w += depth) {
    int32_t sum = 0;
    if (bias) sum = *bias++;
    for (int k = 0; k < depth; k++) sum += (x[k] + x0) * (w[k] - w0);
    sum = (sum * 1518500250LL + (1 << 30)) >> 31;
    sum = (sum >> down) + ((sum & ((1 << down) - 1)) > ((1 << down) - 1 >> 1) + (sum < 0));
    sum = (sum ^ r) - (sum >> 9);
    *out++ = sum < -100 ? -100 : sum > 90 ? 90 : sum;
  }
}

void columns(uint16_t rows, uint16_t depth, uint16_t width, const int16_t *a, const int16_t *b,
             int16_t *out) {
  uint32_t r = rows, at = 0;
  do {
    const int16_t *top = b;
    uint32_t c = width;
    do {
      const int16_t *x = a, *y = top;
      int64_t sum = 0;
      for (uint32_t k = depth; k; k--, y += width) sum += *x++ * *y;
      out[at++] = to_q15(sum);
      top = b + (width - --c);
    } while (c);
    a += depth;
  } while (--r);
}

void butterflies(uint16_t half, uint16_t step, const float *turns, float *data, uint16_t groups) {
  for (long g = 0; g < groups; g++) {
    float *p = data + 4 * g * half, *q = p + 2 * half;
    for (long k = 0; k < half; k++) {
      float c = turns[2 * k * step], s = turns[2 * k * step + 1];
      float re = c * q[2 * k] - s * q[2 * k + 1], im = c * q[2 * k + 1] + s * q[2 * k];
      float x = p[2 * k], y = p[2 * k + 1];
      p[2 * k] = x + re, p[2 * k + 1] = y + im, q[2 * k] = x - re, q[2 * k + 1] = y - im;
    }
  }
}

// The same pass with its loops the other way round. It need not take whole groups.
void wings(int n, int half, int span, const int32_t *turns, int32_t *data) {
  for (int k = 0; k < half; k++) {
    int32_t turn = turns[k];
    for (int i = k; i < n; i += 2 * span) data[i] ^= data[i + span] + turn, data[i + span] -= k;
  }
}

// A filter for each channel, with its state in memory.
void bank(uint32_t frames, uint32_t channels, const int16_t *in, int32_t *state, int16_t *out) {
  for (uint32_t t = 0; t < frames; t++)
    for (uint32_t c = 0; c < channels; c++) *out++ = state[c] = *in++ + (state[c] >> 1);
}

void quotients(int n, const int32_t *x, int32_t d, int32_t *restrict q, uint32_t *restrict r) {
  for (int i = 0; i < n; i++)
    if (d) q[i] = x[i] / d, r[i] = (uint32_t)x[i] % (uint32_t)d;
}

void curve(int n, const uint8_t *x, const int16_t *table, int16_t *restrict y) {
  for (int i = 0; i < n; i++) {
    int low = table[x[i] >> 2], high = table[(x[i] >> 2) + 1];
    y[i] = low + ((high - low) * (x[i] & 3) >> 2);
  }
}
