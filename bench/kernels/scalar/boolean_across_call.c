// A boolean merged from two blocks stays live across a call.
// support: void notify(uint32_t *counter) { ++*counter; }
// run: CALL(n % 5, n % 3, BUF(uint32_t, 1))
#include <stdbool.h>
#include <stdint.h>

void notify(uint32_t *counter);

bool boolean_across_call(int x, int y, uint32_t *counter) {
  bool flag = x > y;
  if (x == 2) {
    flag = y != 0;
    notify(counter);
  }
  notify(counter);
  return flag;
}
