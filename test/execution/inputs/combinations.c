// In each function the outer loop has the lanes, together with another feature.
#include <stdint.h>

#define FILTER(x)   \
  float sum = 0;    \
  for (long k = 0; k < taps; k++) sum += h[k] * (x)[k]

int count_in_place(long n, long taps, const float *restrict h, float *x) {
  int negative = 0;
  for (long i = 0; i < n; i++) {
    FILTER(x + i);
    x[i] = sum, negative += sum < 0;
  }
  return negative;
}

long best_match(long n, long taps, const float *h, const float *x) {
  float best = 0;
  long at = -1;
  for (long i = 0; i < n; i++) {
    FILTER(x + i);
    if (sum > best) best = sum, at = i;
  }
  return at;
}

long rising_edge(long n, long taps, const float *h, const float *x) {
  float previous = 0;
  for (long i = 0; i < n; i++) {
    FILTER(x + i);
    if (sum - previous > 6) return i;
    previous = sum;
  }
  return -1;
}

struct hit { int at; float level; };

int hits(long n, long taps, const float *h, const float *x, struct hit *restrict out) {
  int found = 0;
  for (long i = 0; i < n; i++) {
    FILTER(x + i);
    if (sum > 1) out[found].at = i, out[found].level = sum, found++;
  }
  return found;
}

void running_total(long n, long taps, const int16_t *h, const int16_t *x, uint32_t *restrict y) {
  uint32_t total = 0;
  for (long i = 0; i < n; i++) {
    uint32_t sum = 0;
    for (long k = 0; k < taps; k++) sum += (uint32_t)(h[k] * x[i + k]) >> 3;
    y[i] = total += sum;
  }
}

int stereo_clips(long n, long taps, const int16_t *h, const int16_t (*x)[2], int16_t (*y)[2]) {
  int clips = 0;
  for (long i = 0; i < n; i++) {
    int left = 0, right = 0;
    for (long k = 0; k < taps; k++) left += h[k] * x[i + k][0], right += h[k] * x[i + k][1];
    clips += left > 9999;
    y[i][0] = left > 9999 ? 9999 : left, y[i][1] = right >> 2;
  }
  return clips;
}
