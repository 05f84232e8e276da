// A call overwrites the link register, so the hardware loop reverts to a plain one.
// support: uint32_t scramble(uint32_t x) { return x * 2654435761u; }
// run: CALL(n, BUF(uint32_t, n))
#include <stddef.h>
#include <stdint.h>

uint32_t scramble(uint32_t x);

void call_in_loop(size_t n, uint32_t *a) {
  for (size_t i = 0; i < n; i++) a[i] = scramble(a[i]) + (uint32_t)i;
}
