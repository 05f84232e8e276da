// A loop that leaves early: the position of the first byte that equals `key`, or else n.
//   vdc run examples/find.c '[3, 1, 4, 1, 5]' 4 5
#include <stddef.h>
#include <stdint.h>

size_t find(const uint8_t *bytes, uint8_t key, size_t n) {
  for (size_t i = 0; i < n; i++)
    if (bytes[i] == key) return i;
  return n;
}
