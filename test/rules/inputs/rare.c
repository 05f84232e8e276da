// What no single pattern grows into. Each function gets two arrays of 64 numbers, and n = 21.
#include <stdint.h>
#define KERNEL(name) void name(int32_t *restrict a, int32_t *restrict b, int32_t n)
#define EACH for (int32_t i = 0; i < n; i++)

static const int32_t squares[] = {0, 1, 4, 9};
KERNEL(global) { a[0] = squares[b[0] & 3]; }

KERNEL(stack) {
  EACH {
    int32_t part[i + 1];
    for (int32_t k = 0; k <= i; k++) part[k] = b[k];
    a[i] = part[b[i] & i];
  }
}

KERNEL(search) {
  int32_t i = 0;
  while (b[i] != b[n]) i++;
  a[0] = i;
}

KERNEL(bytes) { a[0] = ((uint8_t *)b)[n] + ((uint8_t *)b)[b[0] & 7]; }

KERNEL(long_sums) {
  int64_t s = 0;
  uint64_t u = 0;
  EACH s += (int64_t)a[i] * b[i];
  EACH u += (uint64_t)(uint32_t)a[i] * (uint32_t)b[i];
  a[0] = s, a[1] = s >> 32, a[2] = u, a[3] = u >> 32;
}

#define RING(name, type, next)                \
  KERNEL(name) {                              \
    type at = 0, size = (b[0] & 15) + 16;     \
    for (int32_t i = 0; i < 3 * n; i++) {     \
      a[i] = b[at];                           \
      at++;                                   \
      at = next;                              \
    }                                         \
  }
RING(ring_eq, uint32_t, at == size ? 0 : at)
RING(ring_ne, uint32_t, at != size ? at : 0)
RING(ring_ule, uint32_t, at >= size ? 0 : at)
RING(ring_ult, uint32_t, at < size ? at : 0)
RING(ring_urem, uint32_t, at % size)
RING(ring_sle, int32_t, at >= size ? 0 : at)
RING(ring_slt, int32_t, at < size ? at : 0)
RING(ring_srem, int32_t, at % size)
RING(ring_and, uint32_t, at & size)

KERNEL(bounded_search) {
  int32_t i = 0;
  while (i < n && b[i] < 90) i++;
  a[0] = i;
}

KERNEL(byte_and_word) {
  uint8_t v = ((uint8_t *)b)[n];
  ((uint8_t *)a)[0] = v, a[1] = v;
}

// Conditions on floats, wanted both as masks and as numbers.
#define CONDITION(name, test, masks, numbers)                                    \
  KERNEL(name) {                                                                 \
    float x = b[0], y = b[1], z = b[2], *to = (float *)a;                        \
    _Bool holds = test;                                                          \
    to[0] = holds ? x : z, a[8] = holds ? n : b[3];                              \
    if (masks) to[2] = holds ? z : y, to[4] = holds ? z * x : y;                 \
    if (numbers) a[10] = holds ? b[4] : n, a[12] = holds ? b[5] : n;             \
  }
CONDITION(mask_less, x < y, 1, 0)
CONDITION(mask_either, (x < y) | (y < z), 1, 0)
CONDITION(number_equal, x == y, 0, 1)
CONDITION(number_less, x < y, 0, 1)
CONDITION(number_at_most, x <= y, 0, 1)

KERNEL(carried_condition) {
  _Bool odd = 0;
  EACH odd ^= (float)b[i] < 0, ((float *)a)[i] = odd ? i : (float)n;
}

KERNEL(unequal) {
  EACH ((float *)a)[i] = ((float)b[i] == 1) | ((float)i != 3) ? 2.0f : n;
}

KERNEL(is_number) {
  float x = (float)b[0] / b[1];
  a[0] = x == x;
}

KERNEL(unsigned_saturation) {
  uint8_t *to = (uint8_t *)a, *from = (uint8_t *)b;
  EACH {
    unsigned sum = to[i] + from[i];
    to[i] = sum < 255u ? sum : 255u;
  }
}

// The caller has extended these.
void signed_byte(int32_t *a, int32_t *b, int8_t n) { a[0] = b[n]; }
void unsigned_byte(int32_t *a, int32_t *b, uint8_t n) { a[0] = b[n]; }

KERNEL(index_from_pointer) {
  for (int32_t *p = b; p != b + n; p++) a[p - b] = *p;
}

KERNEL(inclusive_clamps) {
  a[0] = b[0] <= 9 ? b[0] : 10;
  a[1] = b[1] >= 10 ? b[1] : 9;
  a[2] = (uint32_t)b[2] <= 9 ? b[2] : 10;
  a[3] = (uint32_t)b[3] >= 10 ? b[3] : 9;
}

#define CLIPPED(name, type, sign, low, high) \
  KERNEL(name) { \
    type *to = (type *)a, *from = (type *)b; \
    int count = 0; \
    EACH { \
      int exact = to[i] sign from[i], limited = exact < low ? low : exact > high ? high : exact; \
      count += limited != exact; \
      to[i] = limited; \
    } \
    a[200] = count; \
  }
CLIPPED(clipped_sums, int8_t, +, -128, 127)
CLIPPED(clipped_differences, int8_t, -, -128, 127)
CLIPPED(clipped_unsigned_sums, uint8_t, +, 0, 255)
CLIPPED(clipped_unsigned_differences, uint8_t, -, 0, 255)

KERNEL(backwards) {
  for (int32_t i = 47; i >= 0; i--) a[i] = b[i] ^ n;
}

KERNEL(extremes) {
  int32_t low = 0, high = 0;
  uint32_t least = 9, most = 0;
  for (int32_t i = 0; i < n; i += 1 + (b[i] & 1)) {
    int32_t x = b[i], y = a[i];
    low = low < x ? low : x, low = low < y ? low : y;
    high = high > x ? high : x, high = high > y ? high : y;
    least = least < x ? least : x, least = least < y ? least : y;
    most = most > x ? most : x, most = most > y ? most : y;
  }
  a[0] = low, a[1] = high, a[2] = least, a[3] = most;
}
