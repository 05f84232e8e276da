// Any-of reduction on a bool, carried as a mask vector: inactive tail lanes would set it.
// run: CALL(n, RANGE(int32_t, n, 100, 200), 100, 200)
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
bool any_outside_tolerance(size_t n, const int32_t *reading, int32_t lo, int32_t hi) {
  bool alarm = false;
  for (size_t i = 0; i < n; i++)
    if (reading[i] < lo || reading[i] >= hi)
      alarm = true;
  return alarm;
}
