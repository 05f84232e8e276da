// Two streams with different alignment, and values that leave through the early exit.
// run: CALL(RANGE(uint8_t, n, 9, 10), RANGE(uint8_t, n, 9, 10), n)
#include <stddef.h>
#include <stdint.h>

int compare_bytes(const uint8_t *a, const uint8_t *b, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (a[i] != b[i]) return a[i] - b[i];
  return 0;
}
