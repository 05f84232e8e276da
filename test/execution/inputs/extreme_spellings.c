// Ways to write a minimum, a maximum, a clamp, and where the best is. Each loop must vectorize.
#include <stdint.h>

#define EACH(name, T, ...) \
  int name(T *restrict out, const T *x, int n, T low, T high) { \
    T m = low, w = high; \
    int at = 0, count = 0; \
    for (int i = 0; i < n; i++) { T v = x[i]; __VA_ARGS__; } \
    out[n] = m; \
    out[n + 1] = w; \
    return at + 1000 * count; \
  }
#define INT(name, ...) EACH(name, int32_t, __VA_ARGS__)
#define SHORT(name, ...) EACH(name, int16_t, __VA_ARGS__)
#define FLOAT(name, ...) EACH(name, float, __VA_ARGS__)

INT(max_negated, if (!(v < m)) m = v)
INT(max_continue, if (v <= m) continue; m = v)
INT(max_by_difference, if (v - m > 0) m = v)
INT(max_twice_loaded, m = m > x[i] ? m : x[i])
INT(max_if_positive, if (v > 0 && v > m) m = v)
INT(max_then_positive, if (v > m && v & 1) m = v)
INT(max_nested, if (v > m) { if (v != 7) m = v; })
INT(max_of_either_sign, if (v < 0) { if (-v > m) m = -v; } else if (v > m) m = v)
INT(both, if (v > m) m = v; if (v < w) w = v)
INT(both_else, if (i == 0) m = w = v; else if (v > m) m = v; else if (v < w) w = v)
SHORT(short_max, m = v > m ? v : m)
SHORT(short_max_if, if (v >= m) m = v)
SHORT(short_argmax, if (v > m) { m = v; at = i; })
SHORT(short_argmax_ternary, at = v > m ? i : at; m = v > m ? v : m)
INT(argmax_last, if (v >= m) { at = i; m = v; })
INT(argmax_continue, if (v <= m) continue; m = v; at = i)
INT(argmax_else, if (m >= v) {} else { m = v; at = i; })
INT(argmax_ternaries, at = m >= v ? at : i; m = m > v ? m : v)
INT(argmax_changed, int next = v > m ? v : m; if (next != m) at = i; m = next)
INT(argmax_reached, m = v > m ? v : m; if (m == v) at = i)
INT(argmax_from_one, if (v > m) { m = v; at = i + 1; })
INT(argmax_nested, if (v & 1) { if (v > m) { m = v; at = i; } })
INT(argmax_and, if (v > m && (v & 1)) { m = v; at = i; })
INT(argmax_skipping, if (v & 1) continue; if (v <= m) continue; m = v; at = i)
INT(argmax_by_index, at = x[at] >= v ? at : i)
INT(argmin_and_argmax, if (v > m) { m = v; at = i; } if (v < w) { w = v; count = i; })
FLOAT(float_max, if (v > m) m = v)
FLOAT(float_max_or_equal, m = m <= v ? v : m)
FLOAT(float_max_keeping, m = m > v ? m : v)
FLOAT(float_max_negated, if (!(v < m)) m = v)
FLOAT(float_max_continue, if (v <= m) continue; m = v)
FLOAT(float_max_not_above, if (!(v > m)) continue; m = v)
FLOAT(float_both_keeping, m = m > v ? m : v; w = w < v ? w : v)
FLOAT(float_keeping_with_store, m = m > v ? m : v; out[i] = v + 1)
FLOAT(float_argmax_continue, if (v <= m) continue; m = v; at = i)
FLOAT(float_argmax_ternaries, at = v > m ? i : at; m = v > m ? v : m)
FLOAT(float_argmax_nested, if (v != 3) { if (v > m) { m = v; at = i; } })
FLOAT(float_magnitude, float a = v < 0 ? -v : v; if (a > m) m = a)
INT(clamp_low_first, out[i] = v < low ? low : v > high ? high : v)
INT(clamp_inside_first, out[i] = v >= -9 ? v <= 9 ? v : 9 : -9)
INT(clamp_counting, if (v > high) { v = high; count++; } else if (v < low) { v = low; count++; } out[i] = v)
INT(clamp_two_counts, if (v > high) { out[i] = high; count++; } else if (v < low) { out[i] = low; at++; } else out[i] = v)
INT(clamp_continue, if (v > 9) { out[i] = 9; count++; continue; } if (v < -9) { out[i] = -9; count++; continue; } out[i] = v)
INT(clamp_outside, if (v < low || v > high) { count++; v = v < low ? low : high; } out[i] = v)
FLOAT(float_clamp_counting, if (!(v <= high)) { v = high; count++; } else if (v < low) { v = low; count++; } out[i] = v)
