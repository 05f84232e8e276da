// Ways to write a ring counter. Each function's first loop must vectorize.
#include <stddef.h>
#include <stdint.h>

// `t` has m elements, and `at` is below m.
#define RING(name, type, first, body) \
  int name(int32_t *restrict out, const int32_t *t, int n, int size, int at) { \
    type m = size, k = first; \
    int laps = 0; \
    for (int i = 0; i < n; i++) { body; } \
    return k + 1000 * laps; \
  }
#define POINTER(name, body) \
  int name(int32_t *restrict out, const int32_t *t, int n, int m, int at) { \
    const int32_t *p = t + at, *end = t + m; \
    for (int i = 0; i < n; i++) { body; } \
    return p - t; \
  }
#define USE out[i] += t[k]

RING(step_then_at_least, unsigned, at, USE; if (++k >= m) k = 0)
RING(step_then_equal, int, at, USE; if (++k == m) k = 0)
RING(step_then_above, size_t, at, USE; k++; if (k > m - 1) k = 0)
RING(equal_then_step, unsigned, at, USE; k = k == m - 1 ? 0 : k + 1)
RING(below_then_step, int, at, USE; if (k < m - 1) k++; else k = 0)
RING(unequal_then_step, size_t, at, USE; k = k + 1 != m ? k + 1 : 0)
RING(subtract, int, at, USE; k++; if (k >= m) k -= m)
RING(subtract_or_not, unsigned, at, USE; k++; k -= k >= m ? m : 0)
RING(subtract_masked, unsigned, at, USE; k++; k -= m & -(k >= m))
RING(multiply_by_test, int, at, USE; k++; k *= k != m)
RING(signed_remainder, int, at, USE; k = (k + 1) % m)
RING(mask, unsigned, at, USE; k = (k + 1) & (m - 1))
RING(down_test_first, unsigned, at, USE; k = k ? k - 1 : m - 1)
RING(down_below_zero, int, at, USE; if (--k < 0) k += m)
RING(down_remainder, unsigned, at, USE; k = (k + m - 1) % m)
RING(down_before_use, size_t, at, if (k == 0) k = m; k--; USE)
RING(from_a_base, int, at, USE; if (++k >= m) k = at / 2)
RING(by_two, int, at, USE; k += 2; if (k >= m) k = 0)
RING(both_ends, int, at, USE; k++; if (k >= m) k -= m; else if (k < 0) k += m)
RING(in_a_byte, uint8_t, at, USE; if (++k == m) k = 0)
RING(byte_remainder, uint8_t, at, USE; k = (k + 1) % m)
RING(in_a_short, int16_t, at, USE; k = k >= m - 1 ? 0 : k + 1)
RING(wrap_before_use, unsigned, at + 1, if (k >= m) k = 0; USE; k++)
RING(step_before_use, int, at, if (++k == m) k = 0; USE)
RING(remainder_before_use, size_t, at, k %= m; out[i] += t[k++])
RING(this_and_next, int, at, int j = k + 1 == m ? 0 : k + 1; out[i] = t[k] ^ t[j]; k = j)
RING(counts_laps, unsigned, at, out[i] += t[k] + laps; if (++k == m) { k = 0; laps++; })
POINTER(pointer_equal, out[i] += *p; if (++p == end) p = t)
POINTER(pointer_at_least, out[i] += *p++; if (p >= end) p -= m)
POINTER(pointer_down, out[i] += *p; p = p == t ? end - 1 : p - 1)
