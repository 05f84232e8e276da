// A sign-extended comparison is a compare and a subtract with borrow on x86.
// run: CALL(n, 17, 1000)
#include <stdint.h>

uint32_t subtract_comparison(uint32_t x, uint32_t y, uint32_t total) { return total + -(uint32_t)(x > y); }
