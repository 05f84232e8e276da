// No trip count is known, and each step needs the last.
// run: CALL(n * 84, 3528)
#include <stdint.h>

uint32_t gcd(uint32_t a, uint32_t b) {
  while (b) {
    uint32_t rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}
