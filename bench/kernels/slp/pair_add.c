// Both fields get the same operation, so no shuffle is needed at all.
// run: CALL((void *)BUF(uint32_t, 2048), (void *)BUF(uint32_t, 2048), (void *)BUF(uint32_t, 2048))
#include <stdint.h>

struct pair { uint32_t x, y; };

void pair_add(const struct pair *restrict a, const struct pair *restrict b, struct pair *restrict c) {
  for (int i = 0; i < 1024; i++) {
    c[i].x = a[i].x + b[i].x;
    c[i].y = a[i].y + b[i].y;
  }
}
