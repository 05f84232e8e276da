// Scalar booleans belong in flags and general registers, not in mask registers.
// support: void notify(uint32_t *counter) { ++*counter; }
// run: CALL(n % 3, n % 2, BUF(uint32_t, 1))
#include <stdbool.h>
#include <stdint.h>

void notify(uint32_t *counter);

void and_before_call(int j, bool b, uint32_t *counter) {
  if (j && b) notify(counter);
}
