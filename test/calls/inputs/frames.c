#include <stdarg.h>
#define CHECK(condition) if (!(condition)) return __LINE__
#define APART __attribute__((noinline))
struct pair { char tag; double value; };
struct big { int x[100]; };

static double weigh(int count, va_list rest) {
  double total = 0;
  while (count--) {
    int weight = va_arg(rest, int);
    total += weight * va_arg(rest, double);
  }
  return total;
}
// A copy, and a second start, go over the arguments again.
static double thrice(int count, ...) {
  va_list rest, copy;
  va_start(rest, count);
  va_copy(copy, rest);
  double total = weigh(count, rest) + weigh(count, copy);
  va_end(rest);
  va_start(rest, count);
  return total + weigh(count, rest);
}
APART int next_of(va_list *rest) { return va_arg(*rest, int); }
float mixed(float first, ...) {
  va_list rest;
  va_start(rest, first);
  int a = next_of(&rest);
  struct pair p = va_arg(rest, struct pair);
  float _Complex z = va_arg(rest, float _Complex);
  int last = va_arg(rest, struct big).x[99];
  return first + a + p.tag * p.value + __imag__ z + last + va_arg(rest, long long);
}
APART struct big changed(struct big b, int at) { b.x[at]++; return b; }
APART int ten(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j) { return i + j; }

volatile int width = 5;
// The blocks outlive the loop, and the array's scope, and the arguments of calls leave them alone.
static int blocks(void) {
  char *rows[3];
  for (int i = 0; i < 3; i++) {
    rows[i] = __builtin_alloca(width);
    char scratch[width];
    for (int k = 0; k < width; k++) scratch[k] = rows[i][k] = ten(0, 0, 0, 0, 0, 0, 0, 0, 10 * i, k);
    CHECK(scratch[1] == 10 * i + 1);
  }
  CHECK(rows[0][4] == 4 && rows[1][0] == 10 && rows[2][3] == 23);
  CHECK((__SIZE_TYPE__)__builtin_alloca_with_align(width, 512) % 64 == 0);
  return 0;
}

int test(void) {
  struct big b = {{[99] = 7}};
  CHECK(thrice(10, 1, 1., 2, 2., 3, 3., 4, 4., 5, 5., 6, 6., 7, 7., 8, 8., 9, 9., 1, .5) == 856.5);
  CHECK(mixed(0.5f, 1, (struct pair){2, 8}, __builtin_complex(1.f, 100.f), b, 1000ll) == 1124.5f);
  CHECK(changed(b, 99).x[99] == 8 && b.x[99] == 7);
  return blocks();
}
