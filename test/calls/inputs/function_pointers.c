#define CHECK(condition) if (!(condition)) return __LINE__
#define APART __attribute__((noinline))
typedef int Binary(int, int);
struct codec { const char *name; Binary *combine; double (*scale)(double, float); };

static int add(int a, int b) { return a + b; }
int subtract(int a, int b) { return a - b; }
static double scale(double x, float by) { return x * by; }
static signed char narrow(signed char a, unsigned short b) { return a - b; }
static long long many(int a, long long b, int c, int d, int e, int f, int g, int h, int i, int j) {
  return a + 2 * b + 3 * c + d + e + f + g + h + 5 * i + 7 * j;
}
static int four(int a, int b, int c, int d) { return a + 10 * b + 100 * c + 1000 * d; }
static int three(int a, int b, int c) { return four(a, b, c, 0); }
APART int four_apart(int a, int b, int c, int d) { return four(a, b, c, d); }
APART int seven(void) { return 7; }

static const struct codec codecs[] = {{"add", add, scale}, {"subtract", subtract, 0}};
signed char (*volatile to_narrow)(signed char, unsigned short) = narrow;
__typeof__(many) *volatile to_many = many;

APART int last(Binary *f, int a) { return f(a, 1); }
APART Binary *choose(int which) { return which ? subtract : add; }
// The registers that these restore on their way out must not be those of the arguments.
APART int last_of_four(__typeof__(four) *f, int a, int b) { return f(a, b, seven(), a + b); }
APART int last_of_three(__typeof__(three) *f, int a) { int x = seven(); return f(a, x, x + a); }
APART int last_direct(int a, int b) { int x = seven(); return four_apart(a, b, x, x - a); }
APART int fold(Binary *f, const int *x, int n) {
  int total = 0;
  for (int i = 0; i < n; i++) total = f(total, x[i]);
  return total;
}

int test(void) {
  int x[] = {1, 2, 3, 4, 5};
  for (volatile int i = 0; i < 2; i++) CHECK(codecs[i].combine(5, 3) == (i ? 2 : 8));
  CHECK(codecs[0].scale(1.5, 4) == 6);
  CHECK(to_narrow(-3, 65535) == -2);
  CHECK(to_many(1, 1ll << 40, 1, 1, 1, 1, 1, 1, 2, 3) == (1ll << 41) + 40);
  CHECK(last(choose(0), 4) == 5 && last(choose(1), 4) == 3);
  CHECK(choose(1) == subtract && choose(0) != subtract);
  CHECK(last_of_four(four, 1, 2) == 3721);
  CHECK(last_of_three(three, 1) == 871);
  CHECK(last_direct(1, 2) == 6721);
  CHECK(fold(choose(1), x, 5) == -15);
  return 0;
}
