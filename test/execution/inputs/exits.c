// Loops with exits. Each takes its data first and an `n` that may lie far beyond the exit.
#include <stddef.h>
#include <stdint.h>

#define FIND(name, T)                                                                              \
  ptrdiff_t name(const T *a, ptrdiff_t n) {                                                        \
    for (ptrdiff_t i = 0; i < n; i++)                                                              \
      if (a[i] == 0) return i;                                                                     \
    return -1;                                                                                     \
  }
FIND(find_u8, uint8_t)
FIND(find_f64, double)

int find_last(const int32_t *end, int n) {
  for (int i = -1; i >= -n; i--)
    if (end[i] == 0) return i;
  return 1;
}
int find_last_byte(const uint8_t *end, int n) {
  const uint8_t *p = end;
  while (n-- && *--p) {}
  return end - p;
}
unsigned length(const uint8_t *s, int n) {
  unsigned i = 0;
  while (s[i]) i++;
  return i;
}
int find_character(const uint8_t *s, int n) {
  const uint8_t *p = s;
  for (; *p != (uint8_t)n; p++)
    if (!*p) return -1;
  return p - s;
}
int every_third(const int16_t *a, int n) {
  int i = 0;
  while (i < n && a[i]) i += 3;
  return i;
}
int wrapping_counter(const uint8_t *a, int n) {
  int steps = 0;
  for (uint8_t i = 200; steps < n && a[i]; i++) steps++;
  return steps;
}
static const uint8_t IS_WORD[256] = {[1] = 1, 1, 1, 1, 1, 1, 1, 1, 1};
int span(const uint8_t *s, int n) {
  int i = 0;
  while (IS_WORD[s[i]]) i++;
  return i;
}
int first_in_set(const uint8_t *s, int n) {
  for (int i = 0; i < n; i++)
    for (const uint8_t *member = IS_WORD + 1; *member; member++)
      if (s[i] + 1 == *member) return i;
  return -1;
}
int first_divisor(const int32_t *a, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] == 0 || 1009 % (a[i] + 1) == 0) return i;
  return -1;
}

// Values that are carried up to the exit.
int sum_and_largest(const int32_t *a, int n) {
  int sum = 0, largest = -1, where = 0;
  for (int i = 0; i < n && a[i]; i++) {
    sum += a[i];
    if (a[i] > largest) largest = a[i], where = i;
  }
  return sum * 10000 + where * 10 + largest;
}
float sum_in_order(const float *a, int n) {
  float sum = 0.1f;
  for (int i = 0; i < n; i++) {
    sum += a[i] * 0.7f;
    if (!(a[i] > 0)) break;
  }
  return sum;
}
int count_threes(const uint8_t *s, int n) {
  int count = 0;
  for (; *s; s++) count += *s == 3;
  return count;
}
unsigned steep_pair(const int16_t *a, int n) {
  unsigned i = 0;
  while (i < n && a[i] && a[i + 1] - a[i] != 8) i++;
  return i;
}
int large_step(const int16_t *a, int n) {
  int16_t previous = 0;
  for (int i = 0; i < n; i++) {
    if (a[i] == 0 || a[i] - previous > 8) return i * 10 + previous;
    previous = a[i];
  }
  return -previous;
}
int until_found(const int32_t *a, int n) {
  int found = 0, i = 0, steps = 0;
  for (; i < n && !found; i++) {
    _Bool is_large = a[i] > 50;
    if (is_large) break;
    steps += 1 + is_large;
    if (a[i] == 0) found = 2;
  }
  return (steps * 100 + i) * 10 + found;
}
int over_budget(const int32_t *a, int n) {
  int total = 0, i = 0;
  for (; i < n && a[i]; i++)
    if ((total += a[i]) > 300) break;
  return total * 1000 + i;
}

// Two streams, which may overlap. The second ends with the last element that the loop touches.
int compare(const uint8_t *a, const uint8_t *b, int n) {
  while (*a && *a == *b) a++, b++;
  return *a;
}
int both(const int32_t *a, const int32_t *b, int n) {
  for (int i = 0; i < n; i++)
    if (a[i] == 0 || (a[i] > 5 && b[i] > a[i])) return i;
  return -1;
}
int late_match(const int32_t *a, const int32_t *b, int n) {
  for (int i = 0; i < n && a[i]; i++)
    if (i % 16 == 10 && b[i] > 0 && i > 20) return i;
  return -1;
}
int copy(const uint8_t *from, uint8_t *to, int n) {
  int i = 0;
  for (; i < n && from[i]; i++) to[i] = from[i];
  return i;
}
int store_first(const int32_t *a, int32_t *b, int n) {
  for (int i = 0; i + 1 < n; i++) {
    b[i] = i % 4 + 1;
    if (a[i + 1] == 0) return i;
  }
  return -1;
}
int keep_odd(const int32_t *a, int32_t *restrict b, int n) {
  int kept = 0;
  for (int i = 0; i < n && a[i]; i++)
    if (a[i] & 1) b[kept++] = a[i];
  return kept;
}
int last_in_memory(const int32_t *a, int32_t *b, int n) {
  int i = 0;
  for (; i < n && a[i]; i++) *b = a[i];
  return i;
}
int limit_in_memory(const int32_t *a, int32_t *restrict b, int n) {
  int i = 0;
  for (; i < n && i < a[0] * 50 / 7 % 33; i++) b[0] += i;
  return i;
}
int two_limits(const int16_t *a, int16_t *b, int n) {
  int i = 0;
  for (; i < n && i < a[0] * 9; i++) b[0] += 1;
  return i;
}
