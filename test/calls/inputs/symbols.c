#define CHECK(condition) if (!(condition)) return __LINE__
#define APART __attribute__((noinline))

static int order;
__attribute__((constructor)) static void third(void) { order = 10 * order + 3; }
__attribute__((constructor(2000))) static void second(void) { order = 10 * order + 2; }
__attribute__((constructor(150))) void first(void) { order = 10 * order + 1; }

static int real(int x) { return x + 1; }
int named(int) __attribute__((alias("real")));
int again(int) __attribute__((weak, alias("named")));
static int referred(int) __attribute__((weakref("real")));
int cell[2];
extern int twin[2] __attribute__((alias("cell")));
#pragma weak other = real
int other(int);

__attribute__((weak)) int missing(void), missing_data;
extern int absent __attribute__((weak));
static int nowhere(void) __attribute__((weakref("not_defined")));
int (*const table[])(void) = {missing, nowhere};

#pragma GCC visibility push(hidden)
int inside = 3;
APART __attribute__((aligned(256))) int aligned(void) { return inside; }
#pragma GCC visibility pop
__attribute__((common)) int merged;

// A store through one name is seen through the other.
APART int through_both(void) { cell[1] = 1, twin[1] = 2; return cell[1]; }

int test(void) {
  CHECK(order == 123);
  CHECK(named(1) + again(2) + referred(3) + other(4) == 14);
  CHECK(through_both() == 2);
  CHECK(!missing && !nowhere && !&absent && &missing_data);
  CHECK((&absent ? absent : 5) == 5);
  for (volatile int i = 0; i < 2; i++) CHECK(!table[i]);
  CHECK(aligned() == 3 && (__SIZE_TYPE__)aligned % 256 < 2);
  CHECK(++merged == 1);
  return 0;
}
