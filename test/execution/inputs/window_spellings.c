// Windows over padded data, and nests whose subscripts or bounds need a version.
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WINDOW(name) \
  void name(int n, int taps, int pad, const int16_t *x, const int16_t *h, int32_t *restrict y)

WINDOW(guarded) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int k = 0; k < taps; k++)
      if (i + k - pad >= 0 && i + k - pad < n) sum += h[k] * x[i + k - pad];
    y[i] = sum;
  }
}

WINDOW(skipping) {
  for (int i = 0; i < n / 2; i++) {
    int sum = 0;
    for (int k = 0; k < taps; k++) {
      int at = 2 * i + pad - k;
      if (at < 0 || at > n - 1) continue;
      sum += h[k] * x[at];
    }
    y[i] = sum;
  }
}

WINDOW(wrapping) {
  for (size_t i = 0; i < (size_t)n; i++) {
    int sum = 0;
    for (size_t k = 0; k < (size_t)taps; k++)
      if (i + k - pad < (size_t)n) sum += h[k] * x[i + k - pad];
    y[i] = sum;
  }
}

WINDOW(cut_short) {
  for (int i = 0; i < n; i++) {
    int from = i - pad, first = from < 0 ? -from : 0, end = n - from < taps ? n - from : taps;
    int sum = 0;
    for (int k = first; k < end; k++) sum += h[k] * x[from + k];
    y[i] = sum;
  }
}

WINDOW(clamped) {
  for (int i = 0; i < n; i++) {
    int sum = 0;
    for (int k = 0; k < taps; k++) {
      int at = i + k - pad;
      at = at < 0 ? 0 : at;
      sum += h[k] * x[at < n - 1 ? at : n - 1];
    }
    y[i] = sum;
  }
}

WINDOW(full) {
  for (uint32_t i = 0; i < (uint32_t)n; i++) {
    int sum = 0;
    for (uint32_t j = 0; j <= i; j++)
      if (i - j < (uint32_t)taps && j < (uint32_t)(n - pad) && j < (uint32_t)n) sum += x[j] * h[i - j];
    y[i] = sum;
  }
}

// Rows of three elements, of which the window counts those that it covers.
WINDOW(pooled) {
  for (int i = 0; i < n / 3; i++) {
    int sum = 0, count = 0;
    for (int row = i - pad; row < i - pad + taps; row++)
      for (int column = pad - 2; column < taps; column++)
        if (row >= 0 && column >= 0 && row < n / 3 && column <= 2) sum += x[3 * row + column], count++;
    y[i] = sum * 64 + count;
  }
}

// A `pad` near the top makes the subscripts wrap.
void narrow(uint32_t rows, uint32_t width, uint16_t pad, const int8_t *x, int32_t *restrict y) {
  uint16_t at = pad;
  for (uint32_t r = 0; r < rows; r++, at += width)
    for (uint32_t c = 0; c < width; c++) y[r * width + (width - 1 - c)] = x[at + c];
}

// With a huge `span`, the counter steps over its bound and comes round again.
void strides(uint32_t from, uint32_t n, uint32_t span, uint32_t width, int32_t *y) {
  for (uint32_t at = from; at < n; at += span)
    for (uint32_t c = 0; c < width; c++) y[c] += at % 1000;
  do y[span % 3]++;
  while (--width);
}

// `y` may be the sizes themselves.
void rereading(const uint8_t *sizes, const uint8_t *x, uint8_t *y) {
  for (int r = 0; r < sizes[0]; r++)
    for (int c = sizes[1]; c > 0; c--) *y++ = x[r + c * sizes[1]];
}

int64_t in_words(int pairs, const int16_t *x, const int32_t *h) {
  int64_t sum = 0;
  for (int k = 0; k < pairs; k++) {
    int32_t a, b = h[k];
    memcpy(&a, x + 2 * k, 4);
    sum += (a >> 16) * (int16_t)((uint32_t)b >> 16);
    sum += (int16_t)a * ((int32_t)((uint32_t)b << 16) >> 16);
  }
  return sum;
}

int64_t rounded(uint16_t n, const int16_t *x) {
  int64_t sum = 3;
  for (int k = 0; k < n; k++) sum += x[k] * 32767;
  return (sum + 16384) >> 15;
}

int32_t scaled(uint16_t n, const int16_t *x) {
  int64_t sum = 1 << 14;
  for (int k = 0; k < n; k++) sum += x[k] * x[k];
  return sum >> 15 > 1000000 ? -1 : (sum >> 15) + (sum >> 3 > INT32_MAX);
}

static inline int between(int v, int low, int high) { return v < low ? low : v > high ? high : v; }

void repeated_ends(int n, int low, int high, const int16_t *x, int32_t *y) {
  for (int i = 0; i < n; i++) {
    int before = i - 3 > low ? i - 3 : low;
    y[i] = x[between(i + 2, low, high)] - 3 * x[before < high ? before : high];
  }
}

void mirrored_ends(int n, int low, int high, const int16_t *x, int32_t *y) {
  for (int i = 0; i < n; i++) y[i] = x[i - 2 >= low ? i - 2 : low + 2 - i] + x[i + 1 > high ? 2 * high + 9 - i : i + 1];
}
