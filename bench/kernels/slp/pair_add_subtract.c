// The lanes differ in their operation, and the pointers may overlap.
// run: CALL(n, (void *)BUF(float, 2 * n), (void *)BUF(float, 2 * n), (void *)BUF(float, 2 * n))
#include <stddef.h>

typedef struct { float x, y; } pair;

void pair_add_subtract(size_t n, const pair *a, const pair *b, pair *c) {
  for (size_t i = 0; i < n; i++) {
    c[i].x = a[i].x + b[i].x;
    c[i].y = a[i].y - b[i].y;
  }
}
