// Two exits. The caller may pass a limit past the buffer when it knows that a match comes first.
// run: CALL(n, RANGE(int32_t, n, 0, 99), 100)
#include <stddef.h>
#include <stdint.h>

ptrdiff_t find_value(ptrdiff_t n, const int32_t *a, int32_t wanted) {
  for (ptrdiff_t i = 0; i < n; i++)
    if (a[i] == wanted) return i;
  return -1;
}
