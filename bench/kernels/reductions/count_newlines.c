// A count of narrow matches that outgrows their width.
// run: CALL(n, RANGE(char, n, 8, 14))
#include <stddef.h>

size_t count_newlines(size_t n, const char *text) {
  size_t lines = 0;
  for (size_t i = 0; i < n; i++) lines += text[i] == '\n';
  return lines;
}
