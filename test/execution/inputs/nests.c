// Nests for test_nests.py. None names a pointer `restrict` unless it must.
#include <stddef.h>
#include <stdint.h>

// Blocks of rows, behind one overlap check for the whole nest.
void product(int m, int n, int p, const float *a, const float *b, float *c) {
  for (int i = 0; i < m; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < p; k++) c[i * n + j] += a[i * p + k] * b[k * n + j];
}

// The summed loop moves inside, or is unrolled there in strips.
void weigh_rows(size_t m, size_t n, const float *restrict a, const float *restrict x, float *restrict y) {
  for (size_t i = 0; i < m; i++)
    for (size_t j = 0; j < n; j++) y[j] += x[i] * a[i * n + j];
}

// The columns are independent only if the pitch is no less than the width.
void diagonal(int m, int n, int pitch, float *a) {
  for (int j = 1; j < n; j++)
    for (int i = 1; i < m; i++) a[i * pitch + j] += 0.5f * a[(i - 1) * pitch + j - 1];
}

// Each column needs the one before it, further down: the lanes would read too early.
void against_the_grain(int m, int n, float *a) {
  for (int j = 1; j < n; j++)
    for (int i = 0; i + 1 < m; i++) a[i * n + j] += a[(i + 1) * n + j - 1];
}

// Lanes leave at different times, and some do not enter. The outer loop carries a sum.
uint32_t steps(int n, const uint32_t *restrict from, uint32_t *restrict count) {
  uint32_t total = 0;
  for (int i = 0; i < n; i++) {
    uint32_t x = from[i], k = 0;
    if (x & 4)
      for (; x > 9 && k < 20; k++) x = x & 1 ? x + 3 : x >> 1;
    count[i] = k;
    total += x;
  }
  return total;
}

// Narrow lanes, and a load that no lane may reach.
void column_peaks(int m, int n, const uint8_t *restrict a, const uint8_t *floor, uint8_t *restrict peak) {
  for (int j = 0; j < n; j++) {
    uint8_t best = a[j] == 255 ? *floor : 0;
    for (int i = 0; i < m; i++) best = a[i * n + j] > best ? a[i * n + j] : best;
    peak[j] = best;
  }
}

// The inner trip count differs from lane to lane.
void triangle(int n, const float *restrict a, float *restrict y) {
  for (int j = 0; j < n; j++) {
    float s = 1;
    for (int i = 0; i <= j; i++) s = 0.5f * s + a[i * n + j];
    y[j] = s;
  }
}

// The weights are regrouped, and the first store is dead unless the row is empty.
void edges(int m, int n, const uint8_t *restrict a, int32_t *restrict sums) {
  for (int i = 0; i < m; i++) {
    sums[i] = 7;
    for (int j = 0; j < n; j++) sums[i] += (3 * a[j] - 6 * a[j + 1] - 3 * a[j + 2] + 6 * a[j + 3] + i) >> 1;
  }
}

// What one row stores stays in a register for the next, in the columns that take part.
void running_columns(int m, float (*a)[21]) {
  for (int j = 0; j < 21; j++)
    if (a[0][j] > 0)
      for (int i = 1; i < m; i++) a[i][j] += a[i - 1][j];
}
