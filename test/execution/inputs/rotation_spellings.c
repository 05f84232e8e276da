// Places and ways to leave a loop. Each function's loop must vectorize.
#include <stdbool.h>
#include <stdint.h>

// Both arrays have n elements, n is not 0, and the last of `x` is 0.
#define LOOP(name, ...) \
  int name(int32_t *restrict out, const int32_t *x, int n) { \
    int i = 0, s = 0; \
    bool done = false; \
    __VA_ARGS__; \
    return i + 1000 * s + 500 * done; \
  }
#define BODY out[i] = x[i] + 1

LOOP(bottom, do { BODY; } while (++i < n))
LOOP(bottom_unequal, do { BODY; i++; } while (i != n))
LOOP(bottom_unsigned, unsigned left = n; do { BODY; i++; } while (--left))
LOOP(guarded, if (n > 0) do { BODY; } while (++i < n))
LOOP(break_at_top, while (1) { if (i >= n) break; BODY; i++; })
LOOP(break_at_bottom, while (1) { BODY; if (++i == n) break; })
LOOP(break_before_step, for (;; i++) { BODY; if (i == n - 1) break; })
LOOP(break_in_middle, for (;;) { BODY; if (++i >= n) break; s += x[i]; })
LOOP(break_between_stores, for (;;) { BODY; if (++i >= n) break; out[i] = 3; })
LOOP(continue_or_break, for (;;) { BODY; if (++i < n) continue; break; })
LOOP(body_or_break, for (;;) { if (i < n) { BODY; i++; } else break; })
LOOP(return_in_middle, for (;;) { BODY; if (++i == n) return 7; })
LOOP(flag_at_bottom, while (!done) { BODY; if (++i == n) done = true; })
LOOP(flag_assigned, done = n <= 0; while (!done) { BODY; done = ++i >= n; })
LOOP(flag_in_an_int, int more = 1; while (more) { BODY; i++; if (i >= n) more = 0; })
LOOP(flag_or_body, while (!done) { if (i >= n) done = true; else { BODY; i++; } })
LOOP(flag_at_do, do { BODY; if (++i == n) done = true; } while (!done))
LOOP(two_bounds, for (; i < n && i < 50; i++) BODY)
LOOP(bound_and_break, for (; i < n; i++) { if (i == 50) break; BODY; })
LOOP(find_break, for (; i < n; i++) if (x[i] > 90) break)
LOOP(find_in_condition, while (i < n && x[i] <= 90) i++)
LOOP(find_bottom, do { if (x[i] > 90) break; } while (++i < n))
LOOP(find_both_at_bottom, do s = x[i++]; while (s <= 90 && i < n))
LOOP(find_either, for (;; i++) if (i == n || x[i] > 90) break)
LOOP(find_eagerly, for (;; i++) if ((i == n - 1) | (x[i] > 90)) break)
LOOP(find_flag, for (; i < n && !done; i++) if (x[i] > 90) done = true)
LOOP(find_flag_first, for (; !done && i < n; i++) done = x[i] > 90)
LOOP(find_flag_or_step, while (i < n && !done) { if (x[i] > 90) done = true; else i++; })
LOOP(find_position, s = -1; for (; i < n && s < 0; i++) if (x[i] > 90) s = i)
LOOP(copy_flag, for (; i < n && !done; i++) { BODY; if (x[i] > 90) done = true; })
LOOP(copy_flag_or_store, for (; i < n && !done; i++) { if (x[i] > 90) done = true; else BODY; })
LOOP(copy_to_zero, while ((out[i] = x[i])) i++)
LOOP(copy_to_zero_bottom, do out[i] = x[i]; while (x[i++]))
LOOP(copy_primed, int v = x[0]; while (v) { out[i++] = v; v = x[i]; })
LOOP(sum_guarded, if (x[0]) do s += x[i++]; while (x[i]))
LOOP(sum_to_flag, while (!done) { s += x[i]; done = x[i++] == 0; })
LOOP(ring_and_exit, int k = 0; for (; i < n; i++) { if (x[i] > 90) break; out[i] = x[k]; if (++k == n / 2 + 1) k = 0; })
