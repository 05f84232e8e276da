// Ways to walk with pointers and indices. Each function must have a vector loop.
#include <stddef.h>
#include <stdint.h>

// `out` has n + 1 elements, `x` has n + taps, and `h` has taps, which is not 0.
#define WALK(name, ...) \
  int name(int32_t *restrict out, const int32_t *x, const int32_t *h, int n, int taps) { \
    const int32_t *p = x, *end = x + n; \
    int32_t *q = out; \
    __VA_ARGS__; \
    return q - out + 1000 * (p - x); \
  }
// Its loops are in a nest, whose outer loop must be the one.
#define NEST WALK

WALK(until_equal, while (p != end) *q++ = *p++ + 1)
WALK(while_below, for (; p < end; p++, q++) *q = *p + 1)
WALK(up_to_last, for (p++; p <= end; p++) *q++ = p[-1] + 1)
WALK(while_room, while (end - p > 0) *q++ = *p++ + 1)
WALK(while_room_for_one, while (end - p >= 1) *q++ = *p++ + 1)
WALK(while_room_for_two, while (end - p >= 2) { *q++ = p[0] + p[1]; p += 2; })
WALK(while_distance_below, while (p - x < n) *q++ = *p++ + 1)
WALK(count_after, while (n--) *q++ = *p++ + 1)
WALK(count_before, n++; while (--n) *q++ = *p++ + 1)
WALK(count_to_negative, while (--n >= 0) *q++ = *p++ + 1)
WALK(unsigned_count, for (size_t left = n; left-- > 0;) *q++ = *p++ + 1)
WALK(backwards, for (p = end; p > x;) *q++ = *--p + 1)
WALK(indices_that_meet, for (int i = 0, j = n - 1; i < j; i++, j--) out[i] = x[i] - x[j])
WALK(index_from_pointer, for (; p != end; p++) out[p - x] = *p + 1)
WALK(step_in_both_arms, for (; p != end; p++) { if (*p > 0) *q++ = *p; else *q++ = h[0]; })
WALK(index_in_both_arms, int k = 0; for (; p != end; p++) { if (*p > 0) out[k++] = *p; else out[k++] = h[0]; })
WALK(step_before_continue, while (p != end) { if (*p < 0) { p++; continue; } out[p - x] = *p; p++; })
WALK(best_pointer, const int32_t *best = x; for (; p < end; p++) if (*p > *best) best = p; p = best)
WALK(best_pointer_and_value, int top = -99; const int32_t *best = x; for (; p < end; p++) if (*p > top) { top = *p; best = p; } p = best)
WALK(best_distance, int top = -99, at = 0; for (; p < end; p++) if (*p > top) { top = *p; at = p - x; } p = x + at)
WALK(last_pointer, const int32_t *last = x; for (; p < end; p++) if (*p > 50) last = p; p = last)
WALK(keep_by_pointer, for (; p != end; p++) if (*p > 0) *q++ = *p)
WALK(keep_after_continue, while (p != end) { int v = *p++; if (v <= 0) continue; *q++ = v; })
WALK(keep_step_first, int k = -1; for (int i = 0; i < n; i++) if (x[i] > 0) out[++k] = x[i]; q += k + 1)
WALK(keep_unsigned, unsigned k = 0; for (int i = 0; i < n; i++) if (x[i] > 0) out[k++] = x[i]; q += k)
WALK(keep_add_test, int k = 0; for (int i = 0; i < n; i++) { int c = x[i] > 0; if (c) out[k] = x[i]; k += c; } q += k)
WALK(keep_two_tests, size_t k = 0; for (int i = 0; i < n; i++) { if (x[i] > 0) out[k] = x[i]; if (x[i] > 0) k++; } q += k)
WALK(keep_without_branch, size_t k = 0; for (int i = 0; i < n; i++) { out[k] = x[i]; k += x[i] > 0; } q += k)
WALK(keep_pointer_without_branch, for (; p != end; p++) { *q = *p; q += *p > 0; })
WALK(expand_by_pointer, for (int i = 0; i < n; i++) out[i] = out[i] > 0 ? *p++ : 0)
WALK(index_remainder, for (int i = 0; i < n; i++) out[i] = h[i % taps])
WALK(offset_remainder, for (unsigned i = 0; i < (unsigned)n; i++) out[i] = h[(i + 5) % (unsigned)taps])
WALK(index_masked, for (size_t i = 0; i < (size_t)n; i++) out[i] = h[(i + 5) & (taps - 1)])
WALK(index_wrapped_once, for (int i = 0; i < n; i++) { int j = i + n / 3; if (j >= n) j -= n; out[i] = x[j]; })
NEST(rewinds, for (int i = 0; i < n; i++) { int s = 0; for (int k = 0; k < taps; k++) s += *p++ * h[k]; p -= taps - 1; *q++ = s; })
NEST(rewinds_unsigned, for (size_t i = n; i; i--) { int s = 0; size_t k = taps; const int32_t *c = h; while (k--) s += *p++ * *c++; p -= (size_t)taps - 1; *q++ = s; })
NEST(rewinds_after_do, while (n--) { int s = 0, k = taps; const int32_t *c = h; do s += *p++ * *c++; while (--k); p = p - taps + 1; *q++ = s; })
NEST(window_pointers, for (; p != end; p++) { int s = 0; const int32_t *c = h; for (const int32_t *w = p; w != p + taps; w++) s += *w * *c++; *q++ = s; })
NEST(window_below, for (; p < end; p++) { int s = 0; const int32_t *c = h; for (const int32_t *w = p; w < p + taps; w++) s += *w * *c++; *q++ = s; })
NEST(window_indices, for (int i = 0; i < n; i++) { int s = 0; for (int j = i; j < i + taps; j++) s += x[j] * h[j - i]; out[i] = s; })
NEST(index_rewinds, int j = 0; for (int i = 0; i < n; i++) { int s = 0; for (int k = 0; k < taps; k++) s += x[j++] * h[k]; j -= taps - 1; out[i] = s; })
NEST(ring_around_window, int r = 0; for (int i = 0; i < n; i++) { int s = 0; for (int k = 0; k < taps; k++) s += x[i + k] * h[k]; out[i] = s + h[r]; if (++r == taps) r = 0; })
