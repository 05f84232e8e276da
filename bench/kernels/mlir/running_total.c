// Each element needs the one just stored, so widening the loop as it stands would be wrong.
// run: CALL(BUF(float, n), n)
#include <stddef.h>

void running_total(float *a, size_t n) {
  for (size_t i = 1; i < n; i++) a[i] += a[i - 1];
}
