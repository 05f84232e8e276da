#include <stddef.h>
#include <stdint.h>

static const int16_t taps[4] = {3, -5, 7, 11};
static const int16_t *const volatile table = taps;
volatile int calls;

int32_t dot(size_t n, const int8_t *a, const int8_t *b) {
  int32_t sum = 0;
  for (size_t i = 0; i < n; i++) sum += a[i] * b[i];
  return sum;
}

long find(const uint8_t *text, long n, uint8_t wanted) {
  for (long i = 0; i < n; i++)
    if (text[i] == wanted) return i;
  return -1;
}

// Its arrays may overlap, and it stores under a condition.
void gain(int n, float *to, const float *from, float factor) {
  for (int i = 0; i < n; i++)
    if (from[i] > 0.5f) to[i] = from[i] * factor;
}

__attribute__((noinline)) static signed char pick(const int *from, unsigned short at) {
  calls = 1;
  return from[at & 3] * table[at & 3];
}

double mixed(int n, double x, int64_t wide) {
  int local[4] = {n, 2, n / 7, 4};
  return pick(local, n) + x / 3 + (int)(wide >> 35);
}
