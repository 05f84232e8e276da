// 64-bit lanes; on a 32-bit core each value takes a register pair.
// run: CALL(n, 0x123456789ABCDEF1u, BUF(uint64_t, n))
#include <stddef.h>
#include <stdint.h>

void mix_u64(size_t n, uint64_t key, uint64_t *a) {
  for (size_t i = 0; i < n; i++) a[i] = (a[i] ^ a[i] >> 33) + key;
}
