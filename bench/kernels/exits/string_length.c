// The exit position is the result.
// run: CALL(STRING(n))
#include <stddef.h>

size_t string_length(const char *text) {
  size_t length = 0;
  while (text[length]) length++;
  return length;
}
