#include <stdint.h>

void gray(int n, const uint8_t *restrict rgb, uint8_t *restrict to) {
  for (int i = 0; i < n; i++) to[i] = (77 * rgb[3 * i] + 150 * rgb[3 * i + 1] + 29 * rgb[3 * i + 2]) >> 8;
}

void look_up(int n, const uint8_t *at, const float *table, float *to) {
#pragma omp simd
  for (int i = 0; i < n; i++) to[n - 1 - i] = table[at[i] & 63];
}

void rotate(int n, const float _Complex *restrict from, float _Complex *restrict to) {
  for (int i = 0; i < n; i++) to[i] = from[i] * to[i];
}

int keep(int n, const int *restrict from, int *restrict to) {
  int kept = 0;
  for (int i = 0; i < n; i++)
    if (from[i] & 4) to[kept++] = from[i];
  return kept;
}

// Its frame grows, and it never asks for vectors.
__attribute__((weak, section(".text.seldom"))) int staged(int n, int step) {
  int16_t rows[n];
#pragma clang loop vectorize(disable)
  for (int i = 0; i < n; i++) rows[i] = __builtin_clz(i * step | 1) + (_Float16)i;
  return rows[step % n];
}
