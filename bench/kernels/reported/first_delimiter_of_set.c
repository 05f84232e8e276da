// Nested early exit: the earliest text position wins, whichever part of a long set it matches.
// run: CALL(n, RANGE(uint8_t, n, 32, 127), 4, RANGE(uint8_t, 4, 0, 32))
#include <stddef.h>
#include <stdint.h>
size_t first_delimiter_of_set(size_t n, const uint8_t *text, size_t set_size, const uint8_t *set) {
  for (size_t pos = 0; pos < n; pos++)
    for (size_t k = 0; k < set_size; k++)
      if (set[k] == text[pos])
        return pos;
  return n;
}
